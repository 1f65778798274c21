# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_omnipath_exporter_global_optspecs
    string join \n config.file= web.listen-address= web.telemetry-path= web.config.file= expect-ports= expect-rate= expect-subnet-prefix= expect-pkey= expect-psm2 fail-on= ignore= limit= source= poll.interval= refresh.interval= cable.interval= fabric-manager.interval= fabric.topology= memlock.process= collector.infiniband.device-exclude= demo= collector.counters= no-collector.counters collector.link= no-collector.link collector.vl= no-collector.vl collector.cable= no-collector.cable collector.diagnostics= no-collector.diagnostics collector.device= no-collector.device collector.temperature= no-collector.temperature collector.pcie= no-collector.pcie collector.ipoib= no-collector.ipoib collector.driverless= no-collector.driverless collector.memlock= no-collector.memlock collector.slurm= no-collector.slurm collector.process= no-collector.process collector.fabric-manager= no-collector.fabric-manager collector.fabric= no-collector.fabric collector.infiniband= no-collector.infiniband path.sysfs= path.procfs= path.dev= path.run= path.opapmaquery= log.level= log.format= h/help V/version
end

function __fish_omnipath_exporter_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_omnipath_exporter_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_omnipath_exporter_using_subcommand
    set -l cmd (__fish_omnipath_exporter_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l config.file -d 'The settings file. It and the environment may set any flag: --log.level is OMNIPATH_EXPORTER_LOG_LEVEL' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l web.listen-address -d 'Where to listen, as :PORT or HOST:PORT; repeat it for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l web.telemetry-path -d 'Where the metrics are served' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l web.config.file -d 'A file that turns on TLS or passwords, in the format that node_exporter reads' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l expect-ports -d 'Fail with fewer Active ports than this, as in 2 or 2,infiniband=1; without it, one is enough' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l expect-rate -d 'Warn of a link that carries less than this, as in 100 or infiniband=200; a list for unlike rails' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l expect-subnet-prefix -d 'Warn of an Active port on another subnet, as in 0xfe80000000000000; a list for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l expect-pkey -d 'Warn if the Active ports lack this P_Key, as in 0x8001; a list for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l fail-on -d 'Treat this finding as a failure; a list for several' -r -f -a "no-active-port\t''
too-few-ports\t''
no-driver\t''
link-quality-bad\t''
flapping\t''
unreadable\t''
link-quality-unknown\t''
port-down\t''
adapter-gone\t''
link-quality-low\t''
link-quality-dips\t''
lane-lost\t''
link-narrow\t''
link-slow\t''
rate-low\t''
link-errors\t''
symbol-errors\t''
replays-high\t''
cable-hot\t''
optical-power-low\t''
link-missing\t''
link-unexpected\t''
link-miscabled\t''
wrong-subnet\t''
pkey-missing\t''
constraint-errors\t''
vl-stalled\t''
counter-saturated\t''
pcie-slow\t''
pcie-errors\t''
chip-errors\t''
sdma-halts\t''
adapter-hot\t''
memlock-limited\t''
memlock-propagated\t''
psm2-unusable\t''
node-description\t''
old-errors\t''
replays-rising\t''
congestion\t''
verbs-timeouts\t''
verbs-retries\t''
collector-failing\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l ignore -d 'Disregard this finding, even if --fail-on names it; a list for several' -r -f -a "no-active-port\t''
too-few-ports\t''
no-driver\t''
link-quality-bad\t''
flapping\t''
unreadable\t''
link-quality-unknown\t''
port-down\t''
adapter-gone\t''
link-quality-low\t''
link-quality-dips\t''
lane-lost\t''
link-narrow\t''
link-slow\t''
rate-low\t''
link-errors\t''
symbol-errors\t''
replays-high\t''
cable-hot\t''
optical-power-low\t''
link-missing\t''
link-unexpected\t''
link-miscabled\t''
wrong-subnet\t''
pkey-missing\t''
constraint-errors\t''
vl-stalled\t''
counter-saturated\t''
pcie-slow\t''
pcie-errors\t''
chip-errors\t''
sdma-halts\t''
adapter-hot\t''
memlock-limited\t''
memlock-propagated\t''
psm2-unusable\t''
node-description\t''
old-errors\t''
replays-rising\t''
congestion\t''
verbs-timeouts\t''
verbs-retries\t''
collector-failing\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l limit -d 'Give a finding another limit, as in flapping=5; a list for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l source -d 'Where counters come from; auto takes the first of the others that works, for each port' -r -f -a "auto\t''
mad\t''
opapmaquery\t''
sysfs\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l poll.interval -d 'How often to look for dips in link quality and for link-downs; 0 turns that off' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l refresh.interval -d 'How often to read identity, PCIe, temperature and the driver\'s diagnostics' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l cable.interval -d 'How often to read the temperature and optical power of active cables' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l fabric-manager.interval -d 'How often --collector.fabric-manager asks for names; every node asks one thread in the master' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l fabric.topology -d 'The vendor\'s topology XML, to which --collector.fabric holds the links; repeat it for several' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l memlock.process -d 'A daemon whose locked-memory limit matters; repeat it for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l collector.infiniband.device-exclude -d 'Do not read the InfiniBand adapters whose names match this, as in ^ibp.*f[23]$' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l demo -d 'Read a simulated adapter instead of this node\'s' -r -f -a "opa100\t''
cn5000\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l collector.counters -d 'Add: Port and per-VL counters, and link quality' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l collector.link -d 'Add: Link state, lanes, addresses and the neighbour' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l collector.vl -d 'Add: Service levels, MTU and buffers of each virtual lane' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l collector.cable -d 'Add: The cable\'s identity, temperature and optical power' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l collector.diagnostics -d 'Add: The driver\'s own error and retry counters' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l collector.device -d 'Add: The adapter\'s identity and PSM2 contexts' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l collector.temperature -d 'Add: The adapter\'s temperature' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l collector.pcie -d 'Add: PCIe speed, width and errors' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l collector.ipoib -d 'Add: IPoIB interfaces' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l collector.driverless -d 'Add: Omni-Path cards that have no driver' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l collector.memlock -d 'Add: Locked-memory limits of daemons' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l collector.slurm -d 'Add: The IDs of the Slurm jobs on this node' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l collector.process -d 'Add: The exporter\'s own CPU, memory and open files' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l collector.fabric-manager -d 'Add: Names of vFabrics and switches, and the Fabric Managers; this sends queries across the fabric' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l collector.fabric -d 'Add: The ports and links of all switches, on the host of the master Fabric Manager' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l collector.infiniband -d 'Add: The InfiniBand ports of mlx4 and mlx5 adapters' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l path.sysfs -d 'Where sysfs is mounted' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l path.procfs -d 'Where procfs is mounted' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l path.dev -d 'Where the directory infiniband and PSM2\'s device files are' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l path.run -d 'Where to keep what must be remembered until the next boot' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l path.opapmaquery -d 'The vendor\'s tool, if it is not in PATH or /usr/sbin' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l log.level -d 'The least severe messages to log [default: info, and error for a command]' -r -f -a "debug\t''
info\t''
warn\t''
error\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l log.format -d 'How messages are written' -r -f -a "text\t''
logfmt\t''
json\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l expect-psm2 -d 'Fail if PSM2 cannot use an adapter, as MPI needs'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l no-collector.counters -d 'Leave out: Port and per-VL counters, and link quality'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l no-collector.link -d 'Leave out: Link state, lanes, addresses and the neighbour'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l no-collector.vl -d 'Leave out: Service levels, MTU and buffers of each virtual lane'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l no-collector.cable -d 'Leave out: The cable\'s identity, temperature and optical power'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l no-collector.diagnostics -d 'Leave out: The driver\'s own error and retry counters'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l no-collector.device -d 'Leave out: The adapter\'s identity and PSM2 contexts'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l no-collector.temperature -d 'Leave out: The adapter\'s temperature'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l no-collector.pcie -d 'Leave out: PCIe speed, width and errors'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l no-collector.ipoib -d 'Leave out: IPoIB interfaces'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l no-collector.driverless -d 'Leave out: Omni-Path cards that have no driver'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l no-collector.memlock -d 'Leave out: Locked-memory limits of daemons'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l no-collector.slurm -d 'Leave out: The IDs of the Slurm jobs on this node'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l no-collector.process -d 'Leave out: The exporter\'s own CPU, memory and open files'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l no-collector.fabric-manager -d 'Leave out: Names of vFabrics and switches, and the Fabric Managers; this sends queries across the fabric'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l no-collector.fabric -d 'Leave out: The ports and links of all switches, on the host of the master Fabric Manager'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -l no-collector.infiniband -d 'Leave out: The InfiniBand ports of mlx4 and mlx5 adapters'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -s h -l help -d 'Print help'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -s V -l version -d 'Print version'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -f -a "status" -d 'Show this node\'s links, their traffic and what is wrong with them'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -f -a "check" -d 'Judge this node in one line and an exit status, for NHC and Slurm'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -f -a "dump" -d 'Write one scrape, as for node_exporter\'s textfile collector'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -f -a "capture" -d 'Write a tar of what is read from this node, made anonymous, for a bug report'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l replay -d 'Look at a tar from `capture` instead of this node' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l web.listen-address -d 'Where to listen, as :PORT or HOST:PORT; repeat it for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l web.telemetry-path -d 'Where the metrics are served' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l web.config.file -d 'A file that turns on TLS or passwords, in the format that node_exporter reads' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l poll.interval -d 'How often to look for dips in link quality and for link-downs; 0 turns that off' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l refresh.interval -d 'How often to read identity, PCIe, temperature and the driver\'s diagnostics' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l cable.interval -d 'How often to read the temperature and optical power of active cables' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l fabric-manager.interval -d 'How often --collector.fabric-manager asks for names; every node asks one thread in the master' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l fabric.topology -d 'The vendor\'s topology XML, to which --collector.fabric holds the links; repeat it for several' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l config.file -d 'The settings file. It and the environment may set any flag: --log.level is OMNIPATH_EXPORTER_LOG_LEVEL' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l expect-ports -d 'Fail with fewer Active ports than this, as in 2 or 2,infiniband=1; without it, one is enough' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l expect-rate -d 'Warn of a link that carries less than this, as in 100 or infiniband=200; a list for unlike rails' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l expect-subnet-prefix -d 'Warn of an Active port on another subnet, as in 0xfe80000000000000; a list for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l expect-pkey -d 'Warn if the Active ports lack this P_Key, as in 0x8001; a list for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l fail-on -d 'Treat this finding as a failure; a list for several' -r -f -a "no-active-port\t''
too-few-ports\t''
no-driver\t''
link-quality-bad\t''
flapping\t''
unreadable\t''
link-quality-unknown\t''
port-down\t''
adapter-gone\t''
link-quality-low\t''
link-quality-dips\t''
lane-lost\t''
link-narrow\t''
link-slow\t''
rate-low\t''
link-errors\t''
symbol-errors\t''
replays-high\t''
cable-hot\t''
optical-power-low\t''
link-missing\t''
link-unexpected\t''
link-miscabled\t''
wrong-subnet\t''
pkey-missing\t''
constraint-errors\t''
vl-stalled\t''
counter-saturated\t''
pcie-slow\t''
pcie-errors\t''
chip-errors\t''
sdma-halts\t''
adapter-hot\t''
memlock-limited\t''
memlock-propagated\t''
psm2-unusable\t''
node-description\t''
old-errors\t''
replays-rising\t''
congestion\t''
verbs-timeouts\t''
verbs-retries\t''
collector-failing\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l ignore -d 'Disregard this finding, even if --fail-on names it; a list for several' -r -f -a "no-active-port\t''
too-few-ports\t''
no-driver\t''
link-quality-bad\t''
flapping\t''
unreadable\t''
link-quality-unknown\t''
port-down\t''
adapter-gone\t''
link-quality-low\t''
link-quality-dips\t''
lane-lost\t''
link-narrow\t''
link-slow\t''
rate-low\t''
link-errors\t''
symbol-errors\t''
replays-high\t''
cable-hot\t''
optical-power-low\t''
link-missing\t''
link-unexpected\t''
link-miscabled\t''
wrong-subnet\t''
pkey-missing\t''
constraint-errors\t''
vl-stalled\t''
counter-saturated\t''
pcie-slow\t''
pcie-errors\t''
chip-errors\t''
sdma-halts\t''
adapter-hot\t''
memlock-limited\t''
memlock-propagated\t''
psm2-unusable\t''
node-description\t''
old-errors\t''
replays-rising\t''
congestion\t''
verbs-timeouts\t''
verbs-retries\t''
collector-failing\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l limit -d 'Give a finding another limit, as in flapping=5; a list for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l source -d 'Where counters come from; auto takes the first of the others that works, for each port' -r -f -a "auto\t''
mad\t''
opapmaquery\t''
sysfs\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l memlock.process -d 'A daemon whose locked-memory limit matters; repeat it for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l collector.infiniband.device-exclude -d 'Do not read the InfiniBand adapters whose names match this, as in ^ibp.*f[23]$' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l demo -d 'Read a simulated adapter instead of this node\'s' -r -f -a "opa100\t''
cn5000\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l collector.counters -d 'Add: Port and per-VL counters, and link quality' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l collector.link -d 'Add: Link state, lanes, addresses and the neighbour' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l collector.vl -d 'Add: Service levels, MTU and buffers of each virtual lane' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l collector.cable -d 'Add: The cable\'s identity, temperature and optical power' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l collector.diagnostics -d 'Add: The driver\'s own error and retry counters' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l collector.device -d 'Add: The adapter\'s identity and PSM2 contexts' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l collector.temperature -d 'Add: The adapter\'s temperature' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l collector.pcie -d 'Add: PCIe speed, width and errors' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l collector.ipoib -d 'Add: IPoIB interfaces' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l collector.driverless -d 'Add: Omni-Path cards that have no driver' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l collector.memlock -d 'Add: Locked-memory limits of daemons' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l collector.slurm -d 'Add: The IDs of the Slurm jobs on this node' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l collector.process -d 'Add: The exporter\'s own CPU, memory and open files' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l collector.fabric-manager -d 'Add: Names of vFabrics and switches, and the Fabric Managers; this sends queries across the fabric' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l collector.fabric -d 'Add: The ports and links of all switches, on the host of the master Fabric Manager' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l collector.infiniband -d 'Add: The InfiniBand ports of mlx4 and mlx5 adapters' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l path.sysfs -d 'Where sysfs is mounted' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l path.procfs -d 'Where procfs is mounted' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l path.dev -d 'Where the directory infiniband and PSM2\'s device files are' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l path.run -d 'Where to keep what must be remembered until the next boot' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l path.opapmaquery -d 'The vendor\'s tool, if it is not in PATH or /usr/sbin' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l log.level -d 'The least severe messages to log [default: info, and error for a command]' -r -f -a "debug\t''
info\t''
warn\t''
error\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l log.format -d 'How messages are written' -r -f -a "text\t''
logfmt\t''
json\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l json -d 'Write JSON, for scripts'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l brief -d 'Write one line for each port, for clush and sort'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l no-header -d 'Leave out the first line of --brief'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l expect-psm2 -d 'Fail if PSM2 cannot use an adapter, as MPI needs'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l no-collector.counters -d 'Leave out: Port and per-VL counters, and link quality'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l no-collector.link -d 'Leave out: Link state, lanes, addresses and the neighbour'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l no-collector.vl -d 'Leave out: Service levels, MTU and buffers of each virtual lane'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l no-collector.cable -d 'Leave out: The cable\'s identity, temperature and optical power'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l no-collector.diagnostics -d 'Leave out: The driver\'s own error and retry counters'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l no-collector.device -d 'Leave out: The adapter\'s identity and PSM2 contexts'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l no-collector.temperature -d 'Leave out: The adapter\'s temperature'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l no-collector.pcie -d 'Leave out: PCIe speed, width and errors'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l no-collector.ipoib -d 'Leave out: IPoIB interfaces'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l no-collector.driverless -d 'Leave out: Omni-Path cards that have no driver'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l no-collector.memlock -d 'Leave out: Locked-memory limits of daemons'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l no-collector.slurm -d 'Leave out: The IDs of the Slurm jobs on this node'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l no-collector.process -d 'Leave out: The exporter\'s own CPU, memory and open files'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l no-collector.fabric-manager -d 'Leave out: Names of vFabrics and switches, and the Fabric Managers; this sends queries across the fabric'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l no-collector.fabric -d 'Leave out: The ports and links of all switches, on the host of the master Fabric Manager'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -l no-collector.infiniband -d 'Leave out: The InfiniBand ports of mlx4 and mlx5 adapters'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand status" -s h -l help -d 'Print help'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l replay -d 'Look at a tar from `capture` instead of this node' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l web.listen-address -d 'Where to listen, as :PORT or HOST:PORT; repeat it for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l web.telemetry-path -d 'Where the metrics are served' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l web.config.file -d 'A file that turns on TLS or passwords, in the format that node_exporter reads' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l poll.interval -d 'How often to look for dips in link quality and for link-downs; 0 turns that off' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l refresh.interval -d 'How often to read identity, PCIe, temperature and the driver\'s diagnostics' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l cable.interval -d 'How often to read the temperature and optical power of active cables' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l fabric-manager.interval -d 'How often --collector.fabric-manager asks for names; every node asks one thread in the master' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l fabric.topology -d 'The vendor\'s topology XML, to which --collector.fabric holds the links; repeat it for several' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l config.file -d 'The settings file. It and the environment may set any flag: --log.level is OMNIPATH_EXPORTER_LOG_LEVEL' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l expect-ports -d 'Fail with fewer Active ports than this, as in 2 or 2,infiniband=1; without it, one is enough' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l expect-rate -d 'Warn of a link that carries less than this, as in 100 or infiniband=200; a list for unlike rails' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l expect-subnet-prefix -d 'Warn of an Active port on another subnet, as in 0xfe80000000000000; a list for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l expect-pkey -d 'Warn if the Active ports lack this P_Key, as in 0x8001; a list for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l fail-on -d 'Treat this finding as a failure; a list for several' -r -f -a "no-active-port\t''
too-few-ports\t''
no-driver\t''
link-quality-bad\t''
flapping\t''
unreadable\t''
link-quality-unknown\t''
port-down\t''
adapter-gone\t''
link-quality-low\t''
link-quality-dips\t''
lane-lost\t''
link-narrow\t''
link-slow\t''
rate-low\t''
link-errors\t''
symbol-errors\t''
replays-high\t''
cable-hot\t''
optical-power-low\t''
link-missing\t''
link-unexpected\t''
link-miscabled\t''
wrong-subnet\t''
pkey-missing\t''
constraint-errors\t''
vl-stalled\t''
counter-saturated\t''
pcie-slow\t''
pcie-errors\t''
chip-errors\t''
sdma-halts\t''
adapter-hot\t''
memlock-limited\t''
memlock-propagated\t''
psm2-unusable\t''
node-description\t''
old-errors\t''
replays-rising\t''
congestion\t''
verbs-timeouts\t''
verbs-retries\t''
collector-failing\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l ignore -d 'Disregard this finding, even if --fail-on names it; a list for several' -r -f -a "no-active-port\t''
too-few-ports\t''
no-driver\t''
link-quality-bad\t''
flapping\t''
unreadable\t''
link-quality-unknown\t''
port-down\t''
adapter-gone\t''
link-quality-low\t''
link-quality-dips\t''
lane-lost\t''
link-narrow\t''
link-slow\t''
rate-low\t''
link-errors\t''
symbol-errors\t''
replays-high\t''
cable-hot\t''
optical-power-low\t''
link-missing\t''
link-unexpected\t''
link-miscabled\t''
wrong-subnet\t''
pkey-missing\t''
constraint-errors\t''
vl-stalled\t''
counter-saturated\t''
pcie-slow\t''
pcie-errors\t''
chip-errors\t''
sdma-halts\t''
adapter-hot\t''
memlock-limited\t''
memlock-propagated\t''
psm2-unusable\t''
node-description\t''
old-errors\t''
replays-rising\t''
congestion\t''
verbs-timeouts\t''
verbs-retries\t''
collector-failing\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l limit -d 'Give a finding another limit, as in flapping=5; a list for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l source -d 'Where counters come from; auto takes the first of the others that works, for each port' -r -f -a "auto\t''
mad\t''
opapmaquery\t''
sysfs\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l memlock.process -d 'A daemon whose locked-memory limit matters; repeat it for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l collector.infiniband.device-exclude -d 'Do not read the InfiniBand adapters whose names match this, as in ^ibp.*f[23]$' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l demo -d 'Read a simulated adapter instead of this node\'s' -r -f -a "opa100\t''
cn5000\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l collector.counters -d 'Add: Port and per-VL counters, and link quality' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l collector.link -d 'Add: Link state, lanes, addresses and the neighbour' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l collector.vl -d 'Add: Service levels, MTU and buffers of each virtual lane' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l collector.cable -d 'Add: The cable\'s identity, temperature and optical power' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l collector.diagnostics -d 'Add: The driver\'s own error and retry counters' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l collector.device -d 'Add: The adapter\'s identity and PSM2 contexts' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l collector.temperature -d 'Add: The adapter\'s temperature' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l collector.pcie -d 'Add: PCIe speed, width and errors' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l collector.ipoib -d 'Add: IPoIB interfaces' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l collector.driverless -d 'Add: Omni-Path cards that have no driver' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l collector.memlock -d 'Add: Locked-memory limits of daemons' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l collector.slurm -d 'Add: The IDs of the Slurm jobs on this node' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l collector.process -d 'Add: The exporter\'s own CPU, memory and open files' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l collector.fabric-manager -d 'Add: Names of vFabrics and switches, and the Fabric Managers; this sends queries across the fabric' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l collector.fabric -d 'Add: The ports and links of all switches, on the host of the master Fabric Manager' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l collector.infiniband -d 'Add: The InfiniBand ports of mlx4 and mlx5 adapters' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l path.sysfs -d 'Where sysfs is mounted' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l path.procfs -d 'Where procfs is mounted' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l path.dev -d 'Where the directory infiniband and PSM2\'s device files are' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l path.run -d 'Where to keep what must be remembered until the next boot' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l path.opapmaquery -d 'The vendor\'s tool, if it is not in PATH or /usr/sbin' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l log.level -d 'The least severe messages to log [default: info, and error for a command]' -r -f -a "debug\t''
info\t''
warn\t''
error\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l log.format -d 'How messages are written' -r -f -a "text\t''
logfmt\t''
json\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l reason -d 'Begin with what is wrong, the switch port and the cable, as a reason for a scheduler'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l expect-psm2 -d 'Fail if PSM2 cannot use an adapter, as MPI needs'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l no-collector.counters -d 'Leave out: Port and per-VL counters, and link quality'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l no-collector.link -d 'Leave out: Link state, lanes, addresses and the neighbour'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l no-collector.vl -d 'Leave out: Service levels, MTU and buffers of each virtual lane'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l no-collector.cable -d 'Leave out: The cable\'s identity, temperature and optical power'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l no-collector.diagnostics -d 'Leave out: The driver\'s own error and retry counters'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l no-collector.device -d 'Leave out: The adapter\'s identity and PSM2 contexts'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l no-collector.temperature -d 'Leave out: The adapter\'s temperature'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l no-collector.pcie -d 'Leave out: PCIe speed, width and errors'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l no-collector.ipoib -d 'Leave out: IPoIB interfaces'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l no-collector.driverless -d 'Leave out: Omni-Path cards that have no driver'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l no-collector.memlock -d 'Leave out: Locked-memory limits of daemons'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l no-collector.slurm -d 'Leave out: The IDs of the Slurm jobs on this node'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l no-collector.process -d 'Leave out: The exporter\'s own CPU, memory and open files'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l no-collector.fabric-manager -d 'Leave out: Names of vFabrics and switches, and the Fabric Managers; this sends queries across the fabric'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l no-collector.fabric -d 'Leave out: The ports and links of all switches, on the host of the master Fabric Manager'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -l no-collector.infiniband -d 'Leave out: The InfiniBand ports of mlx4 and mlx5 adapters'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand check" -s h -l help -d 'Print help'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l output -d 'Replace this file in one step, readable by all, instead of writing to standard output' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l web.listen-address -d 'Where to listen, as :PORT or HOST:PORT; repeat it for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l web.telemetry-path -d 'Where the metrics are served' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l web.config.file -d 'A file that turns on TLS or passwords, in the format that node_exporter reads' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l poll.interval -d 'How often to look for dips in link quality and for link-downs; 0 turns that off' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l refresh.interval -d 'How often to read identity, PCIe, temperature and the driver\'s diagnostics' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l cable.interval -d 'How often to read the temperature and optical power of active cables' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l fabric-manager.interval -d 'How often --collector.fabric-manager asks for names; every node asks one thread in the master' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l fabric.topology -d 'The vendor\'s topology XML, to which --collector.fabric holds the links; repeat it for several' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l config.file -d 'The settings file. It and the environment may set any flag: --log.level is OMNIPATH_EXPORTER_LOG_LEVEL' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l expect-ports -d 'Fail with fewer Active ports than this, as in 2 or 2,infiniband=1; without it, one is enough' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l expect-rate -d 'Warn of a link that carries less than this, as in 100 or infiniband=200; a list for unlike rails' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l expect-subnet-prefix -d 'Warn of an Active port on another subnet, as in 0xfe80000000000000; a list for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l expect-pkey -d 'Warn if the Active ports lack this P_Key, as in 0x8001; a list for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l fail-on -d 'Treat this finding as a failure; a list for several' -r -f -a "no-active-port\t''
too-few-ports\t''
no-driver\t''
link-quality-bad\t''
flapping\t''
unreadable\t''
link-quality-unknown\t''
port-down\t''
adapter-gone\t''
link-quality-low\t''
link-quality-dips\t''
lane-lost\t''
link-narrow\t''
link-slow\t''
rate-low\t''
link-errors\t''
symbol-errors\t''
replays-high\t''
cable-hot\t''
optical-power-low\t''
link-missing\t''
link-unexpected\t''
link-miscabled\t''
wrong-subnet\t''
pkey-missing\t''
constraint-errors\t''
vl-stalled\t''
counter-saturated\t''
pcie-slow\t''
pcie-errors\t''
chip-errors\t''
sdma-halts\t''
adapter-hot\t''
memlock-limited\t''
memlock-propagated\t''
psm2-unusable\t''
node-description\t''
old-errors\t''
replays-rising\t''
congestion\t''
verbs-timeouts\t''
verbs-retries\t''
collector-failing\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l ignore -d 'Disregard this finding, even if --fail-on names it; a list for several' -r -f -a "no-active-port\t''
too-few-ports\t''
no-driver\t''
link-quality-bad\t''
flapping\t''
unreadable\t''
link-quality-unknown\t''
port-down\t''
adapter-gone\t''
link-quality-low\t''
link-quality-dips\t''
lane-lost\t''
link-narrow\t''
link-slow\t''
rate-low\t''
link-errors\t''
symbol-errors\t''
replays-high\t''
cable-hot\t''
optical-power-low\t''
link-missing\t''
link-unexpected\t''
link-miscabled\t''
wrong-subnet\t''
pkey-missing\t''
constraint-errors\t''
vl-stalled\t''
counter-saturated\t''
pcie-slow\t''
pcie-errors\t''
chip-errors\t''
sdma-halts\t''
adapter-hot\t''
memlock-limited\t''
memlock-propagated\t''
psm2-unusable\t''
node-description\t''
old-errors\t''
replays-rising\t''
congestion\t''
verbs-timeouts\t''
verbs-retries\t''
collector-failing\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l limit -d 'Give a finding another limit, as in flapping=5; a list for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l source -d 'Where counters come from; auto takes the first of the others that works, for each port' -r -f -a "auto\t''
mad\t''
opapmaquery\t''
sysfs\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l memlock.process -d 'A daemon whose locked-memory limit matters; repeat it for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l collector.infiniband.device-exclude -d 'Do not read the InfiniBand adapters whose names match this, as in ^ibp.*f[23]$' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l demo -d 'Read a simulated adapter instead of this node\'s' -r -f -a "opa100\t''
cn5000\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l collector.counters -d 'Add: Port and per-VL counters, and link quality' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l collector.link -d 'Add: Link state, lanes, addresses and the neighbour' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l collector.vl -d 'Add: Service levels, MTU and buffers of each virtual lane' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l collector.cable -d 'Add: The cable\'s identity, temperature and optical power' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l collector.diagnostics -d 'Add: The driver\'s own error and retry counters' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l collector.device -d 'Add: The adapter\'s identity and PSM2 contexts' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l collector.temperature -d 'Add: The adapter\'s temperature' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l collector.pcie -d 'Add: PCIe speed, width and errors' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l collector.ipoib -d 'Add: IPoIB interfaces' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l collector.driverless -d 'Add: Omni-Path cards that have no driver' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l collector.memlock -d 'Add: Locked-memory limits of daemons' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l collector.slurm -d 'Add: The IDs of the Slurm jobs on this node' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l collector.process -d 'Add: The exporter\'s own CPU, memory and open files' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l collector.fabric-manager -d 'Add: Names of vFabrics and switches, and the Fabric Managers; this sends queries across the fabric' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l collector.fabric -d 'Add: The ports and links of all switches, on the host of the master Fabric Manager' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l collector.infiniband -d 'Add: The InfiniBand ports of mlx4 and mlx5 adapters' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l path.sysfs -d 'Where sysfs is mounted' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l path.procfs -d 'Where procfs is mounted' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l path.dev -d 'Where the directory infiniband and PSM2\'s device files are' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l path.run -d 'Where to keep what must be remembered until the next boot' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l path.opapmaquery -d 'The vendor\'s tool, if it is not in PATH or /usr/sbin' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l log.level -d 'The least severe messages to log [default: info, and error for a command]' -r -f -a "debug\t''
info\t''
warn\t''
error\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l log.format -d 'How messages are written' -r -f -a "text\t''
logfmt\t''
json\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l timer -d 'Write to the file that the settings name, by default /run/omnipath-exporter/omnipath.prom'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l expect-psm2 -d 'Fail if PSM2 cannot use an adapter, as MPI needs'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l no-collector.counters -d 'Leave out: Port and per-VL counters, and link quality'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l no-collector.link -d 'Leave out: Link state, lanes, addresses and the neighbour'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l no-collector.vl -d 'Leave out: Service levels, MTU and buffers of each virtual lane'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l no-collector.cable -d 'Leave out: The cable\'s identity, temperature and optical power'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l no-collector.diagnostics -d 'Leave out: The driver\'s own error and retry counters'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l no-collector.device -d 'Leave out: The adapter\'s identity and PSM2 contexts'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l no-collector.temperature -d 'Leave out: The adapter\'s temperature'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l no-collector.pcie -d 'Leave out: PCIe speed, width and errors'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l no-collector.ipoib -d 'Leave out: IPoIB interfaces'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l no-collector.driverless -d 'Leave out: Omni-Path cards that have no driver'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l no-collector.memlock -d 'Leave out: Locked-memory limits of daemons'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l no-collector.slurm -d 'Leave out: The IDs of the Slurm jobs on this node'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l no-collector.process -d 'Leave out: The exporter\'s own CPU, memory and open files'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l no-collector.fabric-manager -d 'Leave out: Names of vFabrics and switches, and the Fabric Managers; this sends queries across the fabric'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l no-collector.fabric -d 'Leave out: The ports and links of all switches, on the host of the master Fabric Manager'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -l no-collector.infiniband -d 'Leave out: The InfiniBand ports of mlx4 and mlx5 adapters'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand dump" -s h -l help -d 'Print help'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l output -d 'Replace this file in one step, readable by all, instead of writing to standard output' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l web.listen-address -d 'Where to listen, as :PORT or HOST:PORT; repeat it for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l web.telemetry-path -d 'Where the metrics are served' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l web.config.file -d 'A file that turns on TLS or passwords, in the format that node_exporter reads' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l poll.interval -d 'How often to look for dips in link quality and for link-downs; 0 turns that off' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l refresh.interval -d 'How often to read identity, PCIe, temperature and the driver\'s diagnostics' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l cable.interval -d 'How often to read the temperature and optical power of active cables' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l fabric-manager.interval -d 'How often --collector.fabric-manager asks for names; every node asks one thread in the master' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l fabric.topology -d 'The vendor\'s topology XML, to which --collector.fabric holds the links; repeat it for several' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l config.file -d 'The settings file. It and the environment may set any flag: --log.level is OMNIPATH_EXPORTER_LOG_LEVEL' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l expect-ports -d 'Fail with fewer Active ports than this, as in 2 or 2,infiniband=1; without it, one is enough' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l expect-rate -d 'Warn of a link that carries less than this, as in 100 or infiniband=200; a list for unlike rails' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l expect-subnet-prefix -d 'Warn of an Active port on another subnet, as in 0xfe80000000000000; a list for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l expect-pkey -d 'Warn if the Active ports lack this P_Key, as in 0x8001; a list for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l fail-on -d 'Treat this finding as a failure; a list for several' -r -f -a "no-active-port\t''
too-few-ports\t''
no-driver\t''
link-quality-bad\t''
flapping\t''
unreadable\t''
link-quality-unknown\t''
port-down\t''
adapter-gone\t''
link-quality-low\t''
link-quality-dips\t''
lane-lost\t''
link-narrow\t''
link-slow\t''
rate-low\t''
link-errors\t''
symbol-errors\t''
replays-high\t''
cable-hot\t''
optical-power-low\t''
link-missing\t''
link-unexpected\t''
link-miscabled\t''
wrong-subnet\t''
pkey-missing\t''
constraint-errors\t''
vl-stalled\t''
counter-saturated\t''
pcie-slow\t''
pcie-errors\t''
chip-errors\t''
sdma-halts\t''
adapter-hot\t''
memlock-limited\t''
memlock-propagated\t''
psm2-unusable\t''
node-description\t''
old-errors\t''
replays-rising\t''
congestion\t''
verbs-timeouts\t''
verbs-retries\t''
collector-failing\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l ignore -d 'Disregard this finding, even if --fail-on names it; a list for several' -r -f -a "no-active-port\t''
too-few-ports\t''
no-driver\t''
link-quality-bad\t''
flapping\t''
unreadable\t''
link-quality-unknown\t''
port-down\t''
adapter-gone\t''
link-quality-low\t''
link-quality-dips\t''
lane-lost\t''
link-narrow\t''
link-slow\t''
rate-low\t''
link-errors\t''
symbol-errors\t''
replays-high\t''
cable-hot\t''
optical-power-low\t''
link-missing\t''
link-unexpected\t''
link-miscabled\t''
wrong-subnet\t''
pkey-missing\t''
constraint-errors\t''
vl-stalled\t''
counter-saturated\t''
pcie-slow\t''
pcie-errors\t''
chip-errors\t''
sdma-halts\t''
adapter-hot\t''
memlock-limited\t''
memlock-propagated\t''
psm2-unusable\t''
node-description\t''
old-errors\t''
replays-rising\t''
congestion\t''
verbs-timeouts\t''
verbs-retries\t''
collector-failing\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l limit -d 'Give a finding another limit, as in flapping=5; a list for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l source -d 'Where counters come from; auto takes the first of the others that works, for each port' -r -f -a "auto\t''
mad\t''
opapmaquery\t''
sysfs\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l memlock.process -d 'A daemon whose locked-memory limit matters; repeat it for several' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l collector.infiniband.device-exclude -d 'Do not read the InfiniBand adapters whose names match this, as in ^ibp.*f[23]$' -r
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l demo -d 'Read a simulated adapter instead of this node\'s' -r -f -a "opa100\t''
cn5000\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l collector.counters -d 'Add: Port and per-VL counters, and link quality' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l collector.link -d 'Add: Link state, lanes, addresses and the neighbour' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l collector.vl -d 'Add: Service levels, MTU and buffers of each virtual lane' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l collector.cable -d 'Add: The cable\'s identity, temperature and optical power' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l collector.diagnostics -d 'Add: The driver\'s own error and retry counters' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l collector.device -d 'Add: The adapter\'s identity and PSM2 contexts' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l collector.temperature -d 'Add: The adapter\'s temperature' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l collector.pcie -d 'Add: PCIe speed, width and errors' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l collector.ipoib -d 'Add: IPoIB interfaces' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l collector.driverless -d 'Add: Omni-Path cards that have no driver' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l collector.memlock -d 'Add: Locked-memory limits of daemons' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l collector.slurm -d 'Add: The IDs of the Slurm jobs on this node' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l collector.process -d 'Add: The exporter\'s own CPU, memory and open files' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l collector.fabric-manager -d 'Add: Names of vFabrics and switches, and the Fabric Managers; this sends queries across the fabric' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l collector.fabric -d 'Add: The ports and links of all switches, on the host of the master Fabric Manager' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l collector.infiniband -d 'Add: The InfiniBand ports of mlx4 and mlx5 adapters' -r -f -a "true\t''
false\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l path.sysfs -d 'Where sysfs is mounted' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l path.procfs -d 'Where procfs is mounted' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l path.dev -d 'Where the directory infiniband and PSM2\'s device files are' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l path.run -d 'Where to keep what must be remembered until the next boot' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l path.opapmaquery -d 'The vendor\'s tool, if it is not in PATH or /usr/sbin' -r -F
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l log.level -d 'The least severe messages to log [default: info, and error for a command]' -r -f -a "debug\t''
info\t''
warn\t''
error\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l log.format -d 'How messages are written' -r -f -a "text\t''
logfmt\t''
json\t''"
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l expect-psm2 -d 'Fail if PSM2 cannot use an adapter, as MPI needs'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l no-collector.counters -d 'Leave out: Port and per-VL counters, and link quality'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l no-collector.link -d 'Leave out: Link state, lanes, addresses and the neighbour'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l no-collector.vl -d 'Leave out: Service levels, MTU and buffers of each virtual lane'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l no-collector.cable -d 'Leave out: The cable\'s identity, temperature and optical power'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l no-collector.diagnostics -d 'Leave out: The driver\'s own error and retry counters'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l no-collector.device -d 'Leave out: The adapter\'s identity and PSM2 contexts'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l no-collector.temperature -d 'Leave out: The adapter\'s temperature'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l no-collector.pcie -d 'Leave out: PCIe speed, width and errors'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l no-collector.ipoib -d 'Leave out: IPoIB interfaces'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l no-collector.driverless -d 'Leave out: Omni-Path cards that have no driver'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l no-collector.memlock -d 'Leave out: Locked-memory limits of daemons'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l no-collector.slurm -d 'Leave out: The IDs of the Slurm jobs on this node'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l no-collector.process -d 'Leave out: The exporter\'s own CPU, memory and open files'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l no-collector.fabric-manager -d 'Leave out: Names of vFabrics and switches, and the Fabric Managers; this sends queries across the fabric'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l no-collector.fabric -d 'Leave out: The ports and links of all switches, on the host of the master Fabric Manager'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -l no-collector.infiniband -d 'Leave out: The InfiniBand ports of mlx4 and mlx5 adapters'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand capture" -s h -l help -d 'Print help'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand help; and not __fish_seen_subcommand_from status check dump capture help" -f -a "status" -d 'Show this node\'s links, their traffic and what is wrong with them'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand help; and not __fish_seen_subcommand_from status check dump capture help" -f -a "check" -d 'Judge this node in one line and an exit status, for NHC and Slurm'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand help; and not __fish_seen_subcommand_from status check dump capture help" -f -a "dump" -d 'Write one scrape, as for node_exporter\'s textfile collector'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand help; and not __fish_seen_subcommand_from status check dump capture help" -f -a "capture" -d 'Write a tar of what is read from this node, made anonymous, for a bug report'
complete -c omnipath-exporter -n "__fish_omnipath_exporter_using_subcommand help; and not __fish_seen_subcommand_from status check dump capture help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
