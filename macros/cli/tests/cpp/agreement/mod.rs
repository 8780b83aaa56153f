//! Random registries, edits and command lines go through both engines, which must agree.

mod edits;
mod engine;
mod expressions;
mod lines;
mod registry;
mod values;

use std::collections::BTreeSet;
use std::fs::File;

use attrium_codegen::operators::Operator;
use fastrand::Rng;

use crate::compiler::{CLANG, Form, GCC, SANITIZE};
use crate::folder::{Folder, finish};
use edits::Edit;
use engine::Engine;
use registry::Registry;

const REGISTRIES: u64 = 4;
const EPISODES: usize = 3000;

/// `ATTRIUM_SEED=100` tries other registries.
#[test]
#[ignore = "needs GCC and Clang"]
fn cpp_answers_as_rust_does() {
    let first = std::env::var("ATTRIUM_SEED").map_or(0, |seed| seed.parse().unwrap());
    let (mut tables, mut outcomes) = (String::new(), BTreeSet::new());
    let mut definitions = String::new();
    for seed in first..first + REGISTRIES {
        let rng = &mut Rng::with_seed(seed);
        let registry = Registry::random(rng, seed);
        let folder = Folder::with("main.cpp", main_function(&registry));
        // Each compiler builds each form once in four seeds.
        let form = [Form::Lone, Form::Split, Form::Split, Form::Lone][seed as usize % 4];
        folder.generate_as(form, "gpu", &registry.text);
        // Half of the builds take the path of a compiler that has no 128-bit type.
        let portable = ["", "-U__SIZEOF_INT128__"][seed as usize / 2 % 2];
        let arguments = format!("{SANITIZE} {portable} main.cpp {}", form.source("gpu"));
        folder.compile([GCC, CLANG][seed as usize % 2], &arguments);
        definitions += &registry.text;
        let file = if let Form::Split = form { "gpu.cpp" } else { "gpu.hpp" };
        tables += folder.read(file).split_once("\nnamespace gpu {").unwrap().1;

        let edits = Vec::from_iter((0..EPISODES).flat_map(|_| Edit::episode(rng, &registry)));
        folder.write("edits", String::from_iter(edits.iter().map(Edit::line)));
        let output = finish(folder.program().stdin(File::open(folder.path("edits")).unwrap()), 0);
        let mut answers = output.stdout.split_terminator("\n\n");
        let analysis = registry::analyze(&registry.text);
        let mut engine = Engine::new(&analysis.tables);
        for (at, edit) in edits.iter().enumerate() {
            let (cpp, rust) = (answers.next().unwrap(), engine.answer(edit));
            for (cpp, rust) in cpp.lines().zip(rust.lines()) {
                assert_eq!(cpp, rust, "{}seed {seed}, edit {at}: {edit:?}", registry.text);
            }
            assert_eq!(cpp, rust);
            let outcome = rust.split([' ', '\n']).next().unwrap();
            outcomes.insert(format!("{} {outcome}", if edit.is_lent { "edit" } else { edit.verb }));
        }
        assert!(engine.stopping_merges != 0, "no merge stopped a formula under seed {seed}");
        lines::compare(rng, &analysis.tables, &folder, seed);
    }
    assert_nothing_was_left_out(&definitions, &tables, &outcomes);
}

fn main_function(registry: &Registry) -> String {
    let keys = registry.keys().map(|(scope, it)| format!("gpu::{scope}::k{}", it.name));
    let keys = Vec::from_iter(keys).join(", ") + ", gpu::device::kRoom";
    let body = format!("count > 1 ? replay_lines() : replay<gpu::Form>({keys});");
    format!("#include \"lines.hpp\"\nint main(int count, char**) {{ {body} }}\n")
}

/// The registries keep only what the checker accepts, so they could lose a feature unnoticed.
fn assert_nothing_was_left_out(definitions: &str, tables: &str, outcomes: &BTreeSet<String>) {
    for operator in Operator::ALL {
        let spelling = operator.spelling();
        let forms = [format!(" {spelling} "), format!("({spelling}"), format!(".{spelling}(")];
        assert!(forms.iter().any(|form| definitions.contains(form)), "{operator:?}");
    }
    for method in attrium_codegen::method_names() {
        assert!(definitions.contains(&format!(".{method}(")), "{method}");
    }
    let shapes = include_str!("../../../../cpp/engine/tables.hpp");
    for name in ["Merge", "Type"] {
        let body = shapes.split_once(&format!("enum class {name} : std::uint8_t {{")).unwrap().1;
        for enumerator in body.split_once('}').unwrap().0.split([',', ' ', '\n']) {
            let is_used = |end| tables.contains(&format!("{name}::{enumerator}{end}"));
            assert!(enumerator.is_empty() || is_used(',') || is_used('}'), "{name}::{enumerator}");
        }
    }
    let refusals = [
        ("apply", "Input Name Value Formula"),
        ("set_text", "Input Name Value Formula"),
        ("set", "Value Set Formula"),
        ("set_default", "Value Set Formula"),
        ("set_value", "Name Value"),
        ("unset", "Formula"),
        ("apply_preset", "Formula"),
        ("edit", "Body Target Formula"),
        ("adopt", "Stale Target Formula"),
        ("merge", "Merge Formula"),
        ("covers", "Merge"),
        ("validate", "Set Rule Stale Target MissingTarget"),
        ("steps", "Set Rule MissingTarget Contract"),
    ];
    for (verb, kinds) in refusals {
        for outcome in kinds.split_whitespace().chain(["ok"]) {
            assert!(outcomes.contains(&format!("{verb} {outcome}")), "no {verb} gave {outcome}");
        }
    }
}
