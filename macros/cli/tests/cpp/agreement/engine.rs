//! Rust's answer to each edit, in the words of `replay.hpp`.

use attrium_codegen::dynamic::Store;
use attrium_engine::report::Report;
use attrium_engine::scope::ScopeSet;
use attrium_engine::store::StoreRef;
use attrium_engine::stores::{self, Stores};
use attrium_engine::tables::{At, Merge, Namespace, Tables, Type, root};
use attrium_engine::write::{Source, StoreMut};
use attrium_engine::{
    Error, FaultKind, Value, Warning, fingerprint, merge, pipeline, saving, validate,
};

use super::edits::Edit;
use super::registry::SCOPES;

/// A configuration, or a lone store.
#[derive(Clone)]
struct Holder<'t> {
    tables: &'t Tables,
    stores: Vec<Store>,
}

impl Stores for Holder<'_> {
    fn tables(&self) -> &Tables {
        self.tables
    }

    fn views(&self) -> impl AsRef<[StoreRef<'_>]> {
        self.read()
    }

    fn views_mut(&mut self) -> impl AsMut<[StoreMut<'_>]> {
        self.write()
    }
}

impl Holder<'_> {
    fn read(&self) -> Vec<StoreRef<'_>> {
        self.stores.iter().map(|store| store.view(self.tables)).collect()
    }

    fn write(&mut self) -> Vec<StoreMut<'_>> {
        self.stores.iter_mut().map(|store| store.view_mut(self.tables)).collect()
    }

    fn position(&self, scope: &str) -> Option<usize> {
        self.read().iter().position(|store| store.scope_name() == scope)
    }

    /// A copy of one of its stores.
    fn part(&self, scope: &str) -> Self {
        Self { stores: vec![self.stores[self.position(scope).unwrap()].clone()], ..*self }
    }

    fn id(&self, names: At<Namespace>, name: &str) -> Option<u16> {
        self.tables.find(self.tables.get(names).lookup, name).map(|found| found.index)
    }

    fn attribute(&self, name: &str) -> u16 {
        self.id(root::ATTRIBUTE_NAMES, name).unwrap()
    }

    /// What the runtime does for a call with a key.
    fn with_key(&mut self, edit: &Edit) -> String {
        let (tables, at) = (self.tables, self.position(&edit.arguments[0]).unwrap());
        let attribute = tables.attribute(self.attribute(&edit.arguments[1]));
        let (slot, ty) = (attribute.slot(self.stores[at].scope).unwrap(), attribute.row.ty);
        let is_set = self.read()[at].is_set(slot);
        if edit.verb == "get" {
            return format!("{} {}", self.read()[at].value(ty, slot), u8::from(is_set));
        }
        if edit.verb == "unset" {
            return outcome(stores::transact(self, |stores| {
                stores[at].unset(ty, slot);
                stores::adopt_all(stores);
            }));
        }
        let mut value = edit.value.clone().unwrap();
        if let (Type::Set(group), Value::Set(names)) = (ty, &mut value)
            && edit.arguments[2] == "with_implied"
        {
            let group = tables.group(group);
            let find = |name: &String| tables.find(group.row.members.lookup, name).unwrap().index;
            let mut members = Vec::from_iter(names.iter().map(find));
            members.sort_unstable();
            let enabled = attrium_engine::bits::ones(group.closure(members));
            *names = enabled.map(|member| group.name(member).into()).collect();
        }
        let source = if edit.verb == "set" { Source::Explicit } else { Source::Implicit };
        outcome(Report::expect(|report| attribute.check_value(&value, report)).and_then(
            |checked| {
                if source == Source::Implicit && is_set {
                    return Ok(());
                }
                stores::transact(self, |stores| {
                    stores[at].apply(&[checked], source);
                    stores::adopt_all(stores);
                })
            },
        ))
    }

    fn run(&self, arguments: &[String]) -> String {
        let (tables, id) = (self.tables, self.id(root::PIPELINE_NAMES, &arguments[0]).unwrap());
        let [entry, flips] = [1, 2].map(|at| arguments[at].parse::<u64>().unwrap());
        let running = match pipeline::running_steps(tables, id, &self.read()) {
            Ok(running) => running,
            Err(error) => return outcome(Err(error)),
        };
        let (group, mut properties) = (tables.group(tables.get(root::IR_GROUP).unwrap()), [entry]);
        let (mut result, mut trace) = (Ok(()), String::new());
        if !running.is_empty() {
            result = pipeline::check_entry(group, id, &properties);
        }
        for position in running {
            let step = tables.step(id, position);
            trace += &format!(" {}", tables.str(step.id.unwrap()));
            result = result.and_then(|()| {
                pipeline::enter(group, step.contract, String::new, &mut properties)?;
                let before = properties;
                if let Some(pass) = step.pass {
                    trace += &format!("({})", tables.name(tables.get(root::PASS_NAMES), pass));
                    properties[0] ^= flips;
                }
                pipeline::leave(group, step.contract, String::new, &before, &properties)
            });
        }
        format!("{}{trace} {}", outcome(result), properties[0])
    }

    /// Each value and set flag, and then the two fingerprints.
    fn values(&self, is_config: bool) -> String {
        let (views, mut lines) = (self.read(), String::new());
        for store in &views {
            for (attribute, slot) in store.attributes() {
                let (value, is_set) = (store.value(attribute.row.ty, slot), store.is_set(slot));
                let (scope, name) = (store.scope_name(), attribute.name());
                lines += &format!("{scope} {name} {value} {}\n", u8::from(is_set));
            }
        }
        let whole = if is_config {
            let target = views[0].target().map(|id| self.tables.target_name(id));
            fingerprint::configuration(target, &views)
        } else {
            fingerprint::store(views[0])
        };
        format!("{lines}{whole:032x} {:032x}", fingerprint::values(&views))
    }

    /// Whether it is equal to `other`, and whether it has the same values.
    fn compared_to(&self, other: &Self) -> String {
        let has_same_values =
            self.read().iter().zip(other.read()).all(|(a, b)| a.has_same_values(b));
        format!("{} {}", u8::from(self.stores == other.stores), u8::from(has_same_values))
    }

    /// How many of the attributes whose policy doesn't look at set flags follow their formulas.
    fn followers(&self) -> usize {
        let mut count = 0;
        for store in self.read() {
            for (attribute, _) in store.attributes() {
                let by_flags = matches!(attribute.row.merge, Merge::Agree | Merge::Fill);
                count += usize::from(!by_flags && store.follows_formula(attribute));
            }
        }
        count
    }
}

