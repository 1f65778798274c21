//! What the driver has served, and what that has cost the chip.

#[derive(Debug)]
pub struct Tally(Vec<(String, u64)>);

impl Tally {
    pub fn parse(text: &str) -> Self {
        let row = |line: &str| {
            let (call, count) = line.split_once('\t').expect(line);
            (call.to_owned(), count.parse().expect(line))
        };
        Self(text.lines().map(row).collect())
    }

    /// The sum of the rows that contain `part`, such as `i2c_bytes` or `attribute=0x0040`.
    pub fn count(&self, part: &str) -> u64 {
        let rows = self.0.iter().filter(|(call, _)| call.contains(part));
        rows.map(|(_, count)| count).sum()
    }

    /// Fails the test unless every datagram was a Get or the reply to one.
    #[track_caller]
    pub fn assert_only_gets(&self) {
        let harmless = self.count("method=0x01") + self.count("method=0x81");
        assert!(harmless > 0, "no datagram was sent");
        assert_eq!(self.count("method="), harmless, "{self:#?}");
    }
}
