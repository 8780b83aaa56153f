//! Rust's answer to each edit, in the words of `replay.hpp`.

use attrium_engine::report::Report;
use attrium_engine::store::{Store, StoreRef};
use attrium_engine::stores::{self, Stores};
use attrium_engine::tables::{At, Namespace, Tables, root};
use attrium_engine::write::{Source, StoreMut};
use attrium_engine::{Error, FaultKind, Warning, fingerprint, merge, pipeline, saving, validate};

use super::edits::Edit;
use super::registry::SCOPES;

/// A configuration, or one of its stores.
#[derive(Clone)]
struct Holder<'t> {
    tables: &'t Tables,
    target: Option<u16>,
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

    fn part(&self, holder: &str) -> Self {
        match self.position(holder) {
            Some(at) => Self { stores: vec![self.stores[at].clone()], ..*self },
            None => self.clone(),
        }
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
            self.write()[at].unset(ty, slot);
        } else {
            let value = edit.value.as_ref().unwrap();
            let checked = match Report::expect(|report| attribute.check_value(value, report)) {
                Ok(checked) => checked,
                Err(error) => return outcome(Err(error)),
            };
            match edit.verb {
                "set" => self.write()[at].apply(&[checked], Source::Explicit),
                _ if is_set => return "ok".into(),
                _ => self.write()[at].apply(&[checked], Source::Implicit),
            }
        }
        if tables.is_exported(slot) {
            stores::adopt(&mut self.write());
        }
        "ok".into()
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

    fn state(&self) -> String {
        let (views, mut lines) = (self.read(), Vec::new());
        for store in &views {
            for (attribute, slot) in store.attributes() {
                let (value, is_set) = (store.value(attribute.row.ty, slot), store.is_set(slot));
                let (scope, name) = (store.scope_name(), attribute.name());
                lines.push(format!("{scope} {name} {value} {}", u8::from(is_set)));
            }
        }
        for scope in SCOPES {
            let store = views[self.position(scope).unwrap()];
            let text = saving::to_text(&[store]).unwrap();
            lines.push(format!("{:032x} {text}", fingerprint::store(store)));
        }
        let target = self.target.map(|id| self.tables.target_name(id));
        lines.push(format!("{:032x}", fingerprint::configuration(target, &views)));
        lines.push(format!("{:032x}", fingerprint::values(&views)));
        lines.join("\n")
    }
}

pub(super) struct Engine<'t> {
    configs: [Holder<'t>; 2],
}

impl<'t> Engine<'t> {
    pub(super) fn new(tables: &'t Tables) -> Self {
        let config = stores::DynamicConfig::new(tables, None);
        let stores = config.views().as_ref().iter().map(|store| store.to_store()).collect();
        let config = Holder { tables, target: None, stores };
        Self { configs: [config.clone(), config] }
    }

    /// The outcome, how the two sides then compare, and all that the edited one holds.
    pub(super) fn answer(&mut self, edit: &Edit) -> String {
        let (config, other) = (&self.configs[edit.side], &self.configs[1 - edit.side]);
        let (mut holder, argument) = (config.part(edit.holder), other.part(edit.holder));
        let outcome = call(edit, &mut holder, &argument, [config, other]);
        let is_equal = holder.stores == argument.stores
            && (edit.holder != "config" || holder.target == argument.target);
        let has_same_values =
            holder.read().iter().zip(argument.read()).all(|(a, b)| a.has_same_values(b));

        let config = &mut self.configs[edit.side];
        match config.position(edit.holder) {
            Some(at) => config.stores[at] = holder.stores.remove(0),
            None => *config = holder,
        }
        let [is_equal, has_same_values] = [is_equal, has_same_values].map(u8::from);
        format!("{outcome}\n{is_equal} {has_same_values}\n{}", config.state())
    }
}

fn call<'t>(
    edit: &Edit,
    holder: &mut Holder<'t>,
    argument: &Holder<'t>,
    [config, other]: [&Holder<'t>; 2],
) -> String {
    let (tables, words) = (holder.tables, &edit.arguments);
    let chain = config.position(edit.holder).map(|at| {
        let views = config.read();
        validate::chain(views[at], &views)
    });
    match edit.verb {
        "reset" => {
            let target = holder.id(root::TARGET_NAMES, &words[0]);
            holder.target = target;
            for mut store in holder.write() {
                store.reset(target);
            }
        }
        "copy" => *holder = argument.clone(),
        "apply" => return with_warnings(stores::apply(tables, &mut holder.write(), &words[0])),
        "set_text" => {
            let result = stores::set_text(tables, &mut holder.write(), &words[0], &words[1]);
            return with_warnings(result);
        }
        "set" | "set_default" | "get" | "unset" => return holder.with_key(edit),
        "set_value" => {
            let [to, from] = [0, 1].map(|at| holder.attribute(&words[at]));
            let value = other.read().iter().find_map(|store| store.value_of(from)).unwrap();
            return outcome(stores::set_value(tables, &mut holder.write(), to, &value));
        }
        "unset_value" => {
            let id = holder.attribute(&words[0]);
            stores::unset(tables, &mut holder.write(), id);
        }
        "apply_preset" => {
            let id = holder.id(root::PRESET_NAMES, &words[0]).unwrap();
            stores::write(&mut holder.write(), &tables.preset_edits(id));
        }
        "merge" => return outcome(merge::merge(holder, argument)),
        "covers" => return outcome(merge::covers(holder, argument)),
        "adopt" => match chain {
            Some(chain) => chain[1..].iter().for_each(|&outer| holder.write()[0].adopt(outer)),
            None => stores::adopt(&mut holder.write()),
        },
        "validate" => {
            let (result, warnings) = match chain {
                Some(chain) => (validate::store(&chain), validate::warnings(&chain)),
                None => (
                    Error::unless_empty(validate::configuration(&config.read())),
                    validate::all_warnings(&config.read()),
                ),
            };
            return format!("{} {}", outcome(result), warnings.len());
        }
        "steps" => return holder.run(words),
        verb => unreachable!("{verb}"),
    }
    "ok".into()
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
