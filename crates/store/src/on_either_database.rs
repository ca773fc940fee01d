//! One suite for both databases. It runs on SQLite, or on PostgreSQL when `TEST_POSTGRES_URL` names a server.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use signpost_catalog::{Event, Service};
use sqlx::{AssertSqlSafe, Connection, Executor};
use tempfile::TempDir;

use crate::*;

struct Scratch {
    location: Location,
    store: Store,
    _folder: TempDir,
}

async fn scratch() -> Scratch {
    let Ok(server) = std::env::var("TEST_POSTGRES_URL") else { return scratch_file().await };
    let name = format!("store_test_{:x}", rand::random::<u64>());
    let mut connection = sqlx::PgConnection::connect(&server).await.unwrap();
    connection.execute(AssertSqlSafe(format!("CREATE DATABASE {name}"))).await.unwrap();
    let location = Location::Url(url::Url::parse(&server).unwrap().join(&name).unwrap().into());
    Scratch { store: Store::open(&location).await.unwrap(), location, _folder: TempDir::new().unwrap() }
}

async fn scratch_file() -> Scratch {
    let folder = TempDir::new().unwrap();
    let location = Location::File(folder.path().join("odd name? 100% #1.db"));
    Scratch { store: Store::open(&location).await.unwrap(), location, _folder: folder }
}

fn services(source: &str, put: &[(&str, &str)], remove: &[&str]) -> ServicesWrite {
    let record = |(id, name): &(&str, &str)| {
        Record::new(&Service { id: id.to_string(), name: name.to_string(), ..Service::default() }).unwrap()
    };
    let remove = remove.iter().map(|id| id.to_string()).collect();
    ServicesWrite { source: source.to_owned(), put: put.iter().map(record).collect(), remove }
}

async fn write_services(store: &Store, write: ServicesWrite) -> CatalogOutcome {
    store.commit(vec![Write::Services(write)]).await.unwrap().catalog
}

async fn names_since(store: &Store, revision: i64) -> Vec<(u32, Option<String>)> {
    let mut rows = Vec::new();
    let name = |row: &StoredService| row.entry().unwrap().map(|entry| entry.service.name);
    store.each_service(revision, |row| rows.push((row.slot, name(&row)))).await.unwrap();
    rows
}

fn event(id: Option<&str>, user: &str, time: &str) -> LoggedEvent {
    let event = Event { id: id.map(Into::into), user: user.into(), time: time.parse().ok(), ..Event::default() };
    LoggedEvent { event, ..LoggedEvent::default() }
}

fn dialog(id: &str, owner: Option<&str>, version: i64) -> Write {
    Write::Dialog(StoredDialog { id: id.into(), owner: owner.map(Into::into), version, body: vec![version as u8] })
}

async fn fill(store: &Store) {
    let writes = vec![
        Write::Services(services("file", &[("a", "A")], &[])),
        Write::Embeddings(vec![(EmbeddingKey::new("model", "A"), vec![0, 255])]),
        Write::Events(vec![event(None, "ann", "2020-01-01T00:00:00Z"), event(None, "bo", "2026-01-01T00:00:00Z")]),
        dialog("of ann", Some("ann"), 1),
        dialog("of nobody", None, 1),
        Write::Document(DocumentWrite::bytes("grades", "ann", vec![1]).owned_by("ann")),
        Write::Document(DocumentWrite::bytes("grades", "bo", vec![2]).owned_by("bo")),
    ];
    store.commit(writes).await.unwrap();
}

#[tokio::test]
async fn a_service_keeps_its_slot_through_edits_and_deletion() {
    let Scratch { store, .. } = &scratch().await;
    write_services(store, services("file", &[("a", "first"), ("b", "B"), ("a", "A")], &[])).await;
    let outcome = write_services(store, services("file", &[("b", "B2"), ("c", "C")], &["a", "unknown"])).await;
    assert_eq!(
        (outcome.added, outcome.changed, outcome.removed),
        (vec!["c".into()], vec!["b".into()], vec!["a".into()])
    );
    assert_eq!(names_since(store, 1).await, [(0, Some("B2".into())), (1, None), (2, Some("C".into()))]);

    write_services(store, services("other", &[("a", "back")], &[])).await;
    assert_eq!(names_since(store, 2).await, [(1, Some("back".into()))]);
    assert_eq!(store.service_ids("other").await.unwrap(), ["a"]);
    assert_eq!(store.service_count("file").await.unwrap(), 2);
}

