//! The laws of a store, which hold wherever two features meet.
//!
//! Each seeded registry gets a long run of random calls, which also go to a model that works out
//! every value from scratch. After each call, both must agree on whether it was refused, on every
//! value and set flag, and on whether the result is valid. A refused call must have changed nothing.

mod large;
mod model;
#[macro_use]
mod typed;

use std::fmt::Debug;

use attrium::{Error, Loader, Named, Value};
use attrium_tests::mixed::{self, Random, Registry, Ty, Val};
use serde::Serialize;
use serde::de::DeserializeOwned;

use model::{Model, Refused, closure, disable, enable};
use typed::{Fields, KEYS, KeyCall, Typed};

include!(concat!(env!("OUT_DIR"), "/mixed.rs"));

const RUNS: usize = 60;
const CALLS_IN_A_RUN: usize = 25;

/// A configuration, and what it should hold.
#[derive(Clone)]
struct Pair<'r, C> {
    config: C,
    model: Model<'r>,
}

/// What was called, and what the configuration and the model each made of it.
type Outcome = (String, Result<(), Error>, Result<(), Refused>);

fn run<C: Typed>(seed: u64) {
    let (registry, random) = (&Registry::new(seed), &mut Random(seed));
    for _ in 0..RUNS {
        let has_target = random.below(2) == 0;
        let mut pair =
            Pair { config: C::start(has_target), model: Model::new(registry, has_target) };
        // A callee or a request is an earlier state of this run, after a few calls of its own.
        let mut other = pair.clone();
        for _ in 0..CALLS_IN_A_RUN {
            if random.below(3) == 0 {
                other = pair.clone();
            }
            for _ in 0..random.below(3) {
                other.step(random, &pair);
            }
            pair.step(random, &other);
            pair.check_reads(&other);
        }
    }
}

fn assert_reads_back<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    let mut cbor = Vec::new();
    ciborium::into_writer(value, &mut cbor).unwrap();
    assert_eq!(ciborium::from_reader::<T, _>(&cbor[..]).unwrap(), *value);
    assert_eq!(postcard::from_bytes::<T>(&postcard::to_allocvec(value).unwrap()).unwrap(), *value);
    assert_eq!(serde_json::from_slice::<T>(&serde_json::to_vec(value).unwrap()).unwrap(), *value);
}

