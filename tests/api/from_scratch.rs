//! After any edits, each value is that of a plain evaluation from scratch.

use std::collections::BTreeMap;

use attrium::{Set, Store, Value};
use attrium_tests::gpu::*;
use attrium_tests::seeded;
use proptest::prelude::*;
use proptest::sample::select;

/// What was given since the target, and whether it is set. It knows nothing of the engine.
#[derive(Clone, Default)]
struct Model {
    target: Option<Target>,
    given: BTreeMap<Attr, (Value, bool)>,
}

fn int(value: impl Into<i128>) -> Value {
    Value::Int(value.into())
}

fn text(value: &str) -> Value {
    Value::String(value.into())
}

fn features(names: &[&str]) -> Value {
    Value::Set(names.iter().map(|&name| name.into()).collect())
}

impl Model {
    fn is_set(&self, attr: Attr) -> bool {
        self.given.get(&attr).is_some_and(|given| given.1)
    }

    fn int(&self, attr: Attr) -> i128 {
        let Value::Int(value) = self.value(attr) else { panic!("{attr} is not an integer") };
        value
    }

    fn name(&self, attr: Attr) -> String {
        let (Value::String(name) | Value::Member(name)) = self.value(attr) else { panic!() };
        name
    }

    fn has(&self, feature: &str) -> bool {
        matches!(self.value(Attr::Features), Value::Set(names) if names.iter().any(|it| it == feature))
    }

    fn value(&self, attr: Attr) -> Value {
        if let Some((value, _)) = self.given.get(&attr) {
            return value.clone();
        }
        match (attr, self.target) {
            (Attr::Platform, None) => Value::Member("ash".into()),
            (Attr::Platform, _) => Value::Member("cedar".into()),
            (Attr::Features, None) => features(&[]),
            (Attr::Features, _) => features(&["fp16", "matrix"]),
            (Attr::Stepping, target) => int(target.is_some()),
            (Attr::Opt, target) => int(3 * u8::from(target.is_some())),
            (Attr::Name, _) => text(""),
            (Attr::Align, _) => int(0),
            (Attr::Unroll, Some(Target::Pinned)) => int(3),
            (Attr::Label, Some(Target::Pinned)) => text("pinned"),
            _ => self.result(attr),
        }
    }

    fn result(&self, attr: Attr) -> Value {
        match attr {
            Attr::HasMatrix => {
                Value::Bool(self.has("matrix") && self.name(Attr::Platform) != "ash")
            }
            Attr::Unroll if self.int(Attr::Opt) < 2 => int(1),
            Attr::Unroll => {
                int(if self.value(Attr::HasMatrix) == Value::Bool(true) { 8 } else { 4 })
            }
            Attr::Share => {
                let share = 120_i128.checked_div(4 - self.int(Attr::Stepping));
                int(share.filter(|share| (0..=60).contains(share)).unwrap_or(30))
            }
            Attr::Label if self.is_set(Attr::Name) => self.value(Attr::Name),
            Attr::Label => text(match &*self.name(Attr::Platform) {
                "ash" => "small",
                "birch" => "acme",
                _ => "big",
            }),
            Attr::Cost => int((self.int(Attr::Unroll) << 2 | i128::from(self.has("matrix")))
                + self.int(Attr::Share)
                + self.name(Attr::Label).len() as i128
                + self.int(Attr::Align).min(0)),
            _ => unreachable!("{attr} is not modelled"),
        }
    }

    fn set(&mut self, attr: Attr, value: Value) {
        self.given.insert(attr, (value, true));
    }
}

#[derive(Clone, Debug)]
enum Edit {
    Set(Attr, Value),
    Apply(Vec<(Attr, Value)>),
    SetDefaultUnroll(u8),
    SetDefaultStepping(u8),
    Unset(Attr),
    Preset(Preset),
    Merge { opt: u8, label: Option<&'static str> },
    ThroughField(Platform),
    Json,
    Postcard,
    LoneStores,
}

fn assignment() -> impl Strategy<Value = (Attr, Value)> {
    let names = || select(&["", "acme", "é"][..]).prop_map(text);
    prop_oneof![
        select(Platform::ALL).prop_map(|it| (Attr::Platform, Value::Member(it.name().into()))),
        select(vec![&[][..], &["fp16"], &["fp16", "matrix"]])
            .prop_map(|it| (Attr::Features, features(it))),
        (0..7).prop_map(|it| (Attr::Stepping, int(it))),
        (0..4).prop_map(|it| (Attr::Opt, int(it))),
        (0..9).prop_map(|it| (Attr::Unroll, int(it))),
        (29..32).prop_map(|it| (Attr::Share, int(it))),
        (-2..2).prop_map(|it| (Attr::Align, int(it))),
        names().prop_map(|it| (Attr::Name, it)),
        names().prop_map(|it| (Attr::Label, it)),
    ]
}

fn edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        3 => assignment().prop_map(|(attr, value)| Edit::Set(attr, value)),
        2 => prop::collection::vec(assignment(), 0..4).prop_map(Edit::Apply),
        1 => (0..9_u8).prop_map(Edit::SetDefaultUnroll),
        1 => (0..7_u8).prop_map(Edit::SetDefaultStepping),
        4 => assignment().prop_map(|(attr, _)| Edit::Unset(attr)),
        1 => select(Preset::ALL).prop_map(Edit::Preset),
        1 => (0..4_u8, prop::option::of(Just("inner"))).prop_map(|(opt, label)| Edit::Merge { opt, label }),
        1 => select(Platform::ALL).prop_map(Edit::ThroughField),
        2 => select(&[Edit::Json, Edit::Postcard, Edit::LoneStores][..]),
    ]
}

