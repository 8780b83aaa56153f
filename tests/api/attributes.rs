//! Reading and writing stores through keys and through `Attr`.

use std::hash::{BuildHasher, RandomState};

use attrium::{FaultKind, Value};
use attrium_tests::assert_refused;
use attrium_tests::dsp::*;

#[test]
fn a_target_takes_its_ancestors_values_and_sets_none() {
    let config = Config::for_target(Target::Radar);
    assert_eq!((config.get(chip::BANKS), config.get(chip::FAMILY)), (4, Generation::G2));
    assert_eq!(config.get(chip::LANES), [1, 2, 8]);
    assert_eq!(config.get(chip::UNITS).to_string(), "{mul, mac, simd, simd-mac, fpu}");
    assert_eq!(config.get(func::SECTION), ".fast");
    assert_eq!((config.get(func::ALIGN), config.get(local::ALIGN)), (16, 16));
    assert_eq!(config.func.iter_set().count(), 0);
    assert_eq!((config.target(), Config::default().target()), (Some(Target::Radar), None));
}

#[test]
fn each_type_reads_back_what_was_set() -> Result<(), attrium::Error> {
    let mut store = func::Attrs::default();
    store.set(func::PRIORITY, i8::MIN)?;
    store.set(func::BIAS, i64::MIN)?;
    store.set(func::SEED, u64::MAX)?;
    store.set(func::LEAF, false)?;
    store.set(func::ROUNDING, Rounding::_2away)?;
    store.set(func::ENGINE, Modern::G4)?;
    store.set(func::SECTION, String::from(".init"))?;
    store.set(func::TAPS, &[-1, 2][..])?;
    store.set(func::TAGS, ["hot"])?;
    assert_eq!(store.get(func::PRIORITY), i8::MIN);
    assert_eq!((store.get(func::BIAS), store.get(func::SEED)), (i64::MIN, u64::MAX));
    assert!(!store.get(func::LEAF));
    assert_eq!(
        (store.get(func::ROUNDING), store.get(func::ENGINE)),
        (Rounding::_2away, Modern::G4)
    );
    assert_eq!((store.get(func::SECTION), store.get(func::TAPS)), (".init", &[-1, 2][..]));
    assert_eq!(store.get(func::TAGS), ["hot"]);
    Ok(())
}

