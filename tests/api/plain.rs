//! Getters, and the plain struct of a scope.

use attrium::{Set, View};
use attrium_tests::assert_refused;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

attrium::registry!("registries/plain.toml");

#[test]
fn a_getter_gives_what_get_does_for_every_type() {
    let mut config = Config::for_target(Target::Desktop);
    config.apply("Defines=[A], type").unwrap();
    let (limits, shader) = (&config.limits, &config.shader);
    assert_eq!((limits.max_buffers(), limits.min_bias(), limits.robust()), (16, -1, true));
    assert_eq!((limits.last_stage(), limits.slots()), (Late::Compute, 48));
    assert_eq!(limits.features(), config.get(limits::FEATURES));
    assert_eq!((shader.entry(), &*shader.defines()[0], shader.sizes()), ("cs", "A", &[8, 8][..]));
    assert!(shader.stages() == [Stage::Compute] && shader.type_());
    assert_eq!(Stage::Fragment.attrs().outputs(), 8);
}

#[test]
fn a_struct_that_allocates_nothing_is_a_constant_for_each_target() {
    const PHONE: Limits = Limits::for_target(Target::Phone);
    assert_eq!((PHONE.max_size, PHONE.last_stage, PHONE.min_bias), (1024, Late::Fragment, -128));
    for &target in Target::ALL {
        let config = Config::for_target(target);
        assert_eq!(Limits::for_target(target), Limits::from(&config));
        assert_eq!(ShaderOptions::for_target(target), ShaderOptions::from(&config.shader));
        assert_eq!(Bare::for_target(target), Bare {});
    }
    assert_eq!(Limits::default(), Limits::from(&Config::default()));
}

#[test]
fn a_struct_is_a_view_of_its_store_and_of_the_config() {
    let limits = Limits { max_buffers: 4, max_views: 8, robust: true, ..Limits::default() };
    let (mut config, mut store) = (Config::default(), limits::Attrs::default());
    limits.write_to(&mut config).unwrap();
    limits.write_to(&mut store).unwrap();
    assert_eq!(config.limits, store);
    assert_eq!((config.shader.reads(), config.shader.checks()), (2, true));

    assert_refused!(Limits { max_buffers: 65, ..limits }.write_to(&mut store), "at most 64");
    let stale = Limits { max_buffers: 9, ..Limits::default() };
    assert_refused!(stale.write_to(&mut Config::default()), "the field `max_views`");
    assert_eq!(Limits::READS.len(), 8);
}

#[test]
fn a_struct_can_be_flattened_into_a_view() {
    #[derive(View)]
    #[attrium(config = Config, scope = limits, exhaustive)]
    struct Request {
        #[attrium(flatten)]
        limits: Limits,
        #[attrium(key = shader::ENTRY)]
        entry: String,
    }
    let request = Request::from(&Config::for_target(Target::Desktop));
    assert_eq!((request.limits.max_buffers, &*request.entry), (16, "cs"));
}

fn read<T: DeserializeOwned>(map: serde_json::Value) -> Result<T, serde_json::Error> {
    serde_json::from_value(map)
}

#[test]
fn a_struct_is_written_as_a_flat_map_without_its_formulas() {
    let expected = json!({
        "MaxBuffers": 16, "MaxSize": 1_u64 << 32, "MinBias": -1, "Robust": true,
        "LastStage": "compute", "Features": ["int64", "atomics"], "MaxViews": 32,
    });
    assert_eq!(serde_json::to_value(Limits::for_target(Target::Desktop)).unwrap(), expected);
}

#[test]
fn a_map_reads_as_a_configuration_file_does() {
    let limits: Limits = read(json!({ "Buffers": 3, "Features": ["atomics"] })).unwrap();
    assert_eq!((limits.max_views, limits.slots, limits.min_bias), (6, 9, -128));
    assert_eq!(limits.features.len(), 2);
    assert_eq!(read::<Limits>(json!({ "roomy": true })).unwrap().max_views, 64);

    assert_refused!(read::<Limits>(json!({ "MaxBuffers": 65 })), "at most 64");
    assert_refused!(read::<Limits>(json!({ "MaxBufers": 1 })), "did you mean `MaxBuffers`");
    assert_refused!(read::<Limits>(json!({ "Entry": "f" })), "belongs to scope `shader`");
    assert_refused!(read::<Limits>(json!({ "Slots": 1 })), "can't be given a value");
    assert_refused!(read::<Limits>(json!({ "Buffers": 1, "MaxBuffers": 1 })), "given twice");
    assert_refused!(read::<Limits>(json!({ "MaxViews": u32::MAX })), "`Slots`");
}

