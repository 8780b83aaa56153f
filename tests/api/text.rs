//! The text syntax.

use attrium::FaultKind;
use attrium_tests::dsp::*;
use attrium_tests::{assert_refused, seeded};
use proptest::prelude::*;

use crate::stores::{fresh, store};

fn applied(text: &str) -> String {
    let mut store = func::Attrs::default();
    store.apply(text).unwrap();
    store.to_string()
}

#[test]
fn each_spelling_gives_its_value() {
    for (text, printed) in [
        ("Traps, Leaf=OFF", "Leaf=false, Traps"),
        ("\u{feff} Stack = 0x1_0 ,,\r\nBias=-010\n", "Stack=16, Bias=-10"),
        ("VectorWidth=1, Width=2", "Width=2"),
        ("Rounding=truncate", r#"Rounding="zero""#),
        ("Rounding=-1", r#"Rounding="2away""#),
        (r"Section=C:\a [b] #c, Traps", r#"Traps, Section="C:\\a [b] #c""#),
        ("Section=", r#"Section="""#),
        (r#"Tags={a b, "c,\u{e9}"}"#, r#"Tags=["a b", "c,é"]"#),
        ("+wrap, +circular, -wrap", "Modes={circular}"),
        ("Modes=[wrap], Modes=[saturate]", "Modes={saturate}"),
    ] {
        assert_eq!(applied(text), printed, "{text}");
    }
}

#[test]
fn each_fault_names_its_cause() {
    for (text, cause) in [
        ("unroll=2", "did you mean `Unroll`?"),
        ("Unroll", "needs a value"),
        ("Stack=", "must be an integer, not empty"),
        ("Stack=4294967297", "within u32"),
        (r#"Stack="16""#, "must be an integer"),
        ("Traps=2", "true or false"),
        ("Engine=g1", "a member of the subset `Modern`"),
        ("Engine=g5", "did you mean `g2`?"),
        ("Engine=newest", "; choose from `g2`, `g4`"),
        ("Rounding=up", "; choose from `nearest`, `zero`, `2away`"),
        ("Taps=[1, 2", "no closing `]`"),
        ("Taps=1", "a list in brackets"),
        (r#"Section="a" b"#, "no comma between"),
        (r#"Section="\q""#, "unknown escape"),
        ("Modes=[wrap, +circular]", "mixes plain and signed"),
        ("+fpu", "no set here has"),
        ("Bank=1", "belongs to scope `local`"),
        ("=1", "no name"),
    ] {
        assert_refused!(func::Attrs::default().apply(text), cause);
    }
}

#[test]
fn every_fault_is_reported_with_its_bytes() {
    let text = "Unroll=3, Traps, Stak=1";
    let error = func::Attrs::default().apply(text).unwrap_err();
    let faults = error.faults().iter().map(|fault| (fault.kind(), &text[fault.span().unwrap()]));
    assert_eq!(faults.collect::<Vec<_>>(), [(FaultKind::Value, "3"), (FaultKind::Name, "Stak")]);
}

#[test]
fn what_is_deprecated_applies_with_a_warning() {
    let mut store = func::Attrs::default();
    let warnings = store.apply("vw=2, Pipelined").unwrap();
    assert_eq!(
        warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["`vw` is a deprecated name for `Width`", "`Pipelined` is deprecated: every loop is"]
    );
    assert_eq!(store.set_text("vw", "4").unwrap().len(), 1);
    assert_eq!(store.get(func::WIDTH), 4);
}

#[test]
fn set_text_reads_one_value() {
    let mut store = func::Attrs::default();
    store.set_text("Section", "a, b").unwrap();
    assert_refused!(store.set_text("Stack", ""), "must be an integer, not empty");
    assert_refused!(store.set_text("Stack", "1, Traps"), "must be an integer");
    assert_eq!(store.to_string(), r#"Section="a, b""#);
}

#[test]
fn a_text_may_have_4_mib() {
    let mut text = format!("Traps{}", " ".repeat((4 << 20) - 5));
    assert_eq!(applied(&text), "Traps");
    text.push(' ');
    assert_refused!(func::Attrs::default().apply(&text), "limit of 4 MiB");
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn what_a_store_prints_gives_that_store(store in store()) {
        let mut read = fresh(store.target());
        read.apply(&store.to_string())?;
        prop_assert_eq!(read, store);
    }

    #[test]
    fn a_failed_apply_changes_nothing(before in store(), good in store(), later in store()) {
        let mut after = before.clone();
        let text = format!("{good}, Unroll=3, {later}");
        prop_assert!(after.apply(&text).is_err());
        prop_assert_eq!(after, before);
    }

    #[test]
    fn set_text_agrees_with_apply(
        name in prop::sample::select(Attr::ALL),
        value in "[-+ ]?(0x|0b)?[0-9a-f_]{1,20} ?|-?[0-9]{1,3}|(?i)(true|false|on|off|yes|no)x?",
    ) {
        let (mut one, mut other) = (Config::default(), Config::default());
        let results = [one.set_text(name.name(), &value), other.apply(&format!("{name}={value}"))];
        let [first, second] = results.map(|result| result.map(|warnings| warnings.len()).map_err(|error| error.to_string()));
        prop_assert_eq!((first, one), (second, other));
    }
}

#[test]
fn a_member_or_a_target_that_is_written_as_a_setting_is_named_as_what_it_is() {
    let mut config = attrium_tests::dsp::Config::default();
    attrium_tests::assert_refused!(config.apply("mul"), "which `+mul` enables");
    attrium_tests::assert_refused!(config.apply("radar"), "it is a target");
}
