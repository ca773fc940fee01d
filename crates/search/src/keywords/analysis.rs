//! Turning a service into the terms of its fields.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use signpost_catalog::{Operation, Service};
use signpost_language::words;

use super::Field;

/// The terms of one field, with a space after each.
pub struct Terms {
    pub field: Field,
    pub text: String,
    /// The number of words, which leaves out the joined forms of compounds.
    pub length: usize,
}

/// Remembers the terms of each compound, since a catalog repeats its words and stemming is slow.
#[derive(Default)]
pub struct Analyser<'a> {
    known: FxHashMap<&'a str, (String, usize)>,
}

impl<'a> Analyser<'a> {
    /// The fields that describe the service itself.
    pub fn service(&mut self, service: &'a Service) -> [Terms; 3] {
        let mut name = self.terms(Field::Name, [&service.name]);
        name.text += &words::joined(&service.name);
        let labels = service.categories.iter().chain(&service.tags).chain(&service.provider);
        [name, self.terms(Field::Labels, labels), self.terms(Field::Description, [&service.description])]
    }

    /// The fields of one operation.
    pub fn operation(&mut self, operation: &'a Operation) -> [Terms; 3] {
        let parameters = operation.inputs.iter().chain(&operation.outputs);
        [
            self.terms(Field::OperationNames, [&operation.name]),
            self.terms(Field::OperationDescriptions, [&operation.description]),
            self.terms(Field::Parameters, parameters.flat_map(|each| [&each.name, &each.description])),
        ]
    }

    /// Every word met so far, in lower case, with repeats.
    pub fn words(&self) -> impl Iterator<Item = Cow<'a, str>> {
        let lower = |word: &'a str| match word.bytes().all(|byte| byte.is_ascii_lowercase()) {
            true => Cow::Borrowed(word),
            false => Cow::Owned(word.to_lowercase()),
        };
        self.known.keys().flat_map(|compound| words::parts(compound)).map(lower)
    }

    fn terms(&mut self, field: Field, texts: impl IntoIterator<Item = &'a String>) -> Terms {
        let mut terms = Terms { field, text: String::new(), length: 0 };
        for compound in texts.into_iter().flat_map(|text| words::compounds(text)) {
            let (text, length) = self.known.entry(compound).or_insert_with(|| analyse(compound));
            terms.text += text;
            terms.length += *length;
        }
        terms
    }
}

/// The terms of a compound's parts, and of the whole, so that both "renew permit" and "renewpermit" find it.
fn analyse(compound: &str) -> (String, usize) {
    let parts: Vec<String> = words::parts(compound).filter_map(words::term).collect();
    let whole = words::parts(compound).nth(1).map(|_| words::joined(compound));
    (parts.iter().chain(&whole).flat_map(|term| [term, " "]).collect(), parts.len())
}
