//! Calling a server over HTTP.

use std::sync::LazyLock;

use reqwest::blocking::RequestBuilder;
use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::PATIENCE;

/// Making one is slow, since it reads the system's certificates.
static HTTP: LazyLock<reqwest::blocking::Client> =
    LazyLock::new(|| reqwest::blocking::Client::builder().no_proxy().timeout(PATIENCE).build().unwrap());

/// One caller of one server.
#[derive(Clone)]
pub struct Client {
    url: String,
    headers: HeaderMap,
}

impl Client {
    /// A caller with no credentials.
    pub fn new(url: &str) -> Self {
        Self { url: url.to_owned(), headers: HeaderMap::new() }
    }

    /// The same caller, of another server.
    pub fn at(&self, url: &str) -> Self {
        Self { url: url.to_owned(), ..self.clone() }
    }

    /// The same caller, sending this header too.
    pub fn header(&self, name: &'static str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.insert(name, value.parse().unwrap());
        client
    }

    /// The same caller, with this key or token.
    pub fn bearer(&self, secret: &str) -> Self {
        self.header("authorization", &format!("Bearer {secret}"))
    }

    /// A request to finish by hand and pass to [`Reply::to`].
    pub fn request(&self, method: &str, path: &str) -> RequestBuilder {
        HTTP.request(method.parse().unwrap(), format!("{}{path}", self.url)).headers(self.headers.clone())
    }

    pub fn get(&self, path: &str) -> Reply {
        Reply::to(self.request("GET", path))
    }

    pub fn delete(&self, path: &str) -> Reply {
        Reply::to(self.request("DELETE", path))
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        Reply::to(self.request("POST", path).json(&body))
    }

    pub fn put(&self, path: &str, body: Value) -> Reply {
        Reply::to(self.request("PUT", path).json(&body))
    }
}

/// A server's reply. The status is zero if none came, and the text then says why.
#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Reply {
    /// Sends a request.
    pub fn to(request: RequestBuilder) -> Self {
        let read = |response: reqwest::blocking::Response| {
            Ok(Self { status: response.status().as_u16(), headers: response.headers().clone(), text: response.text()? })
        };
        let unanswered = |error| Self { status: 0, headers: HeaderMap::new(), text: format!("{error:?}") };
        request.send().and_then(read).unwrap_or_else(unanswered)
    }

    /// Whether the status is 2xx.
    pub fn is_ok(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// The body as JSON, or null if it is empty.
    #[track_caller]
    pub fn json(&self) -> Value {
        if self.text.is_empty() { Value::Null } else { serde_json::from_str(&self.text).expect(&self.text) }
    }

    /// Asserts a 2xx status and returns the body.
    #[track_caller]
    pub fn ok(self) -> Value {
        assert!(self.is_ok(), "the server answered {}: {}", self.status, self.text);
        self.json()
    }

    /// Asserts a problem document with this status and returns its `detail`.
    #[track_caller]
    pub fn problem(self, status: u16) -> String {
        assert_eq!(self.status, status, "{}", self.text);
        assert_eq!(self.headers["content-type"], "application/problem+json");
        assert_eq!(self.json()["status"], status);
        self.json()["detail"].as_str().unwrap().to_owned()
    }
}
