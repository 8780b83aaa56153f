//! The ways in which real projects write their tables of macro calls.

use expect_test::expect;

use crate::import::imported;

#[test]
fn a_list_in_a_definition_with_comments_as_docs() {
    let text = "#define FLAGS(stable, debug) \\
  stable(Depth, limits::kDepth) /* How deep */ \\
                                /* to go. */   \\
  debug(Trace, 0)                              \\
  stable(Heap, 4 * MB + kDepth)
#define OFF(name) stable(name, 0)
FLAGS(stable, debug)
OFF(Quiet)
stable(Late, 1) ///< Comes last.
";
    let flags = "--macro stable=u32 --default-arg last --doc-comments --define limits::kDepth=4";
    expect![[r#"
        warning: left out the macros that no --macro names: `OFF` (1 call), `debug` (1 call)
        warning: left out the calls that `OFF` makes from its arguments, which --macro can read instead: `OFF(Quiet)`
        warning: line 5: the default of `Heap` is left out: `MB` and `kDepth` are unknown; --define can give each a value
        # Written by `attrium import xmacro`. To keep a change, `extend` this from another file.
        # note: left out the macros that no --macro names: `OFF` (1 call), `debug` (1 call)
        # note: left out the calls that `OFF` makes from its arguments, which --macro can read instead: `OFF(Quiet)`
        format = 1

        [attributes.Depth]
        doc = "How deep to go."
        type = "u32"
        default = 4

        # note: the default of `Heap` is left out: `MB` and `kDepth` are unknown; --define can give each a value
        [attributes.Heap]
        type = "u32"

        [attributes.Late]
        doc = "Comes last."
        type = "u32"
        default = 1
    "#]].assert_eq(&imported(text, "xmacro", flags).1);
}

#[test]
fn a_list_that_is_replaced_unused_gives_way() {
    let text = "#define L X(A, 1) X(B, 1)\n#undef L\n#define L X(A, 2)\nL\n";
    let (folder, _) = imported(text, "xmacro", "--macro X=u8 --default-arg 2");
    assert!(folder.output("resolve out.toml").contains("B = 1\n  A = 2"));
}

#[test]
fn enums_wrapped_strings_and_flags() {
    let text = r#"OPTION(W("Check"), ui::Level, ui::Level::All, "", N_("What to check."))
OPTION(Trap, enum ui::Level, Some, "", INTERNAL, N_("When " "to") N_(" trap."))
OPTION(Warn, ui::Level, 1, "", "")
OPTION(Log, ui::Level, Level::Most, "", "")
OPTION(Fold, bool, true, "-nofold", "")
OPTION(Dump, bool, false, "-dump", "")
OPTION(Stop, const char *, nullptr, "", "")
OPTION(Start, const char *, "", "", "")
"#;
    let flags = "--macro OPTION --type-arg 2 --default-arg 3 --alias-arg 4 --doc-arg last \
                 --enum-type ui::Level=None,Some,All";
    expect![[r#"
        warning: line 3: the default of `Warn` is a guess: 1 is taken as `Some`, counting from 0
        warning: line 4: the default of `Log` is left out: --enum-type gives `Level` no member `Level::Most`
        warning: line 5: left out the alias `-nofold` of `Fold`: the flag turns it off, and an alias would turn it on
        warning: line 6: `-dump` is renamed `dump`: it starts with `-`
        warning: line 7: the default of `Stop` is a null pointer, which becomes the empty string: code that tests for null must change
        warning: the macro `N_` is taken to leave its string as it is
        warning: the macro `W` is taken to leave its string as it is
        # Written by `attrium import xmacro`. To keep a change, `extend` this from another file.
        # note: the macro `N_` is taken to leave its string as it is
        # note: the macro `W` is taken to leave its string as it is
        format = 1

        [enums.Level.members]
        None = {}
        Some = {}
        All = {}

        [attributes.Check]
        doc = "What to check."
        type = "Level"
        default = "All"

        [attributes.Trap]
        doc = "When to trap."
        type = "Level"
        default = "Some"

        # note: the default of `Warn` is a guess: 1 is taken as `Some`, counting from 0
        [attributes.Warn]
        type = "Level"
        default = "Some"

        # note: the default of `Log` is left out: --enum-type gives `Level` no member `Level::Most`
        [attributes.Log]
        type = "Level"

        # note: left out the alias `-nofold` of `Fold`: the flag turns it off, and an alias would turn it on
        [attributes.Fold]
        type = "bool"
        default = true

        # note: `-dump` is renamed `dump`: it starts with `-`
        [attributes.Dump]
        aliases = ["dump"]
        type = "bool"
        default = false

        # note: the default of `Stop` is a null pointer, which becomes the empty string: code that tests for null must change
        [attributes.Stop]
        type = "string"

        [attributes.Start]
        type = "string"
    "#]].assert_eq(&imported(text, "xmacro", flags).1);
}

#[test]
fn a_name_keeps_its_plus_signs() {
    let (folder, output) =
        imported("S(\"c17\") S(\"c++17\")", "xmacro", "--macro S --enum Standard");
    assert!(output.ends_with("c17 = {}\n\"c++17\" = { ident = \"cxx17\" }\n"), "{output}");
    let registry =
        "include = ['out.toml']\nattributes = { Std.type = 'Standard', Libs.type = 'Lib' }
        properties.Lib.members.'libc++' = {}";
    folder.write("r.toml", registry);
    let resolved = folder.output("resolve r.toml --set Std=c++17,+libc++");
    assert!(resolved.contains("Std = \"c++17\"") && resolved.contains("{libc++}"), "{resolved}");
}
