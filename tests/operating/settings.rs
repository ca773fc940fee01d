//! Settings, the model's whereabouts and the command line's own behaviour.

use axum::Router;
use signpost_test_support::{Mock, Signpost, ids, json, stays};

#[test]
fn a_flag_beats_a_variable_which_beats_the_file() {
    let signpost = Signpost::keywords_only().env("SIGNPOST_DATA", "");
    signpost.write("config/signpost.toml", r#"data = "from-file""#);
    signpost.run(&["keys", "list"]).ok();
    let signpost = signpost.env("SIGNPOST_DATA", "from-variable");
    signpost.run(&["keys", "list"]).ok();
    signpost.run(&["keys", "list", "--data", "from-flag"]).ok();
    for folder in ["from-file", "from-variable", "from-flag"] {
        assert!(signpost.folder().join(folder).join("signpost.db").exists(), "{folder}");
    }
}

#[test]
fn every_setting_in_the_shipped_file_is_real() {
    let shipped = include_str!("../../config/signpost.toml");
    let is_setting = |line: &&str| line.split_once(" = ").is_some_and(|(name, _)| !name.contains(' '));
    let uncommented = shipped.lines().map(|line| line.strip_prefix("# ").filter(is_setting).unwrap_or(line));
    let signpost = Signpost::keywords_only();
    signpost.write("all.toml", uncommented.collect::<Vec<_>>().join("\n"));
    assert!(signpost.run(&["completions", "bash", "--config", "all.toml"]).ok().contains("import"));
}

#[test]
fn a_wrong_setting_is_named() {
    let check = |name, value, cause: &str| {
        let error = Signpost::keywords_only().env(name, value).run(&["serve", "--listen", "127.0.0.1:0"]).failed();
        assert!(error.contains(cause), "{error}");
    };
    check("SIGNPOST_SERVER__LISTN", "x", "listn");
    check("SIGNPOST_SERVER__ANONYMOUS", "sometimes", "sometimes");
    check("SIGNPOST_SERVER__ORIGINS", r#"["portal.example/"]"#, "server.origins");
    check("SIGNPOST_DATABASE_URL", "mysql://localhost/signpost", "postgres://");
}

#[test]
fn a_model_with_the_wrong_hash_is_not_used_and_search_runs_on_keywords() {
    let hub = Mock::serve(Router::new().fallback(async || "not the model"));
    let signpost = Signpost::with_model().env("SIGNPOST_MODEL__HUB", &hub.url);
    let cache = signpost.folder().join("cache").to_str().unwrap().to_owned();
    let server = signpost.env("XDG_CACHE_HOME", &cache).env("HOME", &cache).with_services(&stays(4)).serve();
    assert!(server.log().contains("keywords alone"));
    assert_eq!(server.anonymous().get("/ready").ok()["embeddings"], false);
    assert_eq!(ids(&server.admin().post("/v1/search", json!({"goal": "cabin"})).ok())[0], "stay-2");
}

#[test]
fn a_named_model_folder_must_work() {
    let signpost = Signpost::with_model().env("SIGNPOST_MODEL__FOLDER", "no-such-folder");
    assert!(signpost.run(&["serve", "--listen", "127.0.0.1:0"]).failed().contains("no-such-folder"));
}
