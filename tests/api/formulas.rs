//! Formulas: failing, stale stores, stored data, views and explanations.

use attrium::{FaultKind, Loader, Store, View};
use attrium_tests::assert_refused;
use attrium_tests::gpu::*;
use serde_json::json;

#[test]
fn a_formula_takes_no_value_and_the_error_shows_it() {
    let mut config = Config::default();
    let formula = r#"Features.has("matrix")"#;
    for text in ["HasMatrix", "HasMatrix=false"] {
        assert_refused!(config.apply(text), "`HasMatrix` can't be given a value", formula);
    }
    assert_refused!(config.set_text("HasMatrix", "true"), formula);
    assert_refused!(config.set_value(Attr::HasMatrix, &attrium::Value::Bool(true)), formula);
    assert_eq!(config, Config::default());
}

#[test]
fn a_write_that_leaves_a_formula_without_a_result_is_refused_with_its_cause() {
    let mut config = Config::for_target(Target::Big);
    for (stepping, cause) in [(4, "division by zero"), (3, "at most 60, not 120"), (5, "not -120")]
    {
        let read = format!("Stepping = {stepping}");
        assert_refused!(config.set(device::STEPPING, stepping), "`Share`", cause, &read);
        assert_eq!(config, Config::for_target(Target::Big));
    }
    let error = config.apply("Stepping=4").unwrap_err();
    assert_eq!(error.faults()[0].kind(), FaultKind::Formula);
    assert!(error.faults()[0].attributes().eq(["Share"]));

    config.apply("Stepping=4, Share=7").unwrap();
    assert_refused!(config.unset(kernel::SHARE), "`Share`", "division by zero");
    assert_eq!(config.get(kernel::SHARE), 7);
}

#[test]
fn old_data_in_which_a_formula_fails_opens_but_is_not_valid() {
    let data = json!({ "values": { "device": { "Stepping": 4 } } });
    let config: Config = serde_json::from_value(data).unwrap();
    assert_eq!(config.get(device::STEPPING), 4);
    assert_refused!(config.validate(), "`Share`", "division by zero");
    assert_refused!(Pipeline::Compile.steps(&config), "`Share`");
    assert_refused!(config.block.validate(&config.kernel, &config.device), "`Share`");
}

mod widths {
    attrium::registry!("registries/widths.toml");
}

#[test]
fn a_lone_store_may_remember_a_result_that_a_formula_no_longer_gives() {
    use widths::{device, kernel};

    let data = json!({ "values": { "Bytes": 256, "Width": 0 } });
    let (mut store, mut device): (kernel::Attrs, _) =
        (serde_json::from_value(data).unwrap(), device::Attrs::default());
    assert_refused!(store.validate(&device), "`Width` as 0", "call `adopt`");
    for (is_wide, rows) in [(false, 8), (true, 4)] {
        device.set(device::IS_WIDE, is_wide).unwrap();
        store.adopt(&device).unwrap();
        assert_eq!(store.get(kernel::ROWS), rows);
    }
}

#[test]
fn a_lone_store_is_refused_until_it_adopts() {
    let config = Config::for_target(Target::Big);
    let (mut device, mut kernel) = (config.device.clone(), config.kernel.clone());
    let mut block = config.block.clone();
    device.set(device::PLATFORM, Platform::Ash).unwrap();
    assert_eq!(kernel.get(kernel::UNROLL), 8);
    assert_refused!(kernel.validate(&device), "`HasMatrix`", "call `adopt`");
    assert_refused!(block.validate(&kernel, &device), "the `kernel` store is stale");
    assert_refused!(block.adopt(&kernel, &device), "the `kernel` store is stale");

    kernel.adopt(&device).unwrap();
    block.adopt(&kernel, &device).unwrap();
    assert_eq!(kernel.get(kernel::UNROLL), 4);
    block.validate(&kernel, &device).unwrap();
}

#[test]
fn a_loader_is_judged_at_its_end_and_before_code() {
    let failing = || Loader::<Config>::new().text("Stepping=4");
    assert_eq!(failing().text("Share=7").load().unwrap().config().get(kernel::SHARE), 7);

    let mut has_run = false;
    let loader = failing().then("probe", |_| {
        has_run = true;
        Ok(())
    });
    let error = loader.text("Share=7").load().unwrap_err();
    assert!(matches!(error.faults(), [only] if only.origin() == Some("text `Stepping=4`")));
    assert!(!has_run);
}

