//! Goals enrich the catalog's topics without moving them, links follow the catalog, and edits find their topics again.

use itertools::Itertools;
use signpost_catalog::{Catalog, Entry, Service};

use super::*;
use crate::formats::read_text;

fn goal(topics: &str) -> GoalOntology {
    read_text(&format!("goal: buy clothes\n{topics}")).unwrap()
}

fn service(name: &str) -> Service {
    Service { id: name.to_owned(), name: name.to_owned(), categories: vec!["Shoes".to_owned()], ..Service::default() }
}

fn links(draft: &Draft) -> Vec<String> {
    draft.links.iter().map(|(parent, child)| format!("{parent} {child}")).sorted().collect()
}

fn edited(topics: &str, changes: &[(&str, serde_json::Value)]) -> Draft {
    let edit = |(was, change): &(&str, serde_json::Value)| Edit {
        topic: crate::topic_id(was),
        was: (*was).to_owned(),
        change: serde_json::from_value(change.clone()).unwrap(),
    };
    let mut draft = goal(topics).draft;
    Edits(changes.iter().map(edit).collect()).apply(&mut draft);
    draft
}

#[test]
fn a_goal_enriches_known_topics_and_its_headings_lead_through_their_children() {
    let catalog = Catalog::of(["Boots direct", "Parka world", "Trousers to go"].map(service));
    let mut clothes =
        goal("Winter wardrobe\n  Boots & Wellies\n  Pants\nFootwear | also: Shoes | field: Size\nHats\n  Shoes");
    link_services(&mut [&mut clothes], &Catalog::default(), &catalog);
    let mut draft = crate::categories(&catalog);
    GoalOntology::join_all([&clothes], &mut draft);
    assert_eq!(draft.topics["winter-wardrobe"].slots().collect_vec(), [0, 2]);
    let shoes = &draft.topics["shoe"];
    assert_eq!(
        (shoes.origin, &shoes.goals[..], shoes.fields.len()),
        (Origin::Category, &["buy clothes".to_owned()][..], 1)
    );
    assert!(draft.links.iter().all(|(_, child)| child != "shoe") && !draft.topics.contains_key("footwear"));
}

#[test]
fn relinking_after_a_change_equals_linking_afresh() {
    let before = Catalog::of(["Boots direct", "Hats for all", "More boots"].map(service));
    let entry = |slot, name| (slot, Some(Entry { slot, source: Default::default(), service: service(name) }));
    let after = before.updated([(0, None), entry(1, "Boots for all"), entry(3, "Hats again")]);
    let (mut relinked, mut fresh) = (goal("Boots\nHats"), goal("Boots\nHats"));
    link_services(&mut [&mut relinked], &Catalog::default(), &before);
    link_services(&mut [&mut relinked], &before, &after);
    link_services(&mut [&mut fresh], &Catalog::default(), &after);
    assert_eq!(relinked, fresh);
    assert_eq!(fresh.draft.topics["boot"].slots().collect_vec(), [1, 2]);
}

#[test]
fn hiding_lifts_children_and_moving_replaces_parents() {
    let changes = [("Tops", serde_json::json!({"hidden": true})), ("Hats", serde_json::json!({"parent": "shirt"}))];
    assert_eq!(links(&edited("Kids\n  Tops\n    Shirts\n  Hats", &changes)), ["kid shirt", "shirt hat"]);
}

#[test]
fn merges_chain_in_either_order() {
    let changes =
        [("Caps", serde_json::json!({"merge_into": "hat"})), ("Berets", serde_json::json!({"merge_into": "cap"}))];
    for changes in [changes.to_vec(), changes.into_iter().rev().collect()] {
        let draft = edited("Hats\nCaps\nBerets\n  Felt", &changes);
        assert_eq!(draft.topics["hat"].synonyms, ["Caps", "Berets"]);
        assert_eq!(links(&draft), ["hat felt"]);
    }
}

#[test]
fn an_edit_follows_its_topic_to_a_new_id() {
    let draft = edited("Trainers | also: Sneakers", &[("Sneakers", serde_json::json!({"label": "Gym shoes"}))]);
    assert_eq!(draft.topics["trainer"].label, "Gym shoes");
}
