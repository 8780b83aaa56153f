//! Text, files, variables and flags give the same configurations and the same faults.

use std::env;
use std::ops::Range;
use std::process::Command;

use attrium::{ConfigArgs, Configuration, Error, Explanation, FaultKind, Loaded, Loader, Warning};
use attrium_compiler::defs as current;
use clap::Parser;

use crate::dsp::{Config, Rounding, Target, Unit, basic_block, chip, func};
use crate::gpu;
use crate::support::{assert_text, kinds, path};

fn load_file<C: Configuration>(target: &str, name: &str) -> Result<Loaded<C>, Error> {
    Loader::<C>::new().target(target).file(path(name)).load()
}

#[test]
fn files() {
    let loaded = load_file::<Config>("radar-2", "config/dsp.toml").unwrap();
    assert!(loaded.warnings().is_empty());
    assert_text("dsp/loaded.json", &serde_json::to_string(loaded.config()).unwrap());

    let loaded = load_file::<Config>("radar-2", "config/windows.toml").unwrap();
    assert_eq!(loaded.config().func.to_string(), "Width=2, Small=3");
    assert_eq!(loaded.warnings().len(), 1);
    assert!(loaded.warnings()[0].origin().unwrap().contains("windows.toml:2:"));

    let loaded = load_file::<gpu::Config>("dg2", "config/gpu.toml").unwrap();
    assert_text("gpu/loaded.json", &serde_json::to_string(loaded.config()).unwrap());
    let now = load_file::<current::Config>("dg2", "config/gpu.toml").unwrap().into_config();
    assert_eq!(now.get(current::kernel::OUTPUT_ASM_PATH), "dumps");
    assert!(now.get(current::device::FEATURES).contains(current::Feature::Fp64));
}

#[test]
fn faults_of_a_loader() {
    use FaultKind::{Input, Name, Other, Rule, Set, Value};

    assert_eq!(kinds(load_file::<Config>("audio", "config/faulty.toml")), [Value, Name]);
    assert_eq!(kinds(load_file::<Config>("audio", "config/malformed.toml")), [Input]);
    assert_eq!(kinds(load_file::<Config>("audio", "config/absent.toml")), [Input]);

    let loader = Loader::<Config>::new;
    assert_eq!(kinds(loader().target("nothing").load()), [Name]);
    assert_eq!(kinds(loader().target("base").load()), [Name]);
    assert_eq!(kinds(loader().text("Width=8").load()), [Rule]);
    assert_eq!(kinds(loader().target("audio").text("+fpu").load()), [Set]);
    assert_eq!(kinds(loader().then("mine", |_| Err(Error::new("no"))).load()), [Other]);

    let error = loader().text("Traps, Width=3").load().unwrap_err();
    assert_eq!(error.faults()[0].span(), Some(13..14));
    assert!(error.faults()[0].origin().is_some());
}

#[test]
fn layers_apply_in_order_after_the_target() {
    let mut seen = 0;
    let loader: Loader<'_, Config> = Loader::default();
    let loaded = loader
        .target("old")
        .text("Small=2, Medium=1")
        .then(String::from("mine"), |config| {
            seen = config.get(func::SMALL);
            config.set(func::SMALL, 3)
        })
        .text(String::from("Medium=2"))
        .target(String::from("sound"))
        .load()
        .unwrap();
    assert_eq!(seen, 2);
    assert_eq!(loaded.config().target(), Some(Target::Audio));
    assert_eq!(loaded.config().func.to_string(), "Small=3, Medium=2");
    assert_eq!(loaded.warnings().len(), 1);

    let explanation: Explanation = loaded.explain("Small").unwrap();
    assert!(!explanation.to_string().is_empty());
    assert_eq!(kinds(loaded.explain("Nothing")), [FaultKind::Name]);
    assert_eq!(loaded.clone().into_config(), *loaded.config());
}

