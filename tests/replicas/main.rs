//! Replicas on one PostgreSQL database. `.ci/with-postgres cargo test --test replicas` provides the server.

use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use axum::Router;
use signpost_test_support::{Client, Ledger, Mock, Signpost, eventually, ids, json, stays};
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};

/// A database of one test's own. Tests take turns, because one of them stops the server.
struct Database {
    url: String,
    _turn: MutexGuard<'static, ()>,
}

impl Database {
    fn create() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let server = std::env::var("TEST_POSTGRES_URL").expect("TEST_POSTGRES_URL names a PostgreSQL server");
        let name = format!("replicas_{:x}", rand::random::<u64>());
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            let mut connection = PgConnection::connect(&server).await.unwrap();
            connection.execute(AssertSqlSafe(format!("CREATE DATABASE {name}"))).await.unwrap();
        });
        Self { url: url::Url::parse(&server).unwrap().join(&name).unwrap().into(), _turn: turn }
    }

    /// An installation that shares nothing with the others but the database.
    fn replica(&self) -> Signpost {
        Signpost::keywords_only().env("SIGNPOST_DATABASE_URL", &self.url)
    }

    fn control(&self, action: &str) {
        let command = format!("{} {action}", std::env::var("TEST_POSTGRES_CONTROL").unwrap());
        assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
    }
}

#[test]
fn dialogs_catalog_events_keys_and_models_reach_every_replica_on_postgres() {
    let database = Database::create();
    let (first, second) = (database.replica().with_services(&stays(24)).serve(), database.replica().serve());
    let (one, other) = (first.admin(), second.admin());

    let turn = one.post("/v1/dialogs", json!({"goal": "accommodation"})).ok();
    let answers = format!("/v1/dialogs/{}/answers", turn["id"].as_str().unwrap());
    let answer = json!({"turn": turn["turn"], "yes": [turn["questions"][0]["id"]]});
    assert_eq!(other.post(&answers, answer.clone()).ok(), one.post(&answers, answer).ok());

    first.signpost.clone().with_services(&stays(25));
    eventually("the new service reaches the other", || other.get("/v1/services/stay-24").is_ok());

    let key = first.key("read_only", &[]).at(&second.url);
    eventually("the key reaches the other", || key.get("/v1/services").is_ok());

    let event = |number: usize| {
        let time = format!("2026-05-{:02}T{:02}:00:00Z", 1 + number / 40, number % 2 * 12 + number / 2 % 5);
        json!({"user": format!("user{}", number / 10 % 4), "time": time, "service": format!("stay-{}", 5 + number % 2)})
    };
    one.post("/v1/events", json!({"events": (0..1_000).map(event).collect::<Vec<_>>()})).ok();
    let version = one.post("/v1/admin/training?wait=true", json!({})).ok()["result"]["version"].clone();
    assert!(version.is_number());
    let asking = json!({"user": "user1", "context": {"time": "2026-06-01T13:00:00Z"}});
    let suggested = |client: &Client| client.post("/v1/suggestions/services", asking.clone()).ok();
    eventually("both suggest alike", || suggested(&one) == suggested(&other));
    assert_eq!((ids(&suggested(&other))[0], &other.get("/v1/admin/models").ok()["serving"]), ("stay-6", &version));
}

#[test]
fn killing_a_replica_and_restarting_the_database_loses_nothing_on_postgres() {
    let database = Database::create();
    let (doomed, survivor) = (database.replica().with_services(&stays(24)).serve(), database.replica().serve());
    let mut ledgers: Vec<_> = (0..8).map(|number| Ledger::new(&format!("user{number}"))).collect();
    let (clients, finished) = ([doomed.admin(), survivor.admin()], AtomicBool::new(false));
    let ready = || survivor.anonymous().get("/ready").status;
    let outage = thread::scope(|threads| {
        for ledger in &mut ledgers {
            threads.spawn(|| {
                for client in clients.iter().cycle().take(2_000).take_while(|_| !finished.load(Ordering::Relaxed)) {
                    if ledger.write(client).is_none() {
                        thread::sleep(Duration::from_millis(20));
                    }
                }
            });
        }
        thread::sleep(Duration::from_secs(1));
        drop(doomed);
        thread::sleep(Duration::from_millis(500));
        database.control("stop -m immediate");
        let outage = (ready(), clients[1].post("/v1/search", json!({"goal": "hotel"})).status);
        database.control("start");
        eventually("the replica recovers", || ready() == 200);
        thread::sleep(Duration::from_millis(500));
        finished.store(true, Ordering::Relaxed);
        outage
    });
    assert_eq!(outage, (503, 200));
    for ledger in &ledgers {
        assert!(
            ledger.acknowledged() > 0 && ledger.failures.iter().all(|status| [0, 503].contains(status)),
            "{:?}",
            ledger.failures
        );
        ledger.assert_kept(&survivor.admin());
    }
}

#[test]
fn one_replica_runs_a_scheduled_job_and_another_takes_over_when_it_dies_on_postgres() {
    // The source answers the import and then holds back its answer to the first refresh for ever.
    static FETCHES: AtomicUsize = AtomicUsize::new(0);
    let source = Mock::serve(Router::new().fallback(async || match FETCHES.fetch_add(1, Ordering::SeqCst) {
        0 => json!(stays(1)).to_string(),
        1 => std::future::pending().await,
        _ => json!(stays(2)).to_string(),
    }));
    let database = Database::create();
    database.replica().run(&["import", &format!("{}/stays.json", source.url), "--every", "1s"]).ok();
    let doomed = database.replica().serve();
    eventually("the first replica begins a refresh", || source.requests().len() == 2);
    let survivor = database.replica().serve();
    thread::sleep(Duration::from_secs(3));
    assert_eq!(source.requests().len(), 2);
    drop(doomed);
    eventually("the other replica refreshes", || survivor.admin().get("/v1/services/stay-1").is_ok());
}

#[test]
fn a_backup_moves_data_from_sqlite_and_back_on_postgres() {
    let (database, original) = (Database::create(), Signpost::keywords_only().with_services(&stays(24)).serve());
    let mut ledger = Ledger::new("user");
    ledger.write(&original.admin()).unwrap();
    let mut from = original.signpost.clone();
    for to in [database.replica(), Signpost::keywords_only()] {
        from.run(&["backup", "all.backup"]).ok();
        to.run(&["restore", from.folder().join("all.backup").to_str().unwrap()]).ok();
        assert_eq!(to.export(), from.export());
        let server = to.serve();
        ledger.write(&server.admin()).unwrap();
        ledger.assert_kept(&server.admin());
        from = to;
    }
}
