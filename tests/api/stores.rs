//! Random stores, for property tests.

use attrium::Value;
use attrium_tests::dsp::{Attr, Mode, Modern, Rounding, Target, func};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

fn awkward_string() -> impl Strategy<Value = String> {
    let pieces = [
        "a",
        "é",
        "字",
        "\u{1f600}",
        " ",
        ",",
        "=",
        "\"",
        "\\",
        "\n",
        "\r",
        "\r\n",
        "\t",
        "\0",
        "[",
        "]",
        "{",
        "}",
        "#",
        "+",
        "\\n",
        "\u{7f}",
        "\u{85}",
        "\u{a0}",
        "\u{feff}",
        "\u{2028}",
    ];
    prop::collection::vec(select(pieces.to_vec()), 0..5).prop_map(|pieces| pieces.concat())
}

/// A value that `attr` takes.
fn value(attr: Attr) -> BoxedStrategy<Value> {
    let member = |name: &str| Value::Member(name.into());
    let list = |item: BoxedStrategy<Value>| prop::collection::vec(item, 0..4).prop_map(Value::List);
    let string = awkward_string().prop_map(Value::String).boxed();
    let int = attr.range().map(|range| {
        prop_oneof![Just(*range.start()), Just(*range.end()), range].prop_map(Value::Int).boxed()
    });
    match (&*attr.type_name(), int) {
        _ if !attr.one_of().is_empty() => select(attr.one_of()).boxed(),
        ("bool", _) => any::<bool>().prop_map(Value::Bool).boxed(),
        ("string", _) => string,
        ("string[]", _) => list(string).boxed(),
        ("Rounding", _) => select(Rounding::ALL).prop_map(move |one| member(one.name())).boxed(),
        ("Modern", _) => select(Modern::ALL).prop_map(move |one| member(one.name())).boxed(),
        ("Mode", _) => subsequence(Mode::ALL, 0..=2)
            .prop_map(|modes| Value::Set(modes.iter().map(Mode::to_string).collect()))
            .boxed(),
        ("i16[]", Some(int)) => list(int).boxed(),
        (name, int) => int.unwrap_or_else(|| panic!("no strategy for `{name}`")),
    }
}

pub(crate) fn edit() -> impl Strategy<Value = (Attr, Value)> {
    let attrs: Vec<_> = func::Attrs::default().iter().map(|(attr, _)| attr).collect();
    select(attrs).prop_flat_map(|attr| (Just(attr), value(attr)))
}

pub(crate) fn fresh(target: Option<Target>) -> func::Attrs {
    target.map_or_else(func::Attrs::default, func::Attrs::for_target)
}

pub(crate) fn store() -> impl Strategy<Value = func::Attrs> {
    let edits = prop::collection::vec(edit(), 0..12);
    (select([None, Some(Target::Audio), Some(Target::Radar)].to_vec()), edits).prop_map(
        |(target, edits)| {
            let mut store = fresh(target);
            edits.iter().for_each(|(attr, value)| store.set_value(*attr, value).unwrap());
            store
        },
    )
}
