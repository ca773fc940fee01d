//! A service's non-functional score, from the attributes that commonly state one.

use signpost_catalog::Service;

const NEUTRAL: f32 = 0.5;
const MIDDLING_RATING: f64 = 4.0;
const MIDDLING_MILLISECONDS: f64 = 300.0;

/// From 0 to 1: the mean over its rating, availability and latency. It is one half when none is stated.
pub(crate) fn quality_of_service(service: &Service) -> f32 {
    let scores = service.attributes.iter().filter_map(|(name, value)| {
        let value = value.as_number().filter(|value| *value >= 0.0)?;
        let is = |names: &[&str]| names.iter().any(|known| name.eq_ignore_ascii_case(known));
        if is(&["rating", "stars"]) {
            Some(value / (value + MIDDLING_RATING))
        } else if is(&["availability", "uptime", "reliability"]) {
            Some(if value > 1.0 { (value / 100.0).min(1.0) } else { value })
        } else {
            is(&["latency", "latency_ms", "response_time"]).then(|| 1.0 / (1.0 + value / MIDDLING_MILLISECONDS))
        }
    });
    let (sum, count) = scores.fold((0.0, 0.0), |(sum, count), score| (sum + score, count + 1.0));
    if count > 0.0 { (sum / count) as f32 } else { NEUTRAL }
}
