//! The command-line flags that `--flag-arg` picks, as patterns.

use std::collections::HashSet;

use attrium_engine::wording::Quoted;

use super::reader::Entry;
use crate::document::quoted;

/// What an attribute's flags do.
#[derive(Clone, Copy)]
pub(super) enum Effect {
    TakesValue,
    Gives(bool),
    /// They give a bool the opposite of a default that is not known.
    Unknown,
}

/// The flags that attributes have been given so far.
#[derive(Default)]
pub(super) struct Patterns<'a>(HashSet<&'a str>);

impl<'a> Patterns<'a> {
    /// The items of an attribute's `flags`, as TOML. Each flag that is left out gets a note.
    pub(super) fn of(&mut self, entry: &mut Entry<'a>, effect: Effect) -> Vec<String> {
        let mut patterns = Vec::new();
        for &flag in &entry.flags {
            match self.pattern(flag, effect) {
                Ok(pattern) => patterns.push(pattern),
                Err(why) => {
                    let (flag, name) = (Quoted(flag), Quoted(entry.name));
                    entry.notes.add(format!("left out the flag {flag} of {name}: {why}"));
                }
            }
        }
        patterns
    }

    fn pattern(&mut self, flag: &'a str, effect: Effect) -> Result<String, &'static str> {
        if !flag.starts_with(['-', '/', '+']) {
            return Err("it doesn't start with `-`, `/` or `+`");
        }
        let is_mark = |c: char| "(|)[]{}".contains(c) || c.is_whitespace() || c.is_control();
        if matches!(flag, "-" | "--") || flag.contains(is_mark) {
            return Err("no pattern can spell it");
        }
        let pattern = match effect {
            Effect::TakesValue if flag.ends_with('=') => quoted(&format!("{flag}{{}}")),
            Effect::TakesValue => quoted(&format!("{flag} {{}}")),
            Effect::Gives(true) => quoted(flag),
            Effect::Gives(false) => format!("{{ flag = {}, value = false }}", quoted(flag)),
            Effect::Unknown => return Err("it gives the opposite of a default that is not known"),
        };
        if self.0.insert(flag) { Ok(pattern) } else { Err("it has been given already") }
    }
}
