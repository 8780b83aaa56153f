//! What an engineer would write by hand in place of attrium. `generate/` writes it for each table.
//!
//! A scope is a struct with a field for each attribute, and an array of bits for those that are set.
//! A member is a `u16`, and a set is an array of words. One function computes every formula again.
//! A refusal is the name of the first attribute or rule at fault.

use std::borrow::Cow;
use std::fmt::Write;
use std::hash::Hash;

use siphasher::sip128::{Hasher128, SipHasher24};

pub type Refusal = &'static str;

/// `""` points at no memory, which makes some processors take over 100 ns to compare it.
const EMPTY: &str = "-".split_at(0).0;

/// As `attrium::Value`.
#[derive(Debug)]
pub enum Value {
    Bool(bool),
    Int(i128),
    String(String),
    Member(String),
    Set(Vec<String>),
}

/// A configuration. An `id` is an attribute's position in the table.
pub trait Peer: Clone + Default + PartialEq {
    /// The name of each attribute.
    const NAMES: &[&str];
    /// Items of text that the table takes, for the benchmark to make its inputs of.
    const ITEMS: &[&str];

    /// It leaves the formulas for `update`.
    fn set_text(&mut self, name: &str, value: &str) -> Result<(), Refusal>;
    fn switch(&mut self, member: &str, on: bool) -> Result<(), Refusal>;
    fn update(&mut self);
    fn value(&self, id: usize) -> Option<Value>;
    fn set_ids(&self) -> impl Iterator<Item = usize>;
    fn validate(&self) -> Result<(), Refusal>;

    fn apply(&mut self, text: &str) -> Result<(), Refusal> {
        for item in text.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            match item.split_once('=') {
                Some((name, value)) => self.set_text(name.trim_end(), value.trim_start())?,
                None if item.starts_with(['+', '-']) => {
                    self.switch(&item[1..], item.starts_with('+'))?
                }
                None => self.set_text(item, "true")?,
            }
        }
        self.update();
        Ok(())
    }

    fn from_args(arguments: &[String]) -> Result<Self, Refusal> {
        let mut config = Self::default();
        for argument in arguments {
            let flag = argument.strip_prefix("--").ok_or("not a flag")?;
            let (name, value) = flag.split_once('=').unwrap_or((flag, "true"));
            config.set_text(name, value)?;
        }
        config.update();
        config.validate().map(|()| config)
    }

    fn iter_set(&self) -> impl Iterator<Item = (usize, Value)> {
        self.set_ids().filter_map(|id| Some((id, self.value(id)?)))
    }

    fn to_text(&self) -> String {
        let mut text = String::new();
        for (id, value) in self.iter_set() {
            if !text.is_empty() {
                text.push_str(", ");
            }
            text.push_str(Self::NAMES[id]);
            let written = match value {
                Value::Bool(true) => Ok(()),
                Value::Bool(false) => text.write_str("=false"),
                Value::Int(int) => write!(text, "={int}"),
                Value::String(string) | Value::Member(string) => write!(text, "={string:?}"),
                Value::Set(members) => write!(text, "={{{}}}", members.join(", ")),
            };
            written.unwrap();
        }
        text
    }

    fn to_toml(&self) -> String {
        let mut text = String::new();
        for (id, value) in self.iter_set() {
            let name = Self::NAMES[id];
            let written = match value {
                Value::Bool(truth) => writeln!(text, "{name} = {truth}"),
                Value::Int(int) => writeln!(text, "{name} = {int}"),
                Value::String(word) | Value::Member(word) => writeln!(text, "{name} = {word:?}"),
                Value::Set(members) => writeln!(text, "{name} = {members:?}"),
            };
            written.unwrap();
        }
        text
    }

    /// What `from_args` takes.
    fn to_args(&self) -> Vec<String> {
        let mut arguments = Vec::new();
        for (id, value) in self.iter_set() {
            let name = Self::NAMES[id];
            arguments.push(match value {
                Value::Bool(_) => format!("--{name}"),
                Value::Int(int) => format!("--{name}={int}"),
                Value::String(word) | Value::Member(word) => format!("--{name}={word}"),
                Value::Set(members) => format!("--{name}={}", members.join(",")),
            });
        }
        arguments
    }
}

/// A table with no formulas. Each call here that reads it leaves out the set flags.
pub trait Plain: Peer {
    /// It takes only bools and integers.
    fn set_value(&mut self, id: usize, value: &Value) -> Result<(), Refusal>;
    fn values_eq(&self, other: &Self) -> bool;
    fn fingerprint(&self) -> u128;
    fn to_json(&self) -> Vec<u8>;
    fn from_json(json: &[u8]) -> Self;
    fn to_postcard(&self) -> Vec<u8>;
    fn from_postcard(bytes: &[u8]) -> Self;
}

/// A table with merge policies.
pub trait Merging: Peer {
    fn merge(&mut self, callee: &Self) -> Result<(), Refusal>;
    fn covers(&self, request: &Self) -> Result<(), Refusal>;
}

/// A step of a pipeline, with its contract as masks.
pub struct Step {
    pub pass: Option<&'static str>,
    pub requires: u64,
    pub forbids: u64,
    pub removes: u64,
    pub adds: u64,
    pub may_add: u64,
}

impl Step {
    #[inline]
    pub fn run(
        &self,
        module: &mut u64,
        body: impl FnOnce(&'static str, &mut u64),
    ) -> Result<(), Refusal> {
        if *module & self.requires != self.requires || *module & self.forbids != 0 {
            return Err("the module breaks the contract");
        }
        *module = *module & !self.removes | self.adds;
        let before = *module;
        if let Some(pass) = self.pass {
            body(pass, module);
        }
        if *module & !self.may_add != before & !self.may_add || before & !*module != 0 {
            return Err("the pass breaks the contract");
        }
        Ok(())
    }
}

fn own(text: &str) -> Cow<'static, str> {
    if text.is_empty() { EMPTY.into() } else { text.to_owned().into() }
}

#[inline(never)]
fn parse<T: std::str::FromStr>(text: &str) -> Result<T, Refusal> {
    text.parse().map_err(|_| "bad value")
}

#[inline]
fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    let (mut word, mut rest) = (0, words[0]);
    std::iter::from_fn(move || {
        while rest == 0 {
            word += 1;
            rest = *words.get(word)?;
        }
        let bit = 64 * word + rest.trailing_zeros() as usize;
        rest &= rest - 1;
        Some(bit)
    })
}

/// The same hash function as attrium's.
fn fingerprint(values: &impl Hash) -> u128 {
    let mut hasher = SipHasher24::new();
    values.hash(&mut hasher);
    hasher.finish128().as_u128()
}

#[allow(unused, clippy::all, reason = "it is generated")]
mod generated {
    use super::*;

    include!(concat!(env!("OUT_DIR"), "/peers.rs"));
}
pub use generated::*;