/// A configuration, and a store of each scope that belongs to none.
#[derive(Clone)]
struct Side<'t> {
    config: Holder<'t>,
    lone: [Holder<'t>; 3],
}

impl<'t> Side<'t> {
    fn holder(&self, name: &str) -> &Holder<'t> {
        SCOPES.iter().position(|&scope| scope == name).map_or(&self.config, |at| &self.lone[at])
    }

    fn holder_mut(&mut self, name: &str) -> &mut Holder<'t> {
        match SCOPES.iter().position(|&scope| scope == name) {
            Some(at) => &mut self.lone[at],
            None => &mut self.config,
        }
    }

    /// The stores that the scope of `store` is within, nearest first, from where a call says.
    fn outers(&self, store: StoreRef<'_>, sources: &[String]) -> Vec<Store> {
        let (tables, mut outers) = (store.tables, Vec::new());
        let mut within = tables.scope(store.scope).within;
        while let Some(scope) = within {
            let name = tables.scope_name(scope);
            let is_field = sources[usize::from(name != SCOPES[0])] == "field";
            let holder = if is_field { &self.config } else { self.holder(name) };
            outers.push(holder.stores[holder.position(name).unwrap()].clone());
            within = tables.scope(scope).within;
        }
        outers
    }
}

pub(super) struct Engine<'t> {
    sides: [Side<'t>; 2],
    /// How many merges have stopped an attribute from following its formula.
    pub(super) stopping_merges: usize,
}

impl<'t> Engine<'t> {
    pub(super) fn new(tables: &'t Tables) -> Self {
        let scopes = ScopeSet::configuration(tables).iter();
        let stores = scopes.map(|scope| Store::defaults(tables, scope)).collect();
        let config = Holder { tables, stores };
        let side = Side { lone: SCOPES.map(|scope| config.part(scope)), config };
        Self { sides: [side.clone(), side], stopping_merges: 0 }
    }

