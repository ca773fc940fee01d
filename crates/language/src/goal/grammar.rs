//! The little English grammar that goals need: closed word classes and noun phrases.

use super::tokens::{Cursor, WordSet};
use crate::lexicon::{self, PartOfSpeech};

pub static DETERMINERS: WordSet =
    WordSet::new("a an the some any my our your his her their this these those another each every all several few");
pub static PREPOSITIONS: WordSet = WordSet::new(
    "about above across after against along among around as at before behind below between by during except for from \
     in inside into like near of off on onto out outside over per since than through till to toward towards under until \
     up upon via with within without",
);
pub static AUXILIARIES: WordSet = WordSet::new(
    "am is are was were be been being do does did have has had can could will would shall should may might must i'm im \
     i'd i'll i've we're we'd we'll we've it's there's that's don't dont doesn't didn't can't cannot won't isn't aren't \
     it'll that'll it'd that'd you're you'll you've they're they'll",
);
static OTHER_FUNCTION_WORDS: WordSet = WordSet::new(
    "i me we us you he him she it its they them myself ourselves and or but nor so if because while then also plus that \
     which who whom whose what what's whats when where where's why how how's whether there here not no yes please kindly \
     just really very too quite only even still again now maybe perhaps soon already currently hi hello hey thanks thank \
     yeah oh alright back ok okay let's lets much many more most other such both either well preferably ideally \
     something anything somewhere anywhere someone somebody someplace everything nothing one ones",
);

/// Real noun phrases are shorter, and a bound keeps parsing linear.
const LONGEST_NOUN_PHRASE: usize = 6;
/// A word that is a noun less often than this ends a noun phrase that already has a noun.
const LEAST_NOUN_SHARE: f32 = 0.08;

/// Whether the token is a word with a meaning of its own.
pub fn is_content(cursor: Cursor) -> bool {
    let closed = [&DETERMINERS, &PREPOSITIONS, &AUXILIARIES, &OTHER_FUNCTION_WORDS];
    cursor.is_alphabetic() && !closed.iter().any(|class| class.has(cursor.word()))
}

/// Whether the token can be a noun. Words that the dictionary lacks are mostly names of things.
pub fn is_noun(cursor: Cursor) -> bool {
    is_content(cursor) && {
        let usage = lexicon::usage(cursor.word());
        usage.total() == 0 || usage.can_be(PartOfSpeech::Noun)
    }
}

/// Whether the token is a noun in the plural.
pub fn is_plural(cursor: Cursor) -> bool {
    cursor.is(&["people", "men", "women"]) || is_noun(cursor) && lexicon::singular(cursor.word()) != cursor.word()
}

/// The end of the noun phrase, without its determiner, that begins here and takes only tokens that are `free`.
pub fn noun_phrase<'a>(start: Cursor<'a>, free: impl Fn(Cursor) -> bool) -> Option<Cursor<'a>> {
    let (mut cursor, mut end, mut has_sure_noun) = (start, None, false);
    while cursor.at < start.at + LONGEST_NOUN_PHRASE && free(cursor) {
        if let Some(after) = cursor.after(&["one way"]) {
            cursor = after;
            continue;
        }
        let is_model_number = end.is_some() && cursor.text().starts_with(|first: char| first.is_ascii_digit());
        if !is_content(cursor) && !is_model_number {
            break;
        }
        let usage = lexicon::usage(cursor.word());
        let nominal = usage.total() == 0 || usage.share(PartOfSpeech::Noun) >= LEAST_NOUN_SHARE;
        let mostly_noun = usage.commonest().is_none_or(|part| part == PartOfSpeech::Noun);
        let takes_object = !mostly_noun && usage.can_be(PartOfSpeech::Verb) && DETERMINERS.has(cursor.next().word());
        let is_activity = cursor.word().ends_with("ing")
            && usage.can_be(PartOfSpeech::Noun)
            && !PREPOSITIONS.has(cursor.next().word());
        let is_last_noun = !cursor.next().is_alphabetic()
            && usage.can_be(PartOfSpeech::Noun)
            && usage.commonest() == Some(PartOfSpeech::Verb);
        if has_sure_noun && (takes_object || !nominal && !is_activity && !is_last_noun) {
            break;
        }
        has_sure_noun |= mostly_noun && usage.total() > 0 && !usage.can_be(PartOfSpeech::Adjective);
        cursor = cursor.next();
        if nominal || usage.can_be(PartOfSpeech::Noun) && usage.commonest() == Some(PartOfSpeech::Verb) {
            end = Some(cursor);
        }
    }
    end
}
