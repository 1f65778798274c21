//! Bytes and packets from the send and receive engines, for a card whose flits have no known size.
//!
//! The engines count words, of four bytes. The VLs count flits, and are shown once their traffic
//! has told how many words a flit is.

use crate::decode::sysfs;
use crate::model::{CounterId, Counters, Counts, Failure, Faults, VlSet};
use crate::source::{DevicePort, Directory};

/// The counters of data and of packets, each with its engine's file: sent, then received.
pub const DIRECTIONS: [[(CounterId, &str); 2]; 2] = [
    [(CounterId::TRANSMIT_BYTES, "TxWords"), (CounterId::named("transmit_packets"), "TxPkt")],
    [(CounterId::RECEIVE_BYTES, "RxWords"), (CounterId::named("receive_packets"), "RxPkt")],
];

const WORDS_PER_FLIT: [u64; 5] = [1, 2, 4, 8, 16];
/// A packet is padded to whole flits, so only large ones tell their size.
const SMALLEST_PACKET_WORDS: u64 = 256;
const FEWEST_PACKETS: u64 = 1000;
/// For that padding, and for what passes between two reads.
const TOLERANCE: f64 = 0.1;

pub fn counts(id: CounterId) -> bool {
    DIRECTIONS.as_flattened().iter().any(|(counted, _)| *counted == id)
}

pub struct EngineFiles(Directory);

impl EngineFiles {
    pub fn new(port: &DevicePort) -> Option<Self> {
        port.family().counts_in_engines.then(|| Self(port.directory("hw_counters")))
    }

    /// Both engines' totals. Only the send engine has VLs.
    pub fn read(&mut self, faults: &mut Faults) -> Result<Counters, Failure> {
        let (files, mut counters) = (self.0.visit()?, Counters::default());
        for &(id, file) in DIRECTIONS.as_flattened() {
            counters.port[id] = faults.required(files.read_short(file, sysfs::count));
        }
        for vl in VlSet::ALL.iter() {
            let mut counts = Counts::default();
            for (id, _) in DIRECTIONS[0] {
                let file = id.per_vl.map_or_default(|(_, file)| file.replace('#', &vl.to_string()));
                counts[id] = faults.optional(files.read_short(&file, sysfs::count));
            }
            counters.vls.push((vl, counts));
        }
        Ok(counters)
    }
}

/// One for each direction.
#[derive(Default)]
pub struct Proofs([Proof; 2]);

impl Proofs {
    /// Puts what the engines have counted in the place of what the source has, in words.
    pub fn apply(&mut self, counters: &mut Counters, engines: &Counters) {
        for (vl, _) in &engines.vls {
            if counters.vl(*vl).is_none() {
                counters.vls.push((*vl, Counts::default()));
            }
        }
        for (id, _) in DIRECTIONS[0] {
            counters
                .vls
                .iter_mut()
                .for_each(|(vl, it)| it[id] = engines.vl(*vl).and_then(|it| it[id]));
        }
        for (proof, [(data, _), (packets, _)]) in self.0.iter_mut().zip(DIRECTIONS) {
            for id in [data, packets] {
                counters.set(id, engines.port[id], u64::MAX);
            }
            let words = proof.observe(counters, data, packets);
            for (_, counts) in &mut counters.vls {
                counts[data] =
                    counts[data].zip(words).and_then(|(flits, it)| flits.checked_mul(it));
            }
        }
    }
}

#[derive(Default)]
struct Proof {
    /// The port's words and packets, and the flits and packets of all VLs.
    before: [u64; 4],
    words_per_flit: Option<u64>,
}

impl Proof {
    fn observe(&mut self, counters: &Counters, data: CounterId, packets: CounterId) -> Option<u64> {
        if self.words_per_flit.is_none() {
            let of_vls =
                |id| counters.vls.iter().filter_map(|(_, it)| it[id]).reduce(u64::saturating_add);
            let now =
                [counters.port[data]?, counters.port[packets]?, of_vls(data)?, of_vls(packets)?];
            let grown: [u64; 4] = std::array::from_fn(|it| now[it].wrapping_sub(self.before[it]));
            if grown[1] >= FEWEST_PACKETS {
                (self.before, self.words_per_flit) = (now, words_per_flit(grown));
            }
        }
        self.words_per_flit
    }
}

/// Equal packets show that both have counted the same traffic, with no clear in between.
fn words_per_flit([words, packets, flits, packets_of_vls]: [u64; 4]) -> Option<u64> {
    let is_near = |one: f64, other: u64| (one / other as f64 - 1.0).abs() < TOLERANCE;
    let is_telling =
        is_near(packets_of_vls as f64, packets) && words / packets >= SMALLEST_PACKET_WORDS;
    WORDS_PER_FLIT.into_iter().find(|&it| is_telling && is_near(flits as f64 * it as f64, words))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_large_packets_that_both_have_counted_prove_a_unit() {
        assert_eq!(words_per_flit([2_048_000, 1000, 1_026_000, 1001]), Some(2));
        assert_eq!(words_per_flit([2_048_000, 1000, 257_000, 1000]), Some(8));
        // Half were cleared; packets of 36 bytes take two flits of 32; no whole number of words.
        assert_eq!(words_per_flit([2_048_000, 1000, 512_000, 500]), None);
        assert_eq!(words_per_flit([8_500, 1000, 2000, 1000]), None);
        assert_eq!(words_per_flit([2_048_000, 1000, 700_000, 1000]), None);
        assert_eq!(words_per_flit([2_048_000, 1000, 0, 1000]), None);
    }
}
