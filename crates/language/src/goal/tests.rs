//! Goals as people write them, each with what must be understood. Today is Wednesday 3 March 2027.

use itertools::Itertools;
use jiff::ZonedDateTime;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Goal, Value, parse};

fn now() -> ZonedDateTime {
    "2027-03-03T21:10:00-05:00[-05:00]".parse().unwrap()
}

fn describe(value: &Value) -> String {
    let joined = |parts: Vec<Option<String>>, separator| parts.into_iter().flatten().join(separator);
    match value {
        Value::Term(term) => term.clone(),
        Value::Place(place) => joined(vec![Some(place.name.clone()), place.region.clone(), place.country.clone()], "/"),
        Value::Dates(dates) => [Some(dates.date), dates.until].iter().flatten().join(".."),
        Value::Times(times) => {
            [Some(times.time), times.until].iter().flatten().map(|time| time.strftime("%H:%M")).join("..")
        }
        Value::Quantity(quantity) => format!("{} {}", quantity.count, quantity.unit),
        Value::Price(price) => {
            let limits =
                [price.min, price.max].map(|limit| limit.map_or(String::new(), |limit| limit.to_string())).join("..");
            joined(vec![Some(limits), price.currency.clone(), price.per.clone()], " ")
        }
    }
}

fn constraints(goal: &Goal) -> String {
    goal.constraints.iter().map(|found| format!("{:?} {}", found.kind, describe(&found.value))).join("; ")
}

fn intents(goal: &Goal) -> String {
    goal.intents.iter().map(|intent| format!("{} {}", intent.action, intent.object)).join("; ")
}

