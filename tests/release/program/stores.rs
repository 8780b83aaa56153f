//! Stores, `Config`, keys and values.

use std::borrow::Cow;

use attrium::{Assign, Error, Fault, FaultKind, Key, Member, Set, Value};

use crate::dsp::{Attr, Config, MemoryOp, Op, Rounding, Target, Unit, basic_block, chip, func, op};
use crate::support::{assert_same, kinds};

#[test]
fn get_gives_each_type() {
    let config = Config::for_target(Target::Radar);
    let _: (u8, u16) = (config.get(func::SMALL), config.get(func::WIDTH));
    let _: (u32, u64) = (config.get(func::MEDIUM), config.get(func::HUGE));
    let _: (i8, i16) = (config.get(func::TINY), config.get(func::SHORT));
    let _: (i32, i64) = (config.get(func::OFFSET), config.get(func::LEAST));
    let _: (bool, MemoryOp) = (config.get(basic_block::IF), config.get(func::ACCESS));
    let _: (&[u8], &[u32]) = (config.get(basic_block::BYTES), config.get(basic_block::WORDS));
    let _: (&[u64], &[i8]) =
        (config.get(basic_block::LONGS), config.get(basic_block::SIGNED_BYTES));
    let _: &[i16] = config.get(basic_block::SIGNED_SHORTS);
    let _: &[i32] = config.get(basic_block::SIGNED_WORDS);
    let _: &[i64] = config.get(basic_block::SIGNED_LONGS);

    let section: &str = config.func.get(func::SECTION);
    let tags: &[Cow<'static, str>] = config.func.get(func::TAGS);
    let lanes: &[u16] = config.chip.get(chip::LANES);
    let units: Set<Unit> = config.chip.get(chip::UNITS);
    assert_eq!((section, lanes), (".text", &[1, 2, 8][..]));
    assert_eq!(tags, ["wide", "hot"]);
    assert_eq!(units.to_string(), "{mul, mac, simd, simd-mac, fpu}");

    let mnemonic: &'static str = Op::Load.attrs().get(op::MNEMONIC);
    assert_eq!(mnemonic, "ld");
}

#[test]
fn set_takes_each_form() -> Result<(), Error> {
    fn assign<T>(_: impl Assign<T>) {}
    assign::<String>(&String::new());
    assign::<Vec<String>>(&vec!["a"]);
    assign::<Vec<String>>(&["a"]);
    assign::<Vec<u16>>(&vec![1]);
    assign::<Vec<u16>>(&[1]);

    let mut config = Config::default();
    config.set(func::SECTION, "a")?;
    config.set(func::SECTION, String::from("b"))?;
    config.set(func::SECTION, Cow::Borrowed("c"))?;
    config.set(func::TAGS, ["a"])?;
    config.set(func::TAGS, vec![String::from("b")])?;
    config.set(func::TAGS, Op::Load.attrs().get(op::OPERANDS))?;
    config.set(chip::LANES, [1])?;
    config.set(chip::LANES, vec![2])?;
    config.set(chip::LANES, &[4, 8][..])?;
    config.set(func::ROUND, Rounding::Ceiling)?;
    config.set(chip::UNITS, Unit::set_of(&[Unit::Mac]))?;
    assert_eq!(config.chip.to_string(), "Units={mul, mac}, Lanes=[4, 8]");
    assert_eq!(config.func.to_string(), r#"Section="c", Tags=["to", "from"], Round="up""#);
    Ok(())
}

#[test]
fn type_arguments_may_be_written() -> Result<(), Error> {
    let mut store = func::Attrs::default();
    store.set::<u8>(func::SMALL, 2)?;
    store.set_default::<u32>(func::MEDIUM, 3)?;
    assert_eq!((store.get::<u8>(func::SMALL), store.is_set::<u8>(func::SMALL)), (2, true));
    store.unset::<u8>(func::SMALL);
    assert_eq!(func::Attrs::get::<String>(&store, func::SECTION), ".text");

    let mut config = Config::default();
    config.set::<func::Attrs, u8>(func::SMALL, 2)?;
    config.set_default::<_, u32>(func::MEDIUM, 3)?;
    assert_eq!(config.get::<func::Attrs, _>(func::SMALL), 2);
    assert!(config.is_set::<func::Attrs, u8>(func::SMALL));
    config.unset::<func::Attrs, u8>(func::SMALL);
    assert_same(&config.func, &store);
    Ok(())
}

#[test]
fn keys_are_values_of_a_type_that_can_be_named() -> Result<(), Error> {
    fn bump(store: &mut func::Attrs, key: Key<func::Attrs, u8>) -> Result<(), Error> {
        store.set(key, store.get(key) + 1)
    }
    fn rename(
        config: &mut Config,
        key: Key<func::Attrs, String>,
        name: impl Assign<String>,
    ) -> Result<(), Error> {
        config.set(key, name)
    }
    fn take<T>(config: &mut Config, key: Key<func::Attrs, T>) -> Option<Attr> {
        let was_set = config.is_set(key) && config.func.is_set(key);
        config.unset(key);
        config.func.unset(key);
        was_set.then_some(key.attr())
    }
    fn twice<S, T>(key: Key<S, T>) -> [Key<S, T>; 2] {
        [key, key]
    }
    static FLAGS: [Key<func::Attrs, bool>; 2] = [func::FAST_MATH, func::TRAPS];
    const SMALL: Attr = func::SMALL.attr();
    let _: Key<chip::Attrs, Vec<u16>> = chip::LANES;
    let _: Key<func::Attrs, Vec<String>> = func::TAGS;
    let _: Key<chip::Attrs, Set<Unit>> = chip::UNITS;

    let mut config = Config::default();
    for key in twice(func::SMALL) {
        bump(&mut config.func, key)?;
    }
    for key in FLAGS {
        config.set(key, true)?;
    }
    rename(&mut config, func::DUMP, "x")?;
    assert_eq!(config.func.to_string(), r#"fast-math, Traps, Dump="x", Small=11"#);
    assert_eq!(take(&mut config, func::SMALL), Some(SMALL));
    assert_eq!(take(&mut config, func::TAGS), None);
    Ok(())
}

#[test]
fn a_function_may_be_generic_over_the_group_of_a_key() -> Result<(), Error> {
    fn enable<P: Member>(
        config: &mut Config,
        key: Key<chip::Attrs, Set<P>>,
        member: P,
    ) -> Result<(), Error> {
        let mut set: Set<P> = config.get(key);
        set.enable(member);
        config.chip.set_default(key, config.chip.get(key))?;
        config.chip.set(key, set)?;
        config.set(key, set)
    }
    let mut config = Config::default();
    enable(&mut config, chip::UNITS, Unit::Mac)?;
    assert_eq!(config.chip.to_string(), "Units={mul, mac}");
    Ok(())
}

#[test]
fn set_flags_and_computed_defaults() -> Result<(), Error> {
    let mut store = func::Attrs::for_target(Target::Audio);
    assert_eq!(store.target(), Some(Target::Audio));
    store.set_default(func::SECTION, "computed")?;
    assert_eq!((store.get(func::SECTION), store.is_set(func::SECTION)), ("computed", false));
    store.set_text("Section", "a, b")?;
    store.set_default(func::SECTION, "ignored")?;
    assert_eq!((store.get(func::SECTION), store.is_set(func::SECTION)), ("a, b", true));
    store.unset(func::SECTION);
    assert_same(&store, &func::Attrs::for_target(Target::Audio));

    assert_eq!(kinds(store.set(func::WIDTH, 3)), [FaultKind::Value]);
    assert_eq!(kinds(store.set_default(func::SMALL, 0)), [FaultKind::Value]);
    assert_eq!(kinds(Config::default().set_text("Nothing", "1")), [FaultKind::Name]);

    let Config { chip, func, basic_block, .. } = Config::default();
    assert_eq!((chip.target(), func.target(), basic_block.target()), (None, None, None));
    Ok(())
}

#[test]
fn values_need_no_key() -> Result<(), Error> {
    let mut store = chip::Attrs::default();
    store.set_value(Attr::Lanes, &Value::List(vec![Value::Int(2)]))?;
    store.set_value(Attr::Units, &Value::Set(vec!["mac".into()]))?;
    assert_eq!(store.value(Attr::Vendor), Some(Value::String("acme".into())));
    assert_eq!(store.value(Attr::Width), None);
    assert_eq!(kinds(store.set_value(Attr::Align, &Value::Bool(true))), [FaultKind::Value]);
    assert_eq!(kinds(store.set_value(Attr::Width, &Value::Int(1))), [FaultKind::Name]);

    let all: Vec<_> = store.iter().map(|(attr, value)| format!("{attr}={value}")).collect();
    assert_eq!(all, ["Units={mul, mac}", "Lanes=[2]", "Vendor=\"acme\"", "Align=4"]);
    let set: Vec<Attr> = store.iter_set().map(|(attr, _)| attr).collect();
    assert_eq!(set, [Attr::Units, Attr::Lanes]);

    assert_eq!(Attr::Round.default_value(), Value::Member("zero".into()));
    assert_eq!(Value::Member("zero".into()).to_string(), "\"zero\"");
    assert_eq!(Value::Bool(false).to_string(), "false");
    assert_eq!(Value::Int(i128::MIN).to_string(), i128::MIN.to_string());
    assert_eq!(Value::String("\"\\\n\r\t\0é".into()).to_string(), r#""\"\\\n\r\t\u{0}é""#);
    Ok(())
}

#[test]
fn rules_are_checked_by_validate() {
    for text in [
        "Width=2",
        "Small=37, Tiny=3",
        "Least=1",
        "Medium=7",
        "Section=forbidden",
        "Tags=[forbidden]",
        "Round=random",
        "if, Hot",
    ] {
        let mut config = Config::default();
        config.apply(text).unwrap();
        assert_eq!(kinds(config.validate()), [FaultKind::Rule], "{text}");
    }

    let mut config = Config::for_target(Target::Radar);
    config.apply("Width=8, Round=random, fast-math=false, if").unwrap();
    config.validate().unwrap();
    config.chip.validate().unwrap();
    config.func.validate(&config.chip).unwrap();
    config.basic_block.validate(&config.func, &config.chip).unwrap();
    Op::Load.attrs().validate().unwrap();
    assert_eq!(kinds(config.func.validate(&chip::Attrs::default())), [FaultKind::Rule]);

    // A store may be replaced through its public field.
    config.chip = chip::Attrs::for_target(Target::Radar);
    config.chip.apply("+soft-float").unwrap();
    assert_eq!(kinds(config.validate()), [FaultKind::Set]);
}

#[test]
fn merging_follows_each_policy() -> Result<(), Error> {
    let (mut caller, mut callee) = (func::Attrs::default(), func::Attrs::default());
    caller.apply("fast-math, Dump=mine, Uses={Floats}")?;
    callee.apply("Traps, Dump=theirs, Small=2, Align=16, Uses={Vectors}, Keeps={Floats}")?;
    caller.merge(&callee)?;
    assert_eq!(
        caller.to_string(),
        "Align=16, fast-math=false, Traps, Dump=\"mine\", Uses={Floats, Vectors}, Keeps={Floats}, Small=2"
    );

    let before = caller.clone();
    callee.apply("Width=2, Small=1")?;
    assert_eq!(kinds(caller.merge(&callee)), [FaultKind::Merge]);
    assert_eq!(caller, before);

    let mut small = chip::Attrs::for_target(Target::Old);
    let mut large = chip::Attrs::for_target(Target::Radar);
    assert_eq!(kinds(small.merge(&large)), [FaultKind::Merge]);
    large.merge(&small)
}

#[test]
fn errors() {
    let error = Error::new(format_args!("my {}", "words"));
    let fault: Fault = error.faults()[0].clone();
    assert_eq!((fault.kind(), fault.message()), (FaultKind::Other, "my words"));
    assert_eq!((fault.origin(), fault.span()), (None, None));
    assert_eq!(fault.to_string(), "my words");
    assert_eq!(Error::from(fault), error);

    let boxed: Box<dyn std::error::Error + Send + Sync> = error.into();
    assert_eq!(boxed.to_string(), "my words");
}
