//! Backups, and data stored in each format version.

use signpost_test_support::{Ledger, Signpost, json, stays};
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

#[tokio::test]
async fn data_from_a_newer_release_is_refused_by_name() {
    let signpost = Signpost::keywords_only().with_services(&stays(2));
    let mut database =
        SqliteConnection::connect(signpost.folder().join("data/signpost.db").to_str().unwrap()).await.unwrap();
    database.execute("UPDATE _sqlx_migrations SET version = 1000 WHERE version = 1").await.unwrap();
    database.close().await.unwrap();
    assert!(signpost.run(&["export"]).failed().contains("format version 1000"));
}
