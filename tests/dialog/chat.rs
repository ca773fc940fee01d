//! The same dialog as plain messages, over HTTP and in the terminal.

use signpost_test_support::{Value, ids, json};

use crate::{lodgings, questions};

#[test]
fn messages_answer_go_back_and_choose() {
    let server = lodgings().serve();
    let say = |before: &Value, message: &str| {
        let chat = json!({"message": message, "dialog": before["dialog"], "turn": before["turn"]["turn"]});
        server.anonymous().post("/v1/chat", chat).ok()
    };
    assert_eq!(say(&Value::Null, "hello")["dialog"], Value::Null);
    let first = say(&Value::Null, "I need lodging");
    assert!(first["text"].as_str().unwrap().contains(questions(&first["turn"], "text")[0]));
    assert_eq!(first["quick_replies"].as_array().unwrap()[..3], ["Yes", "No", "Skip"]);
    for quick in first["quick_replies"].as_array().unwrap() {
        let said = &say(&first, quick.as_str().unwrap())["turn"]["answers"][0];
        assert!(said.is_object() && said["text"].is_null(), "{quick} was taken as {said}");
    }

    let cheaper = say(&first, "no, cheaper");
    let said = &cheaper["turn"]["answers"][0];
    assert_eq!((&said["no"][0], &said["text"]), (&first["turn"]["questions"][0], &json!("cheaper")));
    assert_eq!(say(&first, "no, cheaper"), cheaper);
    assert_eq!(say(&cheaper, "go back"), first);

    assert!(say(&first, "9")["text"].as_str().unwrap().starts_with("There is no result number 9."));
    let chosen = say(&first, "the second one");
    assert_eq!(chosen["turn"]["chosen"], ids(&first["turn"])[1]);
    assert!(chosen["text"].as_str().unwrap().contains(first["turn"]["services"][1]["url"].as_str().unwrap()));
    let onward = say(&chosen, "tide tables for harbours");
    assert_ne!(onward["dialog"], first["dialog"]);
    assert_eq!(say(&onward, "yes")["turn"]["chosen"], "tides");
}

#[test]
fn the_terminal_holds_a_dialog_with_the_data_folder_or_a_server() {
    let signpost = lodgings();
    let input = "I play the piano\nyes\n1\nbye\nnever read\n";
    let local = signpost.run_with_input(&["ask", "--no-profile", "a", "cabin"], input).ok();
    assert!(local.contains("Do you prefer a piano?") && local.contains("You chose The piano cabin."), "{local}");
    assert!(local.trim_end().ends_with("Goodbye."));
    let server = signpost.serve();
    assert_eq!(
        signpost.run_with_input(&["ask", "--no-profile", "--server", &server.url, "a cabin"], input).ok(),
        local
    );
}
