//! Configuration: built-in defaults, then a file, then the environment. Flags override all three.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::{Error, Result};

const DEFAULT_FILE: &str = "config/signpost.toml";
const PREFIX: &str = "SIGNPOST_";

/// Everything an operator can set. `config/signpost.toml` explains each setting.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub data: PathBuf,
    pub database_url: Option<Secret>,
    pub admin_key: Option<Secret>,
    pub server: Server,
    pub limits: Limits,
    pub model: Model,
    pub retention: Retention,
    pub log: Log,
    pub mcp: Mcp,
    pub search: crate::finding::Settings,
    pub imports: crate::imports::Settings,
    pub training: crate::training::Settings,
    pub mining: crate::mining::Settings,
    pub personal: crate::personal::Settings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            data: "signpost-data".into(),
            database_url: None,
            admin_key: None,
            server: Default::default(),
            limits: Default::default(),
            model: Default::default(),
            retention: Default::default(),
            log: Default::default(),
            mcp: Default::default(),
            search: Default::default(),
            imports: Default::default(),
            training: Default::default(),
            mining: Default::default(),
            personal: Default::default(),
        }
    }
}

impl Settings {
    /// Reads `file`, or `config/signpost.toml` if there is one, and then variables such as `SIGNPOST_SERVER__LISTEN`.
    pub fn load(file: Option<&Path>) -> Result<Self> {
        let source = config::File::from(file.unwrap_or(Path::new(DEFAULT_FILE))).format(config::FileFormat::Toml);
        let with_variables = variables().try_fold(
            config::Config::builder().add_source(source.required(file.is_some())),
            |builder, (key, value)| match serde_json::from_str::<Vec<String>>(&value) {
                Ok(list) => builder.set_override(key, list),
                Err(_) => builder.set_override(key, value),
            },
        );
        let settings = with_variables.and_then(|builder| builder.build()?.try_deserialize());
        settings.map_err(|error| Error::Invalid(format!("the configuration is not valid: {error}")))
    }
}

/// Other `SIGNPOST_` variables are left alone, since operators keep their sources' credentials in such names.
fn variables() -> impl Iterator<Item = (String, String)> {
    std::env::vars_os().filter_map(|(name, value)| {
        let key = name.to_str()?.strip_prefix(PREFIX)?.to_lowercase().replace("__", ".");
        let is_setting = key.contains('.') || ["data", "database_url", "admin_key"].contains(&key.as_str());
        Some((key, value.into_string().ok()?)).filter(|(_, value)| is_setting && !value.is_empty())
    })
}

/// Text that must not reach a log.
#[derive(Clone, Deserialize)]
#[serde(transparent)]
pub struct Secret(String);

impl Secret {
    /// The text itself.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("(secret)")
    }
}

/// Where the server listens and whom it answers.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Server {
    pub listen: String,
    pub anonymous: Anonymous,
    pub hosts: Vec<String>,
    pub origins: Vec<String>,
    pub behind_proxy: bool,
}

impl Default for Server {
    fn default() -> Self {
        let listen = "127.0.0.1:7700".to_owned();
        Self { listen, anonymous: Anonymous::Loopback, hosts: Vec::new(), origins: Vec::new(), behind_proxy: false }
    }
}

/// Who may call without a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Anonymous {
    Nobody,
    Loopback,
    Anyone,
}

/// Limits on load.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub body_bytes: usize,
    pub concurrent_requests: usize,
    pub key_requests_per_second: std::num::NonZeroU32,
    pub anonymous_requests_per_second: std::num::NonZeroU32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            body_bytes: 16 << 20,
            concurrent_requests: 512,
            key_requests_per_second: const { std::num::NonZeroU32::new(2_000).unwrap() },
            anonymous_requests_per_second: const { std::num::NonZeroU32::new(50).unwrap() },
        }
    }
}

/// Where the embedding model comes from.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Model {
    pub enabled: bool,
    pub folder: Option<PathBuf>,
    pub hub: String,
}

impl Default for Model {
    fn default() -> Self {
        Self { enabled: true, folder: None, hub: "https://huggingface.co".to_owned() }
    }
}

/// How long data is kept.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Retention {
    pub dialog_hours: f64,
    pub history_days: Option<f64>,
}

impl Default for Retention {
    fn default() -> Self {
        Self { dialog_hours: 24.0 * 7.0, history_days: None }
    }
}

/// What is logged, and how.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Log {
    pub filter: String,
    pub json: bool,
    pub goals: bool,
}

impl Default for Log {
    fn default() -> Self {
        Self { filter: "warn,signpost=info".to_owned(), json: false, goals: false }
    }
}

/// How the MCP server presents itself.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mcp {
    pub description: Option<String>,
}
