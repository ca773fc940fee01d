//! Descriptions written in Markdown or HTML, as plain text.

use std::sync::LazyLock;

use itertools::Itertools;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use regex::Regex;
use serde_json::Value;

/// How much of each kind of description is kept, in characters.
pub(super) const SERVICE: usize = 2_000;
pub(super) const OPERATION: usize = 600;
pub(super) const PARAMETER: usize = 200;

/// Markup is not expected to take up more than this many times the room of its text.
const MARKUP_ALLOWANCE: usize = 8;

static BLOCK_TAG: LazyLock<Regex> = LazyLock::new(|| {
    let unread = r"<(?:script|style|pre)\b.*?</(?:script|style|pre)>|<!--.*?-->";
    let blocks = "p|br|hr|div|[uod]l|li|d[td]|h[1-6]|t[rdh]|table|thead|tbody|details|summary|section|blockquote|img";
    Regex::new(&format!(r"(?is){unread}|</?(?:{blocks}|center|fullname|note|important)\b[^<>]*>\s*")).expect("valid")
});

/// The opening of `marked_up` without markup or blocks of code, cut at a sentence or word.
pub fn plain(marked_up: &str, most: usize) -> String {
    let source =
        &marked_up.trim_start()[..marked_up.trim_start().floor_char_boundary(most.saturating_mul(MARKUP_ALLOWANCE))];
    let stripped = source.contains(['<', '*', '[', '`', '#', '&', '\\']).then(|| without_markup(source));
    let mut text = stripped.as_deref().unwrap_or(source).split_whitespace().join(" ");
    if let Some((end, _)) = text.char_indices().nth(most) {
        let sentence = text[..end].rfind(". ").map(|stop| stop + 1).filter(|stop| *stop > end / 3);
        text.truncate(sentence.or_else(|| text[..end].rfind(' ')).unwrap_or(end));
    }
    text
}

/// The same, of a value that may hold no text.
pub(super) fn of(value: &Value, most: usize) -> String {
    plain(value.as_str().unwrap_or_default(), most)
}

/// A summary followed by its details, unless they repeat it.
pub(super) fn joined(summary: &Value, details: &Value, most: usize) -> String {
    let (summary, details) = (of(summary, most), of(details, most));
    let opening = summary.trim_end_matches('.');
    match details.is_empty() {
        true => summary,
        false if details.to_lowercase().starts_with(&opening.to_lowercase()) => details,
        false => format!("{opening}. {details}"),
    }
}

fn without_markup(source: &str) -> String {
    // Lines are unindented, or Markdown would take the indented text of XML and HTML for code.
    let markdown = BLOCK_TAG.replace_all(source, "\n\n").lines().map(str::trim_start).join("\n");
    let (mut text, mut in_code) = (String::new(), false);
    for event in Parser::new_ext(&markdown, pulldown_cmark::Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Image { .. }) => in_code = true,
            Event::End(TagEnd::CodeBlock | TagEnd::Image) => in_code = false,
            Event::Text(words) | Event::Code(words) if !in_code => text.push_str(&words),
            Event::Html(html) => {
                text.extend(html.split('<').map(|run| run.split_once('>').map_or(run, |(_, after)| after)))
            }
            Event::End(TagEnd::Heading(_)) => text.push_str(if text.ends_with(['.', ':', '?']) { " " } else { ". " }),
            Event::SoftBreak
            | Event::HardBreak
            | Event::Start(Tag::Item)
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableCell) => text.push(' '),
            _ => {}
        }
    }
    text
}
