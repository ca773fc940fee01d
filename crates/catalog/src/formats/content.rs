//! From a file's bytes to its text.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};

use flate2::bufread::MultiGzDecoder;

use super::{Position, Unreadable};

pub(super) const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// What `source` holds, as a stream, out of its gzip wrapping if it has one.
pub fn unpacking<'a>(mut source: impl BufRead + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let is_packed = source.fill_buf()?.starts_with(GZIP_MAGIC);
    Ok(if is_packed { Box::new(MultiGzDecoder::new(source)) } else { Box::new(source) })
}

/// All that `source` holds, out of its gzip wrapping if it has one. More than `max_bytes` is an error of the kind
/// [`io::ErrorKind::FileTooLarge`].
pub fn unpack(source: impl BufRead, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut content = Vec::new();
    unpacking(source)?.take(max_bytes.saturating_add(1)).read_to_end(&mut content)?;
    if content.len() as u64 > max_bytes {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is over the limit of {max_bytes} bytes")));
    }
    Ok(content)
}

/// Bytes as text: UTF-8, unless a byte-order mark says otherwise.
pub fn text(bytes: &[u8]) -> Result<Cow<'_, str>, Unreadable> {
    let (text, _, damaged) = encoding_rs::UTF_8.decode(bytes);
    if damaged {
        let line = text.split('\n').take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count() + 1;
        return Err(Unreadable::at(Position::Line(line), "this is not UTF-8 text; save the file as UTF-8"));
    }
    Ok(text)
}
