//! What users did with the catalog, and in which circumstances.

use std::fmt;
use std::str::FromStr;

use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A user stated a goal, used a service, or both.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Event {
    /// An event whose id was seen before is ignored, which makes retries safe.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub user: String,
    /// When it happened. The default is the context's time, and then the time of arrival.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<LocalTime>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub goal: Option<String>,
    /// The id of the service that was used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub service: Option<String>,
    #[serde(default, skip_serializing_if = "Context::is_empty")]
    pub context: Context,
    /// What sort of activity it was, such as `email` or `meeting`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// Who else took part.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub participants: Vec<String>,
}

/// When, where and on what a user is acting. Every field is optional.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Context {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<LocalTime>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub country: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub province: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub city: Option<String>,
    /// Such as `home`, `work` or `lab`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    /// Such as `laptop`, `mobile` or `tablet`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = -90, maximum = 90)]
    pub latitude: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = -180, maximum = 180)]
    pub longitude: Option<f64>,
}

impl Context {
    /// Whether nothing is known.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// An instant together with the user's offset, written in RFC 3339. Dayparts and weekdays need the offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "String", into = "String")]
#[schema(value_type = String, format = DateTime, example = "2027-03-05T08:30:00-05:00")]
pub struct LocalTime(Moment);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Moment {
    instant: Timestamp,
    offset: Offset,
}

impl LocalTime {
    /// The instant, as seen at an offset.
    pub fn new(instant: Timestamp, offset: Offset) -> Self {
        Self(Moment { instant, offset })
    }

    /// The present, at this machine's offset.
    pub fn now() -> Self {
        let now = ZonedDateTime::now();
        Self::new(now.timestamp(), now.offset())
    }

    /// The instant alone.
    pub fn instant(self) -> Timestamp {
        self.0.instant
    }

    /// The date and time on the user's clock.
    pub fn zoned(self) -> ZonedDateTime {
        self.0.instant.to_zoned_datetime(TimeZone::fixed(self.0.offset))
    }
}

/// The text is not a time with an offset.
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not an RFC 3339 time with an offset, such as 2027-03-05T08:30:00-05:00")]
pub struct TimeError(String);

impl FromStr for LocalTime {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Self, TimeError> {
        let parse = || Some(Self::new(text.parse().ok()?, Pieces::parse(text).ok()?.to_numeric_offset()?));
        parse().ok_or_else(|| TimeError(text.to_owned()))
    }
}

impl fmt::Display for LocalTime {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.instant.display_with_offset(self.0.offset).fmt(formatter)
    }
}

impl TryFrom<String> for LocalTime {
    type Error = TimeError;

    fn try_from(text: String) -> Result<Self, TimeError> {
        text.parse()
    }
}

impl From<LocalTime> for String {
    fn from(time: LocalTime) -> Self {
        time.to_string()
    }
}
