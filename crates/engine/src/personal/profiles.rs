//! The profiles that users chose to share with this server.

use signpost_learning::profile::SharedProfile;
use signpost_store::DocumentWrite;

use super::PROFILES;
use crate::{Engine, Error, Result};

const PROFILE_BYTES: usize = 512 << 10;

impl Engine {
    /// The profile that a user shared.
    pub async fn shared_profile(&self, user: &str) -> Result<SharedProfile> {
        let stored = self.store.json(PROFILES, user).await?;
        stored.ok_or_else(|| Error::NotFound("the user has shared no profile with this server".to_owned()))
    }

    /// Replaces a user's profile, unless the new one is malformed or oversized.
    pub async fn share_profile(&self, user: &str, profile: &SharedProfile) -> Result<()> {
        profile.check().map_err(|error| Error::Invalid(format!("the profile was not stored: {error}")))?;
        let body = serde_json::to_vec(profile).map_err(Error::internal)?;
        if body.len() > PROFILE_BYTES {
            return Err(Error::TooLarge(format!(
                "the profile was not stored: it is over the limit of {PROFILE_BYTES} bytes"
            )));
        }
        self.store.put(DocumentWrite::bytes(PROFILES, user, body).owned_by(user)).await?;
        self.catch_up().await
    }

    /// Forgets a user's profile, if there is one.
    pub async fn withdraw_profile(&self, user: &str) -> Result<()> {
        self.store.put(DocumentWrite::delete(PROFILES, user)).await?;
        self.catch_up().await
    }
}
