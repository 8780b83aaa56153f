//! Looking up the names that users write, with warnings and suggestions.

use alloc::format;
use alloc::string::String;

use crate::attribute::AttributeRef;
use crate::report::{Report, Span};
use crate::scope::ScopeSet;
use crate::tables::{Namespace, Tables, Type, root};
use crate::wording::{did_you_mean, unknown};
use crate::{Fault, FaultKind};

impl Report {
    /// Finds a name or alias, and warns if it is deprecated.
    #[inline]
    pub fn find(
        &mut self,
        tables: &Tables,
        names: Namespace,
        name: &str,
        span: &Span,
    ) -> Option<u16> {
        let found = tables.find(names.lookup, name)?;
        if found.warns {
            self.warn_deprecated(tables, names, name, found.index, span);
        }
        Some(found.index)
    }

    /// As [`find`](Self::find), and reports a name that is unknown.
    #[inline]
    pub fn resolve(
        &mut self,
        tables: &Tables,
        names: Namespace,
        name: &str,
        span: &Span,
    ) -> Option<u16> {
        self.find(tables, names, name, span).or_else(|| {
            let fault = self.unknown(tables, names, name);
            self.fail(fault, span)
        })
    }

    #[cold]
    pub fn unknown(&mut self, tables: &Tables, names: Namespace, name: &str) -> Fault {
        self.misspelt(unknown_name(tables, names, name), name, spellings(tables, names))
    }

    /// A fault about `name`, which suggests one of `candidates` if any is close.
    pub fn misspelt<'a>(
        &mut self,
        message: String,
        name: &str,
        candidates: impl Iterator<Item = &'a str>,
    ) -> Fault {
        let suggestion = self.suggester.suggest(name, candidates);
        let mut fault = Fault::new(FaultKind::Name, message + &did_you_mean(suggestion.as_ref()));
        fault.details.suggestion = suggestion;
        fault
    }

    #[cold]
    pub fn warn_deprecated(
        &mut self,
        tables: &Tables,
        names: Namespace,
        written: &str,
        index: u16,
        span: &Span,
    ) {
        let entry = tables.entry(names, index);
        let name = tables.str(entry.name);
        let mut aliases = tables.iter(entry.aliases);
        if aliases.any(|alias| alias.deprecated && tables.str(alias.name) == written) {
            let message = format!("`{written}` is a deprecated name for `{name}`");
            self.warn(Fault::new(FaultKind::Name, message), span);
        }
        if let Some(why) = entry.deprecated
            && !self.allows_deprecated
        {
            let message = format!("`{name}` is deprecated: {}", tables.str(why));
            self.warn(Fault::new(FaultKind::Name, message), span);
        }
    }
}

/// What an item of a text, a file or the environment names.
#[derive(Clone, Copy)]
pub enum Setting<'t> {
    Attribute(AttributeRef<'t>),
    Preset(u16),
}

impl Report {
    /// Finds an attribute or a preset that a user named, or reports why they can't.
    #[inline]
    pub fn resolve_setting<'t>(
        &mut self,
        tables: &'t Tables,
        scopes: ScopeSet,
        name: &str,
        span: &Span,
    ) -> Option<Setting<'t>> {
        match self.find_attribute(tables, name, span) {
            Some(attribute) => attribute.require_in(scopes, span, self).map(Setting::Attribute),
            None => self.resolve_preset(tables, name, span).map(Setting::Preset),
        }
    }

    /// Finds a preset by a name that no attribute has, or reports that the name is unknown.
    fn resolve_preset(&mut self, tables: &Tables, name: &str, span: &Span) -> Option<u16> {
        let presets = tables.get(root::PRESET_NAMES);
        if let Some(id) = self.find(tables, presets, name, span) {
            return Some(id);
        }
        let message = unknown("attribute", name, None);
        let fault = match other_meaning(tables, name) {
            Some(hint) => Fault::new(FaultKind::Name, format!("{message}; {hint}")),
            None => {
                let attributes = spellings(tables, tables.get(root::ATTRIBUTE_NAMES));
                self.misspelt(message, name, attributes.chain(spellings(tables, presets)))
            }
        };
        self.fail(fault, span)
    }

    /// Finds an attribute that a user named, or reports why they can't.
    #[inline]
    pub fn resolve_attribute<'t>(
        &mut self,
        tables: &'t Tables,
        scopes: ScopeSet,
        name: &str,
        span: &Span,
    ) -> Option<AttributeRef<'t>> {
        let Some(attribute) = self.find_attribute(tables, name, span) else {
            let fault = self.unknown(tables, tables.get(root::ATTRIBUTE_NAMES), name);
            return self.fail(fault, span);
        };
        attribute.require_in(scopes, span, self)
    }

    /// Finds an attribute by a name or alias, and warns if it is deprecated.
    #[inline]
    fn find_attribute<'t>(
        &mut self,
        tables: &'t Tables,
        name: &str,
        span: &Span,
    ) -> Option<AttributeRef<'t>> {
        let known = self.warnings.len();
        let attribute =
            tables.attribute(self.find(tables, tables.get(root::ATTRIBUTE_NAMES), name, span)?);
        for warning in &mut self.warnings[known..] {
            attribute.blame(&mut warning.0);
        }
        Some(attribute)
    }
}

/// What to say of a name that is no setting, but is a target or a member of a group.
#[cold]
fn other_meaning(tables: &Tables, name: &str) -> Option<String> {
    for attribute in tables.nameable_attributes(ScopeSet::ALL) {
        let Type::Set(group) = attribute.row.ty else { continue };
        let ty = tables.ty(group);
        if tables.find(ty.members.lookup, name).is_some() {
            return Some(format!(
                "it is a member of `{}`, which `+{name}` enables",
                tables.str(ty.name)
            ));
        }
    }
    tables.find(tables.get(root::TARGET_NAMES).lookup, name)?;
    Some("it is a target, which is selected and not set".into())
}

impl<'t> Setting<'t> {
    pub fn attribute(self) -> Option<AttributeRef<'t>> {
        if let Self::Attribute(attribute) = self { Some(attribute) } else { None }
    }
}

impl AttributeRef<'_> {
    #[inline]
    pub fn require_in(self, scopes: ScopeSet, span: &Span, report: &mut Report) -> Option<Self> {
        if self.is_in(scopes) { Some(self) } else { report.fail(self.out_of(scopes), span) }
    }
}

/// The message for a name that is not among `names`.
pub fn unknown_name(tables: &Tables, names: Namespace, name: &str) -> String {
    unknown(tables.str(names.noun), name, names.owner.map(|it| tables.str(it)))
}

/// The names and aliases that are worth suggesting.
pub fn spellings(tables: &Tables, names: Namespace) -> impl Iterator<Item = &str> + Clone {
    let entries = tables.iter(names.entries).filter(|entry| !entry.is_frozen);
    let aliases = entries.clone().flat_map(|entry| tables.iter(entry.aliases));
    let aliases = aliases.filter(|alias| !alias.deprecated).map(|alias| alias.name);
    entries.map(|entry| entry.name).chain(aliases).map(|name| tables.str(name))
}
