//! A target in a file, against the same table in the definitions.

use std::fs;
use std::path::Path;

use attrium::Loader;
use attrium_codegen::dynamic::DynamicConfig;
use attrium_codegen::{Analysis, OneFile};
use attrium_engine::stores::{self, ConfigStores, Stores};
use attrium_engine::write::Source;
use attrium_engine::{Error, merge, saving};
use attrium_tests::mixed::{self, Random, Registry, Ty, Val};

fn analyze(text: &str) -> Analysis {
    let mut analysis = attrium_solve::analyze(Path::new("registry.toml"), &OneFile(text));
    analysis.tables.target_files = attrium::__private::target_files!();
    analysis
}

/// The registry with `table` among its targets. The table's lines keep their numbers, less one.
fn with_built_in(registry: &str, name: &str, table: &str) -> Analysis {
    analyze(&format!("[targets.{name}]\n{table}\n{registry}"))
}

fn load<'t>(
    analysis: &'t Analysis,
    name: &str,
    table: &str,
) -> Result<attrium::Loaded<DynamicConfig<'t>>, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(format!("{name}.toml"));
    fs::write(&path, table).unwrap();
    Loader::over(DynamicConfig::new(&analysis.tables, None)).target_file(path).load()
}

fn random_table(registry: &Registry, random: &mut Random) -> String {
    let mut table = String::from(random.pick(&["", "inherits = 'chip'\n", "inherits = 'chip'\n"]));
    table += random.pick(&["", "", "presets = ['base']\n", "presets = ['tuned', 'base']\n"]);
    for slot in registry.slots.iter().filter(|it| (it.name, it.scope) != ("Align", 2)) {
        if slot.is_read_only || random.below(3) != 0 {
            continue;
        }
        let value = match (slot.ty, random.value(slot.ty)) {
            (Ty::Features, Val::Int(set)) => {
                let sign = random.pick(&["", "+", "-"]);
                format!(
                    "{:?}",
                    Vec::from_iter(mixed::members(set).iter().map(|it| [sign, it].concat()))
                )
            }
            (ty, value) => mixed::text(ty, &value),
        };
        table += &format!("values.{} = {value}\n", slot.name);
    }
    table
}

/// Makes one random call, and says whether it was accepted.
fn call<'t>(
    config: &mut DynamicConfig<'t>,
    earlier: &DynamicConfig<'t>,
    registry: &Registry,
    random: &mut Random,
) -> bool {
    let slot = &registry.slots[random.below(registry.slots.len())];
    let text = format!("{}={}", slot.name, mixed::text(slot.ty, &random.value(slot.ty)));
    let tables = config.tables();
    let id = tables.attributes().find(|it| it.name() == slot.name).unwrap().id;
    match random.below(9) {
        0..3 => stores::apply(config, &text).is_ok(),
        3..6 => stores::unset(config, id).is_ok(),
        6 => stores::apply_preset(config, random.below(2) as u16).is_ok(),
        7 => merge::merge(config, earlier).is_ok(),
        _ => {
            let edits = tables.preset_edits(random.below(2) as u16);
            let write = |stores: &mut [attrium_engine::write::StoreMut<'_>]| {
                stores::write_each(stores, |writer| {
                    edits.iter().for_each(|edit| writer.apply(edit, Source::Implicit));
                    writer.finish();
                });
            };
            stores::transact(config, write).is_ok()
        }
    }
}

/// Every value and set flag, the fingerprint, whether it is valid, and how it is stored.
fn observed(
    config: &DynamicConfig<'_>,
    earlier: &DynamicConfig<'_>,
) -> impl PartialEq + std::fmt::Debug + use<> {
    let (views, mut values) = (config.views(), Vec::new());
    for &store in views.as_ref() {
        for (attribute, slot) in store.attributes() {
            values.push((store.value(attribute.row.ty, slot), store.is_set(slot)));
        }
    }
    let mut stored =
        attrium_engine::serial::write_config(config, serde_json::value::Serializer).unwrap();
    let fresh = DynamicConfig::new(config.tables(), None);
    let read_back = attrium_engine::serial::read_config(fresh, &stored).unwrap();
    assert!(
        read_back.views().as_ref() == views.as_ref() && read_back.target_id() == config.target_id()
    );
    stored["target"].take();
    let checks = (stores::validate(config), merge::covers(config, earlier));
    (values, stores::fingerprint(config), checks, saving::to_text(views.as_ref()), stored)
}

