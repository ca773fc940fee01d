//! Accepting connections. This replaces `axum::serve`, which would keep a silent connection open for ever.

use std::pin::pin;
use std::time::Duration;

use axum::Router;
use axum::extract::{ConnectInfo, Request};
use axum::serve::Listener;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::watch;

/// How long a connection may wait before or between requests. Proxies commonly keep theirs for 60 to 120 seconds.
const IDLE: Duration = Duration::from_secs(180);

/// Serves until `stop` resolves and each connection has finished the request it was in.
pub(crate) async fn serve(router: Router, mut listener: TcpListener, stop: impl Future<Output = ()>) {
    let (mut stop, stopping) = (pin!(stop), watch::Sender::new(()));
    loop {
        let (stream, peer) = tokio::select! {
            accepted = Listener::accept(&mut listener) => accepted,
            () = &mut stop => break,
        };
        // Without this a small reply can wait tens of milliseconds for an acknowledgement. Failing to set it is harmless.
        let _ = stream.set_nodelay(true);
        let (routes, mut stopping) = (TowerToHyperService::new(router.clone()), stopping.subscribe());
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            routes.call(request)
        });
        tokio::spawn(async move {
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(IDLE);
            let mut connection = pin!(http.serve_connection(TokioIo::new(stream), service));
            // An error here means that the client hung up or spoke something other than HTTP.
            tokio::select! {
                _ = &mut connection => return,
                _ = stopping.changed() => connection.as_mut().graceful_shutdown(),
            }
            let _ = connection.await;
        });
    }
    drop(listener);
    stopping.send_replace(());
    stopping.closed().await;
}
