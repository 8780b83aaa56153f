//! The canonical line, on seeded registries whose flags are apt to be taken for each other.

use std::collections::BTreeSet;

use attrium_codegen::dynamic::DynamicConfig;
use attrium_engine::tables::Tables;
use attrium_engine::{flags, stores};
use attrium_tests::seeded;
use proptest::prelude::*;

use crate::folder;

/// A type, the endings of patterns that fit it, and values for it as text.
const KINDS: [(&str, [&str; 2], [&str; 3]); 5] = [
    ("type = 'bool'", ["[n]", "={bool}"], ["true", "false", "true"]),
    ("type = 'u8', default_formula = 'Base + 1'", ["{}", " {}"], ["0", "1", "2"]),
    ("type = 'string'", ["{}", "(=| ){}"], ["a", "\"\"", "\"b=, a\""]),
    ("type = 'string[]', default = ['a']", ["{,}", " {}"], ["[a, b, a]", "[]", "[a, \",\", \"\"]"]),
    ("type = 'F'", ["[n]{}", "={,}"], ["{a}", "{+b}", "{-a, +n}"]),
];

fn apply<'t>(tables: &'t Tables, line: &[String]) -> DynamicConfig<'t> {
    let bytes = Vec::from_iter(line.iter().map(String::as_bytes));
    let mut config = DynamicConfig::new(tables, None);
    flags::apply(&mut config, &flags::parse(tables, &bytes, &flags::no_files)).unwrap();
    config
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn parsing_the_canonical_line_gives_equal_values(
        attributes in prop::collection::vec(("-[ab]{1,3}", 0..5_usize, 0..2_usize, 0..4_usize), 1..7),
        base in 0..2,
    ) {
        let mut toml = String::from(
            "flags.text = ['--set {}']\n\
             properties.F.members = { a = {}, b = { implies = ['a'] }, n = {} }\n\
             [attributes]\n",
        );
        let (mut text, mut starts) = (format!("Base={base}"), BTreeSet::new());
        for (at, (start, kind, ending, value)) in attributes.into_iter().enumerate() {
            let (keys, endings, values) = KINDS[kind];
            if starts.insert(start.clone()) {
                toml += &format!("A{at} = {{ {keys}, flags = ['{start}{}'] }}\n", endings[ending]);
                text.extend(values.get(value).map(|value| format!(", A{at}={value}")));
            }
        }
        toml += "Base = { type = 'u8', max = 9, flags = ['-x{}'] }";
        let tables = folder::load(&toml).unwrap().tables;
        let mut config = DynamicConfig::new(&tables, None);
        stores::apply(&mut config, &text).unwrap();
        let again = apply(&tables, &flags::to_args(&config).unwrap());
        for attribute in tables.attributes() {
            prop_assert_eq!(again.value(attribute.id), config.value(attribute.id));
        }
    }
}

#[test]
fn extend_replaces_a_list_of_patterns() {
    let toml = "
        attributes.Fast = { type = 'bool', group = 'G', flags = ['-old'] }
        attributes.Slow = { type = 'bool', group = 'G' }
        flags.groups.G = ['-a{name}']
        extend.attributes.Fast.flags = ['-new']
        extend.flags.groups.G = ['-b{name}']
    ";
    assert_eq!(flags::complete(&folder::load(toml).unwrap().tables, &["-"]), ["-bSlow", "-new"]);
}

#[test]
fn a_set_is_spelt_by_a_fixed_value_or_by_a_switch_that_changes_nothing() {
    let toml = "
        properties.F.members = { a = {}, b = { implies = ['a'] } }
        attributes.Fixed = { type = 'F', flags = [{ flag = '-all', value = ['a', 'b'] }] }
        attributes.Filled = { type = 'F', merge = 'fill', flags = ['-m[no-]{}'] }
    ";
    let (tables, line) = (folder::load(toml).unwrap().tables, ["-all".into(), "-mno-a".into()]);
    assert_eq!(flags::to_args(&apply(&tables, &line)).unwrap(), line);
}

#[test]
fn shared_patterns_count_against_the_size_of_the_tables() {
    let mut toml =
        format!("flags.default = [{{ flag = '-{{name}}', doc = '{}' }}]\n", "x".repeat(8 << 20));
    toml.extend((0..40).map(|at| format!("attributes.A{at}.type = 'bool'\n")));
    assert!(folder::load(&toml).err().unwrap().contains("256 MiB"));
}