#[tokio::test]
async fn repeats_previews_and_foreign_ids_change_nothing() {
    let Scratch { store, .. } = &scratch().await;
    write_services(store, services("file", &[("a", "A"), ("b", "B")], &[])).await;
    let before = store.clock().await.unwrap();
    assert_eq!(write_services(store, services("file", &[("a", "A")], &[])).await.unchanged, 1);
    assert_eq!(store.preview(services("file", &[("c", "C")], &[])).await.unwrap().added, ["c"]);
    let outcome = write_services(store, services("rival", &[("a", "mine")], &["b"])).await;
    assert_eq!(outcome.foreign, [("a".to_owned(), "file".to_owned())]);
    assert_eq!(store.clock().await.unwrap(), before);
}

#[tokio::test]
async fn flags_times_nulls_and_bytes_come_back_as_written() {
    let Scratch { store, location, .. } = &scratch().await;
    let mut full = event(Some("é/1"), "ann", "2026-03-01T08:30:00.25-05:00");
    (full.anonymous, full.slot, full.goal_vector) = (true, Some(7), Some(vec![0, 1, 0]));
    full.event.goal = Some("it's \"quoted\"; \0 --".into());
    let mut events = vec![full, event(None, "bo", "")];
    store.commit(vec![Write::Events(events.clone())]).await.unwrap();
    (events[0].sequence, events[1].sequence) = (1, 2);
    assert_eq!(Store::open(location).await.unwrap().events(0, 10).await.unwrap(), events);
}

#[tokio::test]
async fn nul_in_a_name_is_refused() {
    let Scratch { store, .. } = &scratch().await;
    assert!(matches!(store.commit(vec![Write::Events(vec![event(None, "a\0", "")])]).await, Err(StoreError::Nul)));
    assert!(matches!(store.dialog("a\0").await, Err(StoreError::Nul)));
    assert_eq!(store.clock().await.unwrap().events, 0);
}

#[tokio::test]
async fn a_repeated_event_id_is_stored_once() {
    let Scratch { store, .. } = &scratch().await;
    let log = |ids: &[Option<&str>]| vec![Write::Events(ids.iter().map(|id| event(*id, "ann", "")).collect())];
    assert_eq!(store.commit(log(&[Some("1"), None, Some("1")])).await.unwrap().repeated_events, [2]);
    assert_eq!(store.commit(log(&[None, Some("1"), Some("2")])).await.unwrap().repeated_events, [1]);
    assert_eq!(store.events(0, 10).await.unwrap().len(), 4);
}

#[tokio::test]
async fn a_refused_commit_stores_nothing_and_spares_its_group() {
    let Scratch { store, .. } = &scratch().await;
    store.commit(vec![dialog("d", None, 1)]).await.unwrap();
    let answer = |user| store.commit(vec![Write::Events(vec![event(None, user, "")]), dialog("d", None, 2)]);
    let (first, second, other) =
        tokio::join!(answer("first"), answer("second"), store.commit(vec![dialog("e", None, 1)]));
    assert!(first.is_ok() && other.is_ok() && matches!(second, Err(StoreError::Conflict)));
    let users: Vec<_> = store.events(0, 10).await.unwrap().into_iter().map(|logged| logged.event.user).collect();
    assert_eq!(users, ["first"]);
    assert_eq!(store.dialog("d").await.unwrap().unwrap().version, 2);
}

#[tokio::test]
async fn two_processes_editing_one_document_lose_no_change() {
    let Scratch { store, location, .. } = &scratch().await;
    let other = Store::open(location).await.unwrap();
    let edits = (0..16).map(|number| {
        [store, &other][number % 2].edit_json("list", "key", None, move |list: &mut Vec<usize>| {
            list.push(number);
            Result::<()>::Ok(())
        })
    });
    futures_util::future::try_join_all(edits).await.unwrap();
    assert_eq!(store.json::<Vec<usize>>("list", "key").await.unwrap().unwrap().len(), 16);

    let before = store.clock().await.unwrap().documents;
    other.put(DocumentWrite::delete("list", "key")).await.unwrap();
    assert_eq!(
        store.document_changes(before).await.unwrap(),
        [DocumentChange { kind: "list".into(), key: "key".into() }]
    );
    assert!(store.documents("list").await.unwrap().is_empty());
}

