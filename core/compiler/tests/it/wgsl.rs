//! WGSL's rules, as the small programs in `tests/wgsl`, with a blank line between each two.
//!
//! A program must be refused at the line that ends in `// error: WORDS`, with those words, and must
//! compile if it has no such line. Each gets a buffer `out`, and an entry point that calls its `f`.

use attrium_compiler::{Severity, wgsl};

use crate::support::{pvc, read, sources, try_compile};

fn programs() -> Vec<String> {
    let mut programs = Vec::new();
    for path in sources("tests/wgsl") {
        programs.extend(read(path).split("\n\n").map(completed));
    }
    programs
}

fn completed(program: &str) -> String {
    let buffer = "@group(0) @binding(0) var<storage, read_write> out: array<u32>;";
    if program.contains("@compute") {
        return format!("{program}\n{buffer}");
    }
    let call = if program.contains("fn f(lane") {
        "f(lane);"
    } else if program.contains("fn f(") {
        "f();"
    } else {
        ""
    };
    let head = "@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) lane: u32)";
    format!("{program}\n{buffer}\n{head} {{ {call} }}")
}

/// The number of the line that is marked, and the words of the mark.
fn expected_error(program: &str) -> Option<(usize, &str)> {
    program.lines().enumerate().find_map(|(at, line)| Some((at, line.split_once("// error: ")?.1)))
}

#[test]
fn each_program_compiles_or_is_refused_at_its_mark() {
    let mut failures = String::new();
    for program in programs() {
        match (try_compile(&program, &pvc()), expected_error(&program)) {
            (Ok(_), None) => {}
            (Ok(_), Some(_)) => failures += &format!("{program}\nis accepted\n\n"),
            (Err(error), expected) => {
                let fault = &error.diagnostics()[0];
                let line = fault.span().map(|it| program[..it.range().start].matches('\n').count());
                let is_expected = expected.is_some_and(|(marked, words)| {
                    line == Some(marked) && fault.message().contains(words)
                });
                if !is_expected {
                    failures += &fault.render("program", &program, false);
                }
            }
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
#[ignore = "needs spirv-val"]
fn each_valid_program_gives_valid_spirv() {
    for program in programs().iter().filter(|it| expected_error(it).is_none()) {
        println!("{program}");
        crate::vulkan::validate(&try_compile(program, &pvc()).unwrap());
    }
}

#[test]
fn no_program_with_a_word_left_out_or_changed_causes_a_panic_or_an_internal_error() {
    let mut compiled = 0;
    for program in programs().iter().filter(|it| it.len() < 500) {
        let words = Vec::from_iter(program.split_inclusive([' ', '(', '<', '[', '.']));
        for at in 0..words.len().saturating_sub(20) {
            for stand_in in ["", words[(at * 7 + 3) % words.len()]] {
                let changed = [&words[..at], &[stand_in], &words[at + 1..]].concat().concat();
                let Err(error) = try_compile(&changed, &pvc()) else {
                    compiled += 1;
                    continue;
                };
                let fault = &error.diagnostics()[0];
                assert_ne!(fault.severity(), Severity::Internal, "{error}\n{changed}");
                assert!(fault.span().is_some(), "{error}\n{changed}");
            }
        }
    }
    assert!(compiled > 0);
}

#[test]
fn a_second_variable_at_one_binding_is_refused_with_no_word_of_properties() {
    let program = "@group(0) @binding(0) var<storage> again: u32; fn f() { out[0] = again; }";
    let error = try_compile(&completed(program), &pvc()).unwrap_err();
    let message = "`main` reaches two variables at group 0, binding 0";
    assert_eq!(error.diagnostics()[0].message(), message);
}

/// Were the time to grow with the square of their length, each of these would take minutes.
#[test]
fn long_lists_of_breaks_calls_and_filters_are_read() {
    let repeated = |line: fn(usize) -> String| (0..20_000).map(line).collect::<String>();
    let breaks = repeated(|n| format!("x++; if x == {n} {{ break; }}"));
    let calls =
        repeated(|n| format!("var<private> v{n}: u32; fn f{}() {{ put(&v{n}); f{n}(); }}", n + 1));
    for program in [
        format!("fn f() {{ var x = 0; loop {{ workgroupBarrier(); {breaks} }} }}"),
        format!("fn put(p: ptr<private, u32>) {{ *p = 1; }} fn f0() {{}} {calls}"),
        repeated(|n| format!("diagnostic(off, rules.a{n}); diagnostic(off, rules.b{n});")),
    ] {
        wgsl::parse(&completed(&program), &pvc()).unwrap();
    }
}
