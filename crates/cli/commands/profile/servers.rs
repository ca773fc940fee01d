//! Who may see what: the allow list and the block list.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use signpost_learning::profile::Part;
use url::Url;

const LOCAL: &str = "local";

/// Somewhere that a profile could go.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Server {
    /// The data folder that `ask` opens when it is given no server.
    Local,
    Remote(Url),
}

impl Server {
    /// The server at an address, without what does not tell servers apart.
    pub fn at(address: &Url) -> Self {
        let mut url = address.clone();
        url.set_path(address.path().trim_end_matches('/'));
        url.set_query(None);
        url.set_fragment(None);
        let _ = (url.set_username(""), url.set_password(None));
        Self::Remote(url)
    }
}

impl FromStr for Server {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        match Url::parse(text) {
            _ if text == LOCAL => Ok(Self::Local),
            Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(Self::at(&url)),
            _ => bail!("give an address such as https://finder.example, or `{LOCAL}`"),
        }
    }
}

impl fmt::Display for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Local => LOCAL,
            Self::Remote(url) => url.as_str().trim_end_matches('/'),
        })
    }
}

impl TryFrom<String> for Server {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Server> for String {
    fn from(server: Server) -> Self {
        server.to_string()
    }
}

/// Reads a part's name.
pub fn part(name: &str) -> Result<Part, serde::de::value::Error> {
    Part::deserialize(name.trim().into_deserializer())
}

/// Who the user is on a server. Only storing a profile there needs it.
#[derive(Clone, Default, Serialize, Deserialize, clap::Args)]
pub struct Account {
    /// Your user name on the server, if the key is an application's
    #[arg(long, requires = "key_variable")]
    pub user: Option<String>,
    /// The environment variable that holds your key or visitor's token for this server, which `sync` needs
    #[arg(long, value_name = "NAME")]
    pub key_variable: Option<String>,
}

/// What one server may see.
#[derive(Default, Serialize, Deserialize)]
pub struct Permission {
    pub parts: Vec<Part>,
    pub account: Account,
    /// Whether the server may hold a copy.
    pub sent: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Servers {
    pub allowed: BTreeMap<Server, Permission>,
    /// Hosts, each with a port if only that one is blocked.
    pub blocked: BTreeSet<String>,
}

impl Servers {
    /// What a server may see. Everything that is sent passes through here.
    pub fn permission(&self, server: &Server) -> Result<&Permission> {
        ensure!(!self.blocks(server), "{server} is blocked");
        self.allowed.get(server).with_context(|| format!("{server} is not on the allow list"))
    }

    fn blocks(&self, server: &Server) -> bool {
        let Server::Remote(url) = server else { return self.blocked.contains(LOCAL) };
        let (host, port) = (url.host_str().unwrap_or_default().trim_end_matches('.'), url.port_or_known_default());
        let names = [format!(".{host}"), format!(".{host}:{}", port.unwrap_or_default())];
        names.iter().cartesian_product(&self.blocked).any(|(name, blocked)| name.ends_with(&format!(".{blocked}")))
    }

    pub fn allow(&mut self, server: Server, parts: Vec<Part>, account: Account) -> Result<String> {
        ensure!(!self.blocks(&server), "{server} is blocked; `signpost profile block --remove` lifts a block");
        let permission = self.allowed.entry(server.clone()).or_default();
        if account.key_variable.is_some() {
            ensure!(server != Server::Local, "`{LOCAL}` needs no key");
            let is_other_user = permission.sent && permission.account.user != account.user;
            ensure!(!is_other_user, "{server} holds your profile under another name; withdraw it first");
            permission.account = account;
        }
        permission.parts = parts;
        Ok(match permission.sent {
            true => format!("Saved. {server} keeps what it was sent until the next `signpost profile sync`."),
            false => format!("Saved. `signpost profile preview {server}` shows what it may see."),
        })
    }

    pub fn block(&mut self, host: &str, remove: bool) -> Result<String> {
        let url = Url::parse(&if host.contains("://") { host.to_owned() } else { format!("http://{host}") }).ok();
        let named = url.as_ref().and_then(|url| Some((url.host_str()?, url.port())));
        let (name, port) = named.with_context(|| format!("{host:?} is not a host"))?;
        let name = name.trim_start_matches(['*', '.']).trim_end_matches('.');
        let name = port.map_or(name.to_owned(), |port| format!("{name}:{port}"));
        if remove {
            ensure!(self.blocked.remove(&name), "{name} is not on the block list");
            return Ok(format!("{name} is no longer blocked."));
        }
        self.blocked.insert(name.clone());
        let holders = self.allowed.iter().filter(|(server, permission)| permission.sent && self.blocks(server));
        let reminders =
            holders.map(|(server, _)| format!(" `signpost profile withdraw {server}` deletes the copy there."));
        Ok(format!("{name} is blocked.{}", reminders.format("")))
    }
}
