//! Budgets and amounts of money.

use super::Price;
use super::grammar::is_content;
use super::numbers::number;
use super::tokens::Cursor;

const CURRENCIES: &[(&[&str], &str)] = &[
    (&["cad", "c $", "ca $", "canadian dollars"], "CAD"),
    (&["aud", "au $", "australian dollars"], "AUD"),
    (&["$", "us $", "usd", "us dollars", "dollars", "dollar", "bucks", "buck"], "USD"),
    (&["€", "eur", "euros", "euro"], "EUR"),
    (&["£", "gbp", "pounds", "quid"], "GBP"),
    (&["¥", "jpy", "yen"], "JPY"),
    (&["₹", "inr", "rupees"], "INR"),
    (&["chf", "francs"], "CHF"),
    (&["cny", "yuan"], "CNY"),
    (&["mxn", "pesos"], "MXN"),
];
const PERIODS: &[&str] = &[
    "night", "day", "week", "month", "year", "hour", "person", "head", "ticket", "seat", "user", "call", "request",
    "message",
];

#[derive(Clone, Copy, PartialEq)]
enum Limit {
    AtMost,
    AtLeast,
    Around,
    Between,
}

const LIMITS_BEFORE: &[(&[&str], Limit)] = &[
    (
        &[
            "under",
            "below",
            "less than",
            "cheaper than",
            "up to",
            "at most",
            "within",
            "max",
            "maximum of",
            "maximum",
            "<",
        ],
        Limit::AtMost,
    ),
    (&["no more than", "not more than", "not over", "budget of", "budget is", "budget"], Limit::AtMost),
    (&["over", "above", "more than", "at least", "minimum of", "minimum", "no less than", ">"], Limit::AtLeast),
    (&["around", "about", "roughly", "approximately", "~"], Limit::Around),
    (&["between", "from"], Limit::Between),
];
const LIMITS_AFTER: &[(&[&str], Limit)] = &[
    (&["or less", "or under", "or cheaper", "and under", "max", "at most", "tops", "budget"], Limit::AtMost),
    (&["or more", "and up", "and above"], Limit::AtLeast),
];
/// "Around $100" reaches this share below and above.
const AROUND: f64 = 0.2;
/// How many tokens back a negation turns "more than" into a ceiling, as in "don't want to spend more than".
const NEGATION_REACH: usize = 5;

struct Amount<'a> {
    value: f64,
    currency: Option<&'static str>,
    end: Cursor<'a>,
}

/// A price such as "under $200 a night", "between 20 and 50 euros" or "fifty bucks".
pub fn price(start: Cursor) -> Option<(Price, Cursor)> {
    let (before, cursor) = start.choose(LIMITS_BEFORE).map_or((None, start), |(limit, after)| (Some(limit), after));
    let low = amount(cursor)?;
    let joins: &[&str] = if start.is(&["between"]) { &["and", "-", "to"] } else { &["-", "–", "to"] };
    let high = low.end.after(joins).and_then(amount).filter(|high| high.value > low.value);
    let last = high.as_ref().unwrap_or(&low);
    let (per, end) = period(last.end).map_or((None, last.end), |(per, end)| (Some(per), end));
    let (after, end) = end.choose(LIMITS_AFTER).map_or((None, end), |(limit, end)| (Some(limit), end));

    let currency = last.currency.or(low.currency);
    // With no currency, "under 200" is a budget only if nothing says what else it counts.
    let is_bare_budget = before == Some(Limit::AtMost) && !is_content(end) && !end.is(&["%", "-"]) && !is_age(start);
    if currency.is_none() && !is_bare_budget && (per.is_none() || before.is_none()) {
        return None;
    }
    let (min, max) = match (&high, before.or(after)) {
        (Some(high), _) => (Some(low.value), Some(high.value)),
        (None, Some(Limit::AtMost)) => (None, Some(low.value)),
        (None, Some(Limit::AtLeast)) if is_negated(start) => (None, Some(low.value)),
        (None, Some(Limit::AtLeast | Limit::Between)) => (Some(low.value), None),
        (None, Some(Limit::Around)) => (Some(low.value - low.value * AROUND), Some(low.value + low.value * AROUND)),
        (None, None) => (Some(low.value), Some(low.value)),
    };
    Some((Price { min, max, currency: currency.map(str::to_owned), per: per.map(str::to_owned) }, end))
}

fn amount(cursor: Cursor) -> Option<Amount> {
    let before = cursor.choose(CURRENCIES);
    let (value, end) = number(before.map_or(cursor, |(_, after)| after))?;
    // "Ten pounds of flour" is a weight, and in "2 $20 tickets" the sign belongs to the next number.
    let is_other =
        |after: Cursor| end.is(&["pounds"]) && after.is(&["of"]) || after.is_attached() && number(after).is_some();
    let after = end.choose(CURRENCIES).filter(|(_, after)| !is_other(*after));
    Some(Amount { value, currency: after.or(before).map(|(code, _)| code), end: after.map_or(end, |(_, end)| end) })
}

fn period(cursor: Cursor<'_>) -> Option<(&str, Cursor<'_>)> {
    let adverbs: &[(&[&str], &str)] =
        &[(&["nightly"], "night"), (&["monthly", "/ mo"], "month"), (&["yearly", "annually"], "year")];
    cursor.choose(adverbs).or_else(|| {
        let unit = cursor.after(&["a", "an", "per", "each", "/"])?;
        unit.is(PERIODS).then(|| (unit.word(), unit.next()))
    })
}

fn is_age(limit: Cursor) -> bool {
    limit.back().is(&["kids", "children", "child", "people", "age", "aged", "ages", "teens", "adults"])
}

fn is_negated(limit: Cursor) -> bool {
    let before = &limit.tokens[limit.at.saturating_sub(NEGATION_REACH)..limit.at];
    before.iter().any(|token| {
        ["not", "nothing", "never", "cannot", "dont"].contains(&token.word.as_str()) || token.word.ends_with("n't")
    })
}
