//! Shedding load: a rate for each caller, and a cap on requests under way.

use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use signpost_engine::Caller;
use signpost_engine::settings::Limits;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::problem::{Kind, Problem, Reply};

/// A caller may send this many seconds' worth of requests at once.
const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(4).unwrap();
/// Each erasure has every replica recount the log, so callers without a key may ask for only a few.
const ANONYMOUS_ERASURES_PER_HOUR: NonZeroU32 = NonZeroU32::new(10).unwrap();

pub(crate) struct Limiter {
    keys: DefaultKeyedRateLimiter<Option<String>>,
    addresses: DefaultKeyedRateLimiter<IpAddr>,
    erasures: DefaultKeyedRateLimiter<IpAddr>,
    places: Semaphore,
}

impl Limiter {
    pub fn new(limits: &Limits) -> Self {
        let quota = |rate: NonZeroU32| Quota::per_second(rate).allow_burst(rate.saturating_mul(BURST_SECONDS));
        Self {
            keys: RateLimiter::keyed(quota(limits.key_requests_per_second)),
            addresses: RateLimiter::keyed(quota(limits.anonymous_requests_per_second)),
            erasures: RateLimiter::keyed(Quota::per_hour(ANONYMOUS_ERASURES_PER_HOUR)),
            places: Semaphore::new(limits.concurrent_requests.min(Semaphore::MAX_PERMITS)),
        }
    }

    /// Counts a request against its key or, since identities cost a visitor nothing, against its address.
    pub fn count(&self, caller: &Caller, address: IpAddr) -> Reply<()> {
        let (within_rate, setting) = match caller.role {
            _ if caller.is_admin() => return Ok(()),
            Some(_) => (self.keys.check_key(&caller.identity).is_ok(), "key_requests_per_second"),
            None => (self.addresses.check_key(&subscriber(address)).is_ok(), "anonymous_requests_per_second"),
        };
        within_rate.then_some(()).ok_or_else(|| Problem::new(Kind::RateLimited, format!("over `limits.{setting}`")))
    }

    /// Counts a request to erase a user.
    pub fn count_erasure(&self, caller: &Caller, address: IpAddr) -> Reply<()> {
        if caller.role.is_some() {
            return Ok(());
        }
        self.erasures.check_key(&subscriber(address)).map_err(|refusal| {
            let detail =
                format!("one address may ask for {ANONYMOUS_ERASURES_PER_HOUR} erasures an hour without a key");
            Problem::new(Kind::RateLimited, detail).retry_after(refusal.wait_time_from(self.erasures.clock().now()))
        })
    }

    /// Takes a place among the requests under way, or refuses at once.
    pub fn enter(&self) -> Reply<SemaphorePermit<'_>> {
        self.places.try_acquire().map_err(|_| Problem::new(Kind::Unavailable, "over `limits.concurrent_requests`"))
    }

    pub fn forget_idle_callers(&self) {
        self.keys.retain_recent();
        self.addresses.retain_recent();
        self.erasures.retain_recent();
    }
}

/// One IPv6 subscriber holds a whole /64.
fn subscriber(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        IpAddr::V4(_) => address,
    }
}
