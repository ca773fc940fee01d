//! What a service says about something that the goal excludes.

use std::sync::Arc;

use signpost_catalog::{Entry, Service};
use signpost_language::words;

use crate::keywords::{Keywords, Postings};

/// One of these shortly before a phrase denies it: "no booking deposit".
const DENIALS_BEFORE: [&str; 10] = ["no", "not", "without", "never", "non", "zero", "t", "unlike", "instead", "nor"];
const WORDS_BEFORE: usize = 4;
/// So does one of these just after: "deposit-free", "deposit is not needed".
const DENIALS_AFTER: [&str; 4] = ["free", "not", "optional", "waived"];

/// A thing that is not wanted.
pub struct Exclusion<'a> {
    pub phrase: &'a str,
    stems: Vec<String>,
    postings: Vec<Arc<Postings>>,
}

/// How a service speaks of an excluded thing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stance {
    Silent,
    /// Every mention says that the service does without it.
    Denies,
    Offers,
}

impl<'a> Exclusion<'a> {
    /// The exclusion, unless no service can mention it.
    pub fn new(phrase: &'a str, keywords: &Keywords) -> Option<Self> {
        let stems = words::terms(phrase);
        let postings = stems.iter().map(|stem| keywords.postings(stem)).collect::<Option<_>>()?;
        (!stems.is_empty()).then_some(Self { phrase, stems, postings })
    }

    /// A word in an operation's description or parameters is only a passing mention, and is not read.
    pub fn stance(&self, Entry { slot, service, .. }: &Entry) -> Stance {
        if self.postings.iter().any(|postings| postings.get(*slot).is_none()) {
            return Stance::Silent;
        }
        let clauses = headlines(service).flat_map(|text| text.split(['.', ',', ';', ':', '!', '?', '\n']));
        clauses.map(|clause| self.stance_of(&words::split(clause))).max().unwrap_or(Stance::Silent)
    }

    fn stance_of(&self, clause: &[String]) -> Stance {
        let terms: Vec<_> = clause.iter().enumerate().filter_map(|(at, word)| Some((at, words::term(word)?))).collect();
        let mentions = terms.windows(self.stems.len()).filter(|run| run.iter().map(|(_, term)| term).eq(&self.stems));
        let stances = mentions.map(|run| {
            let (first, last) = (run[0].0, run[run.len() - 1].0);
            let before = &clause[first.saturating_sub(WORDS_BEFORE)..first];
            let after = clause[last + 1..].iter().find(|word| !matches!(word.as_str(), "is" | "are"));
            let denied = before.iter().any(|word| DENIALS_BEFORE.contains(&word.as_str()))
                || after.is_some_and(|word| DENIALS_AFTER.contains(&word.as_str()));
            if denied { Stance::Denies } else { Stance::Offers }
        });
        stances.max().unwrap_or(Stance::Silent)
    }
}

fn headlines(service: &Service) -> impl Iterator<Item = &String> {
    let operations = service.operations.iter().map(|operation| &operation.name);
    [&service.name, &service.description].into_iter().chain(&service.categories).chain(&service.tags).chain(operations)
}
