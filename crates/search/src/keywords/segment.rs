//! An immutable tantivy index of some services, with a document for each service and for each of its operations.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use signpost_catalog::{Entry, Slot};
use tantivy::directory::{Directory, RamDirectory};
use tantivy::schema::{IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{InvertedIndexReader, SegmentReader, TantivyDocument, TantivyError};

use super::Field;
use super::analysis::{Analyser, Terms};
use crate::names::Names;
use crate::saved::{read_part, write_part};
use crate::spelling::Vocabulary;

/// Sizes the writer's first hash table. The writer grows past it as needed.
const WRITER_BYTES: usize = 4 << 20;
/// The file in which tantivy lists the others.
const FILE_LIST: &str = ".managed.json";

pub struct Segment {
    directory: RamDirectory,
    /// A reader for each of [`Field::ALL`].
    readers: Vec<Arc<InvertedIndexReader>>,
    pub tables: Tables,
}

/// What is kept beside tantivy's files.
#[derive(Default, Serialize, Deserialize)]
pub struct Tables {
    pub members: Vec<Member>,
    /// The member that each document belongs to.
    owners: Vec<u32>,
    pub names: Names,
    pub vocabulary: Vocabulary,
}

/// A service in a segment.
#[derive(Serialize, Deserialize)]
pub struct Member {
    pub slot: Slot,
    first_document: u32,
    operations: u32,
    /// What one use of a word counts in each field.
    weights: [f32; Field::ALL.len()],
}

/// A term's uses in one field of one document.
pub struct Use {
    pub slot: Slot,
    pub field: Field,
    /// Its weighted count for the service.
    pub count: f32,
    /// The operation that it is in, if the service has several.
    pub operation: Option<u32>,
}

impl Segment {
    /// Indexes at least one service.
    pub fn build(entries: &[&Entry]) -> tantivy::Result<Self> {
        let directory = RamDirectory::create();
        let builder = tantivy::Index::builder().schema(schema());
        let mut writer = builder.single_segment_index_writer(directory.clone(), WRITER_BYTES)?;
        let (mut analyser, mut tables) = (Analyser::default(), Tables::default());
        for (member, Entry { slot, service, .. }) in (0..).zip(entries) {
            let (first_document, mut lengths) = (tables.owners.len() as u32, [0; Field::ALL.len()]);
            let own = analyser.service(service);
            for fields in std::iter::once(own).chain(service.operations.iter().map(|each| analyser.operation(each))) {
                let mut document = TantivyDocument::new();
                for Terms { field, text, length } in fields {
                    lengths[field as usize] += length;
                    document.add_text(tantivy::schema::Field::from_field_id(field as u32), text);
                }
                writer.add_document(document)?;
                tables.owners.push(member);
            }
            let weights = Field::ALL.map(|field| field.weight(lengths[field as usize]));
            let operations = service.operations.len() as u32;
            tables.members.push(Member { slot: *slot, first_document, operations, weights });
        }
        writer.finalize()?;
        (tables.names, tables.vocabulary) = (Names::of(entries), Vocabulary::of(analyser.words()));
        Self::open(directory, tables)
    }

    /// Adds every use of a term, field by field, except those of `stale` services.
    pub fn add_uses(&self, term: &str, stale: &FxHashSet<Slot>, uses: &mut Vec<Use>) -> std::io::Result<()> {
        for (field, reader) in Field::ALL.into_iter().zip(&self.readers) {
            let Some(location) = reader.terms().get(term)? else { continue };
            let mut block = reader.read_block_postings_from_terminfo(&location, IndexRecordOption::WithFreqs)?;
            uses.reserve(location.doc_freq as usize);
            while !block.docs().is_empty() {
                let found = block.docs().iter().zip(block.freqs()).map(|(document, times)| {
                    let member = &self.tables.members[self.tables.owners[*document as usize] as usize];
                    Use {
                        slot: member.slot,
                        field,
                        count: (*times).min(field.uses_counted()) as f32 * member.weights[field as usize],
                        operation: (document - member.first_document).checked_sub(1).filter(|_| member.operations > 1),
                    }
                });
                uses.extend(found.filter(|each| !stale.contains(&each.slot)));
                block.advance();
            }
        }
        Ok(())
    }

    /// Writes tantivy's files and then the tables.
    pub fn save(&self, output: &mut impl Write) -> tantivy::Result<()> {
        let mut paths = tantivy::Index::open(self.directory.clone())?.directory().list_managed_files();
        paths.insert(Path::new(FILE_LIST).to_owned());
        paths.retain(|path| self.directory.exists(path).unwrap_or(false));
        let files = paths.iter().map(|path| Ok((path, self.directory.atomic_read(path)?)));
        write_part(output, &files.collect::<tantivy::Result<Vec<_>>>()?)?;
        Ok(write_part(output, &self.tables)?)
    }

    /// Reads what [`Segment::save`] wrote.
    pub fn load(input: &mut impl Read) -> tantivy::Result<Self> {
        let directory = RamDirectory::create();
        for (path, bytes) in read_part::<Vec<(PathBuf, Vec<u8>)>>(input)? {
            directory.atomic_write(&path, &bytes)?;
        }
        Self::open(directory, read_part(input)?)
    }

    fn open(directory: RamDirectory, tables: Tables) -> tantivy::Result<Self> {
        let segments = tantivy::Index::open(directory.clone())?.searchable_segments()?;
        let only =
            segments.first().ok_or_else(|| TantivyError::InternalError("the index has no segment".to_owned()))?;
        let reader = SegmentReader::open(only)?;
        let readers = reader.schema().fields().map(|(field, _)| reader.inverted_index(field));
        Ok(Self { directory, readers: readers.collect::<tantivy::Result<_>>()?, tables })
    }
}

/// Text arrives already analysed, and lengths are kept for whole services rather than for documents.
fn schema() -> Schema {
    let indexing = TextFieldIndexing::default().set_tokenizer("whitespace").set_fieldnorms(false);
    let options = TextOptions::default().set_indexing_options(indexing.set_index_option(IndexRecordOption::WithFreqs));
    let mut schema = Schema::builder();
    for field in Field::ALL {
        schema.add_text_field(&format!("{field:?}"), options.clone());
    }
    schema.build()
}
