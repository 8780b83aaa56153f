//! Builds and runs the C++ that the project shows its users, and follows the tutorial.

#![cfg(unix)]

mod driver;
mod manual;
mod tools;
mod tutorial;
