//! Freezing attributes for a release build.
//!
//! A freeze needs the columns of every attribute, and so a registry that has been checked whole.
//! [`Freeze::pick`] reads it from that. The phases after `read` then run a second time, on
//! definitions that [`Freeze::apply`] has changed, so the later ones need to know little of it.
//!
//! Users can't name a frozen attribute, and it has no flags. If no target, preset, formula or force
//! gives it a value either, it is a constant: it leaves its scopes' stores, and each expression that
//! names it gets its value instead.

mod constants;

use std::collections::{BTreeMap, HashMap, HashSet};

use attrium_engine::data::Data;
use attrium_engine::expression::Frame;
use attrium_engine::fingerprint;
use attrium_engine::tables::root;
use attrium_engine::wording::Quoted;

use crate::Analysis;
use crate::diagnostic::{Code, Log, Subject};
use crate::dynamic::Store;
use crate::limits::{Budget, OverLimit};
use crate::model::{AttributeId, Definitions, FlagOwner, Id, Item, Registry};
use crate::resolve::RawValues;

pub(crate) struct Freeze<'r> {
    /// The registry as it is with no freeze.
    whole: &'r Registry,
    frozen: HashSet<AttributeId>,
    constants: BTreeMap<AttributeId, &'r Data>,
    digest: Option<u128>,
}

impl<'r> Freeze<'r> {
    /// Freezes the attributes whose columns meet the query of a valid registry, or reports why not.
    pub(crate) fn pick(whole: &'r Analysis, log: &mut Log) -> Self {
        let registry = &whole.registry;
        let frozen = frozen_attributes(whole, log);
        let mut given = HashSet::new();
        let targets = registry.targets.ids().map(Item::Target);
        for item in targets.chain(registry.presets.ids().map(Item::Preset)) {
            given.extend(registry.assignments(item).iter().map(|it| it.attribute));
        }
        let mut constants = BTreeMap::new();
        for &id in &frozen {
            let attribute = &registry.attributes[id];
            let is_column = attribute.scopes.iter().any(|&it| registry.scopes[it].holds_columns);
            if !given.contains(&id) && !attribute.is_derived() && !is_column {
                constants.insert(id, registry.default_data(id));
            }
        }
        let digest = digest(whole, constants.keys().copied().collect());
        let freeze = Self { whole: registry, frozen, constants, digest };
        freeze.refuse_captured_flags(log);
        freeze
    }

    /// Changes definitions that have just been resolved from the same files.
    pub(crate) fn apply(
        &self,
        definitions: &mut Definitions,
        raw: &mut RawValues<'_>,
        budget: &mut Budget,
        log: &mut Log,
    ) -> Result<(), OverLimit> {
        raw.flags.all.retain(|raw| !self.is_frozen(raw.flag.owner));
        definitions.constants_digest = self.digest;
        for id in definitions.attributes.ids() {
            definitions.attributes[id].is_frozen = self.frozen.contains(&id);
            definitions.attributes[id].constant = self.constants.get(&id).copied().cloned();
        }
        let is_constant = |id: &AttributeId| self.constants.contains_key(id);
        for id in definitions.scopes.ids() {
            let scope = &mut definitions.scopes[id];
            (scope.constants, scope.attributes) = scope.attributes.drain(..).partition(is_constant);
            scope.inputs.retain(|input| !is_constant(&input.attribute));
        }
        self.replace_constants(definitions, budget, log)
    }

    fn is_frozen(&self, owner: FlagOwner) -> bool {
        matches!(owner, FlagOwner::Attribute(id) if self.frozen.contains(&id))
    }

    /// The longest head wins, so a flag that is taken away leaves its arguments to any shorter head.
    /// They would then mean something else, where they should be unknown.
    fn refuse_captured_flags(&self, log: &mut Log) {
        let flags = &self.whole.flags().all;
        let mut kept = HashMap::new();
        for flag in flags.iter().filter(|flag| !self.is_frozen(flag.owner)) {
            kept.extend(flag.spellings.iter().map(|spelling| (spelling.head.as_bytes(), flag)));
        }
        for flag in flags.iter().filter(|flag| self.is_frozen(flag.owner)) {
            let captured = flag.spellings.iter().find_map(|spelling| {
                let head = spelling.head.as_bytes();
                let other = (1..head.len()).rev().find_map(|len| kept.get(&head[..len]))?;
                Some((spelling.head.trim_end(), other))
            });
            if let (Some((head, other)), Some(item)) = (captured, flag.owner.item()) {
                let subject = self.whole.subject(item);
                let message = format!(
                    "{subject} can't be frozen: its flag {} would then match the pattern {}",
                    Quoted(head),
                    Quoted(&other.text)
                );
                log.error(Code::InvalidFlag, subject, Some(flag.place), message)
                    .also(other.place, "this would take it")
                    .help("spell one of the two flags in another way, or freeze both or neither");
            }
        }
    }
}

fn frozen_attributes(whole: &Analysis, log: &mut Log) -> HashSet<AttributeId> {
    let (registry, tables, mut frozen) = (&whole.registry, &whole.tables, HashSet::new());
    let place = registry.query.as_ref().map(|query| query.condition.place);
    let (Some(columns), Some(query)) =
        (tables.get(root::COLUMNS).attributes, tables.get(root::QUERY))
    else {
        let message =
            "a freeze reads the columns of attributes, but `[columns]` gives `attributes` no scope";
        log.error(Code::WrongScope, Subject::REGISTRY, place, message.into());
        return frozen;
    };
    for id in registry.attributes.ids().filter(|&id| registry.is_configured(id)) {
        let row = Store::of_columns(tables, columns, id.index());
        match Frame::new(tables, &[row.view(tables)]).holds(tables.get(query)) {
            Ok(true) => _ = frozen.insert(id),
            Ok(false) => {}
            Err(undefined) => {
                let subject = registry.subject(Item::Attribute(id));
                let message = format!("the freeze meets {undefined} for {subject}");
                log.error(Code::InvalidValue, subject, place, message);
                break;
            }
        }
    }
    frozen
}

/// What a fingerprint takes in, in place of the names and values of the tracked constants.
fn digest(whole: &Analysis, mut constants: Vec<AttributeId>) -> Option<u128> {
    let (registry, tables) = (&whole.registry, &whole.tables);
    constants.retain(|&id| registry.attributes[id].is_tracked);
    constants.sort_by_key(|&id| registry.name(Item::Attribute(id)));
    let stores = Vec::from_iter(registry.scopes.ids().map(|id| Store::defaults(tables, id.0)));
    let store_of = |id: AttributeId| stores[registry.attributes[id].scopes[0].index()].view(tables);
    let located = constants.iter().map(|&id| (store_of(id), id.0));
    (!constants.is_empty()).then(|| fingerprint::attributes(located))
}
