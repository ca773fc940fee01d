//! Reading a chat message as a move in a dialog.

use itertools::Itertools;
use signpost_language::words;

/// What a message does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// Replies to the first question.
    Yes,
    No,
    Skip,
    NoneOfThese,
    NotTheseResults,
    Back,
    StartOver,
    Help,
    Goodbye,
    /// Takes the result at this position, counting from zero.
    Choose(usize),
    /// Names the topic of the question at this position, or turns it down.
    Want(usize),
    Refuse(usize),
}

/// A message as a move, free text, or both, as in "no, cheaper".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Message<'a> {
    pub action: Option<Move>,
    pub text: Option<&'a str>,
}

/// What the person was shown, which their message may refer to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Screen<'a> {
    pub labels: &'a [&'a str],
    pub names: &'a [&'a str],
}

const SAYINGS: [(Move, &str); 9] = [
    (
        Move::Yes,
        "y|yes|yeah|yep|yup|sure|ok|okay|right|correct|exactly|definitely|of course|i do|yes i do|sounds good|thats it",
    ),
    (Move::No, "n|no|nope|nah|not really|i dont|no i dont|not that"),
    (
        Move::Skip,
        "s|skip|pass|next|maybe|either|whatever|dunno|not sure|im not sure|dont know|i dont know|dont care|i dont care|doesnt matter|no preference",
    ),
    (Move::NoneOfThese, "none|neither|none of these|none of those|none of them|none of the above|something else"),
    (
        Move::NotTheseResults,
        "not these|not those|not these results|more|more results|show more|show me more|other results|others|show others",
    ),
    (Move::Back, "b|back|go back|undo|previous|oops"),
    (Move::StartOver, "start over|start again|restart|reset|new search|new goal"),
    (Move::Help, "help|hi|hello|hey|what can i say|what can you do"),
    (Move::Goodbye, "q|quit|exit|stop|cancel|done|bye|goodbye|thanks|thank you"),
];

const COURTESIES: [&str; 4] = ["please", "thanks", "thank", "you"];
const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];
const CARDINALS: [&str; 10] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
/// The words around a pick, as in "I'll take the second one".
const PICKING: [&str; 18] = [
    "i", "ill", "id", "lets", "want", "like", "prefer", "take", "pick", "choose", "use", "go", "with", "the", "a",
    "number", "result", "option",
];

impl<'a> Message<'a> {
    /// Reads a message. What is no known move is free text, so "no deposit" is a wish and not a no.
    pub fn read(message: &'a str, screen: Screen) -> Self {
        let message = message.trim();
        let whole = whole_move(message, screen).map(|action| Self { action: Some(action), text: None });
        // A comma turns "no hostel" into its opposite.
        if let Some(whole) = whole.filter(|whole| !matches!(whole.action, Some(Move::Refuse(_)))) {
            return whole;
        }
        let parted = message.split_once([',', '.', ';', '!', '—']).or_else(|| message.split_once(" but "));
        match parted.map(|(opening, rest)| (saying(&plain(opening)), rest.trim().trim_start_matches("but "))) {
            Some((
                Some(reply @ (Move::Yes | Move::No | Move::Skip | Move::NoneOfThese | Move::NotTheseResults)),
                rest,
            )) => match whole_move(rest, screen) {
                Some(action) => Self { action: Some(action), text: None },
                None => Self { action: Some(reply), text: Some(rest).filter(|rest| !rest.trim().is_empty()) },
            },
            _ => whole.unwrap_or(Self { action: None, text: Some(message) }),
        }
    }
}

