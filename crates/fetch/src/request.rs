//! What to ask for, and within which limits.

use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, LOCATION};
use reqwest::{Method, StatusCode};
use serde::Serialize;
use url::Url;

use crate::{Cause, Error, Reach, Result};

/// The limits on one request. The default reaches public addresses only.
#[derive(Clone, Debug)]
pub struct Policy {
    pub reach: Reach,
    /// The largest reply, counted after decompression.
    pub max_bytes: u64,
    /// The time for everything, redirects and the reply's body included.
    pub timeout: Duration,
    pub max_redirects: usize,
}

impl Default for Policy {
    fn default() -> Self {
        Self { reach: Reach::default(), max_bytes: 16 << 20, timeout: Duration::from_secs(30), max_redirects: 8 }
    }
}

/// A request. Its headers and body go to the origin of its address and to no other, wherever that redirects.
#[derive(Clone, Debug)]
pub struct Request {
    pub(crate) method: Method,
    pub(crate) url: Url,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Option<Vec<u8>>,
}

impl Request {
    /// A request to an http or https address.
    pub fn new(method: Method, address: impl AsRef<str>) -> Result<Self> {
        let address = address.as_ref();
        let unparsed = |error| Error {
            address: address.rsplit('@').next().and_then(|rest| rest.split('?').next()).unwrap_or_default().to_owned(),
            cause: Cause::InvalidRequest(format!("it is not an address ({error})")),
        };
        let url = Url::parse(address).map_err(unparsed)?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(Cause::InvalidRequest("only http and https addresses can be fetched".to_owned()).at(&url));
        }
        Ok(Self { method, url, headers: HeaderMap::new(), body: None })
    }

    /// A GET request.
    pub fn get(address: impl AsRef<str>) -> Result<Self> {
        Self::new(Method::GET, address)
    }

    /// The address asked for.
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// Adds a query parameter.
    pub fn query(mut self, name: &str, value: impl ToString) -> Self {
        self.url.query_pairs_mut().append_pair(name, &value.to_string());
        self
    }

    /// Sets a header. Its value is treated as a secret, which no message or log shows.
    pub fn header(mut self, name: &str, value: &str) -> Result<Self> {
        let (Ok(name), Ok(mut value)) = (HeaderName::try_from(name), HeaderValue::try_from(value)) else {
            return Err(Cause::InvalidRequest("a header holds a character that HTTP forbids".to_owned()).at(&self.url));
        };
        value.set_sensitive(true);
        self.headers.insert(name, value);
        Ok(self)
    }

    /// Sets a JSON body.
    pub fn json(mut self, body: &impl Serialize) -> Result<Self> {
        let body = serde_json::to_vec(body).map_err(|error| Cause::InvalidRequest(error.to_string()).at(&self.url))?;
        self.headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        Ok(Self { body: Some(body), ..self })
    }

    /// The request that a reply redirects this one to, if it does and following is safe.
    pub(crate) fn redirected(&self, status: StatusCode, headers: &HeaderMap) -> Result<Option<Self>> {
        let Some(location) = headers.get(LOCATION).filter(|_| status.is_redirection()) else { return Ok(None) };
        let invalid = |error| Cause::InvalidReply(format!("it redirects to no valid address: {error}")).at(&self.url);
        let target = self.url.join(&String::from_utf8_lossy(location.as_bytes())).map_err(invalid)?;
        let same_origin = target.origin() == self.url.origin();
        let keeps_method = matches!(status, StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT);
        // A write that turned into a GET would look as if it had succeeded.
        if self.method != Method::GET && !(same_origin && keeps_method) {
            return Ok(None);
        }
        Ok(Some(if same_origin { Self { url: target, ..self.clone() } } else { Self::get(target)? }))
    }
}
