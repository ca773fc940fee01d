//! Keeping credentials out of the catalog.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

const REMOVED: &str = "REMOVED";
const SECRET_NAME: &str = "(?:api|access|app|auth|client|consumer|private|secret|subscription)[ _-]?key\
    |token|secret|passw(?:or)?d|pwd|signature|credentials?|authorization";
/// The openings of well-known kinds of key, and of a JSON Web Token.
const KEY_OPENINGS: &str =
    "[sr]k_(?:live|test)_|sk-(?:proj-|ant-|[A-Za-z0-9]{8})|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AKIA|AIza|eyJ";
/// A shorter value, or one without a digit, is taken for a word of the sentence around it.
const SHORTEST_STATED_SECRET: usize = 8;

static NAMES_SECRET: LazyLock<Regex> = LazyLock::new(|| Regex::new(&format!("(?i)(?:{SECRET_NAME})$")).expect("valid"));
static SECRET: LazyLock<Regex> = LazyLock::new(|| {
    let in_address = r"(?<scheme>://)[^/?#@\s]+@";
    let in_query =
        format!(r#"(?<query>[?&](?i:[a-z_-]*(?:{SECRET_NAME})|key|sig|appid|auth)=)[^&#{{<$\s"')][^&#\s"')]*"#);
    let label = format!(r#"(?i:(?:{SECRET_NAME})["']? ?[:=] ?["']?|bearer |basic )"#);
    let stated = format!("(?<label>{label})(?<value>[A-Za-z0-9_.+/=~!@-]{{{SHORTEST_STATED_SECRET},}})");
    let known_key = format!(r"(?-u:\b)(?:{KEY_OPENINGS})[A-Za-z0-9_.-]{{16,}}");
    Regex::new(&[known_key.as_str(), in_address, &in_query, &stated].join("|")).expect("valid")
});

/// Whether a field of this name would hold a credential.
pub(crate) fn names_secret(name: &str) -> bool {
    NAMES_SECRET.is_match(name)
}

/// The text or address without the passwords, keys and tokens that can be recognised in it.
pub fn without_credentials(text: &str) -> Cow<'_, str> {
    SECRET.replace_all(text, |found: &Captures| {
        let part = |name| found.name(name).map(|part| part.as_str());
        match (part("scheme"), part("query").or(part("label")), part("value")) {
            (Some(scheme), ..) => scheme.to_owned(),
            (_, _, Some(value)) if !value.contains(|letter: char| letter.is_ascii_digit()) => found[0].to_owned(),
            (_, label, _) => format!("{}{REMOVED}", label.unwrap_or_default()),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::without_credentials;

    #[test]
    fn credentials_go_and_prose_stays() {
        for (text, expected) in [
            ("https://ann:hunter2@pay.example/v1", "https://pay.example/v1"),
            ("https://pay.example/?q=a&api_key=abc&page=2", "https://pay.example/?q=a&api_key=REMOVED&page=2"),
            ("Send Authorization: Bearer a1b2c3d4e5 with it", "Send Authorization: Bearer REMOVED with it"),
            ("Try password: hunter2000", "Try password: REMOVED"),
            ("Use sk_test_0000000000000000 for now", "Use REMOVED for now"),
        ] {
            assert_eq!(without_credentials(text), expected);
            assert_eq!(without_credentials(expected), expected);
        }
        for text in ["https://pay.example/?key={key}", "Needs basic authentication", "https://social.example/@ann"] {
            assert_eq!(without_credentials(text), text);
        }
    }
}