#[test]
fn a_value_outside_the_limits_is_refused() {
    let mut config = Config::default();
    assert_refused!(config.set(func::UNROLL, 3), "`Unroll` must be one of 0, 2, 4, 8, not 3");
    assert_refused!(config.set(chip::BANKS, 9), "at most 8");
    assert_refused!(config.set(chip::LANES, vec![2, 0]), "each item of `Lanes` must be at least 1");
    assert_refused!(config.set(func::ABI, "slow"), r#"one of "fast", "cold", "c""#);
    assert_refused!(config.set_default(func::ALIGN, 0), "at least 1");
    assert_eq!(config, Config::default());
}

#[test]
fn a_set_is_stored_exactly_and_an_array_enables_its_members() {
    let (mut chip, mac) = (chip::Attrs::default(), Unit::set_of(&[Unit::Mac]));
    assert_refused!(chip.set(chip::UNITS, mac), "`mac` implies `mul`", "`with_implied`");
    chip.set(chip::UNITS, [Unit::Mac]).unwrap();
    assert_eq!(chip.get(chip::UNITS), Unit::set_of(&[Unit::Mul, Unit::Mac]));
    assert_eq!(chip.get(chip::UNITS), mac.with_implied());
}

#[test]
fn unset_gives_back_a_store_equal_to_the_targets() {
    let fresh = Config::for_target(Target::Radar);
    let mut config = fresh.clone();
    config.apply("Width=2, Section=x, Lanes=[2], -fpu").unwrap();
    assert!(config.is_set(func::WIDTH) && config != fresh);
    config.unset(func::WIDTH).unwrap();
    config.unset(func::SECTION).unwrap();
    config.unset(chip::LANES).unwrap();
    config.unset(chip::UNITS).unwrap();
    assert_eq!(config, fresh);
    let hasher = RandomState::new();
    assert_eq!(hasher.hash_one(config), hasher.hash_one(fresh));
}

#[test]
fn a_computed_default_yields_to_a_set_value() {
    let mut store = func::Attrs::default();
    store.set_default(func::STACK, 64).unwrap();
    assert_eq!((store.get(func::STACK), store.is_set(func::STACK)), (64, false));
    assert_eq!(format!("{store:?}"), "func { target: None, Stack: 64 (computed) }");
    store.set(func::STACK, 8).unwrap();
    store.set_default(func::STACK, 128).unwrap();
    assert_eq!(store.get(func::STACK), 8);
}

#[test]
fn a_key_writes_one_scope_and_text_writes_all() {
    let mut config = Config::default();
    config.set(func::ALIGN, 8).unwrap();
    assert_eq!((config.get(func::ALIGN), config.get(local::ALIGN)), (8, 4));
    config.apply("Align=2").unwrap();
    assert_eq!((config.get(func::ALIGN), config.get(local::ALIGN)), (2, 2));
}

#[test]
fn validate_reports_each_broken_rule_with_its_values() {
    let mut config = Config::for_target(Target::Audio);
    config.apply("Width=8, Stack=6, Bank=4").unwrap();
    let (chip, func, local) = (&config.chip, &config.func, &config.local);
    chip.validate().unwrap();
    assert_refused!(
        func.validate(chip),
        "width-offered",
        "no vectors",
        "Width = 8",
        "Lanes = [1, 2]"
    );
    assert_refused!(local.validate(func, chip), "bank-exists", "Banks = 4");
    assert!(config.validate().unwrap_err().faults().iter().all(|f| f.kind() == FaultKind::Rule));
}

#[test]
fn attr_describes_each_attribute() {
    assert_eq!(Attr::from_name("VectorWidth"), Some(Attr::Width));
    assert_eq!(func::SEED.attr().name(), "rng-seed");
    assert_eq!(
        (Attr::Unroll.doc(), Attr::Unroll.group()),
        ("Copies of a loop's body.", Some("Loops"))
    );
    assert_eq!(Attr::Lanes.type_name(), "u16[]");
    assert_eq!(Attr::Align.scopes().collect::<Vec<_>>(), ["func", "local"]);
    assert_eq!(Attr::Priority.default_value(), Value::Int(-1));
    assert_eq!((Attr::Banks.range(), Attr::Leaf.range()), (Some(1..=8), None));
    assert_eq!(Attr::Unroll.one_of(), [0, 2, 4, 8].map(Value::Int));
}

#[test]
fn a_dynamic_value_is_checked_as_a_typed_one_is() {
    let mut store = local::Attrs::default();
    assert_refused!(store.set_value(Attr::Bank, &Value::Int(256)), "within u8");
    assert_refused!(store.set_value(Attr::Bank, &Value::String("1".into())), "an integer");
    assert_refused!(store.set_value(Attr::Leaf, &Value::Bool(true)), "belongs to scope `func`");
    store.set_value(Attr::Bank, &Value::Int(1)).unwrap();
    assert_eq!(store.iter_set().collect::<Vec<_>>(), [(Attr::Bank, Value::Int(1))]);
    assert_eq!((store.value(Attr::Align), store.value(Attr::Leaf)), (Some(Value::Int(4)), None));
}

#[test]
fn a_store_allocates_nothing_until_a_string_is_set() {
    let counted = allocation_counter::measure(|| {
        let mut config = Config::for_target(Target::Radar);
        config.set(func::UNROLL, 4).unwrap();
        config.set_text("Stack", "64").unwrap();
        assert_eq!(std::hint::black_box(config.clone()).get(func::SECTION), ".fast");
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn stores_and_errors_cross_threads() {
    let worker = std::thread::spawn(|| (Config::default(), Config::default().apply("?")));
    let error: Box<dyn std::error::Error + Send + Sync> =
        worker.join().unwrap().1.unwrap_err().into();
    assert_eq!(error.to_string(), "unknown attribute `?`");
}
