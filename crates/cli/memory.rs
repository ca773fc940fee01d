//! The allocator, and keeping what it holds close to what is in use.

use std::time::Duration;

use mimalloc::sys::{mi_option_generic_collect, mi_option_page_full_retain, mi_option_purge_delay};

const RELEASE_EVERY: Duration = Duration::from_millis(500);
/// A thread gives up its empty pages after this many slow allocations, a twentieth of the default.
const ALLOCATIONS_BETWEEN_COLLECTIONS: std::ffi::c_long = 500;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Makes threads share the pages that they are not using. It must be called before any are started.
pub fn configure() {
    mimalloc::option_set(mi_option_page_full_retain, 0);
    mimalloc::option_set(mi_option_generic_collect, ALLOCATIONS_BETWEEN_COLLECTIONS);
}

/// Runs work that builds lasting data, and meanwhile returns freed pages at once. Otherwise that data would settle on
/// pages that are already resident, and keep them so however little of them it fills.
pub async fn sparingly<T>(work: impl Future<Output = T>) -> T {
    let delay = mimalloc::option_get(mi_option_purge_delay);
    mimalloc::option_set(mi_option_purge_delay, 0);
    let outcome = work.await;
    mimalloc::option_set(mi_option_purge_delay, delay);
    outcome
}

/// The allocator returns freed memory only while it is busy, so a quiet server would stay as large as its last import.
pub async fn keep_releasing() {
    loop {
        tokio::time::sleep(RELEASE_EVERY).await;
        drop(tokio::task::spawn_blocking(|| mimalloc::collect(true)).await);
    }
}
