_omnipath__exporter() {
    local i cur prev opts cmd
    COMPREPLY=()
    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
        cur="$2"
    else
        cur="${COMP_WORDS[COMP_CWORD]}"
    fi
    prev="$3"
    cmd=""
    opts=""

    for i in "${COMP_WORDS[@]:0:COMP_CWORD}"
    do
        case "${cmd},${i}" in
            ",$1")
                cmd="omnipath__exporter"
                ;;
            omnipath__exporter,capture)
                cmd="omnipath__exporter__subcmd__capture"
                ;;
            omnipath__exporter,check)
                cmd="omnipath__exporter__subcmd__check"
                ;;
            omnipath__exporter,dump)
                cmd="omnipath__exporter__subcmd__dump"
                ;;
            omnipath__exporter,help)
                cmd="omnipath__exporter__subcmd__help"
                ;;
            omnipath__exporter,status)
                cmd="omnipath__exporter__subcmd__status"
                ;;
            omnipath__exporter__subcmd__help,capture)
                cmd="omnipath__exporter__subcmd__help__subcmd__capture"
                ;;
            omnipath__exporter__subcmd__help,check)
                cmd="omnipath__exporter__subcmd__help__subcmd__check"
                ;;
            omnipath__exporter__subcmd__help,dump)
                cmd="omnipath__exporter__subcmd__help__subcmd__dump"
                ;;
            omnipath__exporter__subcmd__help,help)
                cmd="omnipath__exporter__subcmd__help__subcmd__help"
                ;;
            omnipath__exporter__subcmd__help,status)
                cmd="omnipath__exporter__subcmd__help__subcmd__status"
                ;;
            *)
                ;;
        esac
    done

    case "${cmd}" in
        omnipath__exporter)
            opts="-h -V --config.file --web.listen-address --web.telemetry-path --web.config.file --expect-ports --expect-rate --expect-subnet-prefix --expect-pkey --expect-psm2 --fail-on --ignore --limit --source --poll.interval --refresh.interval --cable.interval --fabric-manager.interval --fabric.topology --memlock.process --collector.infiniband.device-exclude --demo --collector.counters --no-collector.counters --collector.link --no-collector.link --collector.vl --no-collector.vl --collector.cable --no-collector.cable --collector.diagnostics --no-collector.diagnostics --collector.device --no-collector.device --collector.temperature --no-collector.temperature --collector.pcie --no-collector.pcie --collector.ipoib --no-collector.ipoib --collector.driverless --no-collector.driverless --collector.memlock --no-collector.memlock --collector.slurm --no-collector.slurm --collector.process --no-collector.process --collector.fabric-manager --no-collector.fabric-manager --collector.fabric --no-collector.fabric --collector.infiniband --no-collector.infiniband --path.sysfs --path.procfs --path.dev --path.run --path.opapmaquery --log.level --log.format --help --version status check dump capture help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 1 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --config.file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --web.listen-address)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --web.telemetry-path)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --web.config.file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-ports)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-rate)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-subnet-prefix)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-pkey)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fail-on)
                    COMPREPLY=($(compgen -W "no-active-port too-few-ports no-driver link-quality-bad flapping unreadable link-quality-unknown port-down adapter-gone link-quality-low link-quality-dips lane-lost link-narrow link-slow rate-low link-errors symbol-errors replays-high cable-hot optical-power-low link-missing link-unexpected link-miscabled wrong-subnet pkey-missing constraint-errors vl-stalled counter-saturated pcie-slow pcie-errors chip-errors sdma-halts adapter-hot memlock-limited memlock-propagated psm2-unusable node-description old-errors replays-rising congestion verbs-timeouts verbs-retries collector-failing" -- "${cur}"))
                    return 0
                    ;;
                --ignore)
                    COMPREPLY=($(compgen -W "no-active-port too-few-ports no-driver link-quality-bad flapping unreadable link-quality-unknown port-down adapter-gone link-quality-low link-quality-dips lane-lost link-narrow link-slow rate-low link-errors symbol-errors replays-high cable-hot optical-power-low link-missing link-unexpected link-miscabled wrong-subnet pkey-missing constraint-errors vl-stalled counter-saturated pcie-slow pcie-errors chip-errors sdma-halts adapter-hot memlock-limited memlock-propagated psm2-unusable node-description old-errors replays-rising congestion verbs-timeouts verbs-retries collector-failing" -- "${cur}"))
                    return 0
                    ;;
                --limit)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --source)
                    COMPREPLY=($(compgen -W "auto mad opapmaquery sysfs" -- "${cur}"))
                    return 0
                    ;;
                --poll.interval)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --refresh.interval)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --cable.interval)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fabric-manager.interval)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fabric.topology)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --memlock.process)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --collector.infiniband.device-exclude)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --demo)
                    COMPREPLY=($(compgen -W "opa100 cn5000" -- "${cur}"))
                    return 0
                    ;;
                --collector.counters)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.link)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.vl)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.cable)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.diagnostics)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.device)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.temperature)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.pcie)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.ipoib)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.driverless)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.memlock)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.slurm)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.process)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.fabric-manager)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.fabric)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.infiniband)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --path.sysfs)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --path.procfs)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --path.dev)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --path.run)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --path.opapmaquery)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --log.level)
                    COMPREPLY=($(compgen -W "debug info warn error" -- "${cur}"))
                    return 0
                    ;;
                --log.format)
                    COMPREPLY=($(compgen -W "text logfmt json" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        omnipath__exporter__subcmd__capture)
            opts="-h --output --web.listen-address --web.telemetry-path --web.config.file --poll.interval --refresh.interval --cable.interval --fabric-manager.interval --fabric.topology --config.file --expect-ports --expect-rate --expect-subnet-prefix --expect-pkey --expect-psm2 --fail-on --ignore --limit --source --memlock.process --collector.infiniband.device-exclude --demo --collector.counters --no-collector.counters --collector.link --no-collector.link --collector.vl --no-collector.vl --collector.cable --no-collector.cable --collector.diagnostics --no-collector.diagnostics --collector.device --no-collector.device --collector.temperature --no-collector.temperature --collector.pcie --no-collector.pcie --collector.ipoib --no-collector.ipoib --collector.driverless --no-collector.driverless --collector.memlock --no-collector.memlock --collector.slurm --no-collector.slurm --collector.process --no-collector.process --collector.fabric-manager --no-collector.fabric-manager --collector.fabric --no-collector.fabric --collector.infiniband --no-collector.infiniband --path.sysfs --path.procfs --path.dev --path.run --path.opapmaquery --log.level --log.format --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --output)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --web.listen-address)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --web.telemetry-path)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --web.config.file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --poll.interval)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --refresh.interval)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --cable.interval)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fabric-manager.interval)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fabric.topology)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --config.file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-ports)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-rate)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-subnet-prefix)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-pkey)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fail-on)
                    COMPREPLY=($(compgen -W "no-active-port too-few-ports no-driver link-quality-bad flapping unreadable link-quality-unknown port-down adapter-gone link-quality-low link-quality-dips lane-lost link-narrow link-slow rate-low link-errors symbol-errors replays-high cable-hot optical-power-low link-missing link-unexpected link-miscabled wrong-subnet pkey-missing constraint-errors vl-stalled counter-saturated pcie-slow pcie-errors chip-errors sdma-halts adapter-hot memlock-limited memlock-propagated psm2-unusable node-description old-errors replays-rising congestion verbs-timeouts verbs-retries collector-failing" -- "${cur}"))
                    return 0
                    ;;
                --ignore)
                    COMPREPLY=($(compgen -W "no-active-port too-few-ports no-driver link-quality-bad flapping unreadable link-quality-unknown port-down adapter-gone link-quality-low link-quality-dips lane-lost link-narrow link-slow rate-low link-errors symbol-errors replays-high cable-hot optical-power-low link-missing link-unexpected link-miscabled wrong-subnet pkey-missing constraint-errors vl-stalled counter-saturated pcie-slow pcie-errors chip-errors sdma-halts adapter-hot memlock-limited memlock-propagated psm2-unusable node-description old-errors replays-rising congestion verbs-timeouts verbs-retries collector-failing" -- "${cur}"))
                    return 0
                    ;;
                --limit)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --source)
                    COMPREPLY=($(compgen -W "auto mad opapmaquery sysfs" -- "${cur}"))
                    return 0
                    ;;
                --memlock.process)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --collector.infiniband.device-exclude)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --demo)
                    COMPREPLY=($(compgen -W "opa100 cn5000" -- "${cur}"))
                    return 0
                    ;;
                --collector.counters)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.link)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.vl)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.cable)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.diagnostics)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.device)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.temperature)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.pcie)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.ipoib)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.driverless)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.memlock)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.slurm)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.process)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.fabric-manager)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.fabric)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.infiniband)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --path.sysfs)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --path.procfs)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --path.dev)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --path.run)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --path.opapmaquery)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --log.level)
                    COMPREPLY=($(compgen -W "debug info warn error" -- "${cur}"))
                    return 0
                    ;;
                --log.format)
                    COMPREPLY=($(compgen -W "text logfmt json" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        omnipath__exporter__subcmd__check)
            opts="-h --reason --replay --web.listen-address --web.telemetry-path --web.config.file --poll.interval --refresh.interval --cable.interval --fabric-manager.interval --fabric.topology --config.file --expect-ports --expect-rate --expect-subnet-prefix --expect-pkey --expect-psm2 --fail-on --ignore --limit --source --memlock.process --collector.infiniband.device-exclude --demo --collector.counters --no-collector.counters --collector.link --no-collector.link --collector.vl --no-collector.vl --collector.cable --no-collector.cable --collector.diagnostics --no-collector.diagnostics --collector.device --no-collector.device --collector.temperature --no-collector.temperature --collector.pcie --no-collector.pcie --collector.ipoib --no-collector.ipoib --collector.driverless --no-collector.driverless --collector.memlock --no-collector.memlock --collector.slurm --no-collector.slurm --collector.process --no-collector.process --collector.fabric-manager --no-collector.fabric-manager --collector.fabric --no-collector.fabric --collector.infiniband --no-collector.infiniband --path.sysfs --path.procfs --path.dev --path.run --path.opapmaquery --log.level --log.format --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --replay)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --web.listen-address)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --web.telemetry-path)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --web.config.file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --poll.interval)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --refresh.interval)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --cable.interval)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fabric-manager.interval)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fabric.topology)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --config.file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-ports)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-rate)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-subnet-prefix)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-pkey)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fail-on)
                    COMPREPLY=($(compgen -W "no-active-port too-few-ports no-driver link-quality-bad flapping unreadable link-quality-unknown port-down adapter-gone link-quality-low link-quality-dips lane-lost link-narrow link-slow rate-low link-errors symbol-errors replays-high cable-hot optical-power-low link-missing link-unexpected link-miscabled wrong-subnet pkey-missing constraint-errors vl-stalled counter-saturated pcie-slow pcie-errors chip-errors sdma-halts adapter-hot memlock-limited memlock-propagated psm2-unusable node-description old-errors replays-rising congestion verbs-timeouts verbs-retries collector-failing" -- "${cur}"))
                    return 0
                    ;;
                --ignore)
                    COMPREPLY=($(compgen -W "no-active-port too-few-ports no-driver link-quality-bad flapping unreadable link-quality-unknown port-down adapter-gone link-quality-low link-quality-dips lane-lost link-narrow link-slow rate-low link-errors symbol-errors replays-high cable-hot optical-power-low link-missing link-unexpected link-miscabled wrong-subnet pkey-missing constraint-errors vl-stalled counter-saturated pcie-slow pcie-errors chip-errors sdma-halts adapter-hot memlock-limited memlock-propagated psm2-unusable node-description old-errors replays-rising congestion verbs-timeouts verbs-retries collector-failing" -- "${cur}"))
                    return 0
                    ;;
                --limit)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --source)
                    COMPREPLY=($(compgen -W "auto mad opapmaquery sysfs" -- "${cur}"))
                    return 0
                    ;;
                --memlock.process)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --collector.infiniband.device-exclude)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --demo)
                    COMPREPLY=($(compgen -W "opa100 cn5000" -- "${cur}"))
                    return 0
                    ;;
                --collector.counters)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.link)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.vl)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.cable)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.diagnostics)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.device)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.temperature)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.pcie)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.ipoib)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.driverless)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.memlock)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.slurm)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.process)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.fabric-manager)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.fabric)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.infiniband)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --path.sysfs)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --path.procfs)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --path.dev)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --path.run)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --path.opapmaquery)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --log.level)
                    COMPREPLY=($(compgen -W "debug info warn error" -- "${cur}"))
                    return 0
                    ;;
                --log.format)
                    COMPREPLY=($(compgen -W "text logfmt json" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        omnipath__exporter__subcmd__dump)
            opts="-h --output --timer --web.listen-address --web.telemetry-path --web.config.file --poll.interval --refresh.interval --cable.interval --fabric-manager.interval --fabric.topology --config.file --expect-ports --expect-rate --expect-subnet-prefix --expect-pkey --expect-psm2 --fail-on --ignore --limit --source --memlock.process --collector.infiniband.device-exclude --demo --collector.counters --no-collector.counters --collector.link --no-collector.link --collector.vl --no-collector.vl --collector.cable --no-collector.cable --collector.diagnostics --no-collector.diagnostics --collector.device --no-collector.device --collector.temperature --no-collector.temperature --collector.pcie --no-collector.pcie --collector.ipoib --no-collector.ipoib --collector.driverless --no-collector.driverless --collector.memlock --no-collector.memlock --collector.slurm --no-collector.slurm --collector.process --no-collector.process --collector.fabric-manager --no-collector.fabric-manager --collector.fabric --no-collector.fabric --collector.infiniband --no-collector.infiniband --path.sysfs --path.procfs --path.dev --path.run --path.opapmaquery --log.level --log.format --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --output)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --web.listen-address)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --web.telemetry-path)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --web.config.file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --poll.interval)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --refresh.interval)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --cable.interval)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fabric-manager.interval)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fabric.topology)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --config.file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-ports)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-rate)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-subnet-prefix)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-pkey)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fail-on)
                    COMPREPLY=($(compgen -W "no-active-port too-few-ports no-driver link-quality-bad flapping unreadable link-quality-unknown port-down adapter-gone link-quality-low link-quality-dips lane-lost link-narrow link-slow rate-low link-errors symbol-errors replays-high cable-hot optical-power-low link-missing link-unexpected link-miscabled wrong-subnet pkey-missing constraint-errors vl-stalled counter-saturated pcie-slow pcie-errors chip-errors sdma-halts adapter-hot memlock-limited memlock-propagated psm2-unusable node-description old-errors replays-rising congestion verbs-timeouts verbs-retries collector-failing" -- "${cur}"))
                    return 0
                    ;;
                --ignore)
                    COMPREPLY=($(compgen -W "no-active-port too-few-ports no-driver link-quality-bad flapping unreadable link-quality-unknown port-down adapter-gone link-quality-low link-quality-dips lane-lost link-narrow link-slow rate-low link-errors symbol-errors replays-high cable-hot optical-power-low link-missing link-unexpected link-miscabled wrong-subnet pkey-missing constraint-errors vl-stalled counter-saturated pcie-slow pcie-errors chip-errors sdma-halts adapter-hot memlock-limited memlock-propagated psm2-unusable node-description old-errors replays-rising congestion verbs-timeouts verbs-retries collector-failing" -- "${cur}"))
                    return 0
                    ;;
                --limit)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --source)
                    COMPREPLY=($(compgen -W "auto mad opapmaquery sysfs" -- "${cur}"))
                    return 0
                    ;;
                --memlock.process)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --collector.infiniband.device-exclude)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --demo)
                    COMPREPLY=($(compgen -W "opa100 cn5000" -- "${cur}"))
                    return 0
                    ;;
                --collector.counters)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.link)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.vl)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.cable)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.diagnostics)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.device)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.temperature)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.pcie)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.ipoib)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.driverless)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.memlock)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.slurm)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.process)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.fabric-manager)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.fabric)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.infiniband)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --path.sysfs)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --path.procfs)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --path.dev)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --path.run)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --path.opapmaquery)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --log.level)
                    COMPREPLY=($(compgen -W "debug info warn error" -- "${cur}"))
                    return 0
                    ;;
                --log.format)
                    COMPREPLY=($(compgen -W "text logfmt json" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        omnipath__exporter__subcmd__help)
            opts="status check dump capture help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        omnipath__exporter__subcmd__help__subcmd__capture)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        omnipath__exporter__subcmd__help__subcmd__check)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        omnipath__exporter__subcmd__help__subcmd__dump)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        omnipath__exporter__subcmd__help__subcmd__help)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        omnipath__exporter__subcmd__help__subcmd__status)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        omnipath__exporter__subcmd__status)
            opts="-h --json --brief --no-header --replay --web.listen-address --web.telemetry-path --web.config.file --poll.interval --refresh.interval --cable.interval --fabric-manager.interval --fabric.topology --config.file --expect-ports --expect-rate --expect-subnet-prefix --expect-pkey --expect-psm2 --fail-on --ignore --limit --source --memlock.process --collector.infiniband.device-exclude --demo --collector.counters --no-collector.counters --collector.link --no-collector.link --collector.vl --no-collector.vl --collector.cable --no-collector.cable --collector.diagnostics --no-collector.diagnostics --collector.device --no-collector.device --collector.temperature --no-collector.temperature --collector.pcie --no-collector.pcie --collector.ipoib --no-collector.ipoib --collector.driverless --no-collector.driverless --collector.memlock --no-collector.memlock --collector.slurm --no-collector.slurm --collector.process --no-collector.process --collector.fabric-manager --no-collector.fabric-manager --collector.fabric --no-collector.fabric --collector.infiniband --no-collector.infiniband --path.sysfs --path.procfs --path.dev --path.run --path.opapmaquery --log.level --log.format --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --replay)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --web.listen-address)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --web.telemetry-path)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --web.config.file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --poll.interval)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --refresh.interval)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --cable.interval)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fabric-manager.interval)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fabric.topology)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --config.file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-ports)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-rate)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-subnet-prefix)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-pkey)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fail-on)
                    COMPREPLY=($(compgen -W "no-active-port too-few-ports no-driver link-quality-bad flapping unreadable link-quality-unknown port-down adapter-gone link-quality-low link-quality-dips lane-lost link-narrow link-slow rate-low link-errors symbol-errors replays-high cable-hot optical-power-low link-missing link-unexpected link-miscabled wrong-subnet pkey-missing constraint-errors vl-stalled counter-saturated pcie-slow pcie-errors chip-errors sdma-halts adapter-hot memlock-limited memlock-propagated psm2-unusable node-description old-errors replays-rising congestion verbs-timeouts verbs-retries collector-failing" -- "${cur}"))
                    return 0
                    ;;
                --ignore)
                    COMPREPLY=($(compgen -W "no-active-port too-few-ports no-driver link-quality-bad flapping unreadable link-quality-unknown port-down adapter-gone link-quality-low link-quality-dips lane-lost link-narrow link-slow rate-low link-errors symbol-errors replays-high cable-hot optical-power-low link-missing link-unexpected link-miscabled wrong-subnet pkey-missing constraint-errors vl-stalled counter-saturated pcie-slow pcie-errors chip-errors sdma-halts adapter-hot memlock-limited memlock-propagated psm2-unusable node-description old-errors replays-rising congestion verbs-timeouts verbs-retries collector-failing" -- "${cur}"))
                    return 0
                    ;;
                --limit)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --source)
                    COMPREPLY=($(compgen -W "auto mad opapmaquery sysfs" -- "${cur}"))
                    return 0
                    ;;
                --memlock.process)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --collector.infiniband.device-exclude)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --demo)
                    COMPREPLY=($(compgen -W "opa100 cn5000" -- "${cur}"))
                    return 0
                    ;;
                --collector.counters)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.link)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.vl)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.cable)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.diagnostics)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.device)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.temperature)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.pcie)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.ipoib)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.driverless)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.memlock)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.slurm)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.process)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.fabric-manager)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.fabric)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --collector.infiniband)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --path.sysfs)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --path.procfs)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --path.dev)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --path.run)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --path.opapmaquery)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --log.level)
                    COMPREPLY=($(compgen -W "debug info warn error" -- "${cur}"))
                    return 0
                    ;;
                --log.format)
                    COMPREPLY=($(compgen -W "text logfmt json" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
    esac
}

if [[ "${BASH_VERSINFO[0]}" -eq 4 && "${BASH_VERSINFO[1]}" -ge 4 || "${BASH_VERSINFO[0]}" -gt 4 ]]; then
    complete -F _omnipath__exporter -o nosort -o bashdefault -o default omnipath-exporter
else
    complete -F _omnipath__exporter -o bashdefault -o default omnipath-exporter
fi
