//! Calling a Signpost server that the user named.

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::Value;
use signpost_fetch::{Fetcher, Method, Policy, Reach, Request, Url};

static FETCHER: LazyLock<Fetcher> = LazyLock::new(Fetcher::default);

/// Sends `body` to the route with these steps below `/v1`, and returns the reply, which is null if there is none.
pub async fn call(
    server: &Url,
    method: Method,
    route: &[&str],
    key: Option<&str>,
    body: &impl Serialize,
) -> Result<Value> {
    let mut url = server.clone();
    url.path_segments_mut()
        .ok()
        .with_context(|| format!("{server} is not a server's address"))?
        .pop_if_empty()
        .push("v1")
        .extend(route);
    let mut request = Request::new(method, url)?.json(body)?;
    if let Some(key) = key {
        request = request.header("authorization", &format!("Bearer {key}"))?;
    }
    // A redirect could take the user's goal or profile to a server that they never chose.
    let policy = Policy { reach: Reach::Anywhere, max_redirects: 0, ..Policy::default() };
    let response = FETCHER.open(request, &policy).await?.read().await?;
    let detail = || response.json::<Value>().map_or(String::new(), |problem| format!(": {}", problem["detail"]));
    ensure!(response.status.is_success(), "{server} answered {}{}", response.status, detail());
    Ok(if response.body.is_empty() { Value::Null } else { response.json()? })
}
