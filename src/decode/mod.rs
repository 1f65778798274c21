//! Turns bytes and text into values. Nothing here does I/O, and no input makes it panic.

pub mod administration;
pub mod cable;
pub mod mad;
pub mod opapmaquery;
pub mod port_info;
pub mod port_status;
pub mod slurm;
pub mod switches;
pub mod sysfs;
pub mod topology;

use crate::model::Failure;

/// A file as an editor saved it: UTF-8, or what its byte order mark says.
pub fn saved_text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Text from a device, made safe for a label, a log line and a terminal.
pub fn printable(text: &str) -> String {
    let text = text.split('\0').next().unwrap_or_default().trim();
    let replace = |character: char| match character {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
        // These reorder the text around them.
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(replace).collect()
}

/// Big-endian fields in data whose length has been checked.
#[derive(Clone, Copy)]
struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    fn new(data: &'a [u8], length: usize, what: &str) -> Result<Self, Failure> {
        let short = || Failure::malformed(format!("{what} has {} of {length} bytes", data.len()));
        data.get(..length).map(Self).ok_or_else(short)
    }

    fn number(self, offset: usize, width: usize) -> u64 {
        let bytes = self.0[offset..offset + width].iter();
        bytes.fold(0, |number, &byte| number << 8 | u64::from(byte))
    }

    fn u8(self, offset: usize) -> u8 {
        self.0[offset]
    }

    fn u16(self, offset: usize) -> u16 {
        self.number(offset, 2) as u16
    }

    fn u32(self, offset: usize) -> u32 {
        self.number(offset, 4) as u32
    }

    fn u64(self, offset: usize) -> u64 {
        self.number(offset, 8)
    }

    fn text(self, offset: usize, width: usize) -> String {
        printable(&String::from_utf8_lossy(&self.0[offset..offset + width]))
    }
}
