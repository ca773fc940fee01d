//! The binary with a scratch data folder of its own.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use serde_json::Value;
use tempfile::TempDir;

use crate::{ADMIN_KEY, Server};

/// The binary under test: the one that `TEST_BINARY` names, or the one built beside the running test.
pub fn binary() -> PathBuf {
    let beside = || std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("signpost");
    std::env::var_os("TEST_BINARY").map_or_else(beside, PathBuf::from)
}

/// An installation. Commands run in its scratch folder, with `data` below it as their data folder.
#[derive(Clone)]
pub struct Signpost {
    folder: Arc<TempDir>,
    variables: Vec<(String, String)>,
}

impl Signpost {
    /// An installation with the embedding model, which is downloaded once for all tests.
    pub fn with_model() -> Self {
        let folder = Arc::new(TempDir::new().unwrap());
        let below = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
        let (data, profile) = (below("data"), below("profile"));
        Self { folder, variables: Vec::new() }
            .env("SIGNPOST_ADMIN_KEY", ADMIN_KEY)
            .env("SIGNPOST_DATA", &data)
            .env("SIGNPOST_PROFILE", &profile)
    }

    /// An installation without the model, which starts sooner.
    pub fn keywords_only() -> Self {
        Self::with_model().env("SIGNPOST_MODEL__ENABLED", "false")
    }

    /// Sets a variable for every later command, such as `SIGNPOST_SERVER__HOSTS` to `["finder.example"]`.
    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Imports service records from the file `services.jsonl`.
    #[track_caller]
    pub fn with_services(self, services: &[Value]) -> Self {
        self.write("services.jsonl", services.iter().map(|service| format!("{service}\n")).collect::<String>());
        self.run(&["import", "services.jsonl"]).ok();
        self
    }

    /// The scratch folder.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Writes a file below the scratch folder and returns its whole path.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// Any program, set up as the binary would be and untouched by the tester's own settings.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("SIGNPOST_")) {
            command.env_remove(name);
        }
        command.current_dir(self.folder()).envs(self.variables.iter().cloned());
        command
    }

    /// A command that has not been started.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(binary());
        command.args(arguments);
        command
    }

    /// Runs a command to its end.
    pub fn run(&self, arguments: &[&str]) -> Output {
        self.run_with_input(arguments, "")
    }

    /// Runs a command to its end, with `input` on standard input.
    pub fn run_with_input(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_ref()).unwrap();
        std::io::Seek::rewind(&mut stdin).unwrap();
        self.command(arguments).stdin(Stdio::from(stdin)).output().unwrap().into()
    }

    /// The catalog, as `export` prints it.
    #[track_caller]
    pub fn export(&self) -> Vec<Value> {
        self.run(&["export"]).ok().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Starts a server on a free port and waits until it is ready.
    pub fn serve(&self) -> Server {
        self.serve_with(&[])
    }

    /// The same, with more arguments, such as `--starter`.
    pub fn serve_with(&self, arguments: &[&str]) -> Server {
        let mut command = self.command(&["serve", "--listen", "127.0.0.1:0"]);
        command.args(arguments);
        Server::start(self, command)
    }
}

/// How a command ended.
#[derive(Debug)]
pub struct Output {
    pub success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { success: output.status.success(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Output {
    /// Asserts success and returns standard output.
    #[track_caller]
    pub fn ok(self) -> String {
        assert!(self.success, "the command failed:\n{}\n{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Asserts success and reads standard output as JSON.
    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// Asserts failure and returns standard error.
    #[track_caller]
    pub fn failed(self) -> String {
        assert!(!self.success, "the command succeeded:\n{}", self.stdout);
        self.stderr
    }
}
