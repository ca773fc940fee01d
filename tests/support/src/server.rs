//! A running `signpost serve`.

use std::process::{Child, Command, ExitStatus, Stdio};

use serde_json::json;
use tempfile::NamedTempFile;

use crate::{Client, Signpost, eventually};

/// The admin key of every test installation.
pub const ADMIN_KEY: &str = "the-admin-key-of-the-tests";

/// A server process, which is killed without warning when this is dropped.
pub struct Server {
    /// Its installation, for commands beside it and for restarts.
    pub signpost: Signpost,
    /// Such as `http://127.0.0.1:41234`.
    pub url: String,
    process: Child,
    log: NamedTempFile,
}

impl Server {
    /// Starts a command that serves, and waits until it is ready.
    pub fn start(signpost: &Signpost, mut command: Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let process = command.stdin(Stdio::null()).stderr(log.reopen().unwrap()).spawn().unwrap();
        let mut server = Self { signpost: signpost.clone(), url: String::new(), process, log };
        eventually("the server is ready", || {
            let log = server.log();
            assert!(server.process.try_wait().unwrap().is_none(), "the server stopped:\n{}", server.log());
            let Some((_, rest)) = log.split_once("Signpost is at ").filter(|(_, rest)| rest.contains('\n')) else {
                return false;
            };
            server.url = rest.split([' ', '"', '\n']).next().unwrap().to_owned();
            server.anonymous().get("/ready").status == 200
        });
        server
    }

    /// A caller with no key and no identity.
    pub fn anonymous(&self) -> Client {
        Client::new(&self.url)
    }

    /// A caller with the admin key.
    pub fn admin(&self) -> Client {
        self.anonymous().bearer(ADMIN_KEY)
    }

    /// A new anonymous visitor, for whom `me` works.
    pub fn visitor(&self) -> Client {
        let visitor = self.anonymous().post("/v1/visitors", json!({})).ok();
        self.anonymous().bearer(visitor["token"].as_str().unwrap())
    }

    /// A caller with a new key of the role `admin`, `application` or `read_only`.
    pub fn key(&self, role: &str, groups: &[&str]) -> Client {
        let key = self.admin().post("/v1/admin/keys", json!({"name": "test", "role": role, "groups": groups})).ok();
        self.anonymous().bearer(key["secret"].as_str().unwrap())
    }

    /// The value of a metric without labels, or zero if it was never set.
    pub fn metric(&self, name: &str) -> f64 {
        let metrics = self.admin().get("/metrics").text;
        metrics.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok()).unwrap_or(0.0)
    }

    /// What it has written to standard error.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.log.path()).unwrap()).into_owned()
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// Kills it without warning and starts another on the same data.
    pub fn restart(self) -> Self {
        let signpost = self.signpost.clone();
        drop(self);
        signpost.serve()
    }

    /// Asks it to stop, as a service manager would, and waits until it has.
    pub fn stop(mut self) -> ExitStatus {
        assert!(Command::new("sh").args(["-c", &format!("kill -TERM {}", self.id())]).status().unwrap().success());
        self.process.wait().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
        if std::thread::panicking() {
            eprintln!("server log:\n{}", self.log());
        }
    }
}
