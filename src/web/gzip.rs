//! Compresses responses for clients that ask.

use axum::http::{HeaderMap, header};
use flate2::{Compress, Compression, FlushCompress, Status};

const WINDOW_BITS: u8 = 15;

/// Keeps its tables between responses: setting them up costs more than compressing a scrape.
pub struct Gzip(Compress);

impl Default for Gzip {
    fn default() -> Self {
        Self(Compress::new_gzip(Compression::fast(), WINDOW_BITS))
    }
}

impl Gzip {
    pub fn compress(&mut self, text: &[u8]) -> Vec<u8> {
        self.0.reset();
        let mut compressed = Vec::new();
        loop {
            compressed.reserve(text.len() / 3 + 64);
            let rest = &text[self.0.total_in() as usize..];
            let status = self.0.compress_vec(rest, &mut compressed, FlushCompress::Finish);
            if status.expect("any bytes can be compressed") == Status::StreamEnd {
                return compressed;
            }
        }
    }
}

pub fn is_accepted(headers: &HeaderMap) -> bool {
    let lists =
        headers.get_all(header::ACCEPT_ENCODING).into_iter().filter_map(|list| list.to_str().ok());
    lists.flat_map(|list| list.split(',')).any(|entry| {
        let (coding, quality) = entry.split_once(';').unwrap_or((entry, ""));
        let is_refused =
            quality.trim().strip_prefix("q=").is_some_and(|quality| quality.parse() == Ok(0.0));
        coding.trim().eq_ignore_ascii_case("gzip") && !is_refused
    })
}
