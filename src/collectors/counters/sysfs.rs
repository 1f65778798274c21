//! Counters from sysfs, which needs no privileges: `hw_counters`, or else `counters/`.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::{CounterSource, Depth, engines};
use crate::decode::sysfs;
use crate::model::counter_table::{UNCAPPED, Unit};
use crate::model::{CounterId, Counters, Counts, Failure, Family, Faults, VlSet, growth};
use crate::source::link_block::LinkBlock;
use crate::source::registers::Registers;
use crate::source::{DevicePort, Directory};
use crate::system::Machine;

/// Exact on four lanes at full speed. The driver scales it up for a narrower link.
pub const FLIT_TIMES_PER_CYCLE: u64 = 2;

/// Most VLs are never used. They are read this often, by a poll if there is one, and whenever the
/// others do not account for the port's data.
const SWEEP_INTERVAL: Duration = Duration::from_mins(1);

type VlFiles = (u8, Vec<(CounterId, String)>);

static VL_FILES: LazyLock<Vec<VlFiles>> = LazyLock::new(|| {
    let file = |id: CounterId, vl: u8| Some((id, id.per_vl?.1.replace('#', &vl.to_string())));
    let files = |vl| (vl, CounterId::all().filter_map(|id| file(id, vl)).collect());
    VlSet::ALL.iter().map(files).collect()
});

pub struct Sysfs {
    family: &'static Family,
    registers: Registers,
    link_block: LinkBlock,
    standard: Directory,
    /// Going from `hw_counters` to the capped `counters/` would look like a clear.
    has_had_registers: bool,
    machine: Arc<dyn Machine>,
    /// As an uptime.
    swept: Option<Duration>,
    /// At the last scrape: the flits of the port, and of the VLs in use.
    flits: [u64; 2],
}

impl Sysfs {
    pub fn new(port: &DevicePort) -> Self {
        Self {
            family: port.family(),
            registers: Registers::new(port),
            link_block: LinkBlock::default(),
            standard: port.directory("counters"),
            has_had_registers: false,
            machine: Arc::clone(&port.environment.machine),
            swept: None,
            flits: [0; 2],
        }
    }

    fn read_register(&mut self, id: CounterId, file: &str, faults: &mut Faults) -> Option<u64> {
        let count = faults.required(self.registers.read(file))?;
        count.checked_mul(if id.unit == Unit::FlitTimes { FLIT_TIMES_PER_CYCLE } else { 1 })
    }

    fn read_port(&mut self, ids: &[CounterId], counters: &mut Counters, faults: &mut Faults) {
        let of_link = ids.iter().filter(|id| id.needs_link).flat_map(|id| id.registers);
        let of_link: Vec<_> = of_link.copied().collect();
        let link_block = self.link_block.read(&mut self.registers, &of_link, faults);
        for &id in ids {
            counters.port[id] = id.registers.iter().try_fold(0_u64, |sum, file| {
                sum.checked_add(match id.needs_link {
                    true => *link_block.get(file)?,
                    false => self.read_register(id, file, faults)?,
                })
            });
            counters.unlike_port_status[id] = id.sources_disagree || self.family.firmware_answers;
        }
    }

    fn read_vls(&mut self, vls: VlSet, faults: &mut Faults) -> Vec<(u8, Counts)> {
        let mut all = Vec::with_capacity(vls.iter().count());
        for (vl, files) in VL_FILES.iter().filter(|(vl, _)| vls.contains(*vl)) {
            let registers = &mut self.registers;
            if !files.iter().any(|(_, file)| registers.should_have(file) && registers.has(file)) {
                continue;
            }
            let mut counts = Counts::default();
            for (id, file) in files {
                if self.registers.should_have(file) && !self.registers.is_out_of_reach(file) {
                    counts[*id] = self.read_register(*id, file, faults);
                }
            }
            all.push((*vl, counts));
        }
        all
    }

    fn is_sweep_due(&mut self, counters: &Counters, known: VlSet, is_scrape: bool) -> bool {
        let (now, grace) = (self.machine.uptime(), if is_scrape { 2 } else { 1 });
        self.swept.take_if(|last| now - *last >= SWEEP_INTERVAL * grace);
        let is_due = self.swept.is_none();
        self.swept.get_or_insert(now);
        is_scrape && self.has_stray_data(counters) && self.has_data_beyond(known) || is_due
    }

