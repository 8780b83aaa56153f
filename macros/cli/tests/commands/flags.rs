//! Command-line flags in each command.

use expect_test::expect;
use serde_json::{Value, json};

use crate::folder::{Folder, edited, finish};

pub(crate) const REGISTRY: &str = include_str!("flags.toml");

fn folder() -> Folder {
    Folder::with("a.toml", REGISTRY)
}

#[test]
fn resolve_applies_a_line_last_and_gives_its_operands() {
    let run = folder()
        .run("resolve a.toml --set Opt=1 --format json -- a.c -O2 -march=wide -d -- -b.c", 0);
    let json: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(json["operands"], json!(["a.c", "-b.c"]));
    assert_eq!(json["target"], "wide");
    assert!(run.stdout.contains("\"Opt\": 2"), "{}", run.stdout);
    assert!(run.stderr.contains("Use -dump."), "{}", run.stderr);
}

#[test]
fn resolve_refuses_a_bad_line_unless_it_asks_for_help() {
    let folder = folder();
    folder.refuses("resolve a.toml -- -finlin", 1, "-finline");
    folder.refuses("resolve a.toml --target core -- -march=wide", 1, "selects target `wide`");
    assert!(folder.output("resolve a.toml -- -finlin --help").contains("How hard to try."));
}

#[test]
fn resolve_prints_the_canonical_line_and_completions() {
    let folder = folder();
    let mut command = folder.command("resolve a.toml --format args -- -O3 -mavx -finline -I");
    assert_eq!(finish(command.arg("it's $x"), 0).stdout, "-fast -mavx '-Iit'\\''s $x'\n");
    assert_eq!(
        folder.output("resolve a.toml --complete -- -O2 -march="),
        "-march=core\n-march=wide\n"
    );
}