#[test]
fn both_agree_after_any_calls() {
    let mut compared = 0;
    for seed in 0..120 {
        let (registry, random) = (&Registry::new(seed), &mut Random(seed));
        let plain = analyze(&registry.toml());
        if !plain.is_valid() {
            continue;
        }
        for attempt in 0..4 {
            let (name, table) = (format!("t{seed}-{attempt}"), random_table(registry, random));
            let built_in = with_built_in(&registry.toml(), &name, &table);
            let loaded = load(&plain, &name, &table);
            assert_eq!(loaded.is_ok(), built_in.is_valid(), "{table}{}", registry.toml());
            let Ok(loaded) = loaded else { continue };
            let mut configs = [loaded.into_config(), DynamicConfig::new(&built_in.tables, Some(0))];
            let mut earlier = configs.clone();
            for step in 0..30 {
                let [ours, theirs] = [0, 1].map(|at| observed(&configs[at], &earlier[at]));
                assert_eq!(ours, theirs, "seed {seed}, step {step}\n{table}");
                if step % 7 == 3 {
                    earlier = configs.clone();
                }
                let seed = random.below(1 << 30) as u64;
                let [ours, theirs] = [0, 1]
                    .map(|at| call(&mut configs[at], &earlier[at], registry, &mut Random(seed)));
                assert_eq!(ours, theirs);
            }
            compared += 1;
        }
    }
    assert!(compared > 40, "only {compared} targets were valid");
}

#[test]
fn a_mistake_gets_the_checkers_message_and_line() {
    const REGISTRY: &str = r#"
        [properties.Feature.members]
        fp64 = {}
        soft = { conflicts = ["fp64"] }
        [attributes]
        Slm = { type = "u8", default = 8, max = 128, deprecated_aliases = ["Lds"] }
        Slots = { type = "u8", formula = "64 / Slm" }
        Features = { type = "Feature" }
        [targets.dg2]
        values = { Features = ["fp64"] }
        [presets.small]
        [rules.even]
        check = "Slm % 2 == 0"
    "#;
    let plain = analyze(REGISTRY);
    for mistake in [
        "doc = 3",
        "inherit = 'dg2'",
        "colour = 'red'",
        "inherits = 'dg22'",
        "inherits = 'small'",
        "inherits = true",
        "inherits = [1]",
        "presets = 'small'",
        "presets = ['smal']",
        "presets = ['dg2']",
        "values = []",
        "values = { Slm = 200 }",
        "values = { Slm = 'many' }",
        "values = { Slmm = 2 }",
        "values = { Slots = 2 }",
        "values = { small = true }",
        "values = { Features = ['+fp46'] }",
        "values = { Features = ['fp64', '-soft'] }",
        "inherits = 'dg2'\nvalues.Features = ['+soft']",
        "values.Features = []\nvalues.Slm = 3",
        "values = { Slm = 0 }",
        "doc = A chip",
        "values = { Lds = 2 }",
        "inherits = 'dg2'\nvalues = { Features = ['soft'] }",
    ] {
        let table = format!("# A new chip.\n{mistake}\n");
        let built_in = with_built_in(REGISTRY, "dg3", &table);
        let expected = built_in.diagnostics.iter().next().unwrap();
        let place = built_in.diagnostics.locate(expected.place().unwrap());
        let (origin, message) = match load(&plain, "dg3", &table) {
            Ok(loaded) => (
                loaded.warnings()[0].origin().map(String::from),
                loaded.warnings()[0].message().to_owned(),
            ),
            Err(error) => (
                error.faults()[0].origin().map(String::from),
                error.faults()[0].message().to_owned(),
            ),
        };
        assert!(message.starts_with(&expected.message), "{message}\nis not\n{}", expected.message);
        let expected_origin = format!("dg3.toml:{}:{}", place.line - 1, place.column);
        assert!(origin.as_ref().unwrap().ends_with(&expected_origin), "{mistake}: {origin:?}");
    }
}
