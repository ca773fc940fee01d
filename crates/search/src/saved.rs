//! A saved index is a run of parts, each with its length and checksum, so that it can be read a little at a time.

use std::io::{Error, Read, Result, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

/// Writes one value.
pub fn write_part(output: &mut impl Write, value: &impl Serialize) -> Result<()> {
    let bytes = postcard::to_stdvec(value).map_err(Error::other)?;
    output.write_all([bytes.len() as u64, xxh3_64(&bytes)].map(u64::to_le_bytes).as_flattened())?;
    output.write_all(&bytes)
}

/// Reads the next value that [`write_part`] wrote, unless it is damaged.
pub fn read_part<T: DeserializeOwned>(input: &mut impl Read) -> Result<T> {
    let (mut head, mut bytes) = ([[0; 8]; 2], Vec::new());
    input.read_exact(head.as_flattened_mut())?;
    let [length, checksum] = head.map(u64::from_le_bytes);
    if input.take(length).read_to_end(&mut bytes)? as u64 != length || xxh3_64(&bytes) != checksum {
        return Err(Error::other("the saved index is damaged"));
    }
    postcard::from_bytes(&bytes).map_err(Error::other)
}
