//! Cutting a goal into clauses, and finding the verb and the object of each.

use std::ops::Range;

use super::grammar::{AUXILIARIES, DETERMINERS, PREPOSITIONS, is_content, is_noun, noun_phrase};
use super::tokens::{Cursor, Token, WordSet};
use crate::lexicon::{self, PartOfSpeech};

static CLAUSE_BREAKS: WordSet = WordSet::new(". ? ! ; , and then plus so but because");
/// Verbs that say that something is wanted, but not what is to be done.
static WISHING: WordSet = WordSet::new(
    "want wants wanted wanna need needs needed like love wish hope hoping help try trying look looking search searching \
     seek seeking interested require prefer wondering know tell show give assist assistance able possible think thinking \
     recommend suggest mind care",
);
/// Verbs that open a request even though they are more often nouns.
static COMMANDS: WordSet = WordSet::new(
    "book order rent check schedule plan track ship host store transfer reserve play watch list purchase file text email \
     message map monitor process stream print scan post pay shop sign report search download upload translate convert",
);
/// A verb after one of these is in its plain form or is the clause's main verb.
static BEFORE_VERBS: WordSet = WordSet::new(
    "to you i we me us please can could let's lets help kindly also just maybe really will i'll i'd wanna that which",
);
/// These tell the circumstances of a request: "I want to go on a trip and come back on Friday".
static BACKGROUND: WordSet = WordSet::new("go come leave return travel depart arrive note");
static PRAISE: WordSet =
    WordSet::new("good great nice decent interesting suitable perfect fine excellent awesome cool sure");
static ADDING: WordSet = WordSet::new("and then also plus too additionally finally afterwards");
static QUESTIONS: WordSet = WordSet::new(
    "what what's whats where where's which how how's when who can could would will is are do does any please",
);
/// In "an API to send SMS" the wish is what the tool does.
static TOOLS: WordSet =
    WordSet::new("api apis service services tool tools app apps way website site library software platform");
/// In "tickets for a concert" the thing is named after the preposition.
static CARRIERS: WordSet =
    WordSet::new("reservation reservations booking appointment ticket tickets information info details");
/// In "a pair of shoes" only the second noun matters.
static CONTAINERS: WordSet = WordSet::new("pair pairs list kind kinds sort type set bit lot piece couple");
static PLACEHOLDERS: WordSet = WordSet::new("place places something somewhere someplace anything things thing stuff");
const ERRANDS: &[&str] = &["book", "rent", "buy", "order", "reserve", "find"];
const FIXED_PAIRS: &[&str] =
    &["bed and breakfast", "terms and conditions", "fish and chips", "research and development", "drag and drop"];

/// What one clause says.
pub struct Clause {
    pub tokens: Range<usize>,
    pub action: Option<String>,
    pub object: Option<String>,
    /// It asks for something, rather than telling how things are.
    pub is_request: bool,
    /// Words follow the object, so a noun phrase after "and" may belong to them: "a hotel with a pool and a gym".
    pub has_tail: bool,
}

/// Whether a word only joins clauses.
pub fn is_clause_break(word: &str) -> bool {
    CLAUSE_BREAKS.has(word)
}

/// Reads the clauses of one goal.
pub struct Reader<'a> {
    pub tokens: &'a [Token<'a>],
    /// The tokens that constraints have used.
    pub taken: &'a [bool],
}

impl<'a> Reader<'a> {
    /// Every clause, in order.
    pub fn clauses(&self) -> Vec<Clause> {
        self.clause_spans().into_iter().map(|span| self.clause(span)).collect()
    }

    fn is_free(&self, cursor: Cursor) -> bool {
        self.taken.get(cursor.at) == Some(&false)
    }

