//! Spellings for names, which may repeat and may hold any text.

use rustc_hash::FxHashMap;

use super::lexer::is_name_character;

/// A name as one token: bare if it can be, and otherwise quoted.
pub(super) fn spell(name: &str) -> String {
    let is_bare =
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_name_character);
    if is_bare { name.to_owned() } else { format!("{name:?}") }
}

/// Makes spellings unique: `x`, `x.1`, `x.2`, and `0`, `1`, `2` for what has no name.
#[derive(Default)]
pub(super) struct Names<'m> {
    /// How often each name has been given in the outer scope, and in both scopes.
    outer: FxHashMap<Option<&'m str>, u32>,
    inner: Option<FxHashMap<Option<&'m str>, u32>>,
}

impl<'m> Names<'m> {
    /// Forgets the last function's names, but not those given before the first function.
    pub(super) fn start_function(&mut self) {
        self.inner = Some(FxHashMap::default());
    }

    pub(super) fn unique(&mut self, name: Option<&'m str>) -> String {
        let outer = self.outer.get(&name).copied().unwrap_or(0);
        let count = self.inner.as_mut().unwrap_or(&mut self.outer).entry(name).or_insert(outer);
        *count += 1;
        match (name, *count - 1) {
            (None, number) => number.to_string(),
            (Some(name), 0) => spell(name),
            (Some(name), number) => format!("{}.{number}", spell(name)),
        }
    }
}
