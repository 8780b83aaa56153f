//! Command lines: matching, values, faults, response files, help and the canonical line.

use std::fs;

use attrium::{Error, FaultKind, Loader};
use attrium_tests::cc::{Config, Feature, Target, function, module};
use attrium_tests::{assert_refused, seeded};
use proptest::prelude::*;

fn config(line: &[&str]) -> Result<Config, Error> {
    Config::from_args(&Config::parse_args(line)?)
}

fn canonical(line: &str) -> String {
    config(&Vec::from_iter(line.split(' '))).unwrap().to_args().unwrap().join(" ")
}

#[test]
fn the_last_target_applies_first_and_the_rest_in_order() {
    let config = config(&["-mno-fma", "-O3", "-march=small", "-O", "-march=large"]).unwrap();
    assert_eq!((config.target(), config.get(module::LEVEL)), (Some(Target::Large), 1));
    assert!(config.get(module::FEATURES).iter().eq([Feature::Sse, Feature::Avx]));
}

#[test]
fn lists_are_appended_to_in_each_scope() {
    let config = config(&["-lm", "-threads", "-fwidths=8,,-16", "-C", "widths=0x20"]).unwrap();
    assert!(config.get(module::LIBRARIES).iter().eq(["c", "m", "pthread"]));
    assert_eq!(config.get(module::WIDTHS), [8, -16, 32]);
    assert_eq!(config.get(function::WIDTHS), [8, -16, 32]);
}

#[test]
fn a_list_that_grows_back_to_its_default_equals_it() {
    assert_eq!(config(&["--set", "Libraries=[]", "-lc"]), config(&["--set", "Libraries=[c]"]));
}

#[test]
fn operands_and_flags_keep_their_positions() {
    let args = Config::parse_args(["a.c", "-o", "--", "-", "--", "-O2"]).unwrap();
    assert_eq!(args.operands(), ["a.c", "-", "-O2"]);
    assert!(args.operand_positions().eq([0, 3, 5]));
    assert!(args.flags().eq([(1, "-o --")]));
}

#[test]
fn a_space_within_an_argument_does_not_end_it() {
    assert_refused!(config(&["-C unroll=2"]), "unknown flag");
    assert_eq!(config(&["-o x"]).unwrap().get(module::OUTPUT), " x");
}

#[test]
fn every_fault_is_reported_with_its_argument() {
    let error = config(&["-O9", "-fno-inlne", "-C", "unrol=2", "-march=base", "-m+sse", "-o"]);
    let error = error.unwrap_err();
    let typed = ["-O9", "-fno-inlne", "-C unrol=2", "-march=base", "-m+sse", "-o"];
    let origins = error.faults().iter().map(|fault| fault.origin().unwrap());
    assert!(origins.eq(typed.map(|flag| format!("argument `{flag}`"))), "{error}");
    assert!(error.faults()[1].message().ends_with("did you mean `-fno-inline`?"));
}

#[test]
fn a_refused_line_changes_nothing() {
    let mut config = Config::for_target(Target::Small);
    let mut apply = |line| config.apply_args(&Config::parse_args(line).unwrap());
    assert_refused!(apply(["-O2", "-funroll=0"]), "Stride");
    assert_refused!(apply(["-O2", "-march=large"]), "`-march=large`", "`small`");
    assert_refused!(apply(["-O9", "--help"]), "`-O9`");
    assert_eq!(config, Config::for_target(Target::Small));
}

#[test]
fn a_deprecated_flag_warns() {
    let args = Config::parse_args(["-old", "-pipe"]).unwrap();
    let [warning] = args.warnings() else { panic!("{:?}", args.warnings()) };
    assert_eq!(warning.to_string(), "argument `-old`: the flag is deprecated: write -std=c89");
}

#[test]
fn the_loader_explains_by_argument_and_refuses_a_second_target() {
    let args = Config::parse_args(["-march=large", "-lz"]).unwrap();
    let loaded = Loader::new().text("Libraries=[m]").args(&args).load().unwrap();
    assert_eq!(loaded.config().target(), Some(Target::Large));
    assert!(loaded.config().get(module::LIBRARIES).iter().eq(["m", "z"]));
    assert!(loaded.explain("Libraries").unwrap().to_string().contains("argument `-lz`"));
    let error = Loader::new().target("small").args(&args).load().unwrap_err();
    assert_eq!(error.faults()[0].kind(), FaultKind::Target);
}

#[test]
fn a_broken_rule_is_not_blamed_on_what_an_overridden_formula_reads() {
    let args = Config::parse_args(["-trace", "-fno-inline", "-O3"]).unwrap();
    let loaded = Loader::new().args(&args).load().unwrap();
    assert_eq!(loaded.warnings()[0].origin(), Some("argument `-fno-inline`"));
}