#[tokio::test]
async fn erasure_removes_one_users_data_and_no_more() {
    let Scratch { store, .. } = &scratch().await;
    fill(store).await;
    assert_eq!(store.commit(vec![Write::EraseUser("ann".into())]).await.unwrap().removed, 3);
    assert!(store.events_of("ann").await.unwrap().is_empty() && store.dialogs_of("ann").await.unwrap().is_empty());
    assert!(store.document_changes(0).await.unwrap().iter().all(|change| change.key == "bo"));
    assert_eq!((store.events_of("bo").await.unwrap().len(), store.clock().await.unwrap().erasures), (1, 1));
}

#[tokio::test]
async fn expiry_removes_only_what_is_older() {
    let Scratch { store, .. } = &scratch().await;
    fill(store).await;
    let (hour, cut) = (SignedDuration::from_hours(1), "2023-01-01T00:00:00Z".parse().unwrap());
    store.commit(vec![Write::ExpireEvents(cut), Write::ExpireDialogs(Timestamp::now() - hour)]).await.unwrap();
    assert_eq!(store.events(0, 10).await.unwrap()[0].event.user, "bo");
    assert_eq!(store.recent_dialogs(10).await.unwrap().len(), 2);
    store.commit(vec![Write::ExpireDialogs(Timestamp::now() + hour)]).await.unwrap();
    assert!(store.recent_dialogs(10).await.unwrap().is_empty());
}

#[tokio::test]
async fn vectors_are_listed_and_removed_by_key() {
    let Scratch { store, .. } = &scratch().await;
    let [kept, gone] = ["kept", "gone"].map(|text| EmbeddingKey::new("model", text));
    store.commit(vec![Write::Embeddings(vec![(kept, vec![1]), (gone, vec![2])])]).await.unwrap();
    assert_eq!(store.embedding_count().await.unwrap(), 2);
    store.commit(vec![Write::RemoveEmbeddings(vec![gone])]).await.unwrap();
    assert_eq!(store.embedding_keys().await.unwrap(), [kept].into());
}

#[tokio::test]
async fn a_lease_has_one_holder_until_it_runs_out() {
    let Scratch { store, .. } = &scratch().await;
    let take = async |holder, seconds| store.lease("job", holder, Duration::from_secs(seconds)).await.unwrap();
    assert!(take("a", 600).await);
    assert!(!take("b", 600).await);
    assert!(take("a", 0).await);
    assert!(take("b", 600).await);
}

#[tokio::test]
async fn a_copy_through_a_file_keeps_everything() {
    let (source, file, target) = (scratch().await, scratch_file().await, scratch().await);
    fill(&source.store).await;
    assert_eq!(source.store.copy_to(&file.store).await.unwrap(), 9);
    assert_eq!(file.store.copy_to(&target.store).await.unwrap(), 9);
    let (source, target, key) = (&source.store, &target.store, EmbeddingKey::new("model", "A"));
    assert_eq!(target.clock().await.unwrap(), source.clock().await.unwrap());
    assert_eq!(target.events(0, 10).await.unwrap(), source.events(0, 10).await.unwrap());
    assert_eq!(target.documents("grades").await.unwrap(), source.documents("grades").await.unwrap());
    assert_eq!(target.dialog("of nobody").await.unwrap(), source.dialog("of nobody").await.unwrap());
    assert_eq!(target.embeddings(&[key]).await.unwrap()[&key], [0, 255]);
    assert_eq!(names_since(target, 0).await, [(0, Some("A".into()))]);
    assert!(matches!(source.copy_to(target).await, Err(StoreError::NotEmpty)));
}

#[tokio::test]
async fn data_from_a_newer_release_is_refused() {
    let Scratch { store, location, .. } = &scratch().await;
    let newer = "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time) \
        SELECT 99, description, success, checksum, 0 FROM _sqlx_migrations WHERE version = 1";
    store.database.rows(newer, []).await.unwrap();
    assert!(matches!(Store::open(location).await, Err(StoreError::NewerFormat { found: 99, .. })));
}
