//! What an operator relies on: access, limits, durability, backups and the manual's examples.

mod access;
mod backup;
mod durability;
mod limits;
mod manual;
mod observing;
mod restricted;
mod routes;
mod settings;
