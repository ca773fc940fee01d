//! Suggestions follow missions, labels repeat nobody's own words, and neither order of arrival nor one user matters.

use itertools::Itertools;
use jiff::tz::Offset;
use jiff::{Timestamp, ZonedDateTime};
use signpost_catalog::{Catalog, Event, LocalTime, Service, Slot};
use signpost_language::goal;

use super::*;
use crate::TooLittleData;

const DAY: i64 = 86_400;

type Row = (String, i64, String, Option<Slot>);

/// The steps of one mission on one day, ten minutes apart. `goal#3` chooses the service in slot 3.
fn mission(user: &str, day: i64, steps: &[&str]) -> Vec<Row> {
    let row = |(step, minutes): (&&str, i64)| {
        let (goal, slot) = step.split_once('#').map_or((*step, None), |(goal, slot)| (goal, slot.parse().ok()));
        (user.to_owned(), day * DAY + minutes * 600, goal.to_owned(), slot)
    };
    steps.iter().zip(0..).map(row).collect()
}

fn crowd(name: &str, users: usize, steps: &[&str]) -> Vec<Row> {
    (0..users).flat_map(|user| mission(&format!("{name}{user}"), user as i64, steps)).collect()
}

fn catalog() -> Catalog {
    let service = |(name, category, group): (&str, &str, Option<&str>)| Service {
        id: name.to_owned(),
        name: name.to_owned(),
        categories: vec![category.to_owned()],
        groups: group.map(str::to_owned).into_iter().collect(),
        ..Service::default()
    };
    Catalog::of(
        [("Inn", "Travel > Hotel", None), ("Wheels", "Travel > Car", None), ("Exit", "Severance", Some("hr"))]
            .map(service),
    )
}

fn log(rows: &[Row]) -> TaskLog {
    let mut log = TaskLog::default();
    for (user, second, goal, slot) in rows {
        let time = Some(LocalTime::new(Timestamp::from_second(*second).unwrap(), Offset::UTC));
        log.push(
            &Event {
                user: user.clone(),
                time,
                goal: Some(goal.clone()).filter(|goal| !goal.is_empty()),
                ..Event::default()
            },
            *slot,
            None,
        );
    }
    log
}

fn tasks(rows: &[Row]) -> Result<TaskSet, TooLittleData> {
    TaskSet::find(&log(rows), &catalog(), Meaning(None))
}

fn model(rows: &[Row]) -> TaskModel {
    tasks(rows).unwrap().train(None).model
}

fn next<'a>(model: &'a TaskModel, goal: &str) -> Vec<&'a str> {
    let (_, next) = model.after_goal(&goal::parse(goal, &ZonedDateTime::now()), Meaning(None)).unwrap();
    next.iter().map(|task| task.label.as_str()).collect()
}

fn labels(model: &TaskModel) -> Vec<String> {
    model.draw().nodes.into_iter().map(|node| node.label).sorted().collect()
}

fn trips_and_banking() -> Vec<Row> {
    let trips =
        crowd("traveller", 8, &["book a hotel in Oslo#0", "book a cheap hotel in Oslo", "rent a car in Oslo#1"]);
    [trips, crowd("saver", 8, &["check my balance", "send money"])].concat()
}

#[test]
fn a_task_leads_to_the_rest_of_its_mission_and_never_to_a_rewording() {
    let model = model(&trips_and_banking());
    assert_eq!(next(&model, "I want to book hotels in Lima"), ["rent a car"]);
    assert_eq!(next(&model, "check my balance"), ["send money"]);
    assert_eq!(model.after_service(0).unwrap().0.label, "book a hotel");
    assert_eq!(model.companions(0), [1]);
}

#[test]
fn events_are_placed_by_their_time_however_they_arrive() {
    let mut rows = trips_and_banking();
    rows.reverse();
    assert_eq!(next(&model(&rows), "book a hotel"), ["rent a car"]);
}

