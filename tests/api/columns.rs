//! Columns on everything, subsets that they pick, and lists of members.

use attrium::Set;
use attrium_tests::assert_refused;
use attrium_tests::gpu::*;

#[test]
fn each_kind_of_definition_has_its_row() {
    let vendors = Platform::ALL.iter().map(|it| it.attrs().get(platform_info::VENDOR));
    assert!(vendors.eq(["small", "acme", "big"]));
    assert!(!Feature::Matrix.attrs().get(feature_info::STABLE));
    assert!(!Unstable::Trace.attrs().get(feature_info::STABLE));
    assert!(Attr::ALL.iter().filter(|it| it.attrs().get(option_info::PUBLIC)).eq([&Attr::Opt]));
    assert!(Target::ALL.iter().map(|it| it.attrs().get(chip_info::YEAR)).eq([2024, 0]));
    assert!(Pass::Unroll.attrs().get(pass_info::SLOW));
}

#[test]
fn a_row_equals_a_store_that_is_built_at_run_time() {
    let mut store = platform_info::Attrs::default();
    store.set(platform_info::BANKS, 8).unwrap();
    assert_eq!(&store, Platform::Cedar.attrs());
}

#[test]
fn where_picks_the_members_of_a_subset() {
    const STABLE: Set<Feature> = Set::all().difference(Unstable::SET);
    assert_eq!(Modern::ALL, [Modern::Birch, Modern::Cedar]);
    assert_eq!(STABLE.to_string(), "{fp16, fp64, wide, soft}");
    assert_eq!(!STABLE, Unstable::SET);
    assert_eq!(STABLE.union(Unstable::SET).len(), Feature::ALL.len());
    assert!(STABLE.intersection(Unstable::SET).is_empty());
}

#[test]
fn a_list_of_members_keeps_its_order_and_repeats() {
    let mut config = Config::for_target(Target::Big);
    assert_eq!(config.get(device::WIDTHS), [Width::X16, Width::X8]);
    config.set(device::WIDTHS, [Width::X32, Width::X8, Width::X32]).unwrap();
    assert_eq!(config.device.to_string(), r#"Widths=["x32", "x8", "x32"]"#);
    assert_eq!(config.get(kernel::SIMD), Width::X32);
    config.apply("Widths=[16]").unwrap();
    assert_eq!(config.get(device::WIDTHS).to_vec(), [Width::X16]);
    assert_refused!(config.apply("Widths=[x64]"), "unknown member `x64`");
}

#[test]
fn each_list_of_implied_by_all_is_a_way_to_enable_a_member() {
    let has_wide = |text: &str| text.parse::<Set<Feature>>().unwrap().contains(Feature::Wide);
    assert!(has_wide("fp16, fp64") && has_wide("trace, matrix") && !has_wide("fp64, trace"));
}

#[test]
fn spliced_steps_run_under_both_conditions() {
    let ids = |text| {
        let mut config = Config::default();
        config.apply(text).unwrap();
        Vec::from_iter(Pipeline::Compile.steps(&config).unwrap().iter().filter_map(|it| it.id()))
    };
    assert_eq!(ids("Unroll=2"), ["clean"]);
    assert_eq!(ids("Opt=1"), ["loops.clean", "clean"]);
    assert_eq!(ids("Opt=2"), ["loops.unroll", "loops.clean", "clean"]);
    assert_eq!(Pipeline::ALL, [Pipeline::Compile]);
}
