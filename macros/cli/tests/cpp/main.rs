//! The C++ header, generated and compiled as a user does it.

mod agreement;
mod api;
mod command;
mod compiler;
mod flags;
#[allow(dead_code, reason = "the tests of the commands use the rest")]
#[path = "../commands/folder.rs"]
mod folder;
mod linking;
mod names;
mod sizes;
mod text;
