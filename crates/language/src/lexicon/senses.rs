//! Word senses: sets of synonyms, linked to broader, narrower and containing senses.

use serde::{Deserialize, Serialize};

use super::{PartOfSpeech, lemma, record};
use crate::concepts::{Direction, Relation};
use crate::table::TableError;

/// The offset of every sense, then the senses.
static SENSES: &[u8] = include_bytes!("../../../../data/words/senses.bin");

/// Names a sense. Two words are synonyms in some reading when they share one.
pub type SenseId = u32;

/// What sort of thing a noun sense is, in the order of WordNet's lexicographer files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Domain {
    /// The most general nouns, such as "entity", and every sense that is not a noun.
    General,
    Act,
    Animal,
    Artifact,
    Attribute,
    Body,
    Cognition,
    Communication,
    Event,
    Feeling,
    Food,
    Group,
    Location,
    Motive,
    NaturalObject,
    Person,
    Phenomenon,
    Plant,
    Possession,
    Process,
    Quantity,
    Relation,
    Shape,
    State,
    Substance,
    Time,
}

/// An edge from one sense to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub relation: Relation,
    pub direction: Direction,
    pub to: SenseId,
}

/// A sense as `data/words/senses.bin` holds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SenseRecord<'a> {
    pub part: PartOfSpeech,
    pub domain: Domain,
    /// The words, with `|` between them.
    pub words: &'a str,
    pub links: Vec<Link>,
}

/// One meaning, and the words that have it.
#[derive(Clone, Debug)]
pub struct Sense {
    pub id: SenseId,
    pub part: PartOfSpeech,
    pub domain: Domain,
    /// The most usual wording comes first.
    pub words: Vec<&'static str>,
    pub links: Vec<Link>,
}

impl Sense {
    /// The sense with this id.
    pub fn get(id: SenseId) -> Option<Self> {
        let (offsets, records): (&[u8], &[u8]) = postcard::from_bytes(SENSES).ok()?;
        let offset = read_number(offsets.as_chunks().0.get(id as usize)?);
        let SenseRecord { part, domain, words, links } = postcard::from_bytes(records.get(offset as usize..)?).ok()?;
        Some(Self { id, part, domain, words: words.split('|').collect(), links })
    }

    /// The senses that this one is a kind of.
    pub fn broader(&self) -> impl Iterator<Item = Sense> {
        let is_broader = |link: &&Link| (link.relation, link.direction) == (Relation::IsA, Direction::Forward);
        self.links.iter().filter(is_broader).filter_map(|link| Self::get(link.to))
    }
}

fn read_number(&[low, middle, high]: &[u8; 3]) -> u32 {
    u32::from_le_bytes([low, middle, high, 0])
}

/// The senses of a word in any inflection, commonest first. Proper names, slurs and adverbs have none.
pub fn senses(word: &str, part: PartOfSpeech) -> Vec<Sense> {
    let ids = lemma(word, part).and_then(|lemma| record(&lemma)).map_or(&[][..], |record| record.senses);
    ids.as_chunks().0.iter().filter_map(|id| Sense::get(read_number(id))).filter(|sense| sense.part == part).collect()
}

/// Writes senses in their stored format. A sense's id is its position.
pub fn encode_senses(senses: &[SenseRecord]) -> Result<Vec<u8>, TableError> {
    let (mut offsets, mut records) = (Vec::new(), Vec::new());
    for sense in senses {
        offsets.extend_from_slice(&records.len().to_le_bytes()[..3]);
        records = postcard::to_extend(sense, records)?;
    }
    Ok(postcard::to_stdvec(&(offsets, records))?)
}
