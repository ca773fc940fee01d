//! Nothing acknowledged is lost, whatever happens to the process, the disk or the derived files.

use std::process::Stdio;
use std::thread;
use std::time::Duration;

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use signpost_test_support::{Ledger, Server, Signpost, binary, eventually, ids, json, stays};

fn as_lines(count: usize) -> String {
    stays(count).iter().map(|service| format!("{service}\n")).collect()
}

#[test]
fn a_hundred_kills_under_writes_lose_nothing() {
    let signpost = Signpost::keywords_only().with_services(&stays(24));
    let (mut ledgers, mut random) = (["first", "second"].map(Ledger::new), SmallRng::seed_from_u64(1));
    for _ in 0..100 {
        let server = signpost.serve();
        let client = server.admin();
        thread::scope(|threads| {
            for ledger in &mut ledgers {
                threads.spawn(|| while ledger.write(&client).is_some() {});
            }
            thread::sleep(Duration::from_micros(random.random_range(0..80_000)));
            drop(server);
        });
    }
    let server = signpost.serve();
    for ledger in &ledgers {
        assert!(
            ledger.acknowledged() > 0 && ledger.failures.iter().all(|status| *status == 0),
            "{:?}",
            ledger.failures
        );
        ledger.assert_kept(&server.admin());
    }
}

#[test]
fn thirty_two_dialogs_answer_during_an_import() {
    let server = Signpost::keywords_only().with_services(&stays(24)).serve();
    server.signpost.write("services.jsonl", as_lines(5_000));
    let mut ledgers: Vec<_> = (0..32).map(|number| Ledger::new(&format!("user{number}"))).collect();
    let (client, signpost) = (server.admin(), server.signpost.clone());
    let import = thread::spawn(move || signpost.run(&["import", "services.jsonl"]).ok());
    thread::scope(|threads| {
        for ledger in &mut ledgers {
            threads.spawn(|| while ledger.write(&client).is_some() && !import.is_finished() {});
        }
    });
    import.join().unwrap();
    for ledger in &ledgers {
        assert_eq!(ledger.failures, [0_u16; 0]);
        ledger.assert_kept(&client);
    }
    eventually("the import shows", || client.get("/v1/services/stay-4999").is_ok());
}

#[test]
fn a_killed_import_leaves_the_old_catalog_or_the_new_one() {
    let signpost = Signpost::keywords_only().with_services(&stays(24));
    signpost.write("services.jsonl", as_lines(3_000));
    for delay in (0..8).map(|step| Duration::from_millis(8 << step)) {
        let mut import = signpost.command(&["import", "services.jsonl"]).stdout(Stdio::null()).spawn().unwrap();
        thread::sleep(delay);
        import.kill().unwrap();
        import.wait().unwrap();
        let (stored, server) = (signpost.export().len(), signpost.serve());
        assert!(stored == 24 || stored == 3_000, "{stored} services were stored");
        let found = server.admin().post("/v1/search", json!({"goal": "accommodation", "limit": 100})).ok();
        assert_eq!(ids(&found).len(), stored.min(100));
    }
}

#[test]
fn a_killed_training_leaves_the_server_able_to_train_again() {
    let server = Signpost::keywords_only().with_services(&stays(24)).serve();
    let event = |number: usize| json!({"user": format!("user{}", number % 7), "service": format!("stay-{}", number * number % 24)});
    server.admin().post("/v1/events", json!({"events": (0..1_000).map(event).collect::<Vec<_>>()})).ok();
    server.admin().post("/v1/admin/training", json!({})).ok();
    let server = server.restart();
    assert!(!ids(&server.admin().post("/v1/suggestions/services", json!({"user": "user1"})).ok()).is_empty());
    let retrain = || server.admin().post("/v1/admin/training?wait=true", json!({})).json();
    eventually("the dead process's lease runs out", || retrain()["state"] == "succeeded");
}

#[test]
fn a_damaged_or_foreign_index_file_is_rebuilt() {
    let signpost = Signpost::keywords_only().with_services(&stays(24));
    let search = || signpost.serve().admin().post("/v1/search", json!({"goal": "cabin with a sauna"})).ok();
    let (file, expected) = (signpost.folder().join("data/index.cache"), search());
    let whole = std::fs::read(&file).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    let other = Signpost::keywords_only().with_services(&[json!({"id": "stay-0", "name": "Cabin sauna"})]);
    let foreign = std::fs::read(other.folder().join("data/index.cache")).unwrap();
    for damaged in [Vec::new(), whole[..whole.len() / 2].to_vec(), flipped, foreign] {
        std::fs::write(&file, damaged).unwrap();
        assert_eq!(search(), expected);
    }
}

#[test]
fn an_edit_that_the_saved_index_lacks_shows_at_the_next_start() {
    let mut services = stays(1_200);
    let signpost = Signpost::keywords_only().with_services(&services);
    let saved = || std::fs::read(signpost.folder().join("data/index.cache")).unwrap();
    let before = saved();
    services[7]["description"] = json!("A lighthouse.");
    let server = signpost.clone().with_services(&services).serve();
    assert!(saved() == before, "one edit should not cost a new index file");
    assert_eq!(ids(&server.admin().post("/v1/search", json!({"goal": "lighthouse"})).ok()), ["stay-7"]);
}

/// A limit on file size stands in for a full disk: SQLite sees a failed write either way.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_gives_503_and_recovers_unaided() {
    let signpost = Signpost::keywords_only().with_services(&stays(24));
    let mut command = signpost.program("sh");
    command.args(["-c", r#"trap '' XFSZ; exec "$0" serve --listen 127.0.0.1:0"#]).arg(binary());
    let server = Server::start(&signpost, command);
    let limit = |bytes: &str| {
        let arguments = [format!("--pid={}", server.id()), format!("--fsize={bytes}:")];
        assert!(signpost.program("prlimit").args(arguments).status().unwrap().success());
    };
    let (mut ledger, client) = (Ledger::new("user"), server.admin());
    limit("600000");
    while ledger.write(&client).is_some() {}
    assert_eq!(ledger.failures, [503]);
    client.post("/v1/search", json!({"goal": "hotel"})).ok();
    limit("unlimited");
    ledger.write(&client).unwrap();
    ledger.assert_kept(&server.restart().admin());
}

#[test]
fn abandoned_dialogs_and_old_history_expire() {
    let server = Signpost::keywords_only().with_services(&stays(8)).serve();
    let events = json!([{"user": "user", "service": "stay-0", "time": "2020-01-01T00:00:00Z"}, {"user": "user", "service": "stay-1"}]);
    server.admin().post("/v1/events", json!({"events": events})).ok();
    let turn = server.admin().post("/v1/dialogs", json!({"goal": "accommodation"})).ok();
    let signpost = server.signpost.clone().env("SIGNPOST_RETENTION__HISTORY_DAYS", "30");
    drop(server);
    let server = signpost.env("SIGNPOST_RETENTION__DIALOG_HOURS", "0.0001").serve();
    eventually("the dialog expires", || {
        server.admin().get(&format!("/v1/dialogs/{}", turn["id"].as_str().unwrap())).status == 404
    });
    let kept = server.admin().get("/v1/users/user/export").ok()["events"].clone();
    assert_eq!((kept.as_array().unwrap().len(), &kept[0]["service"]), (1, &json!("stay-1")));
}