#[test]
fn text() {
    for (text, printed) in [
        ("Traps=YES\n fast-math = off ,Legacy=1", "fast-math=false, Traps, Legacy"),
        ("Small=010, Medium=0xf_f, Huge=0b11, Tiny=-0o7", "Small=10, Medium=255, Huge=3, Tiny=-7"),
        ("Short=+1, VectorWidth=2", "Width=2, Short=1"),
        (r#"Dump=C:\a b, Section="\u{e9}\n""#, r#"Dump="C:\\a b", Section="é\n""#),
        ("Tags={x, \"y\"}", r#"Tags=["x", "y"]"#),
        ("Round=even", r#"Round="nearest""#),
        ("Round=-1", r#"Round="up""#),
        (
            "Uses=[Scheduled, Floats], Keeps={-Floats}",
            "Uses={Floats, Scheduled}, Keeps={Scheduled}",
        ),
    ] {
        let mut function = func::Attrs::default();
        function.apply(text).unwrap();
        assert_eq!(function.to_string(), printed);
    }

    let mut config = Config::default();
    config.apply("Align=2, +simd, +mac, -simd-mac, -simd").unwrap();
    assert_eq!(config.get(chip::UNITS).to_string(), "{mul, mac}");
    assert_eq!([config.get(chip::ALIGN), config.get(basic_block::ALIGN)], [2, 2]);
}

#[test]
fn faults_of_text_have_kinds_and_spans() {
    use FaultKind::{Input, Name, Value};

    type Faults = [(FaultKind, Range<usize>)];

    let cases: [(&str, &Faults); 11] = [
        ("Width=3, Trap", &[(Value, 6..7), (Name, 9..13)]),
        ("Dump=é, Small=201", &[(Value, 15..18)]),
        ("Tiny=128", &[(Value, 5..8)]),
        ("Width=\"2\"", &[(Value, 6..9)]),
        ("Lanes=[1, 65]", &[(Value, 10..12)]),
        ("Vendor=nobody", &[(Value, 7..13)]),
        ("Round=down", &[(Name, 6..10)]),
        ("Units={+nothing}", &[(Name, 7..15)]),
        ("+Floats", &[(Name, 0..7)]),
        ("Cycles=2", &[(Name, 0..6)]),
        ("Traps, Dump=\"open", &[(Input, 12..17)]),
    ];
    for (text, expected) in cases {
        let mut config = Config::default();
        let error = config.apply(text).unwrap_err();
        let found: Vec<_> =
            error.faults().iter().map(|fault| (fault.kind(), fault.span().unwrap())).collect();
        assert_eq!(found, expected, "{text}");
        assert_eq!(config, Config::default(), "{text}");
    }
}

#[test]
fn deprecated_names_warn() {
    let mut config = Config::default();
    let warnings: Vec<Warning> = config.apply("VecLen=1, Legacy, Round=chop, +madd").unwrap();
    let spans: Vec<_> = warnings.iter().map(|warning| warning.span().unwrap()).collect();
    assert_eq!(spans, [0..6, 10..16, 24..28, 30..35]);
    assert_eq!(warnings[0].origin(), None);
    assert!(warnings[0].to_string().contains(warnings[0].message()));
    assert_eq!(config.get(func::ROUND), Rounding::Zero);
}

#[derive(Parser)]
struct Args {
    #[command(flatten)]
    config: ConfigArgs<Config>,
    /// A user's own field may have the name of one of attrium's flags.
    target: Option<String>,
}

#[test]
fn flags() {
    let file = path("config/windows.toml");
    let file = file.to_str().unwrap();
    let args = Args::parse_from([
        "dspc",
        "--set",
        "Small=5",
        "--config",
        file,
        "--target",
        "radar-2",
        "--set",
        "-fpu",
        "--explain",
        "Small",
        "mine",
    ]);
    let config = args.config.loader().load().unwrap().into_config();
    assert_eq!(config.func.to_string(), "Width=2, Small=5");
    assert!(!config.get(chip::UNITS).contains(Unit::Fpu));
    assert_eq!(args.config.clone().explain(), ["Small"]);
    assert_eq!(args.target.as_deref(), Some("mine"));
    assert_eq!(args.config.listing(), None);

    for flag in ["--list-attributes", "--list-targets"] {
        assert!(Args::parse_from(["dspc", flag]).config.listing().is_some());
    }
    let loaded = ConfigArgs::<Config>::default().loader().load().unwrap();
    assert_eq!(loaded.into_config(), Config::default());
}

#[test]
fn variables() {
    // Setting a variable in this process would be unsafe, so the test runs itself again with them.
    if env::var_os("DSPC_Small").is_none() {
        let child = Command::new(env::current_exe().unwrap())
            .args(["--exact", "configuration::variables"])
            .envs([("DSPC_Small", "4"), ("DSPC_FAST_MATH", "on"), ("DSPC_Dump", "a, b")])
            .envs([("DSPC_Units", "{+mac}"), ("DSPC_Medium", ""), ("DSPC_NOTHING", "1")])
            .output()
            .unwrap();
        let report = String::from_utf8_lossy(&child.stdout);
        assert!(child.status.success() && report.contains("1 passed"), "{report}");
        return;
    }
    let loaded = Loader::<Config>::new().env("DSPC_").load().unwrap();
    assert_eq!(loaded.config().func.to_string(), r#"fast-math, Dump="a, b", Small=4"#);
    assert_eq!(loaded.config().chip.to_string(), "Units={mul, mac}");
    assert_eq!(loaded.warnings().len(), 1);

    let args = Args::parse_from(["dspc", "--set", "Small=5"]);
    let config = args.config.loader_with_env("DSPC_").load().unwrap().into_config();
    assert_eq!((config.get(func::SMALL), config.get(func::FAST_MATH)), (5, true));
}