fn whole_move(message: &str, screen: Screen) -> Option<Move> {
    let all = plain(message);
    let courtesies = all.iter().rev().take_while(|word| COURTESIES.contains(&word.as_str())).count();
    let said = &all[usize::from(all.len() > courtesies && all[0] == "please")..all.len() - courtesies];
    let picked = &said[said.iter().take_while(|word| PICKING.contains(&word.as_str())).count()..];
    let label = |said: &[String]| {
        let terms = words::terms(&said.join(" "));
        screen.labels.iter().position(|label| !terms.is_empty() && words::terms(&plain(label).join(" ")) == terms)
    };
    let name = |said: &[String]| screen.names.iter().position(|name| !said.is_empty() && plain(name) == said);
    saying(&all).or_else(|| saying(said)).or_else(|| match said {
        [negation, rest @ ..] if negation == "no" || negation == "not" => label(rest).map(Move::Refuse),
        _ => label(said).or_else(|| label(picked)).map(Move::Want).or_else(|| {
            position(picked, screen.names.len()).or_else(|| name(said)).or_else(|| name(picked)).map(Move::Choose)
        }),
    })
}

fn saying(said: &[String]) -> Option<Move> {
    let said = said.join(" ");
    SAYINGS.iter().find(|(_, ways)| ways.split('|').contains(said.as_str())).map(|(action, _)| *action)
}

/// The position that "2", "2nd", "two", "second one" or "last" means.
fn position(said: &[String], count: usize) -> Option<usize> {
    let word = match said {
        [word] => word,
        [word, noun] if ["one", "result", "option"].contains(&noun.as_str()) => word,
        _ => return None,
    };
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word);
    match word.as_str() {
        "last" => count.checked_sub(1),
        "top" => Some(0),
        _ if digits.len() <= 2 && digits.parse::<usize>().is_ok() => digits.parse::<usize>().ok()?.checked_sub(1),
        _ => ORDINALS.iter().chain(&CARDINALS).position(|known| known == word).map(|at| at % ORDINALS.len()),
    }
}

/// Lower-case words without punctuation or apostrophes.
fn plain(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const SCREEN: Screen =
        Screen { labels: &["Budget hotels", "Hostel"], names: &["Inn Finder", "Bunk.com", "Campsites"] };

    #[track_caller]
    fn check(message: &str, action: Option<Move>, text: Option<&str>) {
        assert_eq!(Message::read(message, SCREEN), Message { action, text }, "{message}");
    }

    #[test]
    fn short_replies_are_moves() {
        for (message, action) in [
            ("Yes, please!", Move::Yes),
            ("no thanks", Move::No),
            ("I don’t know", Move::Skip),
            ("None of these.", Move::NoneOfThese),
            ("not these", Move::NotTheseResults),
            ("go back", Move::Back),
            ("no, go back", Move::Back),
            ("thanks", Move::Goodbye),
        ] {
            check(message, Some(action), None);
        }
    }

    #[test]
    fn results_are_picked_by_position_or_name() {
        for message in ["the second one", "2", "#2", "number two", "I'll take the 2nd", "bunk.com", "yes, use Bunk.com"]
        {
            check(message, Some(Move::Choose(1)), None);
        }
        check("the last one", Some(Move::Choose(2)), None);
    }

    #[test]
    fn topics_are_named_or_turned_down() {
        check("a budget hotel", Some(Move::Want(0)), None);
        check("I prefer hostels", Some(Move::Want(1)), None);
        check("no, a hostel", Some(Move::Want(1)), None);
        check("not a hostel", Some(Move::Refuse(1)), None);
    }

    #[test]
    fn anything_else_is_free_text() {
        check("no, cheaper", Some(Move::No), Some("cheaper"));
        check("yes but near the airport", Some(Move::Yes), Some("near the airport"));
        for message in ["no deposit", "2 adults", "back pain clinic", "Paris, France", "2027"] {
            check(message, None, Some(message));
        }
    }

    proptest! {
        #[test]
        fn every_message_is_a_move_or_text(message in "(please|no|yes|thanks|,| but |one|\\PC| ){0,8}") {
            let read = Message::read(&message, SCREEN);
            prop_assert!(read.action.is_some() || read.text.is_some());
        }
    }
}
