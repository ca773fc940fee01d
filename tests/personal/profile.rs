//! `signpost profile` and `signpost ask` as the client of a real server.

use axum::Router;
use jiff::{SignedDuration, Timestamp};
use signpost_test_support::{ADMIN_KEY, Mock, Server, Signpost, Value, ids, json};

use crate::texts;

const TRAVEL: [&str; 3] = ["flight to the airport", "airline seats", "airport lounge and flight"];
const CODE: [&str; 3] = ["software bug", "compiler bug", "software repository"];

fn serve() -> Server {
    let services = [
        json!({"id": "concerts", "name": "Stage Door", "description": "Tickets for opera and concerts."}),
        json!({"id": "flights", "name": "Skyline", "description": "Tickets for a flight with any airline."}),
        json!({"id": "tracker", "name": "Bugbook", "description": "Tickets for each bug in your software."}),
    ];
    Signpost::keywords_only().with_services(&services).serve()
}

fn profile(client: &Signpost, arguments: &[&str]) -> String {
    client.run(&[&["profile"], arguments].concat()).ok()
}

/// Writes a browser's log of alternating days of travel and code, and then what the user is doing just now.
fn browse(client: &Signpost, just_now: &[&str]) {
    let mut log = "time,url,title\n".to_owned();
    let mut visit = |time: Timestamp, title: &str| {
        log += &format!("{time},https://private.example/{}?token=hush,{title}\n", title.replace(' ', "-"));
    };
    for step in 0..120_usize {
        let (day, page) = (step / 10, step * step / 7 % 3);
        let time = "2024-03-01T09:00:00Z".parse::<Timestamp>().unwrap()
            + SignedDuration::from_mins((day * 1440 + step) as i64);
        visit(time, if day % 2 == 0 { TRAVEL[page] } else { CODE[page] });
    }
    just_now.iter().for_each(|title| visit(Timestamp::now(), title));
    client.write("history.csv", log);
}

fn client() -> Signpost {
    let client = Signpost::keywords_only();
    browse(&client, &[]);
    profile(&client, &["collect", "log", "history.csv"]);
    profile(&client, &["update"]);
    client
}

/// The first turn of a dialog.
fn ask(client: &Signpost, server: &Server, arguments: &[&str]) -> Value {
    let printed = client.run(&[&["ask", "tickets", "--json", "--server", &server.url], arguments].concat()).ok();
    serde_json::from_str::<Value>(printed.lines().next().unwrap()).unwrap()["turn"].take()
}

#[test]
fn one_goal_ranks_differently_under_two_tasks_once_the_server_is_allowed() {
    let (server, client) = (serve(), client());
    let shown = profile(&client, &["show"]);
    assert!(shown.lines().filter(|line| line.contains('%')).count() == 2 && shown.contains("flight"), "{shown}");
    browse(&client, &CODE[..1]);
    let plain = ask(&client, &server, &[]);
    assert!(!plain.to_string().contains("current task"), "nothing is shared by default");

    profile(&client, &["allow", &server.url, "--parts", "tasks"]);
    let coding = ask(&client, &server, &[]);
    assert_eq!(ids(&coding)[0], "tracker");
    assert!(coding["services"][0]["why"].to_string().contains("Fits your current task: "), "{coding}");
    browse(&client, &TRAVEL);
    assert_eq!(ids(&ask(&client, &server, &[]))[0], "flights");

    assert_eq!(ask(&client, &server, &["--no-profile"])["services"], plain["services"]);
    profile(&client, &["alpha", "0"]);
    assert_eq!(ask(&client, &server, &[])["services"], plain["services"]);
}

#[test]
fn a_private_dialog_is_personalised_and_feeds_only_the_users_own_collector() {
    let (server, client) = (serve(), Signpost::keywords_only());
    let choose = |more: &[&str]| {
        let arguments = ["ask", "tickets", "--server", &server.url, "--key", ADMIN_KEY, "--user", "u"];
        client.run_with_input(&[&arguments, more].concat(), "1\n").ok()
    };
    let collected = || client.run(&["profile", "update", "--json"]).json()["model"]["activities"].take();
    let history = || server.admin().get("/v1/users/u/export").ok();
    profile(&client, &["interests", "airlines"]);
    profile(&client, &["allow", &server.url, "--parts", "interests"]);
    let empty = history();
    choose(&["--private"]);
    assert_eq!(collected(), Value::Null, "nothing is collected unasked");

    profile(&client, &["collect", "dialogs"]);
    choose(&["--private"]);
    assert_eq!((collected(), history()), (json!(1), empty));
    assert!(profile(&client, &["show"]).contains("mostly with Skyline"));
    choose(&[]);
    assert_eq!(texts(&history()["events"], "service"), ["flights"]);
}

