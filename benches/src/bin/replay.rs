//! Sends each request of a file once to a server on loopback, from several clients, and prints the times as JSON.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Parser)]
struct Options {
    /// JSON Lines of `[path, body]`
    requests: PathBuf,
    #[arg(long)]
    port: u16,
    /// The bearer key
    #[arg(long)]
    key: String,
    #[arg(long)]
    clients: usize,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let lines = std::fs::read_to_string(&options.requests)?;
    let requests: Vec<String> = lines.lines().map(|line| request(line, &options)).collect::<Result<_>>()?;
    ensure!(!requests.is_empty(), "there are no requests");
    let next = AtomicUsize::new(0);
    let client = || -> Result<Vec<f64>> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, options.port))?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        let mut connection = BufReader::new(stream);
        let own = std::iter::from_fn(|| requests.get(next.fetch_add(1, Ordering::Relaxed)));
        own.map(|request| exchange(&mut connection, request)).collect()
    };

    let started = Instant::now();
    let by_client: Result<Vec<_>> = std::thread::scope(|scope| {
        let clients: Vec<_> = (0..options.clients).map(|_| scope.spawn(client)).collect();
        clients.into_iter().map(|client| client.join().expect("a client does not panic")).collect()
    });
    let per_second = requests.len() as f64 / started.elapsed().as_secs_f64();
    let mut times = by_client?.concat();
    times.sort_by(f64::total_cmp);
    let percentile = |percent: usize| times[times.len() * percent / 100];
    println!("{}", json!({"per_second": per_second, "p50_ms": percentile(50), "p99_ms": percentile(99)}));
    Ok(())
}

fn request(line: &str, Options { port, key, .. }: &Options) -> Result<String> {
    let (path, body): (String, Value) = serde_json::from_str(line)?;
    let body = body.to_string();
    Ok(format!(
        "POST {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nAuthorization: Bearer {key}\r\n\
         Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    ))
}

/// The milliseconds until the whole reply has come. A full HTTP client would cost more than the server under test.
fn exchange(connection: &mut BufReader<TcpStream>, request: &str) -> Result<f64> {
    let started = Instant::now();
    connection.get_mut().write_all(request.as_bytes())?;
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        ensure!(connection.read_line(&mut head)? > 0, "the server closed the connection");
    }
    head.make_ascii_lowercase();
    let length =
        head.lines().find_map(|line| line.strip_prefix("content-length: ")).context("a reply has no length")?;
    let mut body = vec![0; length.parse()?];
    connection.read_exact(&mut body)?;
    ensure!(head.starts_with("http/1.1 2"), "the server refused: {head}{}", String::from_utf8_lossy(&body));
    Ok(started.elapsed().as_secs_f64() * 1000.0)
}