#[test]
fn following_a_formula_counts_in_equality_but_not_in_fingerprints() {
    let (following, mut given) = (kernel::Attrs::default(), kernel::Attrs::default());
    given.set_default(kernel::UNROLL, following.get(kernel::UNROLL)).unwrap();
    assert_ne!(following, given);
    assert_eq!(following.fingerprint(), given.fingerprint());
    given.unset(kernel::UNROLL).unwrap();
    assert_eq!(following, given);
}

#[test]
fn a_lone_store_is_written_with_what_it_remembers_and_without_what_it_follows() {
    let mut config = Config::default();
    config.apply("Name=x, Stepping=1, Unroll=2").unwrap();
    let values = json!({
        "Opt": 0, "Align": 0, "Unroll": 2,
        "Platform": "ash", "Stepping": 1, "Name": "x", "Widths": ["x16", "x8"], "HasMatrix": false,
    });
    let written =
        json!({ "target": null, "values": values, "set": ["Unroll", "Name"], "computed": [] });
    assert_eq!(serde_json::to_value(&config.kernel).unwrap(), written);
}

#[test]
fn reading_ignores_a_formulas_old_result_and_an_outer_value_that_is_not_needed() {
    let read = serde_json::from_value::<kernel::Attrs>;
    let ignored = json!({ "values": { "Simd": "x32", "Features": ["fp64"] }, "set": ["Features"] });
    assert_eq!(read(ignored).unwrap(), kernel::Attrs::default());
    assert_refused!(read(json!({ "values": { "Simd": "x8" }, "set": ["Simd"] })), "can't be given");
    assert_refused!(read(json!({ "values": { "Cost": 1 } })), "scope `block`");
}

#[test]
fn a_view_reads_a_formula_and_never_writes_it() {
    #[derive(View)]
    #[attrium(config = Config, scope = kernel)]
    struct Options {
        unroll: u8,
        simd: Width,
        #[attrium(key = device::FEATURES, has = Feature::Matrix)]
        matrix: bool,
    }
    let mut config = Config::for_target(Target::Big);
    // The view still holds the old result of `Unroll`, so it is not clear what is meant.
    let options = Options { simd: Width::X16, matrix: false, ..Options::from(&config) };
    assert_refused!(options.write_to(&mut config), "`unroll`", "`edit`");
    let edit = |options: &mut Options| {
        (options.simd, options.matrix) = (Width::X16, false);
        Ok(())
    };
    config.edit(edit).unwrap();
    let Options { unroll, simd, .. } = Options::from(&config);
    assert_eq!((unroll, simd, config.is_set(kernel::UNROLL)), (4, Width::X8, false));
}

#[test]
fn the_loader_keeps_formulas_current_explains_them_and_blames_their_inputs() {
    let loader = Loader::<Config>::new().target("big");
    let loaded = loader.then("probe", |it| it.set(device::PLATFORM, Platform::Ash)).load().unwrap();
    expect_test::expect![[r#"
        Unroll = 4 (not set)
          default formula   if Opt < 2 { 1 } else if HasMatrix { 8 } else { 4 }
          the formula read  Opt = 3, HasMatrix = false"#]]
    .assert_eq(&loaded.explain("Unroll").unwrap().to_string());
    let broken = Loader::<Config>::new().text("Stepping=4, Opt=1").load();
    assert_refused!(broken, "text `Stepping=4`: the formula of `Share` fails");
}

#[test]
fn a_warning_rule_is_no_error_and_shows_only_the_members_that_it_asks_about() {
    let loaded = Loader::<Config>::new().text("Stepping=1, +matrix, +fp64").load().unwrap();
    let [warning] = loaded.warnings() else { panic!("{:?}", loaded.warnings()) };
    assert_eq!((warning.rule(), warning.kind()), (Some("stable"), FaultKind::Rule));
    assert!(warning.message().contains("Features = {+matrix},"), "{warning}");
    let config = loaded.config();
    assert_eq!((config.warnings().len(), config.kernel.warnings(&config.device).len()), (1, 1));
    assert!(config.device.warnings().is_empty());
}
