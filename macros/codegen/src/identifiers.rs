//! The identifier of each definition in Rust, from which C++ derives its own.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use attrium_engine::wording::Quoted;

use crate::diagnostic::{Code, Log, Severity};
use crate::ident;
use crate::model::*;

/// An identifier is empty if its definition has none, or has a name that is not valid.
#[derive(Default)]
pub struct Identifiers {
    scopes: Arena<ScopeId, String>,
    attributes: Arena<AttributeId, String>,
    keys: Arena<AttributeId, String>,
    structs: Arena<ScopeId, Option<String>>,
    types: Arena<TypeId, String>,
    members: Arena<TypeId, Arena<MemberId, String>>,
    targets: Arena<TargetId, String>,
    presets: Arena<PresetId, String>,
    passes: Arena<PassId, String>,
    pipelines: Arena<PipelineId, String>,
}

impl Identifiers {
    /// Reports each identifier that two definitions would share.
    pub(crate) fn new(definitions: &Definitions, log: &mut Log) -> Self {
        let mut namer = Namer { definitions, log };
        let mut names = Self::default();

        // Modules and types share a namespace.
        let mut top_level =
            Namespace::reserving(fixed_types(definitions).chain([ident::RESERVED_MODULE]));
        for id in definitions.scopes.ids() {
            names.scopes.push(namer.claim(&mut top_level, Item::Scope(id), ident::module).ident);
        }
        for id in definitions.types.ids() {
            names.types.push(namer.claim(&mut top_level, Item::Type(id), ident::variant).ident);
            let mut variants = Namespace::reserving([ident::RESERVED_VARIANT]);
            let has_subsets =
                definitions.types.get(id.index() + 1).is_some_and(|next| next.subset().is_some());
            if definitions.types[id].group().is_some() && has_subsets {
                variants.0.insert(ident::SUBSET_CONSTANT.into(), None);
            }
            names
                .members
                .push(namer.claim_all(variants, &definitions.member_items(Item::Type(id))).into());
        }
        for id in definitions.scopes.ids() {
            names.structs.push(namer.claim_struct(&mut top_level, id));
        }

        let mut variants = Namespace::reserving([ident::RESERVED_VARIANT]);
        let mut keys: Arena<ScopeId, _> =
            definitions.scopes.ids().map(|_| Namespace::reserving([])).collect();
        for (id, attribute) in definitions.attributes.entries() {
            let variant = namer.claim(&mut variants, Item::Attribute(id), ident::variant);
            let key = ident::key(attribute.header.ident_source().value);
            // One `ident` mends every collision, so the first is enough.
            let mut is_free = variant.is_free;
            for &scope in &attribute.scopes {
                is_free = is_free && namer.reserve(&mut keys[scope], Item::Attribute(id), &key);
            }
            if is_free && attribute.scopes.iter().any(|&it| definitions.scopes[it].has_getters) {
                namer.check_getter(id);
            }
            names.attributes.push(variant.ident);
            names.keys.push(key);
        }

        names.targets = namer
            .variants(&Vec::from_iter(definitions.selectable_targets().map(Item::Target)))
            .into();
        names.passes =
            namer.variants(&Vec::from_iter(definitions.passes.ids().map(Item::Pass))).into();
        names.pipelines = namer
            .variants(&Vec::from_iter(definitions.runnable_pipelines().map(Item::Pipeline)))
            .into();
        names.presets =
            namer.variants(&Vec::from_iter(definitions.presets.ids().map(Item::Preset))).into();
        names
    }

    /// The type, variant or module of `item`. Rules, forces and abstract definitions have none.
    pub fn ident(&self, item: Item) -> Option<&str> {
        let ident = match item {
            Item::Scope(id) => &self.scopes[id],
            Item::Attribute(id) => &self.attributes[id],
            Item::Type(id) => &self.types[id],
            Item::Member(ty, id) => &self.members[ty][id],
            Item::Target(id) => self.targets.get(id.index())?,
            Item::Preset(id) => &self.presets[id],
            Item::Rule(_) | Item::Force(_) => return None,
            Item::Pass(id) => &self.passes[id],
            Item::Pipeline(id) => self.pipelines.get(id.index())?,
        };
        Some(ident)
    }

    /// The constant that is an attribute's key.
    pub fn key(&self, attribute: AttributeId) -> &str {
        &self.keys[attribute]
    }

    /// An attribute's getter, and its field in a plain struct.
    pub fn field(&self, attribute: AttributeId) -> String {
        ident::module(&self.keys[attribute].to_ascii_lowercase())
    }

    /// The plain struct of a scope, if it has one.
    pub fn plain_struct(&self, scope: ScopeId) -> Option<&str> {
        self.structs[scope].as_deref()
    }
}

/// The types that generated code has besides those that the registry defines.
pub(crate) fn fixed_types(definitions: &Definitions) -> impl Iterator<Item = &'static str> {
    let preset = (!definitions.presets.is_empty()).then_some(ident::PRESET_TYPE);
    ident::RESERVED_TYPES.iter().copied().chain(preset)
}

