//! Mined topics are things that a person can prefer, in the catalog's own wording, and updating equals linking afresh.

use proptest::prelude::*;
use signpost_catalog::{Operation, Service};

use super::*;
use crate::Ontology;

fn service(description: &str, category: &str) -> Service {
    let categories = Vec::from_iter((!category.is_empty()).then(|| category.to_owned()));
    Service { description: description.to_owned(), categories, ..Service::default() }
}

fn catalog(services: impl IntoIterator<Item = Service>) -> Catalog {
    Catalog::of(services.into_iter().enumerate().map(|(at, service)| Service { id: at.to_string(), ..service }))
}

fn mined(services: &[(&str, &str)]) -> Ontology {
    Ontology::new(mine(&catalog(services.iter().map(|(description, category)| service(description, category)))))
}

#[track_caller]
fn topic<'a>(ontology: &'a Ontology, id: &str) -> &'a Topic {
    ontology.topic(ontology.find(id).unwrap_or_else(|| panic!("{id} is no topic")))
}

fn parents<'a>(ontology: &'a Ontology, id: &str) -> Vec<&'a str> {
    ontology.parents(ontology.find(id).unwrap()).map(|parent| ontology.topic(parent).id.as_str()).sorted().collect()
}

#[test]
fn nouns_and_phrases_hang_below_categories_and_filler_is_left_out() {
    let ontology = mined(&[
        ("Showing the default budget hotel for an individual.", "Travel > Lodging"),
        ("An easy API that provides a budget hotel.", "Travel > Lodging"),
        ("Returns data about a hotel.", "Travel > Lodging"),
        ("Provides flight status.", "Travel"),
        ("Subscribe to podcasts.", "Other"),
    ]);
    assert_eq!(topic(&ontology, "budget-hotel").question, "Do you prefer a budget hotel?");
    assert_eq!(topic(&ontology, "podcast").question, "Do you prefer podcasts?");
    assert_eq!(topic(&ontology, "flight-status").slots().collect_vec(), [3]);
    assert_eq!(parents(&ontology, "budget-hotel"), ["hotel", "travel/lodging"]);
    for filler in ["showing", "default", "individual", "api", "data", "easy", "status"] {
        assert_eq!(ontology.find(filler), None, "{filler}");
    }
    assert_eq!(ontology.top_level().len(), 2);
    assert!(!ontology.is_askable(ontology.find("other").unwrap()));
}

#[test]
fn synonyms_and_word_forms_merge_under_the_commonest_wording() {
    let ontology = mined(&[("Watch a movie.", ""), ("Rate movies.", ""), ("Lists movies.", ""), ("Rent a film.", "")]);
    let movies = topic(&ontology, "film");
    assert_eq!((movies.id.as_str(), movies.label.as_str(), movies.slots().count()), ("movie", "Movies", 4));
}

#[test]
fn a_verb_does_not_join_the_noun_that_it_looks_like() {
    let ontology = mined(&[
        ("Novels.", "Books"),
        ("Book a room.", "Travel"),
        ("Ways to book rooms.", "Travel"),
        ("Swap a book.", "Travel"),
    ]);
    let fits = [0, 1, 2, 3].map(|slot| topic(&ontology, "book").fit(slot));
    assert_eq!(fits, [Fit::Declared, Fit::Akin, Fit::Akin, Fit::Stated].map(Some));
}

#[test]
fn words_that_only_share_a_stem_stay_apart() {
    let ontology = mined(&[
        ("Currency conversions.", ""),
        ("Recorded conversations.", ""),
        ("A parcel tracker.", ""),
        ("It tracks parcels.", ""),
    ]);
    let fits = |id| [0, 1, 2, 3].map(|slot| topic(&ontology, id).fit(slot));
    assert_eq!(fits("conversion"), [Some(Fit::Stated), None, None, None]);
    assert_eq!(fits("conversation"), [None, Some(Fit::Stated), None, None]);
    assert_eq!(fits("tracker"), [None, None, Some(Fit::Stated), Some(Fit::Akin)]);
}

#[test]
fn no_topic_starts_with_a_verb_or_inside_a_hyphenated_word() {
    let ontology = mined(&[("Use it to upload photos and up-to-date maps.", ""); 3]);
    let labels = ontology.topics().map(|(_, topic)| topic.label.as_str()).sorted().collect_vec();
    assert_eq!(labels, ["Maps", "Photos"]);
}

#[test]
fn operation_names_give_topics() {
    let named = |name: &str| Service {
        operations: vec![Operation { name: name.to_owned(), ..Operation::default() }],
        ..Service::default()
    };
    let ontology = Ontology::new(mine(&catalog(["getInvoiceById", "list_invoices", "deleteParcel"].map(named))));
    assert_eq!(topic(&ontology, "invoice").slots().collect_vec(), [0, 1]);
}

#[test]
fn links_that_would_close_a_cycle_are_dropped() {
    let mut draft = categories(&catalog([service("", "Food > Bakery")]));
    draft.link("food/bakery", "food");
    draft.link("food", "food");
    assert!(parents(&Ontology::new(draft), "food").is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn updating_gives_the_members_that_mining_gives(
        texts in prop::collection::vec(("((hotel|budget|flights|a|Podcast|\\PC{1,3})[ .,_]){0,8}", "(Travel|Food)?( > Inns)?"), 2..8),
    ) {
        let services = texts.iter().map(|(description, category)| service(description, category)).collect_vec();
        let whole = catalog(services);
        let before = mine(&whole);
        let emptied = updated(&before, &whole.updated([(0, None), (1, None)]), &[0, 1]);
        prop_assert!(emptied.topics.values().all(|topic| topic.fit(0).is_none() && topic.fit(1).is_none()));
        prop_assert_eq!(updated(&emptied, &whole, &[1, 0]), before);
    }
}
