//! The C++ header, generated and compiled as a user does it.

mod agreement;
mod api;
mod command;
mod compiler;
mod depfile;
mod flags;
#[allow(dead_code, reason = "the tests of the commands use the rest")]
#[path = "../commands/folder.rs"]
mod folder;
mod linking;
mod misuse;
mod names;
mod neighbours;
mod release;
mod sizes;
mod source;
mod text;
