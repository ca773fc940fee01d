//! The tools of a live MCP server, over Streamable HTTP. It only lists them, and never calls one.

use std::pin::pin;
use std::sync::Arc;

use futures_util::TryStreamExt;
use serde_json::{Value, json};
use signpost_catalog::formats;
use signpost_fetch::{Incoming, Method, Request};

use super::downloads::{Remote, failed};
use super::gathering::{Content, File, Gathered, Gatherer};
use crate::{Engine, Error, Result};

/// The first revision without a handshake, and the last one with.
const STATELESS_REVISION: &str = "2026-07-28";
const HANDSHAKE_REVISION: &str = "2025-11-25";
const SESSION_HEADER: &str = "Mcp-Session-Id";
const MOST_PAGES: usize = 1_000;
const FILE: &str = "tools/list";

pub(super) async fn gather(remote: &Remote<'_>, location: &str, gatherer: Arc<Gatherer>) -> Result<Gathered> {
    gatherer.progress.begin("Listing tools", 0);
    let mut client = Client { remote, revision: STATELESS_REVISION.to_owned(), session: None, calls: 0 };
    let greeting = client.greet().await?;
    let tools = client.tools().await;
    client.leave().await;
    let mut about =
        greeting.get("serverInfo").unwrap_or(&greeting["_meta"]["io.modelcontextprotocol/serverInfo"]).clone();
    if !about["name"].is_string() {
        about = json!({"name": remote.address.host_str()});
    }
    let list =
        json!({"serverInfo": about, "instructions": greeting["instructions"], "endpoint": location, "tools": tools?});
    let read = move |_: &Engine| Ok(Content::of(formats::read_value(list, &gatherer.input(FILE, &[])), None));
    Ok(Gathered::whole(vec![File { path: FILE.to_owned(), content: remote.engine.in_background(read).await? }]))
}

struct Client<'a> {
    remote: &'a Remote<'a>,
    revision: String,
    session: Option<String>,
    calls: u64,
}

impl Client<'_> {
    /// What the server says of itself. One that does not know `server/discover` gets the older handshake.
    async fn greet(&mut self) -> Result<Value> {
        if let Ok(greeting) = self.call("server/discover", json!({})).await
            && greeting["supportedVersions"]
                .as_array()
                .is_some_and(|revisions| revisions.contains(&json!(STATELESS_REVISION)))
        {
            return Ok(greeting);
        }
        (self.revision, self.session) = (HANDSHAKE_REVISION.to_owned(), None);
        let offer = json!({"protocolVersion": HANDSHAKE_REVISION, "capabilities": {}, "clientInfo": client_info()});
        let greeting = self.call("initialize", offer).await?;
        self.revision = greeting["protocolVersion"].as_str().unwrap_or(HANDSHAKE_REVISION).to_owned();
        self.post(json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).await?;
        Ok(greeting)
    }

    async fn tools(&mut self) -> Result<Vec<Value>> {
        let (mut tools, mut parameters, mut bytes) = (Vec::new(), json!({}), 0);
        for _ in 0..MOST_PAGES {
            let page = self.call(FILE, parameters).await?;
            bytes += page.to_string().len() as u64;
            tools.extend(page["tools"].as_array().into_iter().flatten().cloned());
            match page["nextCursor"].as_str().filter(|cursor| !cursor.is_empty()) {
                Some(_) if bytes > self.remote.policy.max_bytes => break,
                Some(cursor) => parameters = json!({"cursor": cursor}),
                None => return Ok(tools),
            }
        }
        Err(Error::Upstream(format!("the list of tools is over {MOST_PAGES} pages or `imports.max_file_bytes`")))
    }

    /// Ends the session. The server may refuse, and then lets it expire.
    async fn leave(&self) {
        if let (Some(_), Ok(request)) = (&self.session, self.request(Method::DELETE)) {
            let _ = self.remote.engine.fetcher.open(request, &self.remote.policy).await;
        }
    }

    async fn call(&mut self, method: &str, mut parameters: Value) -> Result<Value> {
        self.calls += 1;
        if self.revision == STATELESS_REVISION {
            parameters["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": STATELESS_REVISION,
                "io.modelcontextprotocol/clientInfo": client_info(),
                "io.modelcontextprotocol/clientCapabilities": {},
            });
        }
        let reply =
            self.post(json!({"jsonrpc": "2.0", "id": self.calls, "method": method, "params": parameters})).await?;
        self.session = self.session.take().or(reply.header(SESSION_HEADER).map(str::to_owned));
        let mut answer = answer(reply, self.calls).await?;
        let refusal = format!("the MCP server refused {method}: {}", answer["error"]["message"]);
        answer.get_mut("result").filter(|result| result.is_object()).map(Value::take).ok_or(Error::Upstream(refusal))
    }

    async fn post(&self, message: Value) -> Result<Incoming> {
        let request = self.request(Method::POST)?.header("Mcp-Method", message["method"].as_str().unwrap_or_default());
        let request = request.and_then(|request| request.json(&message)).map_err(failed)?;
        self.remote.engine.fetcher.open(request, &self.remote.policy).await.and_then(Incoming::success).map_err(failed)
    }

    fn request(&self, method: Method) -> Result<Request> {
        let headers = [("Accept", "application/json, text/event-stream"), ("MCP-Protocol-Version", &self.revision)];
        let mut headers = headers.into_iter().chain(self.session.as_deref().map(|session| (SESSION_HEADER, session)));
        let request = self.remote.request(method, &self.remote.address)?;
        headers.try_fold(request, |request, (name, value)| request.header(name, value)).map_err(failed)
    }
}

fn client_info() -> Value {
    json!({"name": "signpost", "version": env!("CARGO_PKG_VERSION")})
}

/// The answer to call `id`: the whole reply, or one event of a stream that may hold others and stay open.
async fn answer(reply: Incoming, id: u64) -> Result<Value> {
    if !reply.header("Content-Type").is_some_and(|media_type| media_type.starts_with("text/event-stream")) {
        return reply.read().await.and_then(|reply| reply.json()).map_err(failed);
    }
    let mut events = pin!(reply.events());
    while let Some(data) = events.try_next().await.map_err(failed)? {
        if let Ok(message) = serde_json::from_str::<Value>(&data)
            && message["id"] == id
            && message.get("method").is_none()
        {
            return Ok(message);
        }
    }
    Err(Error::Upstream("the MCP server ended its stream without an answer".to_owned()))
}