impl<C: Typed> Pair<'_, C> {
    /// Makes one random call that writes.
    fn step(&mut self, random: &mut Random, other: &Self) {
        let before = self.clone();
        let (call, found, expected) = match random.below(16) {
            0..4 => self.call_key(random),
            4 => self.set_members(random),
            5 => self.set_by_name(random),
            6 | 7 => self.apply(random),
            8 => self.apply_preset(random),
            9 => self.edit_store(random),
            10 => self.take_kernel(random, other),
            11 | 12 => self.write_view(random),
            _ => ("merge".into(), self.config.merge(&other.config), self.model.merge(&other.model)),
        };
        let context = || {
            let toml = before.model.registry.toml();
            format!("{call}\non {:?}\nwith {:?}\nof {toml}", before.config, other.config)
        };
        let expected = expected.and_then(|()| self.model.settle());
        assert_eq!(found.is_ok(), expected.is_ok(), "{found:?} from {}", context());
        if found.is_err() {
            assert_eq!(self.config, before.config, "{}", context());
            self.model = before.model.clone();
        }
        let slots = self.model.registry.slots.iter().zip(&self.model.states);
        let items = slots.map(|(slot, it)| (item(slot, &it.value), it.is_set));
        assert_eq!(self.config.contents(), Vec::from_iter(items), "{}", context());
    }

    /// Checks the calls that only read.
    fn check_reads(&self, other: &Self) {
        let Self { config, model } = self;
        assert_eq!(config.check().is_ok(), model.is_valid(), "{config:?}");
        let spills = model.number(model.slot("Total")) > 20;
        assert_eq!(config.spills().ok(), model.is_valid().then_some(spills), "{config:?}");

        let covers = config.covers(&other.config);
        let (ours, theirs) = (&config, &other.config);
        assert_eq!(covers.is_ok(), model.covers(&other.model), "{covers:?}: {ours:?} {theirs:?}");
        let states = || model.states.iter().zip(&other.model.states);
        assert_eq!(config.values_eq(theirs), states().all(|(a, b)| a.value == b.value));
        let are_alike = states().all(|(a, b)| (&a.value, a.is_set) == (&b.value, b.is_set));
        assert_eq!(config.fingerprint() == theirs.fingerprint(), are_alike);

        assert_reads_back(config);
        config.assert_stores_read_back();
        self.check_text();
        self.check_adopt(other);
    }

    /// Text gives back every value that is set, and so does a `Loader` if the result is valid.
    fn check_text(&self) {
        let fresh = Model::new(self.model.registry, self.model.has_target);
        let mut states = self.model.states.iter().zip(&fresh.states);
        let is_computed = states.any(|(it, fresh)| {
            !it.is_set && !it.follows && (fresh.follows || it.remembered != fresh.remembered)
        });
        let (Ok(text), false) = (self.config.to_text(), is_computed) else { return };
        let mut config = C::start(self.model.has_target);
        config.apply(&text).unwrap();
        assert_eq!(config, self.config, "{text}");

        let loader = self.config.target().iter().fold(Loader::new(), |it, to| it.target(to.name()));
        let loaded = loader.text(text).load().map(attrium::Loaded::into_config);
        assert_eq!(loaded.ok(), self.model.is_valid().then_some(config));
    }

    /// A lone kernel that adopts another device is as it would be beside that device.
    fn check_adopt(&self, other: &Self) {
        let (mut expected, mut config) = (other.model.clone(), other.config.clone());
        expected.take_scope(&self.model, 1);
        let is_accepted = expected.settle_scopes(|scope| scope == 1).is_ok();
        let is_comparable = config.take_kernel(&self.config).is_ok();
        let adopted = self.config.adopts_as(&other.config, &config);
        assert_eq!(adopted.is_ok(), is_accepted);
        assert!(!is_comparable || adopted == Ok(true));
        assert!(self.config.adopts_as(&C::start(!self.model.has_target), &config).is_err());
    }

    /// A slot that can be written, and a value for it.
    fn assignment(&self, random: &mut Random, scope: Option<usize>) -> (usize, Val) {
        let slots = &self.model.registry.slots;
        let is_fit = |&at: &usize| {
            !slots[at].is_read_only && scope.is_none_or(|scope| scope == slots[at].scope)
        };
        let at = random.pick(&Vec::from_iter((0..slots.len()).filter(is_fit)));
        (at, random.value(slots[at].ty))
    }

    fn call_key(&mut self, random: &mut Random) -> Outcome {
        let call = random.pick(&[KeyCall::Set, KeyCall::Set, KeyCall::SetDefault, KeyCall::Unset]);
        let (name, model) = (random.pick(&KEYS), &mut self.model);
        let at = model.slot(name);
        let value = random.value(model.registry.slots[at].ty);
        let found = self.config.call_key(call, name, &value);
        let mut expected = require_closed(model.registry.slots[at].ty, &value);
        let description = format!("{call:?} {name} {value:?}");
        match call {
            KeyCall::Set => model.set(at, value),
            KeyCall::SetDefault => model.set_default(at, value),
            KeyCall::Unset => {
                model.unset(at);
                expected = Ok(());
            }
        }
        (description, found, expected)
    }

    fn set_members(&mut self, random: &mut Random) -> Outcome {
        let members = [0; 2].map(|_| random.below(mixed::FEATURES.len()));
        let set = Val::Int(enable(0, 1 << members[0] | 1 << members[1]));
        self.model.set(self.model.slot("Features"), set);
        (format!("set {members:?}"), self.config.set_members(members), Ok(()))
    }

    /// `set_text`, `set_value` or `unset_value`.
    fn set_by_name(&mut self, random: &mut Random) -> Outcome {
        let (at, value) = self.assignment(random, None);
        let slots = &self.model.registry.slots;
        let (name, ty) = (slots[at].name, slots[at].ty);
        let attr = C::Attr::from_name(name).unwrap();
        let (call, found) = match (random.below(4), ty, &value) {
            (0, ..) => {
                (0..slots.len())
                    .filter(|&it| slots[it].name == name)
                    .for_each(|it| self.model.unset(it));
                return (format!("unset {name}"), self.config.unset_value(attr), Ok(()));
            }
            (1, ..) if ty != Ty::Text => {
                let found = self.config.set_text(name, "").map(drop);
                return (format!("{name} from empty text"), found, Err(Refused));
            }
            (2, Ty::Features, &Val::Int(set)) => {
                let names = Value::Set(mixed::members(set).into_iter().map(String::from).collect());
                let (found, expected) =
                    (self.config.set_value(attr, &names), require_closed(ty, &value));
                self.model.set(at, value);
                return (format!("set_value {names}"), found, expected);
            }
            (2, Ty::Int(..), &Val::Int(it)) => {
                ("set_value", self.config.set_value(attr, &Value::Int(it)))
            }
            _ => ("set_text", self.config.set_text(name, &mixed::text(ty, &value)).map(drop)),
        };
        self.model.set_everywhere(at, &value);
        (format!("{call} {name} {value:?}"), found, Ok(()))
    }

    fn apply(&mut self, random: &mut Random) -> Outcome {
        let (mut items, features) = (Vec::new(), self.model.slot("Features"));
        for _ in 0..1 + random.below(3) {
            if random.below(4) == 0 {
                let (member, sign) =
                    (random.below(mixed::FEATURES.len()), random.pick(&['+', '-']));
                let switch = if sign == '+' { enable } else { disable };
                self.model
                    .set(features, Val::Int(switch(self.model.number(features), 1 << member)));
                items.push(format!("{sign}{}", mixed::FEATURES[member]));
            } else {
                let (at, value) = self.assignment(random, None);
                self.model.set_everywhere(at, &value);
                items.push(item(&self.model.registry.slots[at], &value));
            }
        }
        let text = items.join(", ");
        (format!("apply {text}"), self.config.apply(&text).map(drop), Ok(()))
    }

    fn apply_preset(&mut self, random: &mut Random) -> Outcome {
        let position = random.below(2);
        for (at, value) in self.model.registry.presets[..=position].iter().flatten() {
            self.model.set_everywhere(*at, value);
        }
        (format!("preset {position}"), self.config.preset(position), Ok(()))
    }

    fn edit_store(&mut self, random: &mut Random) -> Outcome {
        let scope = random.below(mixed::SCOPES.len());
        let (at, value) = self.assignment(random, Some(scope));
        let mut written = self.model.clone();
        written.set_everywhere(at, &value);
        self.model.take_scope(&written, scope);
        let text = item(&self.model.registry.slots[at], &value);
        (format!("edit {scope} {text}"), self.config.edit_store(scope, &text), Ok(()))
    }

    fn take_kernel(&mut self, random: &mut Random, other: &Self) -> Outcome {
        if random.below(4) == 0 {
            let found = self.config.take_kernel(&C::start(!self.model.has_target));
            return ("a kernel of another target".into(), found, Err(Refused));
        }
        self.model.take_scope(&other.model, 1);
        ("the other's kernel".into(), self.config.take_kernel(&other.config), Ok(()))
    }

    fn write_view(&mut self, random: &mut Random) -> Outcome {
        let (old, is_edit) = (self.model.fields(), random.below(2) == 0);
        let mut new = old;
        for _ in 0..1 + random.below(2) {
            match random.below(7) {
                0 => new.atomics ^= true,
                1 => new.int64 ^= true,
                2 => new.opt = random.below(4) as u8,
                3 => new.regs = random.pick(&[None, Some(2), Some(100)]),
                4 => new.fast_math ^= true,
                5 => new.unroll = random.below(9) as u8,
                _ => new.total ^= 1,
            }
        }
        let expected = self.model.write_fields(old, new, is_edit);
        let found = if is_edit { self.config.edit_view(new) } else { self.config.write_view(new) };
        if found.is_ok() && !is_edit {
            let once = self.config.clone();
            self.config.write_view(new).unwrap();
            assert_eq!(self.config, once, "writing {new:?} again changes it");
        }
        (format!("view {new:?}, through `edit`: {is_edit}"), found, expected)
    }
}

