//! Backups, and data stored in each format version.

use signpost_test_support::{Ledger, Signpost, ids, json, stays};
use sqlx::{Connection, Executor, SqliteConnection};

#[test]
fn a_backup_taken_under_writes_restores_all_that_came_before_it() {
    let server = Signpost::keywords_only().with_services(&stays(24)).serve();
    let (mut before, mut during, client) = (Ledger::new("before"), Ledger::new("during"), server.admin());
    before.write(&client).unwrap();
    let application = server.key("application", &[]);
    std::thread::scope(|threads| {
        let backup = threads.spawn(|| server.signpost.run(&["backup", "all.backup"]).ok());
        while !backup.is_finished() {
            during.write(&client).unwrap();
        }
    });
    let file = server.signpost.folder().join("all.backup");
    let (file, fresh) = (file.to_str().unwrap(), Signpost::keywords_only());
    fresh.run(&["restore", file]).ok();
    assert_eq!(fresh.export(), server.signpost.export());
    let restored = fresh.serve();
    before.assert_kept(&restored.admin());
    application.at(&restored.url).post("/v1/search", json!({"goal": "hotel", "user": "before"})).ok();

    assert!(fresh.run(&["restore", file]).failed().contains("already holds data"));
    assert!(fresh.run(&["backup", file]).failed().contains("already exists"));
    fresh.write("empty", "");
    assert!(
        Signpost::keywords_only()
            .run(&["restore", fresh.folder().join("empty").to_str().unwrap()])
            .failed()
            .contains("not a Signpost backup")
    );
}

/// `formats/make` wrote each file with the release that introduced its version. They are never rewritten.
#[test]
fn data_stored_in_each_format_version_opens_whole() {
    for version in 1..=std::fs::read_dir("migrations/sqlite").unwrap().count() {
        let packed = std::fs::File::open(format!("tests/operating/formats/{version}.db.gz")).unwrap();
        let signpost = Signpost::keywords_only().env("SIGNPOST_RETENTION__DIALOG_HOURS", "1000000");
        let mut database = std::fs::File::create(signpost.write("data/signpost.db", "")).unwrap();
        std::io::copy(&mut flate2::read::GzDecoder::new(packed), &mut database).unwrap();
        let server = signpost.serve();
        let get = |path: &str| server.admin().get(path).ok();

        assert_eq!(signpost.export().len(), 12);
        assert_eq!(get("/v1/admin/sources")["sources"][0]["name"], "stays");
        assert_eq!(get("/v1/admin/keys")["keys"][0]["name"], "portal");
        assert_eq!(get("/v1/admin/topics?q=lodge")["topics"][0]["label"], "Lodge");
        assert_eq!(get("/v1/admin/ontologies")["ontologies"].as_array().unwrap().len(), 1);
        assert_eq!(get("/v1/admin/models")["serving"], 1);
        assert_eq!(get("/v1/users/user0/profile")["interests"], json!(["hiking"]));
        assert_eq!(ids(&server.admin().post("/v1/users/user0/best", json!({})).ok())[0], "stay-11");
        let user = get("/v1/users/user0/export");
        assert_eq!(user["events"].as_array().unwrap().len(), 200);
        let dialog = format!("/v1/dialogs/{}", user["dialogs"][0]["id"].as_str().unwrap());
        assert_eq!(get(&dialog)["turn"], 1);
        server.admin().post(&format!("{dialog}/answers"), json!({"turn": 1, "text": "cabin"})).ok();
        assert!(!server.log().contains("WARN"), "{}", server.log());
    }
}

#[tokio::test]
async fn data_from_a_newer_release_is_refused_by_name() {
    let signpost = Signpost::keywords_only().with_services(&stays(2));
    let mut database =
        SqliteConnection::connect(signpost.folder().join("data/signpost.db").to_str().unwrap()).await.unwrap();
    database.execute("UPDATE _sqlx_migrations SET version = 1000 WHERE version = 1").await.unwrap();
    database.close().await.unwrap();
    assert!(signpost.run(&["export"]).failed().contains("format version 1000"));
}
