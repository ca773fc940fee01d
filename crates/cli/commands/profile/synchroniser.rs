//! Sends the allowed parts of the profile to servers, and takes them back.

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde_json::json;
use signpost_fetch::Method;

use super::folder::Folder;
use super::servers::{Account, Server};
use crate::context::printable;
use crate::remote;

/// Sends to one server, or to all allowed ones where the user has an account. One that fails holds up no other.
pub async fn sync(folder: &mut Folder, only: Option<Server>) -> Result<String> {
    let lists = &folder.choices.servers;
    let has_account =
        |server: &&Server| lists.permission(server).is_ok_and(|known| known.account.key_variable.is_some());
    let servers =
        only.map_or_else(|| lists.allowed.keys().filter(has_account).cloned().collect(), |server| vec![server]);
    let (mut lines, mut failed) = (Vec::new(), false);
    for server in servers {
        let outcome = send(folder, &server).await;
        failed |= outcome.is_err();
        lines.push(outcome.map_or_else(|error| format!("Not sent: {error:#}"), |()| format!("Sent to {server}.")));
    }
    ensure!(!failed, printable(&lines.join("\n")));
    if lines.is_empty() {
        return Ok("Nothing was sent, since no server is allowed with a `--key-variable`.".to_owned());
    }
    Ok(lines.join("\n"))
}

async fn send(folder: &mut Folder, server: &Server) -> Result<()> {
    let permission = folder.choices.servers.permission(server)?;
    let (profile, account) = (folder.shared(&permission.parts)?, permission.account.clone());
    let key = key(server, &account)?;
    // Noted first: if the reply is lost, the server may still have a copy to withdraw.
    folder.change(|choices| {
        choices.servers.allowed.entry(server.clone()).and_modify(|known| known.sent = true);
        Ok(())
    })?;
    call(server, &account, &key, Method::PUT, &profile).await
}

/// Works on a blocked server too, since it sends nothing of the profile.
pub async fn withdraw(folder: &mut Folder, server: &Server) -> Result<String> {
    let permission = folder.choices.servers.allowed.get(server);
    let permission = permission.with_context(|| format!("{server} is not on the allow list"))?;
    if permission.sent {
        let (account, nothing) = (&permission.account, json!({}));
        let deleted = call(server, account, &key(server, account)?, Method::DELETE, &nothing).await;
        deleted.context("the profile was not withdrawn")?;
    }
    folder.change(|choices| {
        choices.servers.allowed.remove(server);
        Ok(format!("{server} holds no profile of yours, and is off the allow list."))
    })
}

fn key(server: &Server, account: &Account) -> Result<String> {
    let name =
        account.key_variable.as_ref().with_context(|| format!("{server} is allowed without a `--key-variable`"))?;
    std::env::var(name).ok().with_context(|| format!("the variable {name} holds no key for {server}"))
}

async fn call(server: &Server, account: &Account, key: &str, method: Method, body: &impl Serialize) -> Result<()> {
    let Server::Remote(url) = server else { bail!("`ask` reads the profile itself, so `local` needs no copy") };
    let route = ["users", account.user.as_deref().unwrap_or("me"), "profile"];
    remote::call(url, method, &route, Some(key), body).await.map(drop)
}
