//! The texts that stand for a service in the model's space.

use itertools::Itertools;
use signpost_catalog::{Operation, Service};
use signpost_language::words;

const DESCRIPTION_CHARACTERS: usize = 600;
const OPERATION_DESCRIPTION_CHARACTERS: usize = 200;
const OPERATIONS_NAMED: usize = 12;

/// The texts to embed: one for the whole service, then one for each operation if it has several.
pub fn passages(service: &Service) -> Vec<String> {
    let name = readable(&service.name);
    let categories = service.categories.iter().map(|path| readable(path)).join(", ");
    let (abilities, apart) = match service.operations.as_slice() {
        [only] => (operation_text(only), &[][..]),
        several => (several.iter().take(OPERATIONS_NAMED).map(|each| readable(&each.name)).join(", "), several),
    };
    let description = start(&service.description, DESCRIPTION_CHARACTERS);
    let whole = sentences(&[&name, &categories, description, &service.tags.join(", "), &abilities]);
    std::iter::once(whole).chain(apart.iter().map(|each| format!("{name}: {}", operation_text(each)))).collect()
}

fn operation_text(operation: &Operation) -> String {
    sentences(&[&readable(&operation.name), start(&operation.description, OPERATION_DESCRIPTION_CHARACTERS)])
}

/// A name as plain words. Saying a word again and again adds nothing.
fn readable(name: &str) -> String {
    words::split(name).iter().dedup().join(" ")
}

fn sentences(texts: &[&str]) -> String {
    texts.iter().filter(|text| !text.is_empty()).join(". ")
}

fn start(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(end, _)| &text[..end])
}
