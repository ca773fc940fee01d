//! The MCP server, spoken to in plain JSON-RPC.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use signpost_test_support::{Client, Signpost, Value, eventually, ids, json};

use crate::installation;

const VERSION: &str = "2026-07-28";

/// A client that declares elicitation, as those that then decline or hang do.
trait Transport {
    fn exchange(&mut self, message: Value) -> Value;

    fn ask(&mut self, method: &str, mut params: Value) -> Value {
        params["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": VERSION,
            "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
            "io.modelcontextprotocol/clientCapabilities": {"elicitation": {"form": {}}},
        });
        self.exchange(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
    }

    fn result(&mut self, tool: &str, arguments: Value) -> Value {
        let result = self.ask("tools/call", json!({"name": tool, "arguments": arguments}))["result"].take();
        assert_eq!(result["resultType"], "complete", "{result}");
        result
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let mut result = self.result(tool, arguments);
        assert_eq!(result["isError"], false, "{result}");
        assert_eq!(result["content"][0]["text"], result["structuredContent"].to_string());
        result["structuredContent"].take()
    }

    fn refusal(&mut self, tool: &str, arguments: Value) -> String {
        let result = self.result(tool, arguments);
        assert_eq!(result["isError"], true, "{result}");
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }
}

impl Transport for Client {
    fn exchange(&mut self, message: Value) -> Value {
        let client =
            self.header("accept", "application/json, text/event-stream").header("mcp-protocol-version", VERSION);
        let client = client.header("mcp-method", message["method"].as_str().unwrap());
        message["params"]["name"]
            .as_str()
            .map_or(client.clone(), |name| client.header("mcp-name", name))
            .post("/mcp", message)
            .json()
    }
}

struct Process(Child, BufReader<ChildStdout>);

impl Process {
    fn start(signpost: &Signpost) -> Self {
        let mut command = signpost.command(&["mcp", "--user", "agent"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        Self(child, replies)
    }
}

impl Transport for Process {
    fn exchange(&mut self, message: Value) -> Value {
        writeln!(self.0.stdin.as_mut().unwrap(), "{message}").unwrap();
        let mut line = String::new();
        self.1.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes its input, which is how a client ends the server.
        assert!(self.0.wait().unwrap().success() || std::thread::panicking());
    }
}

fn hold_a_dialog(agent: &mut impl Transport) {
    let first = agent.call("find_services", json!({"goal": "accommodation"}));
    assert_eq!(ids(&first).len(), 5);
    let answer = json!({"dialog": first["dialog"], "turn": 0, "text": "a cabin with a sauna"});
    let second = agent.call("answer_questions", answer.clone());
    assert_eq!(ids(&second)[0], "stay-14");
    assert_eq!(agent.call("answer_questions", answer), second);
    assert!(agent.call("report_use", json!({"dialog": first["dialog"], "service": "stay-14"}))["next"].is_array());

    let found = agent.call("find_services", json!({"goal": "track a parcel", "limit": 1}));
    assert_eq!(found["services"][0]["operations"], json!(["trackParcel"]));
    let operation = agent.call("get_operation", json!({"service": "acme/ship it", "operation": "trackParcel"}));
    assert_eq!((&operation["input_schema"]["required"], &operation["auth"]), (&json!(["code"]), &json!("api_key")));
    assert_eq!(agent.call("get_operation", json!({"service": "acme/ship it"}))["operations"][0]["name"], "trackParcel");
}

#[test]
fn an_agent_completes_a_dialog_over_either_transport() {
    let server = installation().serve();
    hold_a_dialog(&mut server.anonymous());
    hold_a_dialog(&mut Process::start(&server.signpost));
    assert!(server.admin().get("/v1/users/agent/export").ok()["events"].to_string().contains("stay-14"));
}

#[test]
fn the_search_tool_names_the_covered_areas_unless_the_operator_words_it() {
    let tools = |signpost: &Signpost| Process::start(signpost).ask("tools/list", json!({}))["result"].take();
    let signpost = installation();
    let listed = tools(&signpost);
    let description = listed["tools"][0]["description"].as_str().unwrap();
    assert!(["26 services", "Shipping", "Payroll"].iter().all(|area| description.contains(area)), "{description}");
    assert!(listed["ttlMs"].is_number() && listed["cacheScope"] == "private");
    let reworded = tools(&signpost.env("SIGNPOST_MCP__DESCRIPTION", "Find an in-house API."));
    assert_eq!(reworded["tools"][0]["description"], "Find an in-house API.");
}

#[test]
fn declining_every_question_changes_no_result_and_teaches_nothing() {
    let server = installation().serve();
    let mut agent = server.admin();
    let first = agent.call("find_services", json!({"goal": "accommodation", "user": "agent"}));
    let asked: Vec<_> = first["questions"].as_array().unwrap().iter().map(|question| &question["id"]).collect();
    let second = agent.call("answer_questions", json!({"dialog": first["dialog"], "turn": 0, "skip": asked}));
    assert_eq!(ids(&second), ids(&first));
    assert_eq!(agent.get("/v1/admin/graphs/logical").ok()["edges"], json!([]));
    let again = agent.call("find_services", json!({"goal": "accommodation", "user": "agent"}));
    assert_eq!(again["questions"], first["questions"]);
}

#[test]
fn a_bad_call_gets_a_result_that_names_the_cause() {
    let server = installation().serve();
    let mut agent = server.visitor();
    assert!(agent.refusal("find_services", json!({"query": "hotel"})).contains("unknown field `query`"));
    assert!(agent.refusal("find_services", json!({"goal": "hotel", "user": "other"})).contains("application"));
    assert!(agent.refusal("get_operation", json!({"service": "payday", "operation": "pay"})).contains("no operation"));
    let foreign = server.visitor().call("find_services", json!({"goal": "hotel"}))["dialog"].take();
    assert!(
        agent.refusal("answer_questions", json!({"dialog": foreign, "turn": 0, "text": "pool"})).contains("expired")
    );
    assert_eq!(agent.ask("tools/call", json!({"name": "nothing"}))["error"]["code"], -32602);
}

#[test]
fn two_servers_on_one_folder_both_see_an_import() {
    let signpost = installation();
    let mut agents = [Process::start(&signpost), Process::start(&signpost)];
    let mut finds = || {
        agents
            .each_mut()
            .map(|agent| agent.call("find_services", json!({"goal": "tides"}))["services"][0]["id"] == "heron")
    };
    assert_eq!(finds(), [false; 2]);
    signpost.write("more.jsonl", json!({"id": "heron", "name": "Heron", "description": "Tide tables."}).to_string());
    signpost.run(&["import", "more.jsonl"]).ok();
    eventually("both find the new service", || finds() == [true; 2]);
}
