//! Views of a lone store, and the fields that are flattened or have a type of their own.

use std::path::PathBuf;

use attrium::{Store, View};
use attrium_tests::dsp::*;
use attrium_tests::{assert_refused, gpu};

mod path {
    use std::path::{Path, PathBuf};

    pub(super) fn read(text: &str) -> PathBuf {
        text.into()
    }

    pub(super) fn write(path: &Path) -> Result<&str, &'static str> {
        path.to_str().filter(|_| path.is_relative()).ok_or("it must be relative")
    }
}

/// Both ways lose something: bytes are rounded down to KiB, and KiB are capped.
mod kibibytes {
    pub(super) fn read(bytes: u32) -> u32 {
        bytes / 1024
    }

    pub(super) fn write(&kibibytes: &u32) -> Result<u32, attrium::Error> {
        Ok(1024 * kibibytes.min(64))
    }
}

mod joined {
    pub(super) fn read(tags: Vec<String>) -> String {
        tags.join("+")
    }

    pub(super) fn write(text: &str) -> Result<Vec<&str>, std::convert::Infallible> {
        Ok(text.split_terminator('+').collect())
    }
}

#[derive(View, Clone, Debug, PartialEq)]
#[attrium(config = func::Attrs)]
struct Frame {
    #[attrium(with = kibibytes)]
    stack: u32,
    #[attrium(with = path)]
    listing: Option<PathBuf>,
    #[attrium(with = joined)]
    tags: String,
    leaf: bool,
    align: u8,
}

#[derive(View, Clone, Debug, PartialEq)]
#[attrium(config = Config)]
struct Whole {
    #[attrium(key = chip::BANKS)]
    banks: u8,
    #[attrium(flatten)]
    frame: Frame,
    #[attrium(key = func::LEAF)]
    leaf_again: bool,
}

#[test]
fn a_view_of_a_store_works_on_it_and_on_a_config() {
    let (mut store, mut config) = (func::Attrs::default(), Config::default());
    let listing = Some("a/b".into());
    let frame = Frame { stack: 2, listing, tags: "x+y".into(), ..Frame::from(&store) };
    frame.write_to(&mut store).unwrap();
    frame.write_to(&mut config).unwrap();
    assert_eq!(store.to_string(), r#"Stack=2048, Tags=["x", "y"], Listing="a/b""#);
    assert_eq!((Frame::from(&config), &config.func), (frame, &store));

    store.edit(|frame: &mut Frame| Ok(frame.listing.take())).unwrap();
    assert!(!store.is_set(func::LISTING));
}

#[test]
fn a_refused_field_leaves_the_plain_ones_unwritten() {
    let mut store = func::Attrs::default();
    let frame = Frame { leaf: false, ..Frame::from(&store) };
    assert_refused!(Frame { align: 0, ..frame.clone() }.write_to(&mut store), "at least 1");
    let listing = Some(std::env::temp_dir());
    assert_refused!(Frame { listing, ..frame }.write_to(&mut store), "`Listing`", "relative");
    assert_eq!(store, func::Attrs::default());
}

#[test]
fn a_conversion_that_loses_something_changes_no_value_silently() {
    let mut store = func::Attrs::default();
    store.set(func::STACK, 1500).unwrap();
    Frame { leaf: false, ..Frame::from(&store) }.write_to(&mut store).unwrap();
    assert_eq!(store.get(func::STACK), 1500);
    let capped = Frame { stack: 65, ..Frame::from(&store) };
    assert_refused!(capped.write_to(&mut store), "the field `stack`", "its `write` loses");
}

#[test]
fn a_flattened_view_is_written_with_the_rest_or_not_at_all() {
    let mut config = Config::default();
    let mut whole = Whole { banks: 3, ..Whole::from(&config) };
    whole.frame.leaf = false;
    assert_refused!(whole.write_to(&mut config), "the field `leaf_again`");
    assert_eq!(config, Config::default());
    whole.leaf_again = false;
    whole.write_to(&mut config).unwrap();
    assert_eq!((config.to_string(), Whole::from(&config)), ("Banks=3, Leaf=false".into(), whole));

    let reads = Vec::from_iter(Whole::READS.iter().map(|attr| attr.name()));
    assert_eq!(reads, ["Banks", "Stack", "Listing", "Tags", "Leaf", "Align"]);
}

#[test]
fn writing_one_store_of_a_config_brings_the_others_up_to_date() {
    #[derive(View)]
    #[attrium(config = gpu::device::Attrs)]
    struct Device {
        stepping: u8,
    }
    let mut config = gpu::Config::default();
    Device { stepping: 2 }.write_to(&mut config).unwrap();
    assert_eq!(config.get(gpu::kernel::SHARE), 60);
    assert_refused!(Device { stepping: 4 }.write_to(&mut config), "the formula of `Share`");
    assert_eq!(config.get(gpu::device::STEPPING), 2);
}

#[test]
fn an_exhaustive_view_may_have_parameters() {
    #[derive(View)]
    #[attrium(config = local::Attrs, exhaustive)]
    struct Local<'a, T> {
        align: u8,
        bank: Option<u8>,
        r#type: bool,
        #[attrium(skip)]
        note: Option<&'a T>,
    }

    #[derive(View)]
    #[attrium(config = op::Attrs, exhaustive)]
    struct Row<'a> {
        cycles: u8,
        #[attrium(key = op::NEEDS, has = Unit::Mac)]
        needs_mac: bool,
        mnemonic: String,
        #[attrium(skip)]
        note: &'a str,
    }
    let local = Local::<u8>::from(&Config::default());
    assert_eq!((local.align, local.note), (4, None));
    let row = Row::from(Opcode::Mac.attrs());
    assert_eq!((row.cycles, row.needs_mac, row.note), (2, true, ""));
}
