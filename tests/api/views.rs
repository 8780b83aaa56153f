//! `derive(View)`.

use std::marker::PhantomData;

use attrium::{Set, View};
use attrium_tests::dsp::*;
use attrium_tests::{assert_refused, seeded};
use proptest::prelude::*;

use crate::stores::store;

#[derive(View, Debug, PartialEq)]
#[attrium(config = Config, scope = func)]
struct Options {
    stack: u32,
    unroll: Option<i32>,
    section: String,
    tags: Vec<String>,
    taps: Option<Vec<i16>>,
    modes: Set<Mode>,
    #[attrium(key = chip::BANKS)]
    banks: u8,
    #[attrium(key = chip::UNITS, has = Unit::Mac)]
    mac: bool,
    #[attrium(key = chip::UNITS, has = Unit::Mul)]
    mul: bool,
}

#[test]
fn fields_show_the_configuration() {
    let mut config = Config::for_target(Target::Audio);
    config.apply("Unroll=4, Tags=[hot]").unwrap();
    let Options { unroll, section, tags, taps, banks, mac, .. } = Options::from(&config);
    assert_eq!((unroll, &*section, &*tags[0], taps), (Some(4), ".fast", "hot", None));
    assert_eq!((banks, mac), (4, true));
}

#[test]
fn reads_lists_each_attribute_once() {
    let names: Vec<_> = Options::READS.iter().map(|attr| attr.name()).collect();
    assert_eq!(names, ["Stack", "Unroll", "Section", "Tags", "Taps", "Modes", "Banks", "Units"]);
}

#[test]
fn write_to_writes_only_what_differs() {
    let mut config = Config::for_target(Target::Audio);
    config.apply("Unroll=4").unwrap();
    let options = Options { stack: 8, unroll: None, mul: false, ..Options::from(&config) };
    assert_refused!(options.write_to(&mut config), "the field `mac`", "`Units`", "use `edit`");
    let options = Options { mac: false, ..options };
    options.write_to(&mut config).unwrap();
    assert_eq!(config.func.to_string(), "Stack=8");
    assert_eq!(config.chip.to_string(), "Units={}");
}

#[test]
fn generics_raw_identifiers_and_cfg_work() {
    use attrium as renamed;

    #[derive(View)]
    #[attrium(config = Config, scope = local, crate = renamed)]
    struct Unusual<'a, T: Default, const N: usize>
    where
        T: Clone,
    {
        r#type: bool,
        #[cfg(any())]
        missing: u8,
        marker: PhantomData<&'a [T; N]>,
        #[attrium(skip)]
        scratch: T,
    }

    let mut config = Config::default();
    config.apply("type").unwrap();
    let view = Unusual::<String, 1>::from(&config);
    assert_eq!((view.r#type, &*view.scratch), (true, ""));
    assert_eq!(Unusual::<u8, 0>::READS, [Attr::Type]);
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_view_written_back_or_refused_changes_nothing(func in store()) {
        let mut before = func.target().map_or_else(Config::default, Config::for_target);
        before.edit(|own: &mut func::Attrs| Ok(std::mem::replace(own, func)))?;
        let mut after = before.clone();
        Options::from(&before).write_to(&mut after)?;
        let bad = Options { stack: 1, unroll: Some(3), banks: 0, mac: true, ..Options::from(&before) };
        assert_refused!(bad.write_to(&mut after), "`Unroll`", "`Banks`");
        prop_assert_eq!(after, before);
    }
}