    fn has_data_beyond(&mut self, known: VlSet) -> bool {
        let files = VL_FILES.iter().filter(|(vl, _)| !known.contains(*vl)).flat_map(|it| &it.1);
        let mut data = files.filter(|(id, _)| id.unit == Unit::Flits);
        data.any(|(_, file)| self.registers.read(file).is_ok_and(|flits| flits > 0))
    }

    /// The driver reads one counter after another, so a hundredth may be missing anyway.
    fn has_stray_data(&mut self, counters: &Counters) -> bool {
        let flits = |counts: &Counts| {
            let both = [CounterId::TRANSMIT_BYTES, CounterId::RECEIVE_BYTES];
            both.map(|id| counts[id].unwrap_or(0)).into_iter().fold(0, u64::wrapping_add)
        };
        let of_vls = counters.vls.iter().map(|(_, it)| flits(it)).fold(0, u64::wrapping_add);
        let now = [flits(&counters.port), of_vls];
        let before = std::mem::replace(&mut self.flits, now);
        let [port, vls] = [0, 1].map(|index| growth(before[index], now[index]));
        vls < port - port / 100
    }
}

impl CounterSource for Sysfs {
    fn minds_link_state(&self) -> bool {
        self.has_had_registers && self.registers.has_link_counters()
    }

    fn read(&mut self, depth: Depth, faults: &mut Faults) -> Result<Counters, Failure> {
        let (known, is_scrape) = match depth {
            Depth::Poll(known) => (known, false),
            Depth::Scrape(known) => (known, true),
        };
        match self.family.is_omni_path.then(|| self.registers.visit()) {
            Some(Ok(())) => self.has_had_registers = true,
            Some(Err(failure)) if self.has_had_registers => return Err(failure),
            _ => {}
        }
        let (mut in_registers, mut elsewhere) = (Vec::new(), Vec::new());
        let is_polled = |id: &CounterId| id.wiped_at_link_up || *id == CounterId::LINK_DOWNED;
        let family = self.family;
        let is_ours = |&id: &CounterId| {
            id.has_known_unit(family) && !(family.counts_in_engines && engines::counts(id))
        };
        for id in CounterId::all().filter(|id| is_ours(id) && (is_scrape || is_polled(id))) {
            if !(self.has_had_registers && self.registers.should_have(id.registers[0])) {
                elsewhere.push(id);
            } else if !self.registers.is_out_of_reach(id.registers[0]) {
                in_registers.push(id);
            } else if id.standard_file.is_some_and(|(_, cap)| cap == UNCAPPED) {
                elsewhere.push(id);
            }
        }
        let mut counters = Counters::default();
        self.read_port(&in_registers, &mut counters, faults);
        if self.has_had_registers {
            counters.vls = self.read_vls(if is_scrape { known } else { VlSet::NONE }, faults);
            if self.is_sweep_due(&counters, known, is_scrape) {
                // A bad file of a VL that is not shown costs no value.
                let others = VlSet(VlSet::ALL.0 & !known.0);
                counters.vls.extend(self.read_vls(others, &mut Faults::default()));
            }
        }
        if !elsewhere.is_empty() {
            match read_standard(&mut self.standard, self.family, &elsewhere, &mut counters, faults)
            {
                Err(failure) if !self.has_had_registers => return Err(failure),
                result => _ = faults.required(result),
            }
        }
        Ok(counters)
    }
}

/// From `counters/`.
fn read_standard(
    standard: &mut Directory,
    family: &Family,
    ids: &[CounterId],
    counters: &mut Counters,
    faults: &mut Faults,
) -> Result<(), Failure> {
    let files = standard.visit()?;
    for &id in ids {
        let Some((file, cap)) = id.standard_file else { continue };
        let count = files.read(file, sysfs::count);
        // Older kernels have no multicast files.
        let count = if file.starts_with("multicast") {
            faults.optional(count)
        } else {
            faults.required(count)
        };
        counters.set(id, count, cap);
        counters.saturated[id] |= count.is_some() && count == family.short_ceiling;
        counters.unlike_port_status[id] = cap != UNCAPPED;
    }
    Ok(())
}