    /// The outcome, how the two sides then compare, and all that the call could have changed.
    pub(super) fn answer(&mut self, edit: &Edit) -> String {
        let (mut side, other) = (self.sides[edit.side].clone(), &self.sides[1 - edit.side]);
        let mut holder = if edit.is_lent {
            side.config.part(edit.holder)
        } else {
            side.holder(edit.holder).clone()
        };
        let followers = holder.followers();
        let mut answer = call(edit, &mut holder, &side, other);
        self.stopping_merges += usize::from(edit.verb == "merge" && holder.followers() < followers);
        if !edit.is_lent {
            *side.holder_mut(edit.holder) = holder;
        } else if answer.starts_with("ok") {
            answer = format!("{} after {answer}", outcome(put_back(&mut side.config, holder)));
        } else {
            answer = format!("Body after {answer}");
        }

        let holder = side.holder(edit.holder);
        let mut lines = vec![answer, holder.compared_to(other.holder(edit.holder))];
        if edit.holder != "config" {
            lines.push(holder.values(false));
            lines.push(format!("text: {}", saving::to_text(&holder.read()).unwrap()));
        }
        lines.push(side.config.values(true));
        self.sides[edit.side] = side;
        lines.join("\n")
    }
}

/// What `edit` does once its body has succeeded.
fn put_back(config: &mut Holder<'_>, lent: Holder<'_>) -> Result<(), Error> {
    let at = config.position(lent.read()[0].scope_name()).unwrap();
    if let Some(fault) = validate::other_target(lent.read()[0], config.read()[at]) {
        return Err(fault.into());
    }
    let mut edited = config.clone();
    edited.stores[at] = lent.stores[0].clone();
    stores::transact(&mut edited, stores::adopt_all)?;
    *config = edited;
    Ok(())
}

fn call<'t>(edit: &Edit, holder: &mut Holder<'t>, side: &Side<'t>, other: &Side<'t>) -> String {
    let (tables, words, argument) = (holder.tables, &edit.arguments, other.holder(edit.holder));
    match edit.verb {
        "reset" => {
            let target = holder.id(root::TARGET_NAMES, &words[0]);
            for mut store in holder.write() {
                store.reset(target);
            }
            "ok".into()
        }
        "copy" | "take" => {
            *holder =
                if edit.verb == "copy" { argument.clone() } else { side.config.part(edit.holder) };
            "ok".into()
        }
        "apply" => with_warnings(stores::apply(holder, &words[0])),
        "set_text" => with_warnings(stores::set_text(holder, &words[0], &words[1])),
        "set" | "set_default" | "get" | "unset" => holder.with_key(edit),
        "set_value" => {
            let [to, from] = [0, 1].map(|at| holder.attribute(&words[at]));
            let value = other.config.read().iter().find_map(|store| store.value_of(from)).unwrap();
            outcome(stores::set_value(holder, to, &value))
        }
        "unset_value" => {
            let id = holder.attribute(&words[0]);
            outcome(stores::unset(holder, id))
        }
        "apply_preset" => {
            let id = holder.id(root::PRESET_NAMES, &words[0]).unwrap();
            outcome(stores::apply_preset(holder, id))
        }
        "merge" => outcome(merge::merge(holder, argument)),
        "covers" => outcome(merge::covers(holder, argument)),
        "validate" if edit.holder == "config" => {
            let result = Error::unless_empty(validate::configuration(&holder.read()));
            format!("{} {}", outcome(result), validate::all_warnings(&holder.read()).len())
        }
        "adopt" | "validate" => {
            let outers = side.outers(holder.read()[0], words);
            let outers = Vec::from_iter(outers.iter().map(|store| store.view(tables)));
            if edit.verb == "adopt" {
                return outcome(stores::adopt(holder, &outers));
            }
            let chain = [holder.read(), outers].concat();
            let warnings = validate::warnings(chain[0], &chain);
            format!("{} {}", outcome(validate::store(&chain)), warnings.len())
        }
        "steps" => holder.run(words),
        verb => unreachable!("{verb}"),
    }
}

/// The kind of each fault. The engines word a refused merge in different numbers of faults.
fn outcome(result: Result<(), Error>) -> String {
    let Err(error) = result else { return "ok".into() };
    let mut kinds = Vec::from_iter(error.faults().iter().map(|fault| fault.kind()));
    kinds.dedup_by(|a, b| a == b && *a == FaultKind::Merge);
    Vec::from_iter(kinds.iter().map(|kind| format!("{kind:?}"))).join(" ")
}

fn with_warnings(result: Result<Vec<Warning>, Error>) -> String {
    match result {
        Ok(warnings) => format!("ok {}", warnings.len()),
        Err(error) => outcome(Err(error)),
    }
}
