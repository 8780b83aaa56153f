//! `Settings`: stores by names alone, behind `dyn`.
//!
//! Its lists are static slices, which a registry must not pay for in tokens. So generated code has
//! a few string literals, and associated constants cut the slices out of those. rustc evaluates
//! such a constant only for a program that uses it.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::any::Any;
use core::fmt::{self, Debug, Display};

use attrium_engine::attribute::AttributeRef;
use attrium_engine::report::Report;
use attrium_engine::store::StoreRef;
use attrium_engine::tables::{Entry, Tables, Type, root};
use attrium_engine::{lookup, saving, stores, target};

use super::enums::{self, Enum};
use super::store::Generated;
use crate::{Error, FaultKind, Store, Value, Warning};

/// Each scope's `Attrs`, and `Config`, for code that goes by names and holds them as `dyn`.
///
/// A `Box<dyn Settings>` can be cloned. To get the store back, cast it to `dyn Any` and downcast.
///
/// ```
/// use attrium::{Settings, Value};
/// use attrium_defs::kernel;
///
/// let mut settings: Box<dyn Settings> = Box::new(kernel::Attrs::default());
/// settings.set_by_name("SimdSize", "16")?;
/// assert_eq!(settings.get_by_name("SimdSize")?, Value::Int(16));
///
/// let simd = settings.attributes().iter().find(|it| it.name() == "SimdSize").unwrap();
/// assert!(simd.choices().contains(&"32"));
/// # Ok::<(), attrium::Error>(())
/// ```
pub trait Settings: Boxed + Any + Debug + Display + Send + Sync {
    /// Its attributes, in declaration order. Frozen ones are left out.
    fn attributes(&self) -> &'static [Setting];

    /// The presets that give any of its attributes a value.
    fn presets(&self) -> &'static [Setting];

    /// The names of the targets that can be selected.
    fn targets(&self) -> &'static [&'static str];

    /// Starts again from the values of a target, with none set.
    ///
    /// # Errors
    ///
    /// No target that can be selected has this name or alias. Nothing changes.
    fn select_target(&mut self, name: &str) -> Result<(), Error>;

    /// An attribute's value. A `Config` reads it from the first scope that has it.
    ///
    /// # Errors
    ///
    /// It has no attribute of this name or alias.
    fn get_by_name(&self, name: &str) -> Result<Value, Error>;

    /// Whether an attribute was given explicitly, and not by a default or the target.
    ///
    /// # Errors
    ///
    /// It has no attribute of this name or alias.
    fn is_set_by_name(&self, name: &str) -> Result<bool, Error>;

    /// Sets one attribute from the text of its whole value, and gives the warnings.
    ///
    /// # Errors
    ///
    /// The name is unknown, the value is malformed or outside its limits, or a formula would fail.
    /// Nothing changes.
    fn set_by_name(&mut self, name: &str, value: &str) -> Result<Vec<Warning>, Error>;

    /// Turns a bool on, or applies a preset, and gives the warnings.
    ///
    /// # Errors
    ///
    /// The name is neither, or a formula would fail. Nothing changes.
    fn enable_by_name(&mut self, name: &str) -> Result<Vec<Warning>, Error>;

    /// Gives an attribute the target's value again, and marks it as not set.
    ///
    /// # Errors
    ///
    /// It has no attribute of this name or alias, or a formula would fail. Nothing changes.
    fn unset_by_name(&mut self, name: &str) -> Result<(), Error>;

    /// Applies text such as `SimdSize=16, NoBarrier, +fp64`, and gives its warnings.
    ///
    /// # Errors
    ///
    /// Each item that is malformed, unknown or outside its limits, or each formula that would fail.
    /// Nothing changes.
    fn apply_text(&mut self, text: &str) -> Result<Vec<Warning>, Error>;
}

/// It seals [`Settings`] too.
pub trait Boxed {
    fn boxed(&self) -> Box<dyn Settings>;
}

