//! The server as a whole: its shared state, its layers, and serving until told to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use axum::extract::{DefaultBodyLimit, FromRef};
use axum::http::{Method, Uri};
use axum::middleware::from_fn_with_state;
use metrics_exporter_prometheus::PrometheusHandle;
use signpost_engine::{Engine, Error, Result};
use tokio::net::TcpListener;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::timeout::RequestBodyTimeoutLayer;

use crate::problem::{Kind, Problem};
use crate::{access, connections, load, mcp, observe, openapi, origins, routes};

/// The longest pause allowed while a request's body arrives.
const BODY_PAUSE: Duration = Duration::from_secs(30);

/// What the handlers share. Most take only `State<Engine>`.
#[derive(Clone)]
pub struct App {
    pub(crate) engine: Engine,
    pub(crate) load: Arc<load::Limiter>,
    pub(crate) metrics: PrometheusHandle,
    open: Arc<AtomicBool>,
}

impl App {
    /// A server that answers only `/health` until [`App::open`] is called.
    pub fn new(engine: Engine) -> Result<Self> {
        origins::check_settings(&engine.settings.server)?;
        let load = Arc::new(load::Limiter::new(&engine.settings.limits));
        Ok(Self { engine, load, metrics: observe::install_recorder()?, open: Arc::default() })
    }

    /// Starts answering, once the engine is loaded.
    pub fn open(&self) {
        self.open.store(true, Ordering::Release);
    }

    pub(crate) fn is_open(&self) -> bool {
        self.open.load(Ordering::Acquire)
    }
}

impl FromRef<App> for Engine {
    fn from_ref(app: &App) -> Self {
        app.engine.clone()
    }
}

/// Serves until `stop` resolves and the requests under way have finished.
pub async fn serve(app: App, listener: TcpListener, stop: impl Future<Output = ()>) {
    tokio::select! {
        () = connections::serve(router(&app), listener, stop) => {}
        () = tidy(&app) => {}
    }
}

/// Drops old samples and idle callers, which would otherwise pile up.
async fn tidy(app: &App) {
    loop {
        tokio::time::sleep(Duration::from_secs(5)).await;
        app.metrics.run_upkeep();
        app.load.forget_idle_callers();
    }
}

/// A request passes the layers from the last added to the first.
fn router(app: &App) -> Router {
    let (api, document) = routes::api().split_for_parts();
    api.merge(openapi::router(document))
        .merge(mcp::router(app))
        .merge(routes::pages::router())
        .fallback(|uri: Uri| async move { Problem::new(Kind::NotFound, format!("there is no route {}", uri.path())) })
        .method_not_allowed_fallback(|method: Method, uri: Uri| async move {
            Problem::new(Kind::MethodNotAllowed, format!("{} does not take {method}", uri.path()))
        })
        .layer(DefaultBodyLimit::max(app.engine.settings.limits.body_bytes))
        .layer(RequestBodyTimeoutLayer::new(BODY_PAUSE))
        .layer(CatchPanicLayer::custom(|_| {
            axum::response::IntoResponse::into_response(Problem::from(Error::internal("a handler panicked")))
        }))
        .layer(from_fn_with_state(app.clone(), access::admit))
        .layer(origins::cors(&app.engine.settings.server))
        .layer(axum::middleware::from_fn(observe::record))
        .with_state(app.clone())
}
