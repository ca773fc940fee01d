//! Evidence from a service's price, capacity, flags and kind of credential.

use signpost_catalog::{Attribute, Service};
use signpost_language::goal::{Constraint, Kind, PERSON, Price, Quantity, Value};
use signpost_language::{lexicon, words};

use super::{CONTRADICTS, Evidence, MEETS, number, text};

/// Nats lost for each e-fold that a price is beyond the budget: 1% over costs a tenth of a nat, and 30% nearly all.
const OVER_BUDGET: f64 = 12.0;
const PRICE: &[&str] = &["price", "cost"];
const CAPACITY: &[&str] = &["capacity", "max_guests", "sleeps"];
/// The words with which people refuse any credential.
const CREDENTIALS: &[&str] = &[
    "key",
    "keys",
    "token",
    "auth",
    "authentication",
    "credentials",
    "account",
    "signup",
    "sign-up",
    "up",
    "registration",
    "login",
];

/// What a service's attributes say about a constraint other than a place.
pub fn judge(constraint: &Constraint, service: &Service) -> Option<Evidence> {
    match (&constraint.value, constraint.kind) {
        (Value::Price(budget), _) => by_price(budget, service),
        (Value::Quantity(quantity), _) => by_capacity(quantity, service),
        (Value::Term(term), Kind::Exclusion) => by_credential(term, service).or_else(|| by_unwanted(term, service)),
        (Value::Term(term), _) => {
            let is_free = || number(service, PRICE).filter(|_| term == "free").map(|price| price == 0.0);
            Some(verdict(flag(term, service).or_else(is_free)?, format!("Is {term}"), format!("Is not {term}")))
        }
        _ => None,
    }
}

fn verdict(holds: bool, if_so: String, if_not: String) -> Evidence {
    if holds { (MEETS, if_so) } else { (CONTRADICTS, if_not) }
}

fn by_price(budget: &Price, service: &Service) -> Option<Evidence> {
    let price = number(service, PRICE)?;
    let differs = |stated: &Option<String>, name| {
        stated.as_ref().zip(text(service, &[name])).is_some_and(|(stated, own)| !stated.eq_ignore_ascii_case(own))
    };
    if differs(&budget.currency, "currency") || differs(&budget.per, "price_per") {
        return None;
    }
    // Nobody minds paying less than an exact amount that they named.
    let min = budget.min.filter(|_| budget.min != budget.max);
    let (ratio, side) = match (min, budget.max) {
        (_, Some(max)) if price > max => (price / max, "over"),
        (Some(min), _) if price < min => (min / price, "below"),
        _ => (1.0, "within"),
    };
    Some((
        (MEETS - (OVER_BUDGET * ratio.ln()) as f32).max(CONTRADICTS),
        format!("Its price of {price} is {side} your budget"),
    ))
}

fn by_capacity(quantity: &Quantity, service: &Service) -> Option<Evidence> {
    if service.attributes.is_empty() {
        return None;
    }
    let units = lexicon::plural(&quantity.unit);
    let held = if quantity.unit == PERSON { number(service, CAPACITY) } else { number(service, &[&units]) }?;
    let has = if quantity.unit == PERSON { "Takes" } else { "Has" };
    Some(verdict(held >= quantity.count, format!("{has} {held} {units}"), format!("{has} only {held} {units}")))
}

fn by_credential(term: &str, service: &Service) -> Option<Evidence> {
    let auth = service.auth.as_deref()?;
    let needs = || format!("Needs a credential ({})", auth.replace('_', " "));
    match words::head(term) {
        word if CREDENTIALS.contains(&word) => Some(verdict(auth == "none", "Needs no credential".to_owned(), needs())),
        word => auth.starts_with(word).then(|| (CONTRADICTS, needs())),
    }
}

fn by_unwanted(term: &str, service: &Service) -> Option<Evidence> {
    let texts = service
        .attributes
        .values()
        .filter_map(|value| if let Attribute::Text(text) = value { Some(text) } else { None });
    let is_it = texts.chain(&service.kind).any(|text| text.eq_ignore_ascii_case(term));
    let has_it = flag(term, service).or(is_it.then_some(true))?;
    Some(verdict(!has_it, format!("Has no {term}"), format!("Goes against “no {term}”")))
}

/// The yes-or-no attribute that is named after a term, as `pet_friendly` is after "pet-friendly".
fn flag(term: &str, service: &Service) -> Option<bool> {
    service.attributes.iter().find_map(|(name, value)| match value {
        Attribute::Flag(holds) if words::terms(name) == words::terms(term) => Some(*holds),
        _ => None,
    })
}
