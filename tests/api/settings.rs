//! `dyn Settings`, and `Display` for a `Config`.

use std::any::Any;

use attrium::{Setting, SettingKind, Settings, Value};
use attrium_tests::{assert_refused, dsp, gpu};

fn names(settings: &'static [Setting]) -> Vec<&'static str> {
    settings.iter().map(Setting::name).collect()
}

fn find(settings: &dyn Settings, name: &str) -> &'static Setting {
    settings.attributes().iter().find(|setting| setting.name() == name).unwrap()
}

#[test]
fn a_store_lists_what_it_has() {
    let block: &dyn Settings = &gpu::block::Attrs::default();
    assert_eq!(names(block.attributes()), ["Align", "Cost"]);
    assert!(block.presets().is_empty());
    assert_eq!(block.targets(), ["big", "pinned"]);
    assert_eq!(names(gpu::device::Attrs::default().presets()), ["fast", "fast-and-flat"]);

    let listed = names(gpu::Config::default().attributes());
    assert_eq!(listed.iter().filter(|&&name| name == "Align").count(), 1);
    assert!(!listed.contains(&"Banks"), "a column is no part of a configuration");
    assert_eq!(dsp::Config::default().targets(), ["tiny", "audio", "radar"]);
}

#[test]
fn a_setting_tells_its_kind_and_choices() {
    let config = &dsp::Config::default();
    let facts = |name| (find(config, name).kind(), find(config, name).choices());
    assert_eq!(facts("Unroll"), (SettingKind::Int, &["0", "2", "4", "8"][..]));
    assert_eq!(facts("Abi"), (SettingKind::String, &["c", "cold", "fast"][..]));
    assert_eq!(facts("Engine"), (SettingKind::Enum, &["g2", "g4"][..]));
    assert_eq!(facts("Modes"), (SettingKind::Set, &["saturate", "wrap", "circular"][..]));
    assert_eq!(facts("Taps"), (SettingKind::List, &[][..]));
    assert_eq!(find(config, "Unroll").doc(), "Copies of a loop's body.");
    assert_eq!(find(config, "Leaf").default_value(), Some(Value::Bool(true)));
    assert!(find(&gpu::Config::default(), "Cost").is_read_only());
    assert_eq!(gpu::Config::default().presets()[0].kind(), SettingKind::Preset);
}

#[test]
fn a_boxed_store_is_written_by_name_and_can_be_had_back() {
    let mut settings: Box<dyn Settings> = Box::new(gpu::Config::default());
    settings.select_target("pinned").unwrap();
    settings.enable_by_name("fast-and-flat").unwrap();
    settings.set_by_name("Stepping", "2").unwrap();
    assert_eq!(settings.get_by_name("Unroll"), Ok(Value::Int(2)));
    assert_eq!(settings.is_set_by_name("Unroll"), Ok(true));

    let copy = settings.clone();
    settings.unset_by_name("Unroll").unwrap();
    assert_eq!(settings.get_by_name("Unroll"), Ok(Value::Int(3)));
    let config = (copy as Box<dyn Any>).downcast::<gpu::Config>().unwrap();
    assert_eq!((config.target(), config.get(gpu::kernel::UNROLL)), (Some(gpu::Target::Pinned), 2));
}

#[test]
fn a_wrong_name_is_refused_and_changes_nothing() {
    let settings: &mut dyn Settings = &mut dsp::func::Attrs::default();
    settings.enable_by_name("Traps").unwrap();
    assert_refused!(settings.enable_by_name("Section"), "`Section` is of type `string`");
    assert_refused!(settings.get_by_name("Stak"), "did you mean `Stack`");
    assert_refused!(settings.unset_by_name("Banks"), "belongs to scope `chip`");
    assert_refused!(settings.select_target("base"), "abstract");
    assert_eq!(settings.to_string(), "Traps");
}

#[test]
fn a_config_displays_what_is_set_even_where_text_cannot_say_it() {
    let mut config = dsp::Config::default();
    config.apply("Align=8, Banks=3").unwrap();
    assert_eq!(config.to_string(), "Banks=3, Align=8");
    config.set(dsp::local::ALIGN, 2).unwrap();
    assert_eq!(config.to_string(), "chip: Banks=3; func: Align=8; local: Align=2");
}