fn set_typed(config: &mut Config, attr: Attr, value: &Value) -> Result<(), attrium::Error> {
    match (attr, value) {
        (Attr::Opt, &Value::Int(opt)) => config.set(kernel::OPT, opt as u8),
        (Attr::Unroll, &Value::Int(unroll)) => config.set(kernel::UNROLL, unroll as u8),
        (Attr::Name, Value::String(name)) => config.set(device::NAME, name),
        (Attr::Features, _) => config.set(device::FEATURES, value.to_string().parse::<Set<_>>()?),
        (Attr::Stepping, _) => config.set_text("Stepping", &value.to_string()).map(drop),
        _ => config.set_value(attr, value),
    }
}

fn through_json<S: serde::Serialize + serde::de::DeserializeOwned>(store: &S) -> S {
    serde_json::from_str(&serde_json::to_string(store).unwrap()).unwrap()
}

fn merge(config: &mut Config, model: &mut Model, opt: u8, label: Option<&str>) {
    let (mut callee, mut theirs) = (config.clone(), model.clone());
    callee.set(kernel::OPT, opt).unwrap();
    theirs.set(Attr::Opt, int(opt));
    if let Some(label) = label {
        callee.set(kernel::LABEL, label).unwrap();
        theirs.set(Attr::Label, text(label));
    }
    config.merge(&callee).unwrap();
    let before = model.clone();
    for attr in [Attr::Opt, Attr::Unroll] {
        if theirs.int(attr) > before.int(attr) {
            model.set(attr, theirs.value(attr));
        }
    }
    if theirs.is_set(Attr::Label) && !before.is_set(Attr::Label) {
        model.set(Attr::Label, theirs.value(Attr::Label));
    }
}

fn apply(edit: Edit, config: &mut Config, model: &mut Model) {
    let mut set_default = |attr, value| {
        if !model.is_set(attr) {
            model.given.insert(attr, (int(value), false));
        }
    };
    match edit {
        Edit::SetDefaultUnroll(value) => {
            config.set_default(kernel::UNROLL, value).unwrap();
            set_default(Attr::Unroll, value);
        }
        Edit::SetDefaultStepping(value) => {
            config.set_default(device::STEPPING, value).unwrap();
            set_default(Attr::Stepping, value);
        }
        Edit::Set(attr, value) => {
            set_typed(config, attr, &value).unwrap();
            model.set(attr, value);
        }
        Edit::Apply(items) => {
            let text: String =
                items.iter().map(|(attr, value)| format!("{attr}={value},")).collect();
            config.apply(&text).unwrap();
            for (attr, value) in items {
                model.set(attr, value);
            }
        }
        Edit::Unset(attr) => {
            match attr {
                Attr::Unroll => config.unset(kernel::UNROLL),
                Attr::Name => config.unset(device::NAME),
                _ => config.unset_value(attr),
            }
            model.given.remove(&attr);
        }
        Edit::Preset(preset) => {
            config.apply_preset(preset);
            model.set(Attr::Opt, int(3));
            model.set(Attr::Features, features(&["fp16", "matrix"]));
            if preset == Preset::FastAndFlat {
                model.set(Attr::Unroll, int(2));
            }
        }
        Edit::Merge { opt, label } => merge(config, model, opt, label),
        Edit::ThroughField(platform) => {
            config.device.set(device::PLATFORM, platform).unwrap();
            config.kernel.adopt(&config.device);
            config.block.adopt(&config.kernel, &config.device);
            model.set(Attr::Platform, Value::Member(platform.name().into()));
        }
        Edit::Json => assert_eq!(std::mem::replace(config, through_json(config)), *config),
        Edit::Postcard => {
            let read: Config =
                postcard::from_bytes(&postcard::to_allocvec(config).unwrap()).unwrap();
            assert_eq!(std::mem::replace(config, read), *config);
        }
        Edit::LoneStores => {
            let before = config.clone();
            (config.kernel, config.block) =
                (through_json(&config.kernel), through_json(&config.block));
            assert_eq!(*config, before);
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn formulas_are_always_current(
        target in prop::option::of(select(Target::ALL)),
        edits in prop::collection::vec(edit(), 1..20),
    ) {
        let mut config = target.map_or_else(Config::default, Config::for_target);
        let mut model = Model { target, ..Model::default() };
        for edit in edits {
            apply(edit, &mut config, &mut model);
            for (attr, value) in config.iter().filter(|it| ![Attr::Widths, Attr::Simd].contains(&it.0)) {
                prop_assert_eq!(value, model.value(attr), "{}", attr);
                prop_assert_eq!(config.iter_set().any(|it| it.0 == attr), model.is_set(attr), "{}", attr);
            }
        }
    }
}
