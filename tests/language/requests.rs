//! A result ends in a request with the goal's details filled in, in which users' text stays text.

use signpost_test_support::{Signpost, Value, json};

use crate::{each, search};

fn input(name: &str, description: &str, place: &str, required: bool) -> Value {
    json!({"name": name, "description": description, "in": place, "required": required})
}

fn service(kind: &str, method: &str, path: &str, inputs: &[Value]) -> Value {
    let operation = json!({"name": "searchHotels", "method": method, "path": path, "inputs": inputs});
    json!({"id": "inns", "name": "Inns", "description": "Find a hotel", "kind": kind, "endpoint": "https://inns.example/v1/", "operations": [operation]})
}

fn request(service: Value, goal: &str) -> Value {
    let server = Signpost::keywords_only().with_services(&[service]).serve();
    search(&server.admin(), goal)["services"][0]["request"].clone()
}

#[test]
fn a_website_gets_a_link_with_the_place_dates_party_and_budget() {
    let inputs = [
        input("ss", "Destination city", "path", true),
        input("ci", "Check-in date", "query", false),
        input("co", "Check-out date", "query", false),
        input("adults", "", "query", false),
        input("maxPrice", "", "query", false),
        input("location_id", "", "query", false),
    ];
    let ready = request(
        service("website", "GET", "/s/{ss}?lang=en", &inputs),
        "a hotel in São Paulo on friday for 2 nights for two under $150",
    );
    let query = "lang=en&ci=2027-03-05&co=2027-03-07&adults=2&maxPrice=150";
    assert_eq!(ready["link"], format!("https://inns.example/v1/s/S%C3%A3o%20Paulo?{query}"));
    assert_eq!(ready["missing"], json!([]));
}

#[test]
fn an_api_gets_a_curl_line_and_a_list_of_what_is_still_needed() {
    let mut api = service(
        "rest",
        "POST",
        "/{chain}/search",
        &[input("chain", "Hotel chain", "path", true), input("city", "", "body", true)],
    );
    api["auth"] = json!("bearer");
    let ready = request(api, "a hotel in Paris, Texas");
    let headers = "-H 'Authorization: Bearer TOKEN' -H 'Content-Type: application/json'";
    assert_eq!(
        ready["curl"],
        format!(r#"curl -X POST 'https://inns.example/v1/CHAIN/search' {headers} -d '{{"city":"Paris, TX"}}'"#)
    );
    assert_eq!(each(&ready["missing"], "name"), ["chain", "credential"]);
}

#[test]
fn a_body_is_sent_as_a_form_when_the_operation_takes_one() {
    let curl = |format: &str| {
        let mut api =
            service("rest", "POST", "/search", &[input("city", "", "body", true), input("adults", "", "body", true)]);
        api["operations"][0]["body"] = json!(format);
        request(api, "a hotel in Paris, Texas for two")["curl"].clone()
    };
    let start = "curl -X POST 'https://inns.example/v1/search'";
    assert_eq!(curl("form"), format!("{start} -d 'city=Paris%2C+TX&adults=2'"));
    assert_eq!(curl("multipart"), format!("{start} --form-string 'city=Paris, TX' --form-string 'adults=2'"));
}

#[cfg(unix)]
#[test]
fn a_shell_reads_the_curl_line_as_the_words_that_were_meant() {
    let inputs = [input("q", "", "body", true), input("'$(echo no)`echo no`", "", "body", true)];
    let ready = request(service("rest", "POST", "/search", &inputs), "find o'brien's hotel");
    let script = format!("curl() {{ printf '%s\\n' \"$@\"; }}; {}", ready["curl"].as_str().unwrap());
    let words =
        String::from_utf8(std::process::Command::new("sh").args(["-c", &script]).output().unwrap().stdout).unwrap();
    let body: Value = serde_json::from_str(words.lines().last().unwrap()).unwrap();
    assert_eq!(body["q"], "o'brien's hotel");
    assert!(body["'$(echo no)`echo no`"].is_string(), "{body}");
}

#[test]
fn only_web_addresses_become_links() {
    let ready = request(service("website", "GET", "javascript:alert(1)", &[input("q", "", "query", true)]), "a hotel");
    assert_eq!(ready, json!({"inputs": {"q": "hotel"}, "missing": []}));
}
