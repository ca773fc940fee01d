//! Who is calling, and on whose behalf.

use serde::{Deserialize, Serialize};
use signpost_catalog::{Context, Groups, LocalTime};
use utoipa::ToSchema;

use crate::{Error, Result, keys, limits};

/// The name by which a visitor refers to themselves.
const ME: &str = "me";
const VISITOR_PREFIX: &str = "visitor:";

/// What a key allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Everything, with no rate limit.
    Admin,
    /// Everything but administration, for any user it names.
    Application,
    /// Searches and dialogs that name no user and teach nothing.
    ReadOnly,
}

/// The sender of a request.
#[derive(Clone, Debug, Default)]
pub struct Caller {
    /// The role of the key presented. Without one the caller is anonymous.
    pub role: Option<Role>,
    /// The key's id or the visitor's user name, if the caller has either.
    pub identity: Option<String>,
    pub groups: Groups,
}

impl Caller {
    /// Whoever holds the admin key or runs a command on the data itself.
    pub fn operator() -> Self {
        Self { role: Some(Role::Admin), identity: Some("operator".to_owned()), groups: Groups::All }
    }

    /// A browser, known by its secret token. The token itself is never stored.
    pub fn visitor(token: &str) -> Self {
        Self { identity: Some(format!("{VISITOR_PREFIX}{}", &keys::digest(token)[..32])), ..Self::default() }
    }

    /// Whether the caller may administer.
    pub fn is_admin(&self) -> bool {
        self.role == Some(Role::Admin)
    }

    /// Narrows an application's groups to those of the user it is acting for.
    pub fn in_groups(self, stated: Vec<String>) -> Result<Self> {
        if !matches!(self.role, Some(Role::Admin | Role::Application)) {
            return Err(Error::Forbidden("only an application or admin key may state a user's groups".to_owned()));
        }
        if let Groups::Only(held) = &self.groups
            && let Some(group) = stated.iter().find(|group| !held.contains(group))
        {
            return Err(Error::Forbidden(format!("this key does not carry the group {group:?}")));
        }
        Ok(Self { groups: Groups::Only(stated), ..self })
    }

    /// The user that `named` means, if this caller may read and change that user's data. A visitor says `me`.
    pub fn user(&self, named: &str) -> Result<String> {
        limits::check_name("user", named)?;
        match (self.role, &self.identity) {
            (Some(Role::Admin | Role::Application), _) => Ok(named.to_owned()),
            (None, Some(own)) if named == ME || named == own => Ok(own.clone()),
            (None, None) if named == ME => {
                Err(Error::Unauthorized("`me` needs a visitor's cookie or token; see POST /v1/visitors".to_owned()))
            }
            _ => Err(Error::Forbidden("only an application or admin key may name a `user`".to_owned())),
        }
    }

    /// Whom a request is for, from its optional `user` and `context` fields. A visitor always asks for themselves.
    pub fn asker(&self, user: Option<&str>, context: Option<Context>) -> Result<Asker> {
        let mut context = context.unwrap_or_default();
        limits::check_context(&context)?;
        context.time.get_or_insert_with(LocalTime::now);
        let visitor = self.identity.clone().filter(|_| self.role.is_none());
        Ok(Asker {
            user: user.map(|named| self.user(named)).transpose()?.or(visitor),
            anonymous: self.role.is_none(),
            private: self.role == Some(Role::ReadOnly),
            context,
            groups: self.groups.clone(),
            opened_by: self.identity.clone(),
        })
    }

    /// Whether this caller may see and continue what `asker` began. What a caller with no identity began is
    /// guarded by its unguessable id alone.
    pub(crate) fn may_continue(&self, asker: &Asker) -> bool {
        self.is_admin() || asker.opened_by.is_none() || asker.opened_by == self.identity
    }
}

/// The person or agent that a reply is for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Asker {
    pub user: Option<String>,
    /// No key vouches for them, so what they do must not steer what others see.
    pub anonymous: bool,
    /// What they do is added to no history.
    pub private: bool,
    pub context: Context,
    pub groups: Groups,
    opened_by: Option<String>,
}

impl Asker {
    /// The asker's present, from which ages, dayparts and relative dates count.
    pub fn time(&self) -> LocalTime {
        self.context.time.unwrap_or_else(LocalTime::now)
    }
}
