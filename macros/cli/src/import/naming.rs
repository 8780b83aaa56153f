//! Making another system's names into legal ones, with identifiers that don't collide.

use std::collections::{HashMap, HashSet};

use attrium_codegen::ident::{self, MAX_NAME_BYTES};
use attrium_engine::wording::Quoted;

use super::document::Document;

/// Leaves room for the number that makes a name or an identifier unique.
const MAX_STEM_BYTES: usize = MAX_NAME_BYTES - 12;

/// The names of one namespace, and the identifiers that are made from them.
pub(super) struct Names {
    names: HashSet<String>,
    /// The names that will be asked for, which no changed name may take first.
    expected: HashSet<String>,
    /// Each way to make an identifier, and those that are taken.
    identifiers: Vec<(Maker, HashSet<String>)>,
    /// The last number that was tried after each stem.
    numbers: HashMap<String, usize>,
}

type Maker = fn(&str) -> String;

impl Names {
    fn new(makers: &[Maker], reserved: &[&str]) -> Self {
        let taken = || reserved.iter().chain(&[""]).map(|&ident| ident.to_owned()).collect();
        let identifiers = makers.iter().map(|&make| (make, taken())).collect();
        let (names, expected, numbers) = Default::default();
        Self { names, expected, identifiers, numbers }
    }

    pub(super) fn expecting<'a>(self, names: impl Iterator<Item = &'a str>) -> Self {
        Self { expected: names.map(String::from).collect(), ..self }
    }

    /// For members or targets.
    pub(super) fn of_variants() -> Self {
        Self::new(&[ident::variant], &[ident::RESERVED_VARIANT])
    }

    pub(super) fn of_attributes() -> Self {
        Self::new(&[ident::variant, ident::key], &[ident::RESERVED_VARIANT])
    }

    pub(super) fn of_types() -> Self {
        Self::new(&[ident::variant], ident::RESERVED_TYPES)
    }

    pub(super) fn of_scopes() -> Self {
        Self::new(&[ident::module], &[ident::RESERVED_MODULE])
    }

    /// Claims the name that is nearest to `foreign`, and notes if that isn't `foreign` itself.
    pub(super) fn name(&mut self, foreign: &str, document: &mut Document) -> String {
        let fault = ident::name_fault(foreign);
        let mut name = if fault.is_some() { legal(foreign) } else { foreign.to_owned() };
        let stem = name.clone();
        while name != foreign && self.expected.contains(&name) || !self.names.insert(name.clone()) {
            name = self.numbered(&stem);
        }
        if name != foreign {
            let why = fault.unwrap_or_else(|| "the name is taken".into());
            document.note(format!("{} is renamed `{name}`: {why}", Quoted(foreign)));
        }
        name
    }

    /// Claims the identifiers of `name`, and gives the `ident` that it needs if they are taken.
    pub(super) fn ident(&mut self, name: &str) -> Option<String> {
        let mut ident = None;
        loop {
            let source = ident.as_deref().unwrap_or(name);
            if self.identifiers.iter().all(|(make, taken)| !taken.contains(&make(source))) {
                self.identifiers
                    .iter_mut()
                    .for_each(|(make, taken)| _ = taken.insert(make(source)));
                return ident;
            }
            ident = Some(self.numbered(name));
        }
    }

    fn numbered(&mut self, name: &str) -> String {
        let stem = &name[..name.len().min(MAX_STEM_BYTES)];
        // Stems with one identifier share a count, or many of them would take quadratic time.
        let number = self.numbers.entry(ident::variant(stem).to_lowercase()).or_insert(1);
        *number += 1;
        format!("{stem}_{number}")
    }
}

/// Joins the runs of legal characters with `_`.
fn legal(foreign: &str) -> String {
    let runs = foreign.split(|c: char| !c.is_ascii_alphanumeric() && !"_.-".contains(c));
    let runs: Vec<_> = runs.filter(|run| !run.is_empty()).collect();
    match runs.join("_").trim_start_matches(['.', '-']) {
        "" => "unnamed".into(),
        name => name[..name.len().min(MAX_STEM_BYTES)].into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn illegal_and_repeated_names_are_changed_with_a_note() {
        let (mut names, mut document) = (Names::of_variants(), Document::new("test"));
        let given = ["a.b", "-dump all", "a.b", "漢", &"x".repeat(300)];
        let given = given.map(|name| names.name(name, &mut document));
        assert_eq!(given[..4], ["a.b", "dump_all", "a.b_2", "unnamed"]);
        assert_eq!(ident::name_fault(&given[4]), None);
        assert_eq!(document.finish().1.len(), 4);
    }

    #[test]
    fn a_changed_name_leaves_a_later_one_its_own() {
        let (given, mut document) = (["c++", "c"], Document::new("test"));
        let mut names = Names::of_variants().expecting(given.into_iter());
        assert_eq!(given.map(|name| names.name(name, &mut document)), ["c_2", "c"]);
    }

    #[test]
    fn an_ident_is_given_only_where_one_is_needed() {
        let mut names = Names::of_attributes();
        let idents = ["NumGRF", "NumGrf", "numGRF", "ALL", "_"].map(|name| names.ident(name));
        let wanted = [None, Some("NumGrf_2"), Some("numGRF_3"), Some("ALL_2"), Some("__2")];
        assert_eq!(idents, wanted.map(|ident| ident.map(String::from)));
        assert_eq!(Names::of_scopes().ident("attrium").as_deref(), Some("attrium_2"));
    }
}