/// The owner of each identifier. Generated code owns those with none.
struct Namespace(HashMap<String, Option<Item>>);

impl Namespace {
    fn reserving(reserved: impl IntoIterator<Item = &'static str>) -> Self {
        Self(reserved.into_iter().map(|ident| (ident.into(), None)).collect())
    }
}

struct Claim {
    ident: String,
    is_free: bool,
}

struct Namer<'n> {
    definitions: &'n Definitions,
    log: &'n mut Log,
}

impl Namer<'_> {
    fn variants(&mut self, items: &[Item]) -> Vec<String> {
        self.claim_all(Namespace::reserving([ident::RESERVED_VARIANT]), items)
    }

    fn claim_all(&mut self, mut namespace: Namespace, items: &[Item]) -> Vec<String> {
        namespace.0.reserve(items.len());
        items.iter().map(|&item| self.claim(&mut namespace, item, ident::variant).ident).collect()
    }

    fn claim(&mut self, namespace: &mut Namespace, item: Item, make: fn(&str) -> String) -> Claim {
        let source = self.definitions.header(item).ident_source().value;
        if ident::name_fault(source).is_some() {
            return Claim { ident: String::new(), is_free: false };
        }
        let ident = make(source);
        Claim { is_free: self.reserve(namespace, item, &ident), ident }
    }

    fn claim_struct(&mut self, top_level: &mut Namespace, scope: ScopeId) -> Option<String> {
        let (definitions, item) = (self.definitions, Item::Scope(scope));
        let name = definitions.scopes[scope].plain_struct.as_ref()?;
        let (subject, ident) = (definitions.subject(item), ident::variant(&name.value));
        let why = match (ident::name_fault(&name.value), top_level.0.get(&ident)) {
            (Some(fault), _) => format!("is not a name: {fault}"),
            _ if ident.is_empty() => "has no letter or digit".into(),
            (_, Some(None)) => format!("would be `{ident}`, which the generated code uses"),
            (_, Some(&Some(owner))) => {
                format!("would be `{ident}`, which {} uses", definitions.subject(owner))
            }
            (None, None) => {
                top_level.0.insert(ident.clone(), Some(item));
                return Some(ident);
            }
        };
        let message = format!("the `struct` of {subject} {why}");
        let code = Code::IdentifierCollision;
        self.log.push(Severity::Error, code, subject, Some(name.place), message);
        None
    }

    /// Reports an attribute whose getter would be one of a store's own methods.
    fn check_getter(&mut self, id: AttributeId) {
        let (definitions, item) = (self.definitions, Item::Attribute(id));
        let (subject, source) =
            (definitions.subject(item), definitions.header(item).ident_source());
        let getter = ident::module(source.value);
        if ident::STORE_METHODS.split(' ').any(|method| method == getter) {
            let message = format!(
                "the getter of {subject} would be `{getter}`, which is a method of every store"
            );
            let name = Quoted(definitions.name(item));
            self.log
                .push(
                    Severity::Error,
                    Code::IdentifierCollision,
                    subject,
                    Some(source.place),
                    message,
                )
                .help(&format!("give {name} another with `ident = \"...\"`"));
        }
    }

    /// Gives `ident` to `item`, and says whether it could.
    fn reserve(&mut self, namespace: &mut Namespace, item: Item, ident: &str) -> bool {
        let owner = match namespace.0.entry(ident.into()) {
            Entry::Vacant(slot) if !ident.is_empty() => {
                slot.insert(Some(item));
                return true;
            }
            Entry::Vacant(_) => None,
            Entry::Occupied(owner) => *owner.get(),
        };
        let definitions = self.definitions;
        let (subject, source) =
            (definitions.subject(item), definitions.header(item).ident_source());
        let is_scope = |item| matches!(item, Item::Scope(_));
        let message = match owner {
            _ if ident.is_empty() => format!(
                "{subject} has no Rust identifier: {} has no letter or digit",
                Quoted(source.value)
            ),
            None => format!("{subject} would be `{ident}` in Rust, which the generated code uses"),
            // That is a second definition, which has its own error.
            Some(first)
                if definitions.name(first) == definitions.name(item)
                    && is_scope(first) == is_scope(item) =>
            {
                return false;
            }
            Some(first) => format!(
                "{} and {subject} would both be `{ident}` in Rust",
                definitions.subject(first)
            ),
        };
        let error = self.log.push(
            Severity::Error,
            Code::IdentifierCollision,
            subject,
            Some(source.place),
            message,
        );
        if let Some(first) = owner {
            error.also(definitions.header(first).ident_source().place, "the other is here");
        }
        error.help(&format!(
            "give {} another with `ident = \"...\"`",
            Quoted(definitions.name(item))
        ));
        false
    }
}
