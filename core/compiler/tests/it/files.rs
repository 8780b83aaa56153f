//! The tests that are data. A file's first line may give arguments, as `// --pass inline`.

use std::path::Path;

use attrium_compiler::defs::{Config, Property};
use attrium_compiler::{passes, text, validate};
use expect_test::expect_file;

use crate::support::{Outcome, attriumc, parse, pvc, read, sources, try_compile};

fn run(path: &Path, output: &str) -> Outcome {
    let source = read(path);
    let arguments = source
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("// "))
        .filter(|it| it.starts_with("--"));
    let name = path.file_name().unwrap().display();
    attriumc(path.parent().unwrap(), &format!("{name} {output} {}", arguments.unwrap_or_default()))
}

#[test]
fn each_pass_gives_the_expected_ir() {
    for path in sources("tests/passes") {
        let outcome = run(&path, "--emit ir");
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        expect_file![path.with_extension("out")].assert_eq(&(outcome.stderr + &outcome.stdout));
    }
}

#[test]
fn bad_input_gives_the_expected_message() {
    for path in sources("tests/invalid") {
        let outcome = run(&path, "-o never-written.spv");
        assert_eq!((outcome.status, &*outcome.stdout), (1, ""), "{}", path.display());
        expect_file![path.with_extension("out")].assert_eq(&outcome.stderr);
    }
}

#[test]
fn each_property_alone_decides_whether_its_module_is_valid() {
    assert_eq!(Property::ALL.len(), 22);
    for &property in Property::ALL {
        let source = read(format!("tests/properties/{property}.ir"));
        let [without, with] = [String::new(), format!("properties {property}\n")]
            .map(|line| validate(&text::parse(&(line + &source), &pvc()).unwrap()));
        let (refused, accepted) =
            if property.name().starts_with("Allow") { (without, with) } else { (with, without) };
        assert_eq!(accepted, Ok(()), "{property}");
        for fault in refused.expect_err(property.name()).diagnostics() {
            assert!(fault.message().contains(property.name()) && fault.span().is_some(), "{fault}");
        }
    }
}

#[test]
fn what_only_graphics_stages_use_is_refused_as_not_supported() {
    let source = |body| format!("properties AllowRefTypes, AllowPointSizeBuiltin\n{body}");
    for body in [
        "fn main() fragment { return }",
        "fn main() compute(1u32, 1u32, 1u32) {
            %x: ref<function, u32> = var
            store %x, 1u32
            return
        }",
        "%s: ptr<out, f32> @builtin(point_size) = var
        fn main() vertex {
            store %s, 1.0f32
            return
        }",
    ] {
        assert!(
            try_compile(&source(body), &pvc())
                .unwrap_err()
                .to_string()
                .starts_with("not supported: "),
            "{body}"
        );
    }
}

#[test]
fn printing_what_was_parsed_is_a_fixed_point() {
    let (config, mut checked) = (Config::default(), 0);
    for path in ["tests/properties", "tests/valid", "tests/invalid", "tests/passes", "kernels"]
        .into_iter()
        .flat_map(sources)
    {
        let mut module = match parse(&read(&path), &config) {
            Err(_) if path.parent().unwrap().ends_with("invalid") => continue,
            parsed => parsed.unwrap(),
        };
        let before = module.to_string();
        let after = passes::lower(&mut module).map(|()| module.to_string());
        for printed in [before].into_iter().chain(after) {
            assert_eq!(
                text::parse(&printed, &config).unwrap().to_string(),
                printed,
                "{}",
                path.display()
            );
            checked += 1;
        }
    }
    assert!(checked > 60);
}

#[test]
fn the_text_of_version_1_stays_as_it_is() {
    for path in sources("tests/valid") {
        let module = text::parse(&read(&path), &pvc()).unwrap();
        validate(&module).unwrap();
        expect_file![path.with_extension("out")].assert_eq(&module.to_string());
    }
}

#[test]
fn lowered_ir_is_not_lowered_again() {
    for path in sources("kernels") {
        let lowered = |source: &str| {
            let mut module = parse(source, &pvc()).unwrap();
            passes::lower(&mut module).map(|()| module.to_string()).unwrap()
        };
        let once = lowered(&read(path));
        assert_eq!(lowered(&once), once);
    }
}

#[test]
fn no_file_with_a_token_left_out_or_changed_causes_a_panic_or_an_internal_error() {
    let mut compiled = 0;
    for path in ["tests/valid", "tests/passes", "tests/properties"]
        .into_iter()
        .flat_map(sources)
        .filter(|it| it.extension().unwrap() == "ir")
    {
        let source = read(path);
        let tokens: Vec<_> =
            source.split_inclusive([' ', '\n', '<', '(']).filter(|it| *it != " ").collect();
        for (at, stand_in) in
            (0..tokens.len()).flat_map(|at| [(at, ""), (at, tokens[(at * 7 + 3) % tokens.len()])])
        {
            let changed = [&tokens[..at], &[stand_in], &tokens[at + 1..]].concat().concat();
            match try_compile(&changed, &Config::default()) {
                Ok(_) => compiled += 1,
                Err(error) => assert_ne!(
                    error.diagnostics()[0].severity(),
                    attrium_compiler::Severity::Internal,
                    "{error}\n{changed}"
                ),
            }
        }
    }
    assert!(compiled > 0);
}