#[test]
fn a_server_gets_what_the_preview_shows_until_it_is_withdrawn() {
    let (server, client) = (serve(), client().env("FINDER_KEY", ADMIN_KEY));
    let found = || server.admin().post("/v1/search", json!({"goal": "tickets", "user": "u"})).ok();
    let before = found();
    profile(&client, &["interests", "opera"]);
    profile(&client, &["rate", "tracker", "dislike"]);
    profile(
        &client,
        &["allow", &server.url, "--parts", "tasks,feedback", "--user", "u", "--key-variable", "FINDER_KEY"],
    );
    let preview = profile(&client, &["preview", &server.url]);
    assert!(["private", "hush", "2024-", "opera"].iter().all(|raw| !preview.contains(raw)), "{preview}");
    server.admin().get("/v1/users/u/profile").problem(404);

    profile(&client, &["sync"]);
    let stored = server.admin().get("/v1/users/u/profile").ok();
    assert_eq!(stored, serde_json::from_str::<Value>(&preview).unwrap());
    assert_eq!(ids(&found()), ["flights", "concerts", "tracker"]);

    let refusal = |body| server.admin().put("/v1/users/u/profile", body).problem(422);
    assert!(refusal(json!({"tasks": vec![json!({}); 33]})).contains("`tasks` has 33 entries"));
    assert!(refusal(json!({"tasks": [{"words": {"flight": -2}}]})).contains("`words` holds -2"));
    assert!(refusal(json!({"tasks": [{"share": "most"}]})).contains("tasks[0].share"));
    assert_eq!(server.admin().get("/v1/users/u/profile").ok(), stored);
    let strong = json!({"goal": "tickets", "task": {"alpha": 1.5}});
    assert!(server.admin().post("/v1/search", strong).problem(422).contains("`alpha`"));

    profile(&client, &["withdraw", &server.url]);
    profile(&client, &["sync"]);
    server.admin().get("/v1/users/u/profile").problem(404);
    assert_eq!(found(), before);
}

#[test]
fn a_blocked_server_receives_nothing() {
    let (server, client, spy) = (serve(), client(), Mock::serve(Router::new().fallback(async || "")));
    let visitor = server.anonymous().post("/v1/visitors", json!({})).ok();
    let client = client.env("TOKEN", visitor["token"].as_str().unwrap());
    for url in [&server.url, &spy.url] {
        profile(&client, &["allow", url, "--parts", "interests,tasks,services", "--key-variable", "TOKEN"]);
    }
    profile(&client, &["block", &spy.url]);
    assert_eq!(profile(&client, &["sync"]).trim(), format!("Sent to {}.", server.url));
    for command in [&["sync", &spy.url][..], &["preview", &spy.url], &["allow", &spy.url, "--parts", "tasks"]] {
        assert!(client.run(&[&["profile"], command].concat()).failed().contains("is blocked"));
    }
    assert_eq!(spy.requests(), [""; 0]);

    assert!(ask(&client, &server, &[]).to_string().contains("current task"));
    assert!(profile(&client, &["block", "127.0.0.1"]).contains("withdraw"));
    assert!(!ask(&client, &server, &[]).to_string().contains("current task"));
    profile(&client, &["withdraw", &server.url]);
}

#[test]
fn models_are_found_again_by_time_or_keyword_and_forgotten_with_their_source() {
    let client = client();
    client.write("notes/beds.md", "# Garden\nThe tulip beds in the garden");
    client.write("notes/more/page.html", "<script>secret secret</script><p>Garden</p><p>tulip bulbs</p>");
    client.write("notes/.hidden/diary.txt", "secret secret");
    assert!(profile(&client, &["collect", "documents", "notes"]).contains("2 activities"));
    profile(&client, &["update"]);
    let model = |arguments: &[&str]| client.run(&[&["profile", "show", "--json"], arguments].concat());
    assert_eq!(model(&["--keyword", "tulips"]).json()["model"]["activities"], 122);
    assert_eq!(model(&["--at", "2024-03-20"]).json()["model"]["activities"], 120);
    assert!(model(&["--at", "2020-01-01"]).failed().contains("no stored model"));
    assert!(model(&["--keyword", "secret"]).failed().contains("no stored model"));

    profile(&client, &["forget", "documents", "notes"]);
    assert!(model(&["--keyword", "tulips"]).failed().contains("no stored model"));
}

#[test]
fn bad_input_to_the_client_is_named_and_changes_nothing() {
    let client = client();
    let before = profile(&client, &["show"]);
    let refusal = |arguments: &[&str]| client.run(&[&["profile"], arguments].concat()).failed();
    client.write("broken.jsonl", "{\"time\": \"soon\", \"service\": \"a\"}\n");
    assert!(refusal(&["collect", "log", "broken.jsonl"]).contains("line 1"));
    assert!(refusal(&["collect", "documents", "nowhere"]).contains("nowhere does not exist"));
    assert!(refusal(&["alpha", "2"]).contains("`alpha`"));
    assert!(refusal(&["allow", "https://finder.example", "--parts", "history"]).contains("`interests`"));
    assert_eq!(profile(&client, &["show"]), before);

    let models = client.folder().join("profile/models").read_dir().unwrap();
    models.for_each(|model| std::fs::write(model.unwrap().path(), "{\"hmm\": ").unwrap());
    assert!(refusal(&["show"]).contains("is malformed"));
    assert_eq!(profile(&client, &["update"]), before);
}