#[test]
fn show_lists_and_searches_flags() {
    let folder = folder();
    let listing = folder.output("show a.toml");
    expect![[r#"
        FLAG               PATTERN      FOR             DOC
        -O<LEVEL>                       Opt             How hard to try.
        -O                              Opt=1           How hard to try.
        -m[no-]<NAME>                   Features
        -mattr=<NAME,...>               Features
        -I<DIR>            -I(| ){DIR}  Includes
        -f[no-]inline                   Inline
        -dump                           Dump            (hidden)
        -d                              Dump            (deprecated: Use -dump.)
        -fast                           preset fast
        -march=<CPU>                    [flags] target
        --help                          [flags] help
    "#]]
    .assert_eq(&listing[listing.find("FLAG").unwrap()..]);
    let page = folder.output("show a.toml Inline");
    assert!(page.contains("-f[no-]inline") && !page.contains("-mattr"), "{page}");
    assert!(folder.output("show a.toml --search -mattr").contains("Features"));
}

#[test]
fn doc_leaves_out_hidden_flags_and_those_of_what_it_leaves_out() {
    let folder = Folder::with(
        "a.toml",
        "columns.attributes = 'row'
         scopes = { main = {}, row = {} }
         attributes.Public = { scope = 'row', type = 'bool' }
         attributes.A = { scope = 'main', type = 'bool', columns.Public = true, flags = ['-(a|b)', { flag = '-quiet', hidden = true }] }
         attributes.B = { scope = 'main', type = 'bool', flags = ['-secret'] }
         presets.p = { values.B = true, flags = ['-secrets'] }",
    );
    assert!(folder.output("doc a.toml").contains("`-secrets`"));
    let page = folder.output("doc a.toml --where Public");
    assert!(page.contains(r"| `-a` | `-(a\|b)` | `A` |"), "{page}");
    assert!(!page.contains("secret") && !page.contains("quiet"), "{page}");
}

/// Checks the exit status of `diff` for one edit, and a part of what it prints.
#[track_caller]
fn assert_diff(old: &str, from: &str, to: &str, status: i32, part: &str) {
    let folder = Folder::with("old.toml", old);
    folder.write("new.toml", edited(old, from, to));
    let output = folder.run("diff old.toml new.toml", status).stdout;
    assert!(output.contains(part), "{output}");
}

#[test]
fn diff_fails_when_a_valid_line_is_refused_or_means_something_else() {
    for (from, to, part) in [
        (r#""-fast""#, r#""-quick""#, "`-fast` is now refused"),
        ("-I(| ){DIR}", "-I {DIR}", "`-I<value>` is removed"),
        ("value = 1", "value = 2", "`-O` now means something else"),
        ("-mattr={,}", "-mattr={}", "`-mattr=<value>` now means something else"),
        (r#""-fast""#, r#""-fast", "-O3""#, "`-O3` now means something else"),
        (r#""-fast""#, r#""-fast", "-Inone""#, "`-Inone` now means something else"),
        ("-march={CPU}", "-ma(rch=|v){CPU}", "`-mavx` is now refused"),
        (r#""--help""#, r#""--help", "/?""#, "`/?` is no longer an operand"),
        (r#""gnu""#, r#""lines""#, "response_files: gnu -> lines"),
    ] {
        assert_diff(REGISTRY, from, to, 1, part);
    }
}

#[test]
fn diff_lists_the_changes_that_keep_every_line() {
    for (from, to, part) in [
        (r#""-fast""#, r#""-fast", "-Ofast""#, "flag `-Ofast` of preset `fast`"),
        ("value = 1 }", r#"value = 1 }, { flag = "-O2", value = 2 }"#, "flag `-O2`"),
        ("-march={CPU}", "-m(arch|cpu)={CPU}", "whose spellings other flags keep"),
        (", hidden = true", "", "no longer hidden"),
        ("Opt = { type", r#"Level = { aliases = ["Opt"], ident = "Opt", type"#, "renamed"),
    ] {
        assert_diff(REGISTRY, from, to, 0, part);
    }
}

#[test]
fn find_and_cover_print_whole_lines() {
    let folder = folder();
    let found = folder.output("find a.toml Opt==2 --target core --set Inline --format args");
    assert_eq!(found, "-march=core -O2 -finline\n");

    let lines = folder.output("cover a.toml --target core --format args");
    assert_eq!(lines.lines().count(), folder.output("cover a.toml --target core").lines().count());
    folder.write("tested", &lines);
    assert_eq!(folder.output("cover a.toml --target core --format args --from tested"), "");
    folder.write("tested", "-O1\n'-O2\n");
    folder.refuses(
        "cover a.toml --format args --from tested",
        1,
        "tested:2: a quote is not closed",
    );
}

#[cfg(unix)]
#[test]
fn reduce_drops_whole_flags_and_keeps_operands() {
    let folder = folder();
    folder.write("more", "-mavx -I 'a b' in.c");
    let fails = r#"case $(printf '<%s>' "$@") in *'<-I><a b>'*'<-finline>'*) exit 1;; esac"#;
    let reduce = |line: &str, status| {
        let mut command = folder.command("reduce a.toml --args");
        finish(command.args([line, "--", "sh", "-c", fails, "sh", "{}"]), status)
    };
    for (line, reduced) in [
        ("-march=wide @more -O2 -dump -finline -- -x.c", "-I 'a b' in.c -O2 -finline -- -x.c\n"),
        (r#"x -O2 -I "a b" -finline -I c\ d"#, "x -O2 -I 'a b' -finline\n"),
        ("-O -I 'a b' -finline y -- z", "-O -I 'a b' -finline y -- z\n"),
    ] {
        assert_eq!(reduce(line, 0).stdout, reduced);
    }
    assert!(reduce("-O2", 1).stderr.contains("succeeds with the whole line"));
    assert!(reduce("-O9", 1).stderr.contains("-O9"));
    assert!(reduce("-I 'a", 1).stderr.contains("a quote is not closed"));
}

#[test]
fn an_imported_flag_gives_the_opposite_of_the_default() {
    let folder = Folder::with(
        "a.def",
        r#"B(Off, false, "-on") B(On, true, "-off") T(Sure, true, "-sure") N(Size, 1, "-size")
           N(Std, 1, "-std=") B(Again, false, "-on") B(Odd, false, "-(x)") B(None, false, NULL)"#,
    );
    let import = "import xmacro a.def -o a.toml --macro B=bool --macro T=bool --macro N=u8 \
                  --default-arg 2 --flag-arg 3 --flags-give-true T";
    let warnings = folder.run(import, 0).stderr;
    assert!(warnings.contains("`-on` of `Again`") && warnings.contains("`-(x)`"), "{warnings}");
    let set = folder.output("resolve a.toml --format toml -- -on -off -sure -size 4 -std=5");
    for line in ["Off = true", "On = false", "Sure = true", "Size = 4", "Std = 5"] {
        assert!(set.contains(line), "{set}");
    }
}

#[test]
fn the_starter_has_flags() {
    let folder = Folder::empty();
    folder.run("init", 0);
    let line = folder.output("resolve registry.toml --format args -- --target=large -Os -mno-simd");
    assert_eq!(line, "--target=large -mno-simd -Os\n");
}