#[test]
fn goals_days_apart_are_not_one_mission() {
    let apart = (0..8).flat_map(|user| {
        [mission(&user.to_string(), 0, &["book a hotel"]), mission(&user.to_string(), 3, &["rent a car"])]
    });
    assert!(tasks(&apart.concat()).is_err());
}

#[test]
fn one_user_cannot_make_an_edge_however_often_they_repeat_it() {
    let obsessive = (0..200).flat_map(|day| mission("obsessive", day, &["book a hotel", "send money"]));
    let model = model(&[trips_and_banking(), obsessive.collect()].concat());
    assert_eq!(next(&model, "book a hotel")[0], "rent a car");
}

#[test]
fn a_label_has_only_catalog_words_and_words_that_several_users_typed() {
    let secretive = crowd("secretive", 2, &["book a zorblatt hotel", "hire a quuxinator", "rent a car"]);
    assert_eq!(labels(&model(&secretive)), ["find a car", "find a hotel"]);
}

#[test]
fn goals_that_led_to_a_restricted_service_make_no_task() {
    let staff = crowd("staff", 8, &["book a hotel", "calculate severance#2", "calculate severance"]);
    assert!(!labels(&model(&[trips_and_banking(), staff].concat())).concat().contains("severance"));
}

#[test]
fn choices_without_goals_are_tasks_named_by_their_category() {
    let model = model(&crowd("quiet", 4, &["#0", "#1"]));
    assert_eq!(model.after_service(0).unwrap().1[0].label, "find a car");
}

#[test]
fn a_newer_model_is_compared_only_on_missions_that_the_current_one_has_not_seen() {
    let old = model(&trips_and_banking());
    assert_eq!(tasks(&trips_and_banking()).unwrap().train(Some(&old)).current_score, None);

    let changed =
        (0..40).flat_map(|user| mission(&format!("new{user}"), 100 + user, &["book a hotel", "order a taxi"]));
    let validated = tasks(&[trips_and_banking(), changed.collect()].concat()).unwrap().train(Some(&old));
    assert_eq!((validated.score, validated.current_score), (1.0, Some(0.0)));
}

#[test]
fn a_higher_threshold_covers_less() {
    let rare = crowd("rare", 3, &["buy flowers", "order a cake"]);
    let rows = tasks(&[crowd("common", 60, &["book a hotel", "rent a car"]), rare].concat())
        .unwrap()
        .precision_against_coverage();
    let of = |weighting: &'static str| rows.iter().filter(move |row| row.weighting == weighting);
    assert!(of("sequence").map(|row| row.coverage).is_sorted_by(|earlier, later| earlier >= later));
    assert!(of("sequence").next_back().unwrap().coverage < of("sequence").next().unwrap().coverage);
    assert!(of("confidence").all(|row| row.precision == 1.0));
}

#[test]
fn a_task_leads_to_what_follows_it_when_it_opens_a_mission() {
    let opening = crowd("diner", 20, &["order a taxi", "book a table"]);
    let later = crowd("traveller", 25, &["book a flight", "order a taxi", "check the weather"]);
    assert_eq!(next(&model(&[opening, later].concat()), "order a taxi")[0], "book a table");
}

#[test]
fn a_long_log_keeps_its_latest_events_and_only_their_goals() {
    let recent = (0..4).flat_map(|user| mission(&format!("new{user}"), 100, &["buy flowers", "order a cake"]));
    let mut log = log(&[recent.collect(), trips_and_banking()].concat());
    log.keep_latest(8);
    assert_eq!(log.texts.numbers.len(), 2);
    let model = TaskSet::find(&log, &catalog(), Meaning(None)).unwrap().train(None).model;
    assert_eq!(labels(&model), ["buy flowers", "order a cake"]);
}

#[test]
fn a_label_has_the_little_words_that_its_users_typed() {
    let steps = ["please check my balance", "add it to my calendar", "listen to music", "rent car"];
    let expected = ["add to my calendar", "check my balance", "listen to music", "rent a car"];
    assert_eq!(labels(&model(&crowd("user", 4, &steps))), expected);
}
