//! A definition with its `extend` means what the whole, written once, does.

use std::collections::BTreeSet;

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

/// Members `a` to `e`, of which `a` also goes by `old`, and an `m` with these keys.
fn group(keys: &str) -> String {
    format!(
        "[properties.F.members]\na.aliases = ['old']\nb = ''\nc = ''\nd = ''\ne = ''\nm = {{ {keys} }}\n"
    )
}

fn extension(keys: &str) -> String {
    format!("[extend.properties.F.members]\nm = {{ {keys} }}\n")
}

#[test]
fn a_list_of_names_takes_edits() {
    for (key, earlier, edits, whole) in [
        ("implies", "['a', 'b']", "['+c', '-a', '+b']", "['b', 'c']"),
        ("implies", "['old']", "['+a', '+b']", "['a', 'b']"),
        ("conflicts", "['a', 'b']", "['-old']", "['b']"),
        ("aliases", "['x', 'y']", "['-x', '+z']", "['y', 'z']"),
        ("implied_by_all", "['a', 'b']", "['-a', '+c']", "['b', 'c']"),
        ("implied_by_all", "['a', 'b']", "[['+c', '+d']]", "[['a', 'b'], ['c', 'd']]"),
        ("implied_by_all", "[['a', 'b'], ['c', 'd']]", "[['-b', '-old']]", "['c', 'd']"),
    ] {
        let [earlier, edits, whole] = [earlier, edits, whole].map(|it| format!("{key} = {it}"));
        assert_same(&(group(&earlier) + &extension(&edits)), &group(&whole));
    }
    assert_same(&(group("") + &extension("implies = ['+a']")), &group("implies = ['a']"));
}

/// The text after its safe fixes, which must be its only errors.
fn fixed(text: &str) -> String {
    let analysis = attrium_solve::analyze("r.toml".as_ref(), &attrium_codegen::OneFile(text));
    let files = analysis.diagnostics.fixed_files();
    let Some(file) = files.first() else { return text.into() };
    assert_eq!(file.fixes.len(), analysis.diagnostics.errors(), "{text}");
    file.apply(text).unwrap()
}

/// Every list of up to three of `names`, with or without repeats.
fn lists(names: &[&str], has_repeats: bool) -> Vec<String> {
    let mut lists = vec![Vec::new()];
    for at in 0.. {
        let Some(list) = lists.get(at).filter(|list| list.len() < 3).cloned() else { break };
        let next = names.iter().filter(|name| has_repeats || !list.contains(*name));
        lists.extend(next.map(|name| [&list[..], &[*name]].concat()));
    }
    lists.iter().map(|list| format!("{list:?}")).collect()
}

#[test]
fn the_fix_of_any_plain_list_gives_that_list() {
    for earlier in lists(&["a", "b", "c"], false) {
        for later in lists(&["old", "b", "d"], false) {
            for key in ["implies", "conflicts"] {
                let [earlier, later] = [&earlier, &later].map(|list| format!("{key} = {list}"));
                assert_same(&fixed(&(group(&earlier) + &extension(&later))), &group(&later));
            }
        }
    }
    let ways = ["['a', 'b']", "['b', 'c', 'old']", "[['c', 'd']]", "[['b', 'old'], ['d', 'e']]"];
    for earlier in ways {
        for later in ways {
            let [earlier, later] = [earlier, later].map(|it| format!("implied_by_all = {it}"));
            let ways = |text: &str| {
                let registry = load(text).unwrap().registry;
                let member = registry.types.iter().next().unwrap().members.iter().last().unwrap();
                let ways = member.implied_by_all.iter().map(|way| BTreeSet::from_iter(way.clone()));
                BTreeSet::from_iter(ways)
            };
            assert_eq!(ways(&fixed(&(group(&earlier) + &extension(&later)))), ways(&group(&later)));
        }
    }
}

#[test]
fn the_fix_keeps_the_order_in_which_parents_and_presets_apply() {
    // Each pair of layers writes one attribute, whose value tells which of the two came last.
    let layers = "a.values = { A = 1, AB = 1, AC = 1 }
        b.values = { B = 2, AB = 2, BC = 2 }
        c.values = { C = 3, AC = 3, BC = 3 }";
    let attributes =
        ["A", "B", "C", "AB", "AC", "BC"].map(|it| format!("attributes.{it}.type = 'u8'\n"));
    for (key, section) in [("inherits", "[targets]"), ("presets", "[presets]")] {
        let registry = |list: &str| {
            format!("{}{section}\n{layers}\n[targets.t]\n{key} = {list}\n", attributes.concat())
        };
        let values = |text: &str| {
            let analysis = load(text).unwrap();
            let last = Some(analysis.registry.targets.len() as u16 - 1);
            Vec::from_iter(analysis.tables.attributes().map(|it| it.value_for(last)))
        };
        for earlier in ["'c'", "['a', 'b']", "['b', 'c', 'a']", "['a', 'b', 'a', 'c']"] {
            let mut later = lists(&["a", "b", "c"], true);
            later.extend((key == "inherits").then(|| "'b'".into()));
            for later in later.iter().filter(|_| key == "inherits" || earlier.starts_with('[')) {
                let text = format!("{}[extend.targets.t]\n{key} = {later}", registry(earlier));
                assert_eq!(values(&fixed(&text)), values(&registry(later)), "{}", fixed(&text));
            }
        }
    }
}
