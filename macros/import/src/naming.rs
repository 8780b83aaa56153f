//! Making another system's names into legal ones, with identifiers that don't collide.

use std::collections::{HashMap, HashSet};

use attrium_codegen::ident::{self, MAX_NAME_BYTES};
use attrium_codegen::model::Ty;
use attrium_engine::wording::Quoted;

use super::notes::Notes;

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
    /// Whether the format keeps a name for itself.
    is_built_in: fn(&str) -> bool,
}

type Maker = fn(&str) -> String;

impl Names {
    fn new(makers: &[Maker], reserved: &[&str]) -> Self {
        let taken = || reserved.iter().chain(&[""]).map(|&ident| ident.to_owned()).collect();
        let identifiers = makers.iter().map(|&make| (make, taken())).collect();
        let (names, expected, numbers) = Default::default();
        Self { names, expected, identifiers, numbers, is_built_in: |_| false }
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
        let is_built_in = |name: &str| Ty::built_in(name).is_some();
        Self { is_built_in, ..Self::new(&[ident::variant], ident::RESERVED_TYPES) }
    }

    pub(super) fn of_scopes() -> Self {
        Self::new(&[ident::module], &[ident::RESERVED_MODULE])
    }

    /// Claims the name that is nearest to `foreign`, and notes if that isn't `foreign` itself.
    pub(super) fn name(&mut self, foreign: &str, notes: &mut Notes) -> String {
        let fault = ident::name_fault(foreign);
        let mut name = if fault.is_some() { legal(foreign) } else { foreign.to_owned() };
        let stem = name.clone();
        while (self.is_built_in)(&name)
            || name != foreign && self.expected.contains(&name)
            || !self.names.insert(name.clone())
        {
            name = self.numbered(&stem);
        }
        if name != foreign {
            let why = match &fault {
                Some(fault) => fault,
                None if (self.is_built_in)(foreign) => "a built-in type has the name",
                None => "the name is taken",
            };
            notes.add(format!("{} is renamed `{name}`: {why}", Quoted(foreign)));
        }
        name
    }

    pub(super) fn is_taken(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Claims the aliases of `owner`, once every name is claimed.
    pub(super) fn aliases(
        &mut self,
        owner: &str,
        foreign: &[impl AsRef<str>],
        notes: &mut Notes,
    ) -> Vec<String> {
        let (mut aliases, mut seen) = (Vec::new(), HashSet::from([owner, ""]));
        for alias in foreign.iter().map(AsRef::as_ref).filter(|alias| seen.insert(alias)) {
            if self.is_taken(alias) {
                notes.add(format!("left out the alias `{alias}` of `{owner}`: the name is taken"));
            } else {
                aliases.push(self.name(alias, notes));
            }
        }
        aliases
    }

    /// As [`ident`](Self::ident), with identifiers that are made from `wanted` if they can be.
    pub(super) fn wanted_ident(
        &mut self,
        name: &str,
        wanted: Option<&str>,
        notes: &mut Notes,
    ) -> Option<String> {
        let Some(wanted) = wanted.filter(|&wanted| wanted != name && !wanted.is_empty()) else {
            return self.ident(name);
        };
        if let Some(fault) = ident::name_fault(wanted) {
            notes.add(format!("left out the ident {} of `{name}`: {fault}", Quoted(wanted)));
            return self.ident(name);
        }
        let Some(other) = self.ident(wanted) else { return Some(wanted.into()) };
        notes.add(format!("the ident of `{name}` is `{other}`, since `{wanted}` is taken"));
        Some(other)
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
            // An identifier drops each `+`, so `c++17` collides with `c17`. C++ is often spelt `cxx`.
            let is_first_try = ident.is_none() && name.contains('+');
            ident = Some(if is_first_try { name.replace('+', "x") } else { self.numbered(name) });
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
    let runs = foreign.split(|c: char| !c.is_ascii_alphanumeric() && !"_.-+".contains(c));
    let runs: Vec<_> = runs.filter(|run| !run.is_empty()).collect();
    match runs.join("_").trim_start_matches(['.', '-', '+']) {
        "" => "unnamed".into(),
        name => name[..name.len().min(MAX_STEM_BYTES)].into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn illegal_and_repeated_names_are_changed_with_a_note() {
        let (mut names, mut notes) = (Names::of_variants(), Notes::default());
        let given = ["a.b", "-dump all", "a.b", "漢", &"x".repeat(300)];
        let given = given.map(|name| names.name(name, &mut notes));
        assert_eq!(given[..4], ["a.b", "dump_all", "a.b_2", "unnamed"]);
        assert_eq!(ident::name_fault(&given[4]), None);
        assert_eq!(notes.warnings().count(), 4);
    }

    #[test]
    fn a_changed_name_leaves_a_later_one_its_own() {
        let (given, mut notes) = (["c#", "c"], Notes::default());
        let mut names = Names::of_variants().expecting(given.into_iter());
        assert_eq!(given.map(|name| names.name(name, &mut notes)), ["c_2", "c"]);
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
