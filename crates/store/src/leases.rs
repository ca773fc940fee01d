//! Leases, by which one process at a time does a piece of shared work and another takes over if it dies.

use std::time::Duration;

use crate::sql::{Dialect, statement};
use crate::{Result, Store};

impl Store {
    /// Takes or renews a lease, unless another holder's is still running. A zero duration gives it up.
    pub async fn lease(&self, name: &str, holder: &str, duration: Duration) -> Result<bool> {
        // The database's clock decides, because replicas' clocks may disagree.
        let now = match self.database.dialect {
            Dialect::Sqlite => "CAST(unixepoch('subsec') * 1000 AS BIGINT)",
            Dialect::Postgres => "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)",
        };
        let sql = format!(
            "INSERT INTO leases (name, holder, expires) VALUES ($1, $2, {now} + $3) ON CONFLICT (name) DO UPDATE \
             SET holder = excluded.holder, expires = excluded.expires \
             WHERE leases.holder = excluded.holder OR leases.expires <= {now}"
        );
        let values = [name.into(), holder.into(), (duration.as_millis() as i64).into()];
        Ok(statement(sqlx::AssertSqlSafe(sql), values)?.execute(&self.database.pool).await?.rows_affected() > 0)
    }
}
