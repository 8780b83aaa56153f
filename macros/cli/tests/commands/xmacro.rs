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
        warning: line 7: left out what `#include "more.def"` brings in
        warning: line 17: left out a call of `TEXT`: an earlier call has defined `-dump dir`
        warning: line 12: left out the doc of `Mode`: `MODE_DOC` is unknown; --define can give it a value
        warning: line 12: the default of `Mode` is left out: `MODE_FAST` is unknown; --define can give it a value
        warning: line 13: the default of `bias` is left out: `1ll << 40` is not a valid i32
        warning: line 15: `-dump dir` is renamed `dump_dir`: it starts with `-`
        warning: line 14: `#ifdef _WIN32` is undecided without --define or --undefine, so all its branches are read, for `-dump dir`
        # Written by `attrium import xmacro`. To keep a change, `extend` this from another file.
        # note: there is no call of `LONG`
        # note: left out the macros that no --macro names: `OTHER` (1 call)
        # note: left out what `#include "more.def"` brings in
        # note: left out a call of `TEXT`: an earlier call has defined `-dump dir`
        # note: `#ifdef _WIN32` is undecided without --define or --undefine, so all its branches are read, for `-dump dir`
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

        # note: left out the doc of `Mode`: `MODE_DOC` is unknown; --define can give it a value
        # note: the default of `Mode` is left out: `MODE_FAST` is unknown; --define can give it a value
        [attributes.Mode]
        scope = "ON_VALUE"
        type = "i32"

        # note: the default of `bias` is left out: `1ll << 40` is not a valid i32
        [attributes.bias]
        ident = "bias_2"
        scope = "ON_VALUE"
        type = "i32"

        # note: `-dump dir` is renamed `dump_dir`: it starts with `-`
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
        warning: line 5: left out `Weight`: its type is unknown; `--type 'float=TYPE'` can give one, or --enum-type an enum
        warning: line 3: the default of `Window` is -1, which C stores as 4294967295
        warning: line 7: the default of `Folder` is a null pointer, which becomes the empty string: code that tests for null must change
        warning: line 9: the default of `Verbose` is 2, which C stores as true
        # Written by `attrium import xmacro`. To keep a change, `extend` this from another file.
        # note: left out `Weight`: its type is unknown; `--type 'float=TYPE'` can give one, or --enum-type an enum
        format = 1

        # note: the default of `Window` is -1, which C stores as 4294967295
        [attributes.Window]
        doc = "Instructions to look at."
        type = "u32"
        default = 4294967295
        group = "Scheduling"

        [attributes.Depth]
        type = "u16"
        default = 0
        group = "Scheduling"

        # note: the default of `Folder` is a null pointer, which becomes the empty string: code that tests for null must change
        [attributes.Folder]
        type = "string"
        group = "Dumps"

        [attributes.Suffix]
        type = "string"
        default = ".s"
        group = "Dumps"

        # note: the default of `Verbose` is 2, which C stores as true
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
        warning: line 4: left out `LAST`: `ABS_32` is unknown; --define can give it a value
        # Written by `attrium import xmacro`. To keep a change, `extend` this from another file.
        # note: left out `LAST`: `ABS_32` is unknown; --define can give it a value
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
fn each_macro_has_its_own_positions_for_idents_aliases_and_columns() {
    let text = r#"
KEY(int, OPT_unroll, "unroll", "u", NULL, 4, true, STABLE)
KEY(bool, OPT_unroll, "fast", "wide", "f", 1, SOMETIMES, "new")
MASK(wide, 0x3, "Lanes to use.")
"#;
    let flags = "--macro KEY --type-arg 1 --ident-arg KEY=2 --name-arg KEY=3 --alias-arg KEY=4 \
                 --alias-arg KEY=5 --default-arg 6 --column-arg 7:Public:bool \
                 --column-arg KEY=8:Tier:string --macro MASK=u8 --default-arg MASK=2 \
                 --doc-arg MASK=3 --column-arg MASK=none:Public:bool";
    expect![[r#"
        warning: line 3: the column `Public` of `fast` is left out: `SOMETIMES` is unknown; --define can give it a value
        warning: line 3: the ident of `fast` is `OPT_unroll_2`, since `OPT_unroll` is taken
        warning: line 3: left out the alias `wide` of `fast`: the name is taken
        # Written by `attrium import xmacro`. To keep a change, `extend` this from another file.
        format = 1

        [scopes.attr]

        [attributes.unroll]
        ident = "OPT_unroll"
        aliases = ["u"]
        scope = "attr"
        type = "i32"
        default = 4
        columns = { Public = true, Tier = "STABLE" }

        # note: the column `Public` of `fast` is left out: `SOMETIMES` is unknown; --define can give it a value
        # note: the ident of `fast` is `OPT_unroll_2`, since `OPT_unroll` is taken
        # note: left out the alias `wide` of `fast`: the name is taken
        [attributes.fast]
        ident = "OPT_unroll_2"
        aliases = ["f"]
        scope = "attr"
        type = "bool"
        default = true
        columns = { Tier = "new" }

        [attributes.wide]
        doc = "Lanes to use."
        scope = "attr"
        type = "u8"
        default = 3

        [columns]
        attributes = "attribute_info"

        [scopes.attribute_info]

        [attributes.Public]
        scope = "attribute_info"
        type = "bool"

        [attributes.Tier]
        scope = "attribute_info"
        type = "string"
    "#]].assert_eq(&imported(text, "xmacro", flags).1);
}

#[test]
fn members_take_idents_aliases_and_columns() {
    let text = "OP(add, 1, Plus, sum, 2)\nOP(plus, 1, , , 3)\nOLD(7, nop)";
    let flags = "--macro OP --macro OLD --enum Opcode --code-arg 2 --ident-arg OP=3 --alias-arg OP=4 \
                 --column-arg OP=5:Operands:u8 --code-arg OLD=1 --name-arg OLD=2";
    expect![[r#"
        warning: line 1: left out the columns of `plus`, which has the code of `add` and so is its alias
        # Written by `attrium import xmacro`. To keep a change, `extend` this from another file.
        format = 1

        [scopes.opcode_info]

        [attributes.Operands]
        scope = "opcode_info"
        type = "u8"

        [enums.Opcode]
        scope = "opcode_info"

        [enums.Opcode.members]
        # note: left out the columns of `plus`, which has the code of `add` and so is its alias
        add = { ident = "Plus", code = 1, aliases = ["sum", "plus"], columns = { Operands = 2 } }
        nop = { code = 7 }
    "#]].assert_eq(&imported(text, "xmacro", flags).1);
}

#[test]
fn scopes_that_are_joined_become_a_list() {
    let text = "#define ON_LOOP (1 << 2)\n#define ANY (ON_CALL | ON_LOOP)\n\
                F(a, ON_CALL | ON_LOOP)\nF(b, (ANY) | (\"block\" | ON_CALL))\nF(c, (ON_CALL | ON_CALL))\nG(d)";
    let flags = "--macro F=bool --macro G=bool --scope-arg F=2 --define ON_CALL=call";
    let (_, text) = imported(text, "xmacro", flags);
    assert_eq!(
        Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix("scope = "))),
        [r#"["call", "ON_LOOP"]"#, r#"["call", "ON_LOOP", "block"]"#, r#""call""#, r#""attr""#]
    );
}

#[test]
fn defines_decide_conditions_and_what_they_leave_open_is_named() {
    let text = "#ifndef TABLE_H\n#define TABLE_H\n#define DEPTH 1\n\
                #if defined(DEBUG) && LEVEL > 1\n#undef DEPTH\n#define DEPTH 2\nX(Trace, 1)\n#endif\n\
                X(Depth, DEPTH)\n#endif";
    let import = |flags| imported(text, "xmacro", &format!("--macro X=u8 --default-arg 2 {flags}"));
    let (folder, undecided) = import("--define DEBUG");
    expect![[r#"
        warning: line 9: the default of `Depth` is a guess: `DEPTH` depends on an undecided `#if`, and its first definition is taken
        warning: line 4: `#if defined(DEBUG) && LEVEL > 1` is undecided without --define or --undefine, so all its branches are read, for `Trace`
        # Written by `attrium import xmacro`. To keep a change, `extend` this from another file.
        # note: `#if defined(DEBUG) && LEVEL > 1` is undecided without --define or --undefine, so all its branches are read, for `Trace`
        format = 1

        [attributes.Trace]
        type = "u8"
        default = 1

        # note: the default of `Depth` is a guess: `DEPTH` depends on an undecided `#if`, and its first definition is taken
        [attributes.Depth]
        type = "u8"
        default = 1
    "#]].assert_eq(&undecided);
    for (flags, has_trace, depth) in [
        ("--define DEBUG --define LEVEL=2", true, 2),
        ("--define LEVEL=0", false, 1),
        ("--undefine DEBUG", false, 1),
    ] {
        let (_, text) = import(flags);
        assert_eq!(text.contains("Trace"), has_trace, "{text}");
        assert!(text.ends_with(&format!("default = {depth}\n")) && !text.contains("warning"));
    }

    let check = "import xmacro in --macro X=u8 --default-arg 2 --define DEBUG -o out.toml --check";
    folder.write("in", format!("// Every line moves.\n{text}"));
    folder.run(check, 0);
    folder.write("in", format!("{text}\nX(New, 0)"));
    folder.refuses(check, 1, "out of date");
}

#[test]
fn a_limit_that_differs_between_platforms_is_a_guess() {
    let text = "X(a, UINT32_MAX)\nX(b, ULONG_MAX)";
    let (_, text) = imported(text, "xmacro", "--macro X=u64 --default-arg 2");
    assert!(text.starts_with("warning: line 2: the default of `b` is a guess: `ULONG_MAX`"));
    assert!(text.contains("= 4294967295\n") && text.contains("= 18446744073709551615\n"), "{text}");
}

#[test]
fn bytes_that_are_not_utf_8_matter_only_in_an_argument_that_is_used() {
    let folder = Folder::with("in", b"X(a, \"\", \"\xe9\") // caf\xe9\nX(b, \"caf\xe9\", 0)");
    let run = folder.run("import xmacro in --macro X=u8 --doc-arg 2", 0);
    assert!(run.stdout.contains("doc = \"caf\u{fffd}\""), "{}", run.stdout);
    assert!(run.stderr.starts_with("warning: line 2: the doc of `b` is a guess"), "{}", run.stderr);
    assert_eq!(run.stderr.lines().count(), 1);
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
        ("--macro X=u8 --doc-arg Y=2", 2, "--doc-arg names `Y`, which no --macro does"),
        ("--macro X=u8 --doc-arg 1 --doc-arg 2", 2, "--doc-arg is given twice"),
        ("--macro X=u8 --name-arg X=none", 2, "`X` needs a name"),
        ("--macro X --macro Y --type-arg X=2", 2, "`Y` has no type"),
        ("--macro X --macro Y --enum E --code-arg X=2", 2, "`Y` has no --code-arg"),
        ("--macro X=u8 --column-arg 2", 2, "N:NAME:TYPE"),
        ("--macro X=u8 --column-arg 2:é:u8", 2, "NAME is not a name"),
        ("--macro X=u8 --column-arg 2:C:u8 --column-arg X=1:C:i8", 2, "two types"),
        ("--macro X=u8 --column-arg 2:a:string", 1, "--column-arg needs another name"),
        ("--macro X=u8 --define A --undefine A", 2, "both --define and --undefine"),
        ("--macro X=u8 --check", 2, "--output"),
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
