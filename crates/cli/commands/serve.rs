//! `signpost serve`.

use std::time::Duration;

use anyhow::Context as _;
use signpost_engine::Engine;
use signpost_server::App;
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use crate::{Context, memory, progress};

/// How long requests under way may take to finish once the server is told to stop.
const DRAIN: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub struct Args {
    /// The address and port to listen on [default: 127.0.0.1:7700]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// Add the starter catalog and its goals
    #[arg(long)]
    starter: bool,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let told_to_stop = stop_signal()?;
    let address = args.listen.as_ref().unwrap_or(&context.settings.server.listen);
    let listener = TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
    let address = listener.local_addr()?;
    let engine = context.open().await?;
    let (app, (stop, stopped)) = (App::new(engine.clone())?, oneshot::channel::<()>());
    let mut serving = tokio::spawn(signpost_server::serve(app.clone(), listener, async { drop(stopped.await) }));
    let working = async {
        prepare(engine, args.starter).await?;
        let _schedule = engine.run_schedule();
        app.open();
        tracing::info!(services = engine.snapshot().catalog.len(), "Signpost is at http://{address}");
        anyhow::Ok((&mut serving).await?)
    };
    tokio::select! {
        failed = working => return failed,
        () = memory::keep_releasing() => {}
        () = told_to_stop => drop(stop),
    }
    tracing::info!("stopping once the requests under way have finished");
    if tokio::time::timeout(DRAIN, serving).await.is_err() {
        tracing::warn!("some requests were still under way after {DRAIN:?}");
    }
    engine.save_index().await;
    Ok(())
}

async fn prepare(engine: &Engine, starter: bool) -> anyhow::Result<()> {
    if starter {
        progress::show(async |progress| engine.import_starter(progress).await).await?;
        engine.import_starter_goals().await?;
    }
    memory::sparingly(progress::show(async |progress| engine.load_catalog(progress).await)).await?;
    progress::show(async |progress| engine.load_history(progress).await).await?;
    if let Some(file) = engine.ensure_admin_key().await? {
        tracing::info!("made an admin key and left it in {}; move it somewhere safe", file.display());
    }
    Ok(())
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
