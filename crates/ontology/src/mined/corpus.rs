//! Services' texts as runs of numbered words, so that each spelling is analysed once however often it occurs.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use signpost_catalog::Service;
use signpost_language::{lexicon, words};

use super::nouns;

/// A description says what a service is in its opening sentences, and drifts into detail after them.
const OPENING_BYTES: usize = 380;
const DESCRIPTION_BYTES: usize = 1200;
const OPERATIONS_NAMED: usize = 200;
const OPERATIONS_DESCRIBED: usize = 12;
const OPERATION_BYTES: usize = 160;

const BEFORE_VERBS: [&str; 4] = ["to", "can", "will", "you"];
const BEFORE_OBJECTS: [&str; 9] = ["a", "an", "the", "your", "their", "its", "all", "any", "them"];

/// Numbers a word, singular or plural, within one [`Vocabulary`]. Stems would be too coarse for topics: they make
/// "customers" into "customization", and "conversations" into "conversions".
pub(super) type Lemma = u32;
/// Numbers what words such as "track", "tracking" and "tracker" are made from, within one [`Vocabulary`].
pub(super) type Root = u32;

/// Where in a service's record a word stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Zone {
    Name,
    Category,
    Tag,
    Opening,
    Operation,
    /// The rest of the description, and operations' descriptions.
    Detail,
}

/// One occurrence of a word.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    /// Indexes [`Vocabulary::spellings`].
    pub spelling: u32,
    /// Missing for a stop word.
    pub lemma: Option<Lemma>,
    pub zone: Zone,
    /// Only a space or a joiner parts it from the token before.
    pub continues: bool,
    /// It follows a hyphen in a sentence, as in "cutting-edge", so no topic starts with it.
    pub is_bound: bool,
}

/// The spellings and lemmas met so far.
#[derive(Default)]
pub(super) struct Vocabulary {
    pub spellings: Vec<String>,
    /// By lemma.
    pub roots: Vec<Root>,
    lemma_numbers: FxHashMap<String, Lemma>,
    root_numbers: FxHashMap<String, Root>,
    known: FxHashMap<String, (u32, Option<Lemma>)>,
}

impl Vocabulary {
    /// Replaces `tokens` with a service's.
    pub fn read(&mut self, service: &Service, tokens: &mut Vec<Token>) {
        tokens.clear();
        self.append(&service.name, Zone::Name, tokens);
        service.categories.iter().for_each(|category| self.append(category, Zone::Category, tokens));
        service.tags.iter().for_each(|tag| self.append(tag, Zone::Tag, tokens));
        let (opening, rest) = cut(&service.description, OPENING_BYTES);
        self.append(opening, Zone::Opening, tokens);
        self.append(cut(rest, DESCRIPTION_BYTES).0, Zone::Detail, tokens);
        for (number, operation) in service.operations.iter().take(OPERATIONS_NAMED).enumerate() {
            self.append(&operation.name, Zone::Operation, tokens);
            if number < OPERATIONS_DESCRIBED {
                // With no description of its own, a service is described by its first operation.
                let zone = if number == 0 && opening.is_empty() { Zone::Opening } else { Zone::Detail };
                self.append(cut(&operation.description, OPERATION_BYTES).0, zone, tokens);
            }
        }
    }

    /// The words of a topic's wording, without stop words, each with its spelling.
    pub fn lemmas_of(&mut self, wording: &str) -> Vec<(Lemma, &str)> {
        let mut tokens = Vec::new();
        self.append(wording, Zone::Tag, &mut tokens);
        tokens.iter().filter_map(|token| Some((token.lemma?, self.spelling(token)))).collect()
    }

    /// How a token is written.
    pub fn spelling(&self, token: &Token) -> &str {
        &self.spellings[token.spelling as usize]
    }

    /// The root of a token, unless it is a stop word.
    pub fn root(&self, token: &Token) -> Option<Root> {
        token.lemma.map(|lemma| self.roots[lemma as usize])
    }

    /// Whether a word is followed by its object's article, or stands bare after "to" or "can".
    pub fn is_used_as_verb(&self, run: &[Token], at: usize) -> bool {
        let is_among = |token: &Token, words: &[&str]| words.contains(&self.spelling(token));
        let next = run.get(at + 1).filter(|next| next.continues);
        let before = at.checked_sub(1).filter(|_| run[at].continues).map(|before| &run[before]);
        next.is_some_and(|next| is_among(next, &BEFORE_OBJECTS))
            || before.is_some_and(|before| is_among(before, &BEFORE_VERBS)) && !self.spelling(&run[at]).ends_with('s')
    }

    fn append(&mut self, text: &str, zone: Zone, tokens: &mut Vec<Token>) {
        let mut open = false;
        for run in text.split_whitespace() {
            if run.len() > "http://".len() && (run.contains("://") || run.contains('@') || run.starts_with("www.")) {
                open = false;
                continue;
            }
            for compound in words::compounds(run) {
                let (mut continues, mut is_bound) = (open && run.starts_with(compound), false);
                let mut push = |word: &str| {
                    let (spelling, lemma) = self.word(word);
                    tokens.push(Token { spelling, lemma, zone, continues, is_bound });
                    (continues, is_bound) = (true, zone == Zone::Opening && compound.contains('-'));
                };
                match whole(compound, zone) {
                    Some(word) => push(&word),
                    None => words::parts(compound).for_each(push),
                }
                open = run.len() == compound.len();
            }
        }
    }

    fn word(&mut self, spelling: &str) -> (u32, Option<Lemma>) {
        if let Some(known) = self.known.get(spelling) {
            return *known;
        }
        let lower = spelling.to_lowercase();
        let word = (self.spellings.len() as u32, (!words::is_stop_word(&lower)).then(|| self.lemma(&lower)));
        self.spellings.push(spelling.to_owned());
        self.known.insert(spelling.to_owned(), word);
        word
    }

    fn lemma(&mut self, word: &str) -> Lemma {
        *self.lemma_numbers.entry(lexicon::singular(word)).or_insert_with_key(|singular| {
            let next = self.root_numbers.len() as Root;
            self.roots.push(*self.root_numbers.entry(nouns::root(singular)).or_insert(next));
            self.roots.len() as Lemma - 1
        })
    }
}

/// A compound that is one word despite its capitals or hyphen, such as "YouTube" and "e-mail", unlike "renewPermit".
fn whole(compound: &str, zone: Zone) -> Option<Cow<'_, str>> {
    if compound.bytes().skip(1).all(|byte| byte.is_ascii_lowercase()) && compound.is_ascii() {
        return Some(compound.into());
    }
    let mut parts = words::parts(compound);
    let (first, second) = (parts.next()?, parts.next()?);
    if parts.next().is_some() || !compound.is_ascii() {
        return None;
    }
    let is_plain_word = |part: &str| words::term(part).is_some() && lexicon::is_word(&part.to_lowercase());
    let is_one = match zone {
        _ if first.len() == 1 => true,
        _ if compound.len() > first.len() + second.len() => false,
        Zone::Operation => false,
        Zone::Name => !is_plain_word(first) || !(is_plain_word(second) || second.eq_ignore_ascii_case("api")),
        _ => true,
    };
    is_one.then(|| [first, second].concat().into())
}

/// Splits a text at the first space after `bytes`.
fn cut(text: &str, bytes: usize) -> (&str, &str) {
    let start = text.ceil_char_boundary(bytes);
    text.split_at(text[start..].find(' ').map_or(text.len(), |at| start + at).min(text.ceil_char_boundary(2 * bytes)))
}
