//! Reading a reply, within a policy.

use std::io::Cursor;
use std::time::Duration;

use futures_util::{Stream, TryStreamExt, stream};
use reqwest::StatusCode;
use reqwest::header::{CONTENT_TYPE, HeaderMap};
use serde::de::DeserializeOwned;
use sse_stream::SseStream;
use url::Url;

use crate::{Cause, Error, Policy, Request, Result};

/// A reply whose body is still arriving.
#[derive(Debug)]
pub struct Incoming {
    reply: reqwest::Response,
    received: u64,
    max_bytes: u64,
    timeout: Duration,
}

impl Incoming {
    pub(crate) fn new(reply: reqwest::Response, policy: &Policy) -> Self {
        Self { reply, received: 0, max_bytes: policy.max_bytes, timeout: policy.timeout }
    }

    /// The reply's status.
    pub(crate) fn status(&self) -> StatusCode {
        self.reply.status()
    }

    /// A header's value, if it is there and is text.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.reply.headers().get(name)?.to_str().ok()
    }

    /// The size that the server announces for the body.
    pub(crate) fn length(&self) -> Option<u64> {
        self.reply.content_length()
    }

    /// The reply itself if its status is 2xx, and otherwise [`Cause::Status`].
    pub fn success(self) -> Result<Self> {
        if self.status().is_success() { Ok(self) } else { Err(Cause::Status(self.status()).at(self.reply.url())) }
    }

    /// The next piece of the body, or nothing at its end.
    pub(crate) async fn chunk(&mut self) -> Result<Option<Vec<u8>>> {
        let chunk = self.reply.chunk().await.map_err(|error| Cause::of(error, self.timeout).at(self.reply.url()))?;
        self.received += chunk.as_ref().map_or(0, |chunk| chunk.len() as u64);
        if self.received > self.max_bytes {
            return Err(Cause::TooLarge(self.max_bytes).at(self.reply.url()));
        }
        Ok(chunk.map(Vec::from))
    }

    /// The data of each server-sent event in the body, as it arrives.
    pub fn events(self) -> impl Stream<Item = Result<String>> {
        let url = self.reply.url().clone();
        let chunks = stream::try_unfold(self, |mut incoming| async move {
            Ok::<_, Error>(incoming.chunk().await?.map(|chunk| (Cursor::new(chunk), incoming)))
        });
        let data = SseStream::from_bytes_stream(chunks).try_filter_map(|event| std::future::ready(Ok(event.data)));
        data.map_err(move |error| Cause::InvalidReply(error.to_string()).at(&url))
    }

    /// Reads the rest of the body.
    pub async fn read(mut self) -> Result<Response> {
        if self.length().is_some_and(|length| length > self.max_bytes) {
            return Err(Cause::TooLarge(self.max_bytes).at(self.reply.url()));
        }
        let mut body = Vec::new();
        while let Some(chunk) = self.chunk().await? {
            body.extend(chunk);
        }
        let headers = std::mem::take(self.reply.headers_mut());
        Ok(Response { url: self.reply.url().clone(), status: self.status(), headers, body })
    }

    pub(crate) fn redirect_of(&self, request: &Request) -> Result<Option<Request>> {
        request.redirected(self.status(), self.reply.headers())
    }
}

/// A whole reply.
#[derive(Debug)]
pub struct Response {
    /// The address that answered, after redirects.
    pub url: Url,
    pub status: StatusCode,
    headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Response {
    /// The `Content-Type` header, or an empty text.
    pub fn content_type(&self) -> &str {
        self.headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    /// The body as text, in the charset that its header names.
    pub async fn text(self) -> Result<String> {
        let mut whole = http::Response::new(self.body);
        *whole.headers_mut() = self.headers;
        let text = reqwest::Response::from(whole).text().await;
        text.map_err(|error| Cause::InvalidReply(error.to_string()).at(&self.url))
    }

    /// The body, read as JSON.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.body).map_err(|error| Cause::InvalidReply(error.to_string()).at(&self.url))
    }
}