impl Model<'_> {
    fn take_scope(&mut self, other: &Self, scope: usize) {
        for (at, slot) in self.registry.slots.iter().enumerate() {
            if slot.scope == scope {
                self.states[at] = other.states[at].clone();
            }
        }
    }

    fn fields(&self) -> Fields {
        let byte = |name| self.number(self.slot(name)) as u8;
        Fields {
            atomics: byte("Features") & 2 != 0,
            int64: byte("Features") & 1 != 0,
            opt: byte("Opt"),
            regs: self.states[self.slot("Regs")].is_set.then(|| byte("Regs")),
            fast_math: byte("FastMath") != 0,
            unroll: byte("Unroll"),
            total: byte("Total"),
        }
    }

    /// Writes the fields that differ. Each must then read back, and unless `is_edit` so must the rest.
    fn write_fields(&mut self, old: Fields, new: Fields, is_edit: bool) -> Result<(), Refused> {
        let values = |it: Fields| {
            let regs = it.regs.map_or(-1, i128::from);
            [
                it.atomics.into(),
                it.int64.into(),
                it.opt.into(),
                regs,
                it.fast_math.into(),
                it.unroll.into(),
            ]
        };
        let names = ["Features", "Features", "Opt", "Regs", "FastMath", "Unroll"];
        let (old, new) = (values(old), values(new));
        for field in (0..names.len()).filter(|&field| old[field] != new[field]) {
            let at = self.slot(names[field]);
            match (field, new[field]) {
                (0 | 1, 1) => self.set(at, Val::Int(enable(self.number(at), 2 >> field))),
                (0 | 1, _) => self.set(at, Val::Int(disable(self.number(at), 2 >> field))),
                (_, -1) => self.unset(at),
                (_, value) => self.set(at, Val::Int(value)),
            }
        }
        self.settle()?;
        let read = values(self.fields());
        let is_right =
            |field: usize| read[field] == new[field] || is_edit && old[field] == new[field];
        if (0..names.len()).all(is_right) { Ok(()) } else { Err(Refused) }
    }
}

fn item(slot: &mixed::Slot, value: &Val) -> String {
    format!("{}={}", slot.name, mixed::text(slot.ty, value))
}

fn require_closed(ty: Ty, value: &Val) -> Result<(), Refused> {
    match (ty, value) {
        (Ty::Features, &Val::Int(set)) if closure(set) != set => Err(Refused),
        _ => Ok(()),
    }
}