    /// Clauses end at joining words and, where the writer left those out, before a new command.
    fn clause_spans(&self) -> Vec<Range<usize>> {
        let (mut spans, mut start) = (Vec::new(), 0);
        for cursor in (0..self.tokens.len()).map(|at| Cursor { tokens: self.tokens, at }) {
            let (before, next) = (cursor.back(), cursor.next());
            let is_leading_symbol = cursor.at == start && !cursor.text().starts_with(char::is_alphanumeric);
            if is_leading_symbol
                || is_clause_break(cursor.word()) && self.is_free(cursor) && before.after(FIXED_PAIRS).is_none()
            {
                spans.push(start..cursor.at);
                start = next.at;
            } else if cursor.at > start + 1 && self.begins_errand(cursor) {
                spans.push(start..cursor.at);
                start = cursor.at;
            }
        }
        spans.into_iter().chain(Some(start..self.tokens.len())).filter(|span| !span.is_empty()).collect()
    }

    /// Whether a new command follows a constraint or a noun, as "rent" does in "hotel in Rome rent a car".
    fn begins_errand(&self, cursor: Cursor) -> bool {
        let (before, next) = (cursor.back(), cursor.next());
        let follows_constraint = || !self.is_free(before) && is_content(next);
        let follows_noun = || is_noun(before) && !WISHING.has(before.word()) && next.is(&["a", "an"]);
        cursor.is(ERRANDS) && (follows_constraint() || follows_noun())
    }

    fn clause(&self, span: Range<usize>) -> Clause {
        let mut cursor = Cursor { tokens: self.tokens, at: span.start };
        let mut clause = Clause {
            tokens: span.clone(),
            action: None,
            object: None,
            is_request: QUESTIONS.has(cursor.word()),
            has_tail: false,
        };
        while cursor.at < span.end && clause.object.is_none() {
            let is_wish = WISHING.has(cursor.word())
                && !DETERMINERS.has(cursor.back().word())
                && (cursor.next().at < span.end || cursor.at > span.start);
            let is_suffix_of_number = cursor.is_attached() && cursor.back().word().parse::<f32>().is_ok();
            let is_praise = PRAISE.has(cursor.skip(&["sounds", "looks"]).word());
            if !self.is_free(cursor) || is_suffix_of_number || is_praise {
                cursor = cursor.next();
            } else if is_wish || cursor.is(&["help", "assistance"]) && !is_content(cursor.next()) {
                (clause.is_request, clause.action) = (true, None);
                cursor = cursor.next();
            } else if let Some(verb) = self.verb(cursor, &span) {
                clause.is_request |= cursor.at == span.start && verb == cursor.word();
                clause.object = (verb == "fly").then(|| "flight".to_owned());
                clause.action = Some(verb).filter(|_| clause.object.is_none());
                cursor = cursor.next();
            } else if let Some((object, end)) = self.object(cursor, span.end) {
                let names_tool =
                    TOOLS.has(&object) && end.is(&["to", "that", "which", "for"]) && end.next().at < span.end;
                clause.object = (!names_tool).then_some(object);
                cursor = end;
            } else {
                cursor = cursor.next();
            }
        }
        clause.is_request &= !clause.action.as_ref().is_some_and(|verb| BACKGROUND.has(verb));
        clause.has_tail =
            (cursor.at..span.end).map(|at| Cursor { at, ..cursor }).any(|rest| self.is_free(rest) && is_content(rest));
        clause
    }

