//! Looking up the names that users write, with warnings and suggestions.

use alloc::format;
use alloc::string::String;

use crate::attribute::Attribute;
use crate::report::{Report, Span};
use crate::scope::ScopeSet;
use crate::tables::{Namespace, Shape, Tables, root};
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
        let message = unknown(tables.str(names.noun), name, names.owner.map(|it| tables.str(it)));
        self.misspelt(message, name, spellings(tables, names))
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
    Attribute(Attribute<'t>),
    Preset(u16),
}

impl Tables {
    /// Finds an attribute or a preset that a user named, or reports why they can't.
    #[inline]
    pub fn resolve_setting(
        &self,
        scopes: ScopeSet,
        name: &str,
        span: &Span,
        report: &mut Report,
    ) -> Option<Setting<'_>> {
        match self.find_attribute(name, span, report) {
            Some(attribute) => attribute.require_in(scopes, span, report).map(Setting::Attribute),
            None => self.resolve_preset(name, span, report).map(Setting::Preset),
        }
    }

    /// Finds a preset by a name that no attribute has, or reports that the name is unknown.
    fn resolve_preset(&self, name: &str, span: &Span, report: &mut Report) -> Option<u16> {
        let presets = self.get(root::PRESET_NAMES);
        if let Some(id) = report.find(self, presets, name, span) {
            return Some(id);
        }
        let message = unknown("attribute", name, None);
        let fault = match self.other_meaning(name) {
            Some(hint) => Fault::new(FaultKind::Name, format!("{message}; {hint}")),
            None => {
                let attributes = spellings(self, self.get(root::ATTRIBUTE_NAMES));
                report.misspelt(message, name, attributes.chain(spellings(self, presets)))
            }
        };
        report.fail(fault, span)
    }

    /// What to say of a name that is no setting, but is a target or a member of a group.
    #[cold]
    fn other_meaning(&self, name: &str) -> Option<String> {
        for ty in self.iter(self.get(root::TYPES)) {
            if matches!(ty.shape, Shape::Group(_)) && self.find(ty.members.lookup, name).is_some() {
                return Some(format!(
                    "it is a member of `{}`, which `+{name}` enables",
                    self.str(ty.name)
                ));
            }
        }
        self.find(self.get(root::TARGET_NAMES).lookup, name)?;
        Some("it is a target, which is selected and not set".into())
    }

    /// Finds an attribute that a user named, or reports why they can't.
    #[inline]
    pub fn resolve_attribute(
        &self,
        scopes: ScopeSet,
        name: &str,
        span: &Span,
        report: &mut Report,
    ) -> Option<Attribute<'_>> {
        let Some(attribute) = self.find_attribute(name, span, report) else {
            let fault = report.unknown(self, self.get(root::ATTRIBUTE_NAMES), name);
            return report.fail(fault, span);
        };
        attribute.require_in(scopes, span, report)
    }

    /// Finds an attribute by a name or alias, and warns if it is deprecated.
    #[inline]
    fn find_attribute(
        &self,
        name: &str,
        span: &Span,
        report: &mut Report,
    ) -> Option<Attribute<'_>> {
        let known = report.warnings.len();
        let attribute =
            self.attribute(report.find(self, self.get(root::ATTRIBUTE_NAMES), name, span)?);
        for warning in &mut report.warnings[known..] {
            attribute.blame(&mut warning.0);
        }
        Some(attribute)
    }
}

impl<'t> Setting<'t> {
    pub fn attribute(self) -> Option<Attribute<'t>> {
        if let Self::Attribute(attribute) = self { Some(attribute) } else { None }
    }
}

impl Attribute<'_> {
    #[inline]
    pub fn require_in(self, scopes: ScopeSet, span: &Span, report: &mut Report) -> Option<Self> {
        if self.is_in(scopes) { Some(self) } else { report.fail(self.out_of(scopes), span) }
    }
}

/// The names and aliases that are worth suggesting.
pub fn spellings(tables: &Tables, names: Namespace) -> impl Iterator<Item = &str> + Clone {
    let entries = tables.iter(names.entries);
    let aliases = entries.clone().flat_map(|entry| tables.iter(entry.aliases));
    let aliases = aliases.filter(|alias| !alias.deprecated).map(|alias| alias.name);
    entries.map(|entry| entry.name).chain(aliases).map(|name| tables.str(name))
}
