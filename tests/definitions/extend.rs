//! A definition with its `extend` means what the whole, written once, does.

use attrium_codegen::emit;

use crate::folder::load;

#[track_caller]
fn assert_same(extended: &str, whole: &str) {
    let code = |text| emit(&load(text).unwrap(), &"attrium".parse().unwrap()).to_string();
    assert!(code(extended) == code(whole));
}

#[test]
fn members_merge_by_key_and_a_new_one_goes_last() {
    assert_same(
        "extend.properties.F.members = { mine.implies = ['a'], a.merge = 'keep', b = 'New.' }
        properties.F.members = { a = 'Old.', b.implies = ['a'] }",
        "[properties.F.members]
        a = { doc = 'Old.', merge = 'keep' }
        b = { doc = 'New.', implies = ['a'] }
        mine.implies = ['a']",
    );
}

#[test]
fn a_formula_replaces_a_default_and_a_merge_which_are_not_judged() {
    assert_same(
        "attributes.A = { type = 'u8', default = 'bad', merge = 'bad' }\nextend.attributes.A.formula = '2'",
        "attributes.A = { type = 'u8', formula = '2' }",
    );
}

#[test]
fn edits_of_a_set_go_after_the_earlier_ones_and_other_values_replace() {
    let analysis = load(
        "properties.F.members = { a = '', b = '', c = '' }
        attributes = { Edited.type = 'F', Replaced.type = 'F', N.type = 'u8' }
        targets.t.values = { Edited = ['a', 'b'], Replaced = ['+bad'], N = 999 }
        extend.targets.t.values = { Edited = ['-a', '+c'], Replaced = ['c'], N = 9 }",
    );
    let tables = analysis.unwrap().tables;
    assert!(
        tables.attributes().map(|it| it.value_for(Some(0)).to_string()).eq(["{b, c}", "{c}", "9"])
    );
}