impl<S: Listed> Boxed for S {
    fn boxed(&self) -> Box<dyn Settings> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Settings> {
    fn clone(&self) -> Self {
        (**self).boxed()
    }
}

/// The parameter keeps `cargo check` from evaluating the lists, as that of `Members` does.
pub trait Listed<Later = ()>: Generated<Attr: Indexed> + Display {
    const ATTRIBUTES: &'static [Setting];
    const PRESETS: &'static [Setting];
}

impl<S: Listed> Settings for S {
    fn attributes(&self) -> &'static [Setting] {
        S::ATTRIBUTES
    }

    fn presets(&self) -> &'static [Setting] {
        S::PRESETS
    }

    fn targets(&self) -> &'static [&'static str] {
        &S::Attr::STRINGS[..S::Attr::TARGETS]
    }

    fn select_target(&mut self, name: &str) -> Result<(), Error> {
        let id = Report::expect(|report| target::select(self.tables(), name, report))?;
        *self = S::for_target_index(Some(id));
        Ok(())
    }

    fn get_by_name(&self, name: &str) -> Result<Value, Error> {
        let attr = find(self, name)?;
        Ok(self.value(attr).expect("it was found in one of the scopes"))
    }

    fn is_set_by_name(&self, name: &str) -> Result<bool, Error> {
        let id = find(self, name)?.index();
        let is_set = |store: &StoreRef<'_>| Some(store.is_set(store.locate(id)?.1));
        Ok(self.views().as_ref().iter().find_map(is_set) == Some(true))
    }

    fn set_by_name(&mut self, name: &str, value: &str) -> Result<Vec<Warning>, Error> {
        self.set_text(name, value)
    }

    fn enable_by_name(&mut self, name: &str) -> Result<Vec<Warning>, Error> {
        let (tables, scopes) = (self.tables(), stores::scopes(self));
        let setting = Report::expect(|report| {
            report.resolve_setting(tables, scopes, name.trim_ascii(), &None)
        })?;
        if let lookup::Setting::Attribute(attribute) = setting
            && attribute.row.ty != Type::Bool
        {
            let (name, ty) = (attribute.name(), tables.type_name(attribute.row.ty));
            let message = format!("`{name}` is of type `{ty}`, so it needs a value");
            return Err(attribute.fault(FaultKind::Value, message).into());
        }
        self.set_text(name, "true")
    }

    fn unset_by_name(&mut self, name: &str) -> Result<(), Error> {
        self.unset_value(find(self, name)?)
    }

    fn apply_text(&mut self, text: &str) -> Result<Vec<Warning>, Error> {
        self.apply(text)
    }
}

fn find<S: Generated>(holder: &S, name: &str) -> Result<S::Attr, Error> {
    let (tables, scopes) = (holder.tables(), stores::scopes(holder));
    let attribute = Report::expect(|report| {
        report.resolve_attribute(tables, scopes, name.trim_ascii(), &None)
    })?;
    Ok(enums::widen(attribute.id))
}

/// What a `Config` displays. Text can't say that an attribute differs between two scopes, so then
/// each store is written under its scope's name.
pub fn display(stores: &[StoreRef<'_>]) -> String {
    saving::to_text(stores).unwrap_or_else(|_| {
        let mut parts = Vec::new();
        for &store in stores {
            let text = saving::to_text(&[store]).unwrap_or_else(|error| error.to_string());
            if !text.is_empty() {
                parts.push(format!("{}: {text}", store.scope_name()));
            }
        }
        parts.join("; ")
    })
}

/// An attribute or a preset, as [`Settings`] lists it.
#[derive(Clone, Copy)]
pub struct Setting {
    tables: &'static Tables,
    choices: fn(u16) -> &'static [&'static str],
    pub(super) id: u16,
    is_preset: bool,
}

/// What sort of value a [`Setting`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SettingKind {
    /// A `bool`.
    Bool,
    /// An integer of any width.
    Int,
    /// A `string`.
    String,
    /// One member of an enum or a subset.
    Enum,
    /// A set of the members of a property group.
    Set,
    /// A list of integers, strings or members.
    List,
    /// It is a preset, which takes none.
    Preset,
}