    /// The dictionary form of the verb here, if the word is one in this position.
    fn verb(&self, cursor: Cursor, clause: &Range<usize>) -> Option<String> {
        if !is_content(cursor) {
            return None;
        }
        let verb = lexicon::lemma(cursor.word(), PartOfSpeech::Verb)?;
        let (before, next, is_plain) = (cursor.back(), cursor.next(), verb == cursor.word());
        let is_usually_verb = lexicon::usage(cursor.word()).commonest() == Some(PartOfSpeech::Verb);
        let has_object = DETERMINERS.has(next.word()) || next.is(&["me", "us"]);
        let is_likely = is_usually_verb
            || has_object
            || COMMANDS.has(&verb) && next.at < clause.end && !next.is(&["of"]) && !TOOLS.has(next.word());
        let is_verb = if cursor.word().ends_with("ing") && !is_plain {
            let follows_wish = before.is(&["help", "assistance", "mind"]);
            has_object
                || follows_wish
                || is_usually_verb && (AUXILIARIES.has(before.word()) || before.is(&["in", "with", "me"]))
        } else if before.is(&["to"]) {
            is_plain && (is_likely || !before.back().is(&["go", "going", "get"]))
        } else if cursor.at == clause.start || before.is(&["me", "us"]) && !before.back().is(&["help", "let", "lets"]) {
            // "Train" and "post office" name things.
            let is_thing = || {
                !has_object
                    && lexicon::usage(&cursor.words_until(if next.at < clause.end { next.next() } else { next }))
                        .can_be(PartOfSpeech::Noun)
            };
            is_plain && is_likely && cursor.at == clause.start && !is_thing()
        } else {
            BEFORE_VERBS.has(before.word())
                && (is_likely || before.is(&["you", "i", "we"]) && !before.back().is(&["am", "are"]))
        };
        is_verb.then(|| verb.into_owned())
    }

    fn object(&self, start: Cursor<'a>, limit: usize) -> Option<(String, Cursor<'a>)> {
        let phrase = |start| noun_phrase(start, |cursor| cursor.at < limit && self.is_free(cursor));
        if let Some(end) = start.after(FIXED_PAIRS) {
            return Some((start.words_until(end), end));
        }
        let end = phrase(start).or_else(|| PLACEHOLDERS.has(start.word()).then(|| start.next()))?;
        let head = end.back().word();
        if PLACEHOLDERS.has(head) {
            let purpose = if is_content(end) { end.next() } else { end }
                .after(&["to"])
                .filter(|verb| verb.at < limit && verb.is_alphabetic());
            return match purpose {
                Some(verb) => Some((start.words_until(verb.next()), verb.next())),
                None => is_content(start).then(|| (start.words_until(end), end)),
            };
        }
        let mut inner = end.next();
        while inner.at < limit && DETERMINERS.has(inner.word()) {
            inner = inner.next();
        }
        match phrase(inner).filter(|_| PREPOSITIONS.has(end.word())) {
            Some(inner_end) if CONTAINERS.has(head) && end.is(&["of"]) => {
                Some((inner.words_until(inner_end), inner_end))
            }
            Some(inner_end) if CARRIERS.has(head) && end.at == start.at + 1 => {
                Some((format!("{} {head}", inner.words_until(inner_end)), inner_end))
            }
            _ => Some((start.words_until(end), end)),
        }
    }

    /// A later request mostly restates the first or adds a detail, unless a word such as "also" or a new command says not.
    pub fn adds_a_request(&self, clause: &Clause) -> bool {
        let first = Cursor { tokens: self.tokens, at: clause.tokens.start };
        let around = &self.tokens[first.at.saturating_sub(1)..clause.tokens.end];
        let is_joined = around.iter().any(|token| ADDING.has(&token.word)) || first.back().back().is(&["also", "then"]);
        let is_command = clause.action.as_deref() == Some(first.word())
            && (!first.starts_sentence() || first.next().is(&["a", "an"]));
        let is_detail = around.iter().any(|token| ["prefer", "mind", "it", "having"].contains(&token.word.as_str()));
        (is_joined || is_command) && !is_detail
    }

    /// Whether a clause is only a noun phrase that stands by itself, as "a hotel" does in "a flight and a hotel".
    pub fn is_list_item(&self, clause: &Clause) -> bool {
        let first = Cursor { tokens: self.tokens, at: clause.tokens.start };
        let object = clause.object.as_deref().unwrap_or_default();
        // Without an article, "womens shoes" in "mens and womens shoes" completes what came before.
        let is_whole = lexicon::usage(object).can_be(PartOfSpeech::Noun)
            && object.starts_with(first.word())
            && !first.is_capitalised();
        clause.action.is_none() && (first.is(&["a", "an", "some"]) || !self.is_free(first) || is_whole)
    }
}
