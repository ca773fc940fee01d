//! Labels and grammatical questions.

pub(crate) fn label(text: &str) -> String {
    text.replace('_', " ")
}

pub(crate) fn question(label: &str) -> String {
    format!("Do you prefer {}?", label.to_lowercase())
}

pub(crate) fn singular(word: &str) -> String {
    word.to_owned()
}