fn assert_reads_back<T: Serialize + DeserializeOwned + PartialEq + std::fmt::Debug>(plain: &T) {
    assert_eq!(read::<T>(serde_json::to_value(plain).unwrap()).unwrap(), *plain);
    assert_eq!(postcard::from_bytes::<T>(&postcard::to_allocvec(plain).unwrap()).unwrap(), *plain);
    let mut cbor = Vec::new();
    ciborium::into_writer(plain, &mut cbor).unwrap();
    assert_eq!(ciborium::from_reader::<T, _>(&*cbor).unwrap(), *plain);
}

#[test]
fn a_struct_reads_back_with_the_values_that_an_outer_scope_decided() {
    for &target in Target::ALL {
        assert_reads_back(&Limits::for_target(target));
        assert_reads_back(&ShaderOptions::for_target(target));
    }
    let desktop = ShaderOptions::for_target(Target::Desktop);
    assert_eq!((desktop.reads, desktop.checks), (8, true));
}

#[test]
fn a_set_with_codes_is_an_integer() {
    let features = Feature::set_of(&[Feature::F16, Feature::Atomics]);
    assert_eq!(features.bits(), 1_u64 << 63 | 1 << 3);
    assert_eq!(Set::from_bits(features.bits()), Some(features));
    assert_eq!(Set::<Feature>::from_bits(0b11), None);
    assert_eq!(Set::<Extension>::all().bits(), 1_u128 << 127 | 2);
    assert_eq!(Set::from_bits(1 << 127), Some(Extension::set_of(&[Extension::Far])));
}

mod frozen {
    use attrium::Settings;

    use super::{assert_refused, json, read};

    attrium::registry!("registries/plain-frozen.toml", freeze = "!Public");

    #[test]
    fn frozen_attributes_keep_their_getters_and_fields() {
        const BIG: Options = Options::for_target(Target::Big);
        assert_eq!(BIG, Options { level: 1, depth: 5, banks: 4 });
        let mut config = Config::for_target(Target::Big);
        assert_eq!((config.all.depth(), Options::from(&config)), (5, BIG));
        assert_refused!(Options { depth: 6, ..BIG }.write_to(&mut config), "frozen");
        assert_refused!(Options { banks: 6, ..BIG }.write_to(&mut config), "frozen");
        Options { level: 2, ..BIG }.write_to(&mut config).unwrap();
        assert!(config.attributes().iter().map(|it| it.name()).eq(["Level"]));
    }

    #[test]
    fn a_map_may_name_a_frozen_attribute_but_not_change_it() {
        let same = json!({ "Depth": 5, "Banks": 0 });
        assert_eq!(read::<Options>(same).unwrap(), Options::default());
        assert_refused!(read::<Options>(json!({ "Depth": 6 })), "`Depth` is frozen");
        assert_refused!(read::<Options>(json!({ "Banks": 3 })), "`Banks` is frozen");
        let big = Options::for_target(Target::Big);
        assert_eq!(read::<Options>(json!(big)).unwrap(), big);
    }
}

mod flags_read {
    use super::{json, read};

    attrium::registry!("registries/plain-set-flags.toml");

    #[test]
    fn a_field_that_follows_a_set_flag_reads_back() {
        let mut store = all::Attrs::default();
        let unset = Options::from(&store);
        store.set(all::SIMD, 0).unwrap();
        let set = Options::from(&store);
        assert_eq!((unset.auto, unset.tune, set.auto, set.tune), (true, true, false, false));
        for options in [unset, set] {
            assert_eq!(read::<Options>(json!(options)).unwrap(), options);
        }
    }
}
