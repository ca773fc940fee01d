//! What every command is given: the settings, the engine on demand, and a way to print its result.

use std::io::Write;

use serde::Serialize;
use signpost_engine::{Engine, Settings};
use tokio::sync::OnceCell;

use crate::progress;

pub struct Context {
    pub settings: Settings,
    /// Whether results are wanted as JSON.
    pub json: bool,
    engine: OnceCell<Engine>,
}

impl Context {
    pub fn new(settings: Settings, json: bool) -> Self {
        Self { settings, json, engine: OnceCell::new() }
    }

    /// The engine with its database open and nothing read. The data folder is untouched until this is called.
    pub async fn open(&self) -> anyhow::Result<&Engine> {
        Ok(self.engine.get_or_try_init(|| Engine::open(self.settings.clone())).await?)
    }

    /// The engine with model, catalog and history loaded.
    pub async fn load(&self) -> anyhow::Result<&Engine> {
        let engine = self.open().await?;
        progress::show(async |progress| engine.load(progress).await).await?;
        Ok(engine)
    }

    /// Prints a result as JSON under `--json`, and otherwise as `describe` words it.
    pub fn print<T: Serialize>(&self, result: &T, describe: impl FnOnce(&T) -> String) -> anyhow::Result<()> {
        let text = if self.json { serde_json::to_string_pretty(result)? } else { printable(&describe(result)) };
        if !text.is_empty() {
            writeln!(std::io::stdout(), "{}", text.trim_end())?;
        }
        Ok(())
    }

    pub async fn close(&self) {
        if let Some(engine) = self.engine.get() {
            engine.close().await;
        }
    }
}

/// Text from a catalog or a site, without the control characters that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.chars().filter(|letter| !letter.is_control() || matches!(letter, '\n' | '\t')).collect()
}
