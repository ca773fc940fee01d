//! Cutting a goal into tokens, and the cursor that recognisers read them with.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

/// A hyphen after one of these separates two words, as in "twenty-five" and "monday-friday".
static HYPHEN_SEPARATES: WordSet = WordSet::new(
    "twenty thirty forty fifty sixty seventy eighty ninety monday tuesday wednesday thursday friday saturday sunday",
);

/// A word, a number or a single symbol.
#[derive(Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    /// The text in lower case, with plain apostrophes.
    pub word: String,
    /// The span in code points.
    pub start: usize,
    pub end: usize,
    /// Where it begins in bytes.
    pub offset: usize,
}

/// A fixed set of words, written with spaces between them.
pub struct WordSet(&'static str, OnceLock<FxHashSet<&'static str>>);

impl WordSet {
    pub const fn new(words: &'static str) -> Self {
        Self(words, OnceLock::new())
    }

    pub fn has(&self, word: &str) -> bool {
        self.1.get_or_init(|| self.0.split_whitespace().collect()).contains(word)
    }
}

/// Words keep inner hyphens, apostrophes and dots ("e-mail", "o'clock", "p.m"), and numbers their inner separators.
pub fn tokenize(text: &str) -> Vec<Token<'_>> {
    let letters: Vec<(usize, char)> = text.char_indices().collect();
    let letter = |at: usize| letters.get(at).map_or(' ', |(_, letter)| *letter);
    let offset = |at: usize| letters.get(at).map_or(text.len(), |(offset, _)| *offset);
    let (mut tokens, mut start) = (Vec::new(), 0);
    while start < letters.len() {
        let first = letter(start);
        let continues = |at: usize| {
            let (next, so_far) = (letter(at + 1), &text[offset(start)..offset(at)]);
            match letter(at) {
                digit if first.is_ascii_digit() && digit.is_ascii_digit() => true,
                '-' if first.is_ascii_digit() => {
                    next.is_ascii_digit() && is_iso_date(&text[offset(start)..], so_far.len())
                }
                other if first.is_ascii_digit() => ",.:/".contains(other) && next.is_ascii_digit(),
                _ if !first.is_alphabetic() => false,
                '-' => {
                    next.is_alphabetic()
                        && (so_far.len() > "wednesday".len() || !HYPHEN_SEPARATES.has(&so_far.to_lowercase()))
                }
                '\'' | '’' | '"' | '_' => next.is_alphabetic(),
                '.' => {
                    next.is_alphabetic()
                        && !letter(at + 2).is_alphabetic()
                        && (at == start + 1 || letter(at - 2) == '.')
                }
                other => other.is_alphanumeric() || unicode_normalization::char::is_combining_mark(other),
            }
        };
        let end = (start + 1..).find(|at| !continues(*at)).unwrap_or(letters.len());
        if !first.is_whitespace() {
            let text = &text[offset(start)..offset(end)];
            let word = text.to_lowercase();
            let word =
                if word.len() > 1 && word.contains(['’', '"']) { word.replace(['’', '"'], "'") } else { word };
            tokens.push(Token { text, word, start, end, offset: offset(start) });
        }
        start = end;
    }
    tokens
}

/// Whether `text` begins like 2027-03-05 and `at` is one of its two hyphens.
fn is_iso_date(text: &str, at: usize) -> bool {
    let fits = |(found, shape): (u8, u8)| if shape == b'-' { found == shape } else { found.is_ascii_digit() };
    at < 8 && text.len() >= 10 && text.bytes().zip(*b"0000-00-00").all(fits)
}

/// A position among the tokens. Beyond either end it reads the empty word, so recognisers need no bounds checks.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub tokens: &'a [Token<'a>],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn token(self) -> Option<&'a Token<'a>> {
        self.tokens.get(self.at)
    }

    pub fn word(self) -> &'a str {
        self.token().map_or("", |token| &token.word)
    }

    pub fn text(self) -> &'a str {
        self.token().map_or("", |token| token.text)
    }

    pub fn next(self) -> Self {
        Self { at: self.at.wrapping_add(1), ..self }
    }

    pub fn back(self) -> Self {
        Self { at: self.at.wrapping_sub(1), ..self }
    }

    pub fn is(self, words: &[&str]) -> bool {
        words.contains(&self.word())
    }

    /// The position after the first of `phrases` that comes next.
    #[inline]
    pub fn after(self, phrases: &[&str]) -> Option<Self> {
        let first = self.word();
        let initial = first.as_bytes().first();
        let step = |cursor: Self, word| (cursor.word() == word).then(|| cursor.next());
        let begins_alike = |phrase: &&&str| phrase.as_bytes().first() == initial && phrase.starts_with(first);
        phrases.iter().filter(begins_alike).find_map(|phrase| phrase.split(' ').try_fold(self, step))
    }

    /// The position after one of `phrases`, or this one if none comes next.
    pub fn skip(self, phrases: &[&str]) -> Self {
        self.after(phrases).unwrap_or(self)
    }

    /// The meaning of the first phrase of a table that comes next, and the position after it.
    pub fn choose<Meaning: Copy>(self, table: &[(&[&str], Meaning)]) -> Option<(Meaning, Self)> {
        table.iter().find_map(|(phrases, meaning)| Some((*meaning, self.after(phrases)?)))
    }

    pub fn is_alphabetic(self) -> bool {
        self.text().starts_with(char::is_alphabetic)
    }

    pub fn is_capitalised(self) -> bool {
        self.text().starts_with(char::is_uppercase)
    }

    pub fn is_in_capitals(self) -> bool {
        self.is_capitalised() && self.text().len() > 1 && !self.text().contains(char::is_lowercase)
    }

    /// Whether no space comes before this token.
    pub fn is_attached(self) -> bool {
        self.back().token().zip(self.token()).is_some_and(|(before, token)| before.end == token.start)
    }

    pub fn starts_sentence(self) -> bool {
        self.back().is(&["", ".", "?", "!"])
    }

    /// The lower-case words from here up to `end`.
    pub fn words_until(self, end: Self) -> String {
        let words: Vec<_> = self.tokens[self.at..end.at].iter().map(|token| token.word.as_str()).collect();
        words.join(" ")
    }
}
