//! How `registry!` behaves in a build.

use crate::project::{Project, checkout};

#[test]
fn editing_an_included_file_rebuilds_and_editing_nothing_does_not() {
    let project = Project::new("rebuilt");
    project.write("src/lib.rs", "tables::registry!(\"defs/a.toml\"); pub use Target::One;");
    project.write("defs/a.toml", "include = ['more targets/b.toml']");
    project.write("defs/more targets/b.toml", "targets.one = {}");
    assert!(!project.cargo(&["check"]).clean().was_fresh);
    assert!(project.cargo(&["check"]).clean().was_fresh);

    project.write("defs/more targets/b.toml", "targets.two = {}");
    assert!(project.cargo(&["check"]).rendered().contains("no `One`"));
}

#[test]
fn each_fault_is_one_error_with_its_line_and_no_absolute_path() {
    let project = Project::new("faulty");
    let lib = "tables::registry!(\"defs/a.toml\");
        pub fn size(config: &Config) -> u8 { config.get(attr::SIZE) }
        pub mod pass { use crate::{Target, attr}; pub fn run(_: Target, _: attr::Attrs) {} }";
    project.write("src/lib.rs", lib);
    project.write("defs/a.toml", "attributes.Size.type = 'u9'\ntargets.big.inherits = 'smal'\n");
    let checked = project.cargo(&["check"]);
    let messages = checked.diagnostics.iter().filter_map(|one| one["message"].as_str());
    expect_test::expect![[r#"
        in attribute `Size`: unknown type `u9`; did you mean `u8`?
         --> defs/a.toml:1:24
          |
        1 | attributes.Size.type = 'u9'
          |                        ^^^^
        in target `big`: unknown target `smal`
         --> defs/a.toml:2:24
          |
        2 | targets.big.inherits = 'smal'
          |                        ^^^^^^"#]]
    .assert_eq(&messages.collect::<Vec<_>>().join("\n"));
}

#[test]
fn odd_registries_build_without_std_or_a_prelude_under_strict_lints() {
    let project = Project::new("strict");
    let docs =
        "doc = '''Bits [9:5] of <T>, at http://a.b\n\n    assert!(false);\n```\npanic!()\n```'''";
    let registries = [
        ("dsp", include_str!("../registries/dsp.toml").to_owned()),
        ("gpu", include_str!("../registries/gpu.toml").to_owned()),
        ("plain", include_str!("../registries/plain.toml").to_owned()),
        ("empty", String::new()),
        ("columns", "scopes.op = {}\nenums.Op = { scope = 'op', members.add = '' }".into()),
        ("untargeted", "scopes.s.struct = 'S'\nattributes.A.type = 'u8'".into()),
        ("groupless", "passes.p = {}\npipelines.p.steps = ['p']\npipelines.q = {}".into()),
        ("docs", format!("[attributes.A]\ntype = 'u8'\n{docs}\ndeprecated = 'see [b] or <c>'")),
    ];
    let mut lib = String::from(
        "//! Strict.\n#![no_std]\n#![forbid(unsafe_code)]\n\
         #![deny(warnings, missing_docs, missing_debug_implementations, unused_qualifications)]\n",
    );
    for (name, text) in registries {
        project.write(&format!("{name}.toml"), &text);
        lib += &format!(
            "#[doc = \"{name}\"] #[no_implicit_prelude] pub mod {name} {{ ::tables::registry!(\"{name}.toml\"); }}\n"
        );
    }
    lib += "#[doc = \"Derives.\"] #[no_implicit_prelude] pub mod derives {
        #![forbid(unused, rust_2018_idioms)]
        use crate::plain::{Config, Limits, Stage, bare};
        #[doc = \"Empty.\"] #[derive(::core::fmt::Debug, ::tables::View)]
        #[attrium(crate = ::tables, config = bare::Attrs, exhaustive)]
        pub struct Empty<'a>(::core::marker::PhantomData<&'a ()>);
        #[doc = \"Nested.\"] #[derive(::core::fmt::Debug, ::tables::View)]
        #[attrium(crate = ::tables, config = Config)]
        pub struct Nested(#[attrium(flatten)] Limits);
        #[doc = \"Marked.\"] #[derive(::core::fmt::Debug, ::tables::Kinded)]
        #[attrium(crate = ::tables)]
        pub struct Marked(#[attrium(kind)] Stage);
        #[doc = \"Shared.\"] #[derive(::core::fmt::Debug, ::tables::Kinded)]
        #[attrium(crate = ::tables, kind = crate::plain::Late)]
        pub enum Shared { #[doc = \"A.\"] Fragment(u8), #[doc = \"B.\"] Compute(u8) }
    }";
    project.write("src/lib.rs", &lib);
    project.cargo(&["check"]).clean();
    project.cargo(&["doc", "--no-deps"]).clean();
}

#[test]
fn generated_code_of_another_version_asks_to_be_generated_again() {
    let analysis = attrium_solve::analyze("a.toml".as_ref(), &attrium_codegen::OneFile(""));
    let code = attrium_codegen::emit(&analysis, &"tables".parse().unwrap()).to_string();
    let project = Project::new("stale");
    project.write("src/lib.rs", &code);
    project.cargo(&["check"]).clean();

    let version = format!("{:?}", attrium_engine::tables::VERSION);
    project.write("src/lib.rs", &code.replace(&version, "\"0.0.1\""));
    assert!(project.cargo(&["check"]).rendered().contains("run `attrium generate` again"));
}

#[test]
fn the_output_of_generate_builds_in_each_edition_from_2018_whatever_its_scopes_are_called() {
    let project = Project::new("generated");
    project.write(
        "a.toml",
        "scopes = { rustfmt = { getters = true, struct = 'Plain' }, clippy = {} }
        attributes.A = { type = 'i8', scope = 'rustfmt' }
        targets.low.values.A = -1",
    );
    let generate = std::process::Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--package", "attrium-cli", "--", "generate", "--crate", "tables"])
        .arg(project.path("a.toml"))
        .current_dir(checkout())
        .output()
        .unwrap();
    project.write("src/defs.rs", &String::from_utf8(generate.stdout).unwrap());
    let lib = "#![forbid(deprecated)]
        mod defs;
        pub use defs::rustfmt::A;
        const _: () = assert!(defs::Plain::for_target(defs::Target::Low).a == -1);
        pub fn a(store: &defs::rustfmt::Attrs) -> i8 { store.a() }";
    project.write("src/lib.rs", lib);
    let manifest = std::fs::read_to_string(project.path("Cargo.toml")).unwrap();
    for edition in ["'2018'", "'2021'", "'2024'"] {
        project.write("Cargo.toml", &manifest.replace("'2024'", edition));
        project.cargo(&["check"]).clean();
    }
}
