//! The tables that give a token its first state.
//!
//! The words' table is half of the model, and a text needs only a few of its rows. So rows stay in the file, and
//! reading one takes a hundredth of the time that its token goes on to take.

use std::fs::File;
use std::io::{Error, Read, Result, Seek, SeekFrom};

use xxhash_rust::xxh3::xxh3_64;

use super::DIMENSIONS;

/// Where in the model's file there are rows of bytes that stand for `(byte - zero) * scale`.
pub struct Table {
    start: usize,
    /// They show if the file is overwritten while it is open.
    checksums: Vec<u32>,
    zero: f32,
    scale: f32,
}

impl Table {
    /// Finds `rows` among the bytes of the file.
    pub fn locate(file: &[u8], rows: &[u8], zero: f32, scale: f32) -> Option<Self> {
        let mut candidates = memchr::memmem::find_iter(file, rows.get(..DIMENSIONS)?);
        let start = candidates.find(|start| file[*start..].starts_with(rows))?;
        Some(Self { start, checksums: rows.as_chunks().0.iter().map(checksum).collect(), zero, scale })
    }

    /// The values of a row, or zeros if there is no such row.
    pub fn row(&self, file: &mut File, number: usize) -> Result<[f32; DIMENSIONS]> {
        let Some(expected) = self.checksums.get(number) else { return Ok([0.0; DIMENSIONS]) };
        let mut bytes = [0; DIMENSIONS];
        file.seek(SeekFrom::Start((self.start + number * DIMENSIONS) as u64))?;
        file.read_exact(&mut bytes)?;
        if checksum(&bytes) != *expected {
            return Err(Error::other("it has changed since it was loaded"));
        }
        Ok(bytes.map(|byte| (f32::from(byte) - self.zero) * self.scale))
    }
}

fn checksum(row: &[u8; DIMENSIONS]) -> u32 {
    xxh3_64(row) as u32
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn rows_come_from_the_file_until_it_is_overwritten() {
        let (rows, mut file) = ([[3; DIMENSIONS], [5; DIMENSIONS]], tempfile::tempfile().unwrap());
        let bytes = [&rows[0][..], b"a false start", rows.as_flattened()].concat();
        file.write_all(&bytes).unwrap();
        let table = Table::locate(&bytes, rows.as_flattened(), 1.0, 0.5).unwrap();
        assert_eq!(table.row(&mut file, 1).unwrap(), [2.0; DIMENSIONS]);
        assert_eq!(table.row(&mut file, 0).unwrap(), [1.0; DIMENSIONS]);
        file.write_all(b"other").unwrap();
        assert!(table.row(&mut file, 1).is_err());
    }
}
