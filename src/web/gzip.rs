//! Compresses responses for clients that ask.

use std::sync::Arc;

use axum::http::{HeaderMap, header};
use flate2::{Compress, Compression, Crc, FlushCompress};

use super::Page;

/// RFC 1952: deflate, with no name, time or other extras.
const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];

/// Compresses the two parts of a page apart and joins them into one gzip member, as some clients
/// read no second one.
pub struct Gzip {
    /// Kept between responses: setting up its tables costs more than compressing a scrape.
    deflate: Compress,
    steady: Option<(Arc<str>, Part)>,
}

struct Part {
    blocks: Vec<u8>,
    checksum: Crc,
}

impl Default for Gzip {
    fn default() -> Self {
        Self { deflate: Compress::new(Compression::fast(), false), steady: None }
    }
}

impl Gzip {
    pub fn compress(&mut self, page: &Page) -> Vec<u8> {
        // A sync flush ends on a whole byte, so that other blocks can follow.
        let mut fresh = Part::new(&mut self.deflate, &page.fresh, FlushCompress::Sync);
        self.steady.take_if(|(text, _)| !Arc::ptr_eq(text, &page.steady));
        let (_, steady) = self.steady.get_or_insert_with(|| {
            (
                Arc::clone(&page.steady),
                Part::new(&mut self.deflate, &page.steady, FlushCompress::Finish),
            )
        });
        fresh.checksum.combine(&steady.checksum);
        let trailer = [fresh.checksum.sum(), fresh.checksum.amount()].map(u32::to_le_bytes);
        [&HEADER[..], &fresh.blocks, &steady.blocks, trailer.as_flattened()].concat()
    }
}

impl Part {
    fn new(deflate: &mut Compress, text: &str, flush: FlushCompress) -> Self {
        let (mut blocks, mut checksum) = (Vec::new(), Crc::new());
        checksum.update(text.as_bytes());
        deflate.reset();
        // It is done when it leaves room in the output.
        while blocks.len() == blocks.capacity() {
            blocks.reserve(text.len() / 3 + 64);
            let rest = &text.as_bytes()[deflate.total_in() as usize..];
            deflate.compress_vec(rest, &mut blocks, flush).expect("any bytes can be compressed");
        }
        Self { blocks, checksum }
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