/// Each line is a goal, ` => ` and what `view` must show of it.
#[track_caller]
fn check(view: fn(&Goal) -> String, cases: &str) {
    let wrong = cases.lines().map(str::trim).filter(|line| !line.is_empty()).filter_map(|line| {
        let (goal, expected) = line.split_once(" =>").unwrap();
        let found = view(&parse(goal, &now()));
        (found.trim() != expected.trim()).then(|| format!("{goal}\n     found {found}\n  expected{expected}"))
    });
    let wrong = wrong.collect_vec();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn budgets() {
    check(
        constraints,
        "a hotel under $200 a night => Price ..200 USD night
        headphones between 50 and 120 euros => Price 50..120 EUR
        a gift for £20-30 => Price 20..30 GBP
        laptop no more than $1.5k => Price ..1500 USD
        i don't want to spend more than 80 bucks => Price ..80 USD
        hosting for $5/month or less => Price ..5 USD month
        a sofa around 1,000 CAD => Price 800..1200 CAD
        shoes under 100 => Price ..100
        a plan at 9,99 € => Price 9.99..9.99 EUR
        send three hundred and seventy dollars => Price 370..370 USD
        toys for kids under 5 =>
        buy ten pounds of flour => Quantity 10 pound
        a flight under 3 hours => Quantity 3 hour",
    );
}

#[test]
fn shopping_goals() {
    let both = |goal: &Goal| format!("{} | {}", intents(goal), constraints(goal));
    check(
        both,
        "buy cheap running shoes size 10 under $80 => buy running shoes | Quality cheap; Quantity 10 size; Price ..80 USD
        I need a pair of waterproof boots, not leather => find waterproof boots | Exclusion leather
        order 3 phone chargers by friday => order phone chargers | Quantity 3 charger; Date 2027-03-05
        looking for a 65 inch tv => find tv | Quantity 65 inch
        where can i buy an iphone 15 case => buy iphone 15 case |
        buy clothes online => buy clothes |",
    );
}

#[test]
fn dates_count_from_the_users_today() {
    check(
        constraints,
        "tomorrow => Date 2027-03-04
        on friday => Date 2027-03-05
        next Friday => Date 2027-03-12
        Monday next week => Date 2027-03-08
        the 2nd => Date 2027-04-02
        11th of this month => Date 2027-03-11
        Jan. 18th => Date 2028-01-18
        april the twenty-first, 2030 => Date 2030-04-21
        on 2027-06-01 => Date 2027-06-01
        on 25/12/2027 => Date 2027-12-25
        in six weeks => Date 2027-04-14
        this weekend => Date 2027-03-06..2027-03-07
        in june => Date 2027-06-01..2027-06-30
        march 10-14 => Date 2027-03-10..2027-03-14
        from the 3rd to the 7th of May => Date 2027-05-03..2027-05-07
        dec 28 to jan 3 => Date 2027-12-28..2028-01-03
        friday to monday => Date 2027-03-05..2027-03-08
        leaving dec 20, returning june 3 => Date 2027-12-20; Date 2028-06-03
        on february 30 =>
        may i see the 5th floor =>
        black friday deals =>",
    );
}

#[test]
fn times() {
    check(
        constraints,
        "at 7:30 pm => Time 19:30
        at 12am => Time 00:00
        quarter to 7 in the evening => Time 18:45
        dinner at 8 => Time 20:00
        between 2 and 4pm => Time 14:00..16:00
        10 to 2am => Time 22:00..02:00
        a cab at 2 at night => Time 02:00
        at 11 at night => Time 23:00
        9-5pm => Time 09:00..17:00
        tomorrow morning => Date 2027-03-04; Time 06:00..12:00
        in half an hour => Time 21:40
        which one am i =>",
    );
}

#[test]
fn places_and_their_roles() {
    check(
        constraints,
        "I want to find accommodation in Toronto => Location Toronto/ON/CA
        fly from new york to paris => Origin New York City/NY/US; Destination Paris/FR
        toronto to montreal train => Origin Toronto/ON/CA; Destination Montréal/QC/CA
        two tickets to Madrid => Quantity 2 ticket; Destination Madrid/ES
        a motel in Paris, Texas => Location Paris/TX/US
        a dentist in portland or online => Location Portland/OR/US
        salons in cambridge ma => Location Cambridge/MA/US
        a cab to 491 30th Street #103 => Destination 491 30th Street #103
        a bistro in Quillby => Location Quillby
        hotel in nice => Location Nice/FR
        pizza near me => Location here
        a nice mobile reading app =>
        convert a report from CSV to PDF in Python =>
        translate a menu in Spanish =>
        store files in S3 =>
        send a message to Florence =>",
    );
}

#[test]
fn quantities() {
    check(
        constraints,
        "a table for two => Quantity 2 person
        two hotel rooms for 3 nights => Quantity 2 room; Quantity 3 night
        a one way flight for a family of five => Quantity 5 person
        a cabin for a week => Quantity 1 week
        a gift for my 5 year old =>
        a 2-bedroom flat => Quantity 2 bedroom
        the one that plays mp3 files in 4k =>",
    );
}

#[test]
fn qualities_and_exclusions() {
    check(
        constraints,
        "send mail, not sms => Exclusion sms
        a free weather api without an API key or signup => Quality free; Exclusion api key; Exclusion signup
        the cheapest hotel with no deposit => Quality cheap; Exclusion deposit
        e-mail check-in for non-smokers =>
        i'm not sure and have no idea why it is not working =>
        am i free for fast food =>",
    );
}

#[test]
fn one_intent_for_each_thing_wanted() {
    check(
        intents,
        "I want to find accommodation in Toronto => find accommodation
        book a flight to paris and a hotel then rent a car => book flight; book hotel; rent car
        I'm travelling to Rome. Can you help me find a place to stay? => find place to stay
        a hotel with a pool and a gym => find hotel
        I need an API to send text messages => send text messages
        make a reservation at a restaurant => make restaurant reservation
        what's the weather like => find weather
        find a bed and breakfast => find bed and breakfast
        send and receive sms => receive sms
        fly to rome. I also need a hotel => find flight; find hotel
        I want to go on a trip. Can you book a cab? I need a ride. => book cab
        I need a flight. Show me flights for Friday. => find flight
        book hotel in toronto rent car in montreal => book hotel; rent car
        - a hotel for 2 adults and 1 child => find hotel
        Sounds good. Now I need a cab => find cab
        a hotel, a flight and a car => find hotel; find flight; find car
        That'll do. A hotel, please => find hotel
        post office => find post office
        dog run => find dog run
        天気予報 => find 天気予報",
    );
}

#[test]
fn steps_share_the_place_dates_and_party_but_not_the_budget() {
    let steps = |goal: &Goal| goal.steps().iter().map(|step| &step.text).join(" | ");
    check(
        steps,
        "book a flight to Paris tomorrow for two and a hotel under $90 => book a flight to Paris tomorrow for two | a hotel under $90 in Paris on 4 March 2027 for 2 people
        find a flight and a hotel in Rome => find a flight to Rome | a hotel in Rome",
    );
}

#[test]
fn a_carried_goal_reads_back_the_same() {
    let hotel = parse("a hotel in Toronto on friday for 3 nights for two", &now());
    let car = parse("rent a car", &now()).carrying(&hotel);
    assert_eq!(car.text, "rent a car in Toronto from 5 March 2027 to 8 March 2027 for 2 people");
    assert_eq!(parse(&car.text, &now()), car);
}

#[test]
fn a_goal_survives_json() {
    let goal = parse("2 cheap seats from Oslo to Quillby on friday at 9am under $50, not by bus", &now());
    assert_eq!(goal.constraints.len(), 8);
    assert_eq!(serde_json::from_str::<Goal>(&serde_json::to_string(&goal).unwrap()).unwrap(), goal);
}

const PIECES: &str = "in|to|from|the|and|not|no|of|at|for|a|next|between|under|half past|one|twenty|hundred|31|0|99999999999999|\
    2027-02-30|9999-12-31|1/2|23:59|th|pm|$|€|-|,|.|#|march|friday|years|hours|ago|Paris|St|OR|İstanbul|é|天|book|tickets|size|'";

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn spans_are_ordered_and_quote_the_goal(
        pieces in prop::collection::vec((prop::sample::select(PIECES.split('|').collect_vec()), prop::sample::select(vec![" ", " ", ""])), 0..12),
    ) {
        let text: String = pieces.iter().flat_map(|(piece, gap)| [*piece, *gap]).collect();
        let whole = parse(&text, &now());
        prop_assert!(!whole.intents.is_empty());
        for goal in whole.steps().iter().chain([&whole]) {
            let mut reached = 0;
            for found in &goal.constraints {
                prop_assert!(reached <= found.start && found.start < found.end);
                prop_assert_eq!(&goal.text.chars().take(found.end).skip(found.start).collect::<String>(), &found.text);
                reached = found.end;
            }
        }
    }
}