impl Setting {
    /// Its name, as the definitions write it.
    pub fn name(&self) -> &'static str {
        self.tables.str(self.entry().name)
    }

    /// Its doc, or an empty string.
    pub fn doc(&self) -> &'static str {
        self.tables.str(self.entry().doc)
    }

    /// What sort of value it takes.
    pub fn kind(&self) -> SettingKind {
        match self.attribute().map(|attribute| attribute.row.ty) {
            None => SettingKind::Preset,
            Some(Type::Bool) => SettingKind::Bool,
            Some(Type::Int(_)) => SettingKind::Int,
            Some(Type::String) => SettingKind::String,
            Some(Type::Member(_)) => SettingKind::Enum,
            Some(Type::Set(_)) => SettingKind::Set,
            Some(Type::Ints(_) | Type::Strings | Type::Members(_)) => SettingKind::List,
        }
    }

    /// The members that it can hold, or what its `one_of` allows. Empty if it has neither.
    pub fn choices(&self) -> &'static [&'static str] {
        if self.is_preset { &[] } else { (self.choices)(self.id) }
    }

    /// An attribute's value with no target. A preset has none.
    pub fn default_value(&self) -> Option<Value> {
        self.attribute().map(AttributeRef::default_value)
    }

    /// Whether it has a `formula`, and so can't be given a value.
    pub fn is_read_only(&self) -> bool {
        self.attribute().is_some_and(|attribute| attribute.row.is_read_only)
    }

    fn attribute(&self) -> Option<AttributeRef<'static>> {
        (!self.is_preset).then(|| self.tables.attribute(self.id))
    }

    fn entry(&self) -> Entry {
        let names = if self.is_preset { root::PRESET_NAMES } else { root::ATTRIBUTE_NAMES };
        self.tables.entry(self.tables.get(names), self.id)
    }
}

impl Debug for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Setting")
            .field("name", &self.name())
            .field("kind", &self.kind())
            .field("choices", &self.choices())
            .finish()
    }
}

/// What a registry's `Attr` knows besides the tables. Each byte string of numbers, here and below,
/// holds little-endian `u32`s.
pub trait Indexed<Later = ()>: Enum {
    /// The name of each target, and then the choices of all attributes.
    const STRINGS: &'static [&'static str];
    const TARGETS: usize;
    /// For each attribute, the position in `STRINGS` of its first choice, and how many it has.
    const CHOICES: &'static [u8];
    /// The name of each attribute and a space, for errors at compile time.
    const NAME_LIST: &'static str;
}

const fn number(list: &[u8], at: usize) -> usize {
    let bytes = list.split_at(4 * at).1.first_chunk().expect("the list is that long");
    u32::from_le_bytes(*bytes) as usize
}

/// Cuts `text` into strings of these lengths. It must be a `static`: an incremental build hashes
/// any other constant once for each pointer into it.
pub const fn split<const N: usize>(text: &'static [u8], lengths: &[u8]) -> [&'static str; N] {
    let Ok(mut text) = str::from_utf8(text) else { panic!("names are UTF-8") };
    let (mut strings, mut at) = ([""; N], 0);
    while at < N {
        (strings[at], text) = text.split_at(number(lengths, at));
        at += 1;
    }
    strings
}

fn choices<A: Indexed>(id: u16) -> &'static [&'static str] {
    let at = 2 * usize::from(id);
    &A::STRINGS[number(A::CHOICES, at)..][..number(A::CHOICES, at + 1)]
}

/// The attributes or the presets that have these ids.
pub const fn settings<A: Indexed, const N: usize>(ids: &[u8], is_preset: bool) -> [Setting; N] {
    let blank = Setting { tables: A::TABLES, choices: choices::<A>, id: 0, is_preset };
    let (mut settings, mut at) = ([blank; N], 0);
    while at < N {
        settings[at].id = number(ids, at) as u16;
        at += 1;
    }
    settings
}
