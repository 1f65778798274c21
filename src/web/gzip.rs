//! Compresses responses for clients that ask.

use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use axum::http::{HeaderMap, header};
use flate2::{Compress, Compression, Crc, FlushCompress};

/// Deflate, with no name and no time, from Unix.
const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3];
const LAST_BLOCK: [u8; 2] = [3, 0];

/// Its tables take 300 KiB, so there is only one.
static DEFLATE: LazyLock<Mutex<Compress>> =
    LazyLock::new(|| Compress::new(Compression::fast(), false).into());

/// A part of a page. One that is served again is not compressed again.
#[derive(Default)]
pub struct Piece {
    pub text: String,
    compressed: OnceLock<(Vec<u8>, Crc)>,
}

impl Piece {
    pub fn new(text: String) -> Arc<Self> {
        Arc::new(Self { text, ..Self::default() })
    }

    /// In whole bytes that refer to nothing outside them, so that pieces can be joined.
    fn compress(&self) -> (Vec<u8>, Crc) {
        let (text, mut crc) = (self.text.as_bytes(), Crc::new());
        // No byte grows to more than nine bits.
        let mut blocks = Vec::with_capacity(text.len() + text.len() / 4 + 64);
        let mut deflate = DEFLATE.lock().unwrap();
        // Starting anew costs less than sliding the window does.
        for chunk in text.chunks(60 << 10) {
            deflate.reset();
            deflate.compress_vec(chunk, &mut blocks, FlushCompress::Sync).expect("it is in memory");
        }
        crc.update(text);
        blocks.shrink_to_fit();
        (blocks, crc)
    }
}

pub fn compress(page: &[Arc<Piece>]) -> Vec<u8> {
    let (mut parts, mut whole) = (vec![&HEADER[..]], Crc::new());
    for (blocks, crc) in page.iter().map(|it| it.compressed.get_or_init(|| it.compress())) {
        parts.push(blocks);
        whole.combine(crc);
    }
    let trailer = [whole.sum(), whole.amount()].map(u32::to_le_bytes);
    parts.extend([&LAST_BLOCK[..], trailer.as_flattened()]);
    parts.concat()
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