#[cfg(unix)]
#[test]
fn only_an_operand_may_be_other_than_utf8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let path = OsStr::from_bytes(b"caf\xe9.c");
    assert_eq!(Config::parse_args([path]).unwrap().operands(), [path]);
    assert_refused!(Config::parse_args(["-o".as_ref(), path]), "not UTF-8");
}

#[test]
fn response_files_nest_and_a_cycle_is_refused() {
    let folder = tempfile::Builder::new().prefix("mes défs ").tempdir().unwrap();
    let [outer, inner] = ["outer", "inner"].map(|name| folder.path().join(name));
    let at = |path: &std::path::Path| format!("@{}", path.display());
    let quoted = |path| format!("'{}'", at(path).replace('\\', "\\\\"));
    fs::write(&outer, format!("\u{feff}-O2\r\n{}\r\n", quoted(&inner))).unwrap();
    fs::write(&inner, "'a b.c' -o").unwrap();
    let args = Config::parse_args([at(&outer), "@kept".into()]).unwrap();
    assert_eq!(args.operands(), ["a b.c"]);
    assert_eq!(Config::from_args(&args), config(&["-O2", "-o", "@kept"]));

    fs::write(&inner, [quoted(&outer), quoted(&outer)].join(" ")).unwrap();
    assert_refused!(Config::parse_args([at(&outer)]), "cycle");
    fs::write(&inner, "x ".repeat(3 << 20)).unwrap();
    assert_refused!(Config::parse_args([at(&outer)]), "4 MiB");
}

#[test]
fn help_and_completion_offer_only_what_is_visible() {
    let help = Config::flags_help();
    assert!(help.contains("Passes:\n  -f[no-]inline "), "{help}");
    assert!(help.contains("Inlines calls. [default: Level >= 2]"), "{help}");
    assert!(["-trace", "-old", "-pipe", "-funroll="].iter().all(|flag| !help.contains(flag)));
    assert_eq!(Config::complete_args(["-t"]), ["-threads"]);
    assert_eq!(Config::complete_args(["-mattr=sse,-a"]), ["-mattr=sse,-aes", "-mattr=sse,-avx"]);
    assert_eq!(Config::complete_args(["-O2", "-C", "un"]), ["unroll_limit="]);
    assert!(Config::complete_args(["-o", "-f"]).is_empty());
}

#[test]
fn the_canonical_line_says_only_what_matters() {
    assert_eq!(canonical("-finline -O1 -O2 -funroll=4"), "-O2");
    assert_eq!(canonical("--jobs 0"), "--jobs=0");
    assert_eq!(canonical("-march=large -mno-fma -mno-avx -maes"), "-march=large -mno-avx -maes");
    assert_eq!(canonical("-O3 -trace -funroll=8 -std=c11"), "--quick -std=c11");
    assert_eq!(canonical("-Xlinker a -Xlinker b -Xlinker c,d"), "-Wl,a,b -Xlinker c,d");
    assert_eq!(canonical("-lib ib --set Seed=7"), "-lib ib --set Seed=7");
}

#[test]
fn values_that_differ_between_scopes_have_no_line() {
    let mut config = Config::default();
    config.set(function::WIDTHS, [8]).unwrap();
    assert_refused!(config.to_args(), "`Widths`");
}

fn flag() -> impl Strategy<Value = Vec<String>> {
    let whole = "-O[0-3]?|-f(no-)?inline|-funroll=[1-9]|-fwidths=(-?[0-9],){0,3}|-trace|--quick\
        |-m(no-)?(sse|avx|fma|aes|vaes)|-march=(small|large)|-threads|--jobs=[01]|-old";
    let text = "Seed=[0-9]|Libraries=\\[[a-c]?\\]|Features=\\{(aes)?\\}";
    prop_oneof![
        4 => whole.prop_map(|flag| vec![flag]),
        1 => text.prop_map(|text| vec!["--set".into(), text]),
        2 => ("-o|-lib|-Xlinker", "(ib|--|[-@,\" \\\\é\n]){0,3}").prop_map(|(a, b)| vec![a, b]),
    ]
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_canonical_line_gives_the_same_values(flags in prop::collection::vec(flag(), 0..10)) {
        let apply = |line: &[String]| {
            let args = Config::parse_args(line).unwrap();
            let mut config = args.target().map_or_else(Config::default, Config::for_target);
            config.apply_args(&args).unwrap();
            config
        };
        let config = apply(&flags.concat());
        // Only a set that lacks a member of its `implied_by_all` may have no line.
        if config.validate().is_ok() {
            let again = apply(&config.to_args().unwrap());
            prop_assert_eq!(again.target(), config.target());
            prop_assert!(again.module.iter().eq(config.module.iter()));
            prop_assert!(again.function.iter().eq(config.function.iter()));
        }
    }
}
