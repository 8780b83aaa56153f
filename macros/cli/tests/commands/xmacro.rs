use expect_test::expect;

use crate::folder::Folder;
use crate::import::imported;

#[test]
fn a_macro_for_each_type() {
    let text = r#"/* FLAG(not, "this", A, 0, "") */
#ifndef FLAG
#define FLAG(id, name, scope, default, doc) \
    NUMBER(id, name, scope, default, doc)
#endif
#define NO_DOC ""
#include "more.def"
FLAG(F_Inline, "Inline", ON_FUNCTION, true, // Why not?
     "Joins \"callers\", "
     "and `callees`.")
NUMBER(F_Bias, "Bias", ON_VALUE, -(1 << 4), NO_DOC)
NUMBER(F_Mode, "Mode", ON_VALUE, MODE_FAST, MODE_DOC)
NUMBER(F_Huge, "bias", ON_VALUE, 1ll << 40, "")
#ifdef _WIN32
TEXT(F_Dir, "-dump dir", ON_FUNCTION, "C:\\tmp", "")
#else
TEXT(F_Dir, "-dump dir", ON_FUNCTION, "/tmp", "")
#endif
OTHER(1)
"#;
    let flags = "--macro FLAG=bool --macro NUMBER=i32 --macro TEXT=string --macro LONG=i64 --name-arg 2 \
                 --scope-arg 3 --default-arg 4 --doc-arg 5 --define ON_FUNCTION=function";
    expect![[r#"
        warning: there is no call of `LONG`
        warning: left out the macros that no --macro names: `OTHER` (1 call)
        warning: line 7: left out what the `#include` brings in
        warning: line 12: left out the doc of `Mode`: `MODE_DOC` is unknown; --define can give it a value
        warning: line 12: the default of `Mode` is left out: `MODE_FAST` is unknown; --define can give it a value
        warning: line 13: the default of `bias` is left out: `1ll << 40` is no i32
        warning: `-dump dir` is renamed `dump_dir`: it starts with `-`
        warning: line 17: left out a call of `TEXT`: line 15 has already defined `-dump dir`
        # First written by `attrium import xmacro`.
        format = 1

        [scopes.function]

        [scopes.ON_VALUE]

        [attributes.Inline]
        doc = "Joins \"callers\", and `callees`."
        scope = "function"
        type = "bool"
        default = true

        [attributes.Bias]
        scope = "ON_VALUE"
        type = "i32"
        default = -16

        [attributes.Mode]
        scope = "ON_VALUE"
        type = "i32"

        [attributes.bias]
        ident = "bias_2"
        scope = "ON_VALUE"
        type = "i32"

        [attributes.dump_dir]
        scope = "function"
        type = "string"
        default = "C:\\tmp"
    "#]].assert_eq(&imported(text, "xmacro", flags).1);
}

#[test]
fn one_macro_with_the_type_as_an_argument() {
    let text = r#"
SECTION("Scheduling")
KEY(DWORD, Window, -1, "Instructions to look at.", true)
KEY(unsigned   short, Depth, false, "", true)
KEY(float, Weight, 0.5, "", true)
SECTION("Dumps")
KEY(pathString, Folder, 0, "", false);
KEY(const char*, Suffix, ".s", "", false);
KEY(bool, Verbose, 2, "", false);
"#;
    let flags = "--macro KEY --type-arg 1 --name-arg 2 --default-arg 3 --doc-arg 4 \
                 --type pathString=string --group-macro SECTION";
    expect![[r#"
        warning: line 3: the default of `Window` is -1, which C stores as 4294967295
        warning: line 9: the default of `Verbose` is 2, which C stores as true
        warning: left out 1 call of the type `float`: `--type 'float=TYPE'` can give one
        # First written by `attrium import xmacro`.
        format = 1

        [attributes.Window]
        doc = "Instructions to look at."
        type = "u32"
        default = 4294967295
        group = "Scheduling"

        [attributes.Depth]
        type = "u16"
        default = 0
        group = "Scheduling"

        [attributes.Folder]
        type = "string"
        group = "Dumps"

        [attributes.Suffix]
        type = "string"
        default = ".s"
        group = "Dumps"

        [attributes.Verbose]
        type = "bool"
        default = true
        group = "Dumps"
    "#]]
    .assert_eq(&imported(text, "xmacro", flags).1);
}

#[test]
fn an_enum_with_codes() {
    let text = "R(NONE, 0)\nR(ABS_32, 0x10)\nR(WORD, 16)\nR(LAST, ABS_32 + 1)\nR(ALL, 1)";
    let flags = "--macro R --enum Target --code-arg 2";
    expect![[r#"
        warning: line 4: left out `LAST`: `ABS_32 + 1` can't be evaluated
        # First written by `attrium import xmacro`.
        format = 1

        [enums.Target]
        ident = "Target_2"

        [enums.Target.members]
        NONE = { code = 0 }
        ABS_32 = { code = 16, aliases = ["WORD"] }
        ALL = { ident = "ALL_2", code = 1 }
    "#]]
    .assert_eq(&imported(text, "xmacro", flags).1);
}

#[test]
fn flags_that_do_not_fit_are_refused() {
    let folder = Folder::with("in", "\nX(a, b)\nY(c)\n");
    for (flags, status, reason) in [
        ("", 2, "--macro"),
        ("--macro X", 2, "`X` has no type"),
        ("--macro X=float", 2, "TYPE must be"),
        ("--macro X=u8 --enum E", 2, "members have no type"),
        ("--macro X=u8 --name-arg 0", 2, "--name-arg"),
        ("--macro X=u8 --doc-arg 3", 1, "line 2: `X` has 2 arguments, but --doc-arg is 3"),
        ("--macro Z=u8", 1, "only `X` (1 call), `Y` (1 call)"),
        ("--macro X --type-arg 2", 1, "--type 'b=TYPE'"),
    ] {
        folder.refuses(&format!("import xmacro in {flags}"), status, reason);
    }
}

#[test]
fn deep_nesting_and_runaway_definitions_cost_only_a_default() {
    let deep = format!("X(a, {}1{})", "(".repeat(100_000), ")".repeat(100_000));
    let doubling: String = (0..64).map(|n| format!("#define D{n} D{0} + D{0}\n", n + 1)).collect();
    for text in [deep, doubling + "X(a, D0)"] {
        let (_, text) = imported(&text, "xmacro", "--macro X=u8 --default-arg 2");
        assert!(text.contains("can't be evaluated") && text.ends_with("type = \"u8\"\n"), "{text}");
    }
}
