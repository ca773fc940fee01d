//! Opening a database and bringing its format up to date.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::any::{AnyConnectOptions, AnyPoolOptions};
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{ConnectOptions, Connection, Executor, SqlStr};

use crate::sql::{Database, Dialect};
use crate::{Result, Store, StoreError, writer};

/// Each format version's SQLite and PostgreSQL migration, oldest first.
const MIGRATIONS: [(&str, &str); 1] = [(
    include_str!("../../../migrations/sqlite/0001_initial.sql"),
    include_str!("../../../migrations/postgres/0001_initial.sql"),
)];

pub(crate) const FORMAT_VERSION: i64 = MIGRATIONS.len() as i64;

const CONNECTIONS: u32 = 8;
const CONNECTION_WAIT: Duration = Duration::from_secs(5);

/// `synchronous = FULL` makes a commit survive a power cut, and `secure_delete` leaves no erased text in free pages.
/// The busy timeout outlasts the transaction of a large import in another process. The cache starts small.
const SQLITE_SETUP: &str = "PRAGMA busy_timeout = 60000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; \
    PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 16777216; PRAGMA cache_size = -512";

/// A replica that freezes inside a transaction must not hold the others' writes for ever.
const POSTGRES_SETUP: &str = "SET idle_in_transaction_session_timeout = '60s'";

/// Where the data lives.
#[derive(Clone)]
pub enum Location {
    /// An SQLite file, created if missing.
    File(PathBuf),
    /// A PostgreSQL URL.
    Url(String),
}

impl Store {
    /// Connects and migrates. Data from a newer release is refused and left as it is.
    pub async fn open(location: &Location) -> Result<Self> {
        let database = connect(location).await?;
        Ok(Self { writer: writer::start(database.clone()), database })
    }

    /// Waits for connections to close, which folds SQLite's log into its file.
    pub async fn close(&self) {
        self.database.pool.close().await;
    }
}

pub(crate) async fn connect(location: &Location) -> Result<Database> {
    sqlx::any::install_default_drivers();
    // sqlx locks PostgreSQL while it migrates, but not SQLite.
    let (dialect, url, setup, _first_use_lock) = match location {
        Location::File(path) => (Dialect::Sqlite, sqlite_url(path)?, SQLITE_SETUP, Some(lock_beside(path).await?)),
        Location::Url(url) if url.starts_with("postgres") => (Dialect::Postgres, url.clone(), POSTGRES_SETUP, None),
        Location::Url(_) => return Err(StoreError::UnknownDatabase),
    };
    let pool = AnyPoolOptions::new()
        .max_connections(CONNECTIONS)
        .acquire_timeout(CONNECTION_WAIT)
        .test_before_acquire(dialect == Dialect::Postgres)
        .after_connect(move |connection, _| Box::pin(async move { connection.execute(setup).await.map(drop) }));
    let options = url.parse::<AnyConnectOptions>()?.disable_statement_logging();
    // A pool retries until it times out, which would hide why the first connection failed.
    let mut first = options.connect().await?;
    first.execute(setup).await?;
    migrator(dialect).run_direct(None, &mut first, false).await?;
    first.close().await?;
    Ok(Database { pool: pool.connect_lazy_with(options), dialect })
}

fn migrator(dialect: Dialect) -> Migrator {
    let migration = |(version, (sqlite, postgres))| {
        let sql = SqlStr::from_static(if dialect == Dialect::Sqlite { sqlite } else { postgres });
        Migration::new(version, "format".into(), MigrationType::Simple, sql, false)
    };
    Migrator::with_migrations((1..).zip(MIGRATIONS).map(migration).collect())
}

fn sqlite_url(path: &Path) -> Result<String> {
    let unusable = |()| StoreError::Unavailable(format!("{} cannot name a database", path.display()));
    let url = url::Url::from_file_path(std::path::absolute(path)?).map_err(unusable)?;
    Ok(format!("sqlite://{}?mode=rwc", url.path()))
}

async fn lock_beside(path: &Path) -> Result<File> {
    let file = File::create(path.with_added_extension("lock"))?;
    let locking = tokio::task::spawn_blocking(move || file.lock().map(|()| file));
    Ok(locking.await.map_err(std::io::Error::other)??)
}
