//! Builds and runs the C++ that the project shows its users.

#![cfg(unix)]

mod driver;
mod manual;
mod tools;
