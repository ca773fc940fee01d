//! From a parsed goal to a query.

use signpost_catalog::Scope;
use signpost_language::concepts::ConceptGraph;
use signpost_language::embedding::Embedder;
use signpost_language::goal::{Goal, Kind};
use signpost_language::words;

use crate::query::Origin;
use crate::{Correction, Index, Query, expansion, names, spelling, threads};

/// The weight of the words of a place, date, price or quantity. They are details, which have a score of their own.
const DETAIL_WEIGHT: f32 = 0.5;
/// At most this many sentences of a goal are embedded one by one, and only those of at least this many words.
const SENTENCES: usize = 6;
const SHORTEST_SENTENCE: usize = 3;
/// At most this many words of a goal are corrected, which bounds the time that nonsense takes.
const CORRECTIONS: usize = 8;

/// Reads goals in the light of the services within a scope, and of no others.
pub struct Interpreter<'a> {
    pub index: &'a Index,
    pub scope: &'a Scope,
    /// Without it, search uses keywords alone.
    pub embedder: Option<&'a Embedder>,
    /// Without it, goals are not expanded.
    pub concepts: Option<&'a ConceptGraph>,
}

impl Interpreter<'_> {
    /// The query for a goal.
    pub fn query(&self, goal: &Goal) -> Query {
        let mut query = Query::default();
        self.refine(&mut query, goal);
        query
    }

    /// Adds to a query what the user went on to say.
    pub fn refine(&self, query: &mut Query, goal: &Goal) {
        query.excluded.extend(goal.of_kind(Kind::Exclusion).filter_map(|excluded| excluded.term()).map(str::to_owned));
        let is_detail = |kind| !matches!(kind, Kind::Quality | Kind::Exclusion);
        let details = goal.constraints.iter().filter(|constraint| is_detail(constraint.kind));
        let detail_terms: Vec<String> = details.flat_map(|detail| words::terms(&detail.text)).collect();
        let text = self.corrected(&goal.wanted_text(), &detail_terms, &mut query.corrections);
        let sentences = sentences(&text);

        let first_new = query.terms.len();
        query.add_text(&text);
        for term in query.terms[first_new..].iter_mut().filter(|term| detail_terms.contains(&term.stem)) {
            (term.weight, term.origin) = (DETAIL_WEIGHT, Origin::Incidental);
        }
        query.mentions.extend(names::mentions(&sentences, &self.index.keywords, self.scope));
        if let Some(embedder) = self.embedder.filter(|_| words::compounds(&text).next().is_some()) {
            let full = sentences.iter().filter(|sentence| words::compounds(sentence).count() >= SHORTEST_SENTENCE);
            let apart = full.take(if sentences.len() > 1 { SENTENCES } else { 0 });
            let texts: Vec<&str> = std::iter::once(text.as_str()).chain(apart.copied()).collect();
            query.vectors.extend(threads::map(&texts, 1, |text| embedder.embed(text)));
        }
        if let Some(concepts) = self.concepts {
            for term in expansion::related(&query.terms[first_new..], query.vector(), concepts, self.index, self.scope) {
                query.add(term);
            }
        }
    }

    /// The text with its typos put right. Details, and words with a capital inside a sentence, are left as names.
    fn corrected(&self, text: &str, detail_terms: &[String], corrections: &mut Vec<Correction>) -> String {
        let mut corrected = String::with_capacity(text.len());
        for piece in text.split_inclusive(|letter: char| !letter.is_alphanumeric()) {
            let word = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric());
            let is_name = !corrected.is_empty() && word.contains(char::is_uppercase);
            let lower = (!is_name && corrections.len() < CORRECTIONS).then(|| word.to_lowercase());
            let better = lower.and_then(|word| spelling::correct(&word, &self.index.keywords, self.scope));
            let better = better.filter(|_| words::term(word).is_some_and(|term| !detail_terms.contains(&term)));
            corrected.extend([better.as_deref().unwrap_or(word), &piece[word.len()..]]);
            corrections.extend(better.map(|to| Correction { from: word.to_owned(), to }));
        }
        corrected
    }
}

fn sentences(text: &str) -> Vec<&str> {
    let mut after_stop = false;
    let ends_sentence = move |letter: char| {
        std::mem::replace(&mut after_stop, matches!(letter, '.' | '?' | '!')) && letter.is_whitespace()
    };
    text.split(ends_sentence).map(str::trim).filter(|sentence| !sentence.is_empty()).collect()
}
