//! From a file's bytes to plain text with `\n` line ends.

use super::draft::MAX_BYTES;
use crate::error::Error;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::borrow::Cow;
use std::io::Read;

const MAX_GZIP_LAYERS: usize = 3;

const NOT_TEXT: [(&[u8], &str); 9] = [
    (b"\x89PNG", "a PNG image; save the pattern itself as RLE"),
    (b"\xff\xd8\xff", "a JPEG image; save the pattern itself as RLE"),
    (b"GIF8", "a GIF image; save the pattern itself as RLE"),
    (b"%PDF", "a PDF document; copy the pattern's text out of it"),
    (b"{\\rtf", "a rich text (RTF) document; save it as plain text"),
    (b"PK\x03\x04", "a zip archive or a workbook; unpack it, or save the sheet as CSV"),
    (b"\xd0\xcf\x11\xe0", "a binary Office document; save the sheet as CSV"),
    (b"\x93NUMPY", "a binary numpy array; write it with numpy.savetxt"),
    (b"\xfd7zXZ", "an xz archive; unpack it first"),
];

fn too_large(what: &str) -> Error {
    Error::Pattern(format!("{what} is over the size limit of {} MiB", MAX_BYTES >> 20))
}

fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Error> {
    if bytes.len() > MAX_BYTES {
        return Err(too_large("the file"));
    }
    let mut bytes = Cow::Borrowed(bytes);
    for _ in 0..=MAX_GZIP_LAYERS {
        if !bytes.starts_with(b"\x1f\x8b") {
            return Ok(bytes);
        }
        let mut unpacked = Vec::new();
        flate2::read::MultiGzDecoder::new(&*bytes).take(MAX_BYTES as u64 + 1).read_to_end(&mut unpacked).map_err(
            |error| Error::Pattern(format!("the gzip data is damaged or cut short ({error}); get the file again")),
        )?;
        if unpacked.len() > MAX_BYTES {
            return Err(too_large("the unpacked gzip data"));
        }
        bytes = Cow::Owned(unpacked);
    }
    Err(Error::Pattern(format!("gzip nesting is over the limit of {MAX_GZIP_LAYERS} layers; unpack the file first")))
}

fn utf32(bytes: &[u8]) -> Option<String> {
    let number = match bytes.get(..4)? {
        b"\xff\xfe\0\0" => u32::from_le_bytes,
        b"\0\0\xfe\xff" => u32::from_be_bytes,
        _ => return None,
    };
    bytes.chunks(4).map(|unit| char::from_u32(number(unit.try_into().ok()?))).collect()
}

fn encoding(bytes: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        (_, [1..=255, 0, 1..=255, 0, ..]) => UTF_16LE,
        (_, [0, 1..=255, 0, 1..=255, ..]) => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

pub(super) fn text(bytes: &[u8]) -> Result<String, Error> {
    let bytes = unpack(bytes)?;
    if let Some((_, what)) = NOT_TEXT.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(Error::Pattern(format!("this is {what}")));
    }
    let decoded = utf32(&bytes).map_or_else(|| encoding(&bytes).decode(&bytes).0, Cow::Owned);
    let mut chars = decoded.trim_end_matches(['\x1a', '\0']).chars().peekable();
    let mut text = String::with_capacity(decoded.len());
    while let Some(c) = chars.next() {
        match c {
            '\r' => {
                // Text that was converted to Windows line ends twice has \r\r\n.
                let mut ahead = chars.clone();
                if !matches!((ahead.next(), ahead.next()), (Some('\n'), _) | (Some('\r'), Some('\n'))) {
                    text.push('\n');
                }
            }
            '\u{2028}' | '\u{2029}' => text.push('\n'),
            '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' => {}
            '\u{2212}' => text.push('-'),
            '\0'..='\x06' => {
                return Err(Error::Pattern("this is binary data; save the pattern as text, such as RLE".into()));
            }
            '\n' | '\t' => text.push(c),
            _ => text.push(if c.is_whitespace() { ' ' } else { c }),
        }
    }
    Ok(text)
}
