//! `attrium find`, `cover` and `reduce`, and what `check` and `diff` ask the solver.

use std::collections::HashSet;

use crate::folder::{Folder, edited, finish, from_windows};

const GPU: &str = r#"
[attributes]
Features = { type = "Feature" }
Opt = { type = "Level" }
Simd = { type = "u8", one_of = [8, 16, 32], default = 8, group = "Dispatch" }
Threads = { type = "u32", min = 1, max = 1024, default = 1, group = "Dispatch" }
Name = { type = "string" }
Widths = { type = "u8[]" }
[enums.Level.members]
O0 = {}
O1 = {}
O2 = {}
[properties.Feature.members]
int64 = {}
atomics = { implies = ["int64"] }
legacy = { conflicts = ["atomics"] }
[rules]
wide = { check = 'Simd < 32 || Features.has("atomics")' }
busy = { check = "Simd * Threads <= 4096 && Threads != 100" }
"#;

/// Whether it holds takes factoring a 64-bit number.
const HARD: &str = "A * B == 18446743979220271189 && A > 1 && B > 1";

fn find(folder: &Folder, arguments: &str, condition: &str, status: i32) -> String {
    let run = finish(folder.command(&format!("find r.toml {arguments}")).arg(condition), status);
    run.stdout + &run.stderr
}

#[test]
fn find_gives_the_least_that_it_takes() {
    let folder = Folder::with("r.toml", GPU);
    assert_eq!(find(&folder, "", "Simd == 32", 0), "+atomics, Simd=32\n");
    assert_eq!(find(&folder, "", "Threads > 99", 0), "Threads=101\n");
    assert_eq!(find(&folder, "", "Opt < \"O1\"", 0), "\n");
    assert_eq!(find(&folder, "", "Name.len() == 2 && Name != \"aa\"", 0), "Name=\"bb\"\n");
    assert_eq!(find(&folder, "", "Widths.has(3) && Widths.len() > 1", 0), "Widths=[3, 3]\n");
}

#[test]
fn find_repairs_by_changing_as_little_as_it_can_of_what_was_set() {
    let folder = Folder::with("r.toml", GPU);
    assert_eq!(folder.output("find r.toml --set Simd=32"), "+atomics\n");
    assert_eq!(folder.output("find r.toml --set Simd=32,+legacy,-int64"), "Simd=8\n");
}

#[test]
fn find_names_just_what_forbids_it() {
    let folder = Folder::with("r.toml", GPU);
    let why = find(&folder, "", "Simd == 32 && Features.has(\"legacy\")", 1);
    assert!(
        why.contains("rule `wide`")
            && why.contains("`atomics` and `legacy`")
            && !why.contains("busy"),
        "{why}"
    );
    assert!(find(&folder, "", "Simd == 9", 1).contains("whatever else holds"));
    assert!(find(&folder, "", "Simdd == 9", 1).contains("did you mean `Simd`"));
    folder.write("r.toml", format!("require_target = true\ntargets.a = {{}}\n{GPU}"));
    folder.refuses("find r.toml", 1, "select one of `a`, with --target");
    folder.refuses("cover r.toml", 1, "select one of `a`, with --target");
}

#[test]
fn cover_takes_an_integer_to_its_limits_and_around_its_constants() {
    let folder = Folder::with("r.toml", GPU);
    let mut lines =
        Vec::from_iter(folder.output("cover r.toml --vary Threads").lines().map(String::from));
    lines.sort();
    assert_eq!(lines, ["", "Threads=101", "Threads=99"]);
    assert!(!folder.output("cover r.toml --vary Dispatch").contains("Opt"));
    folder.refuses("cover r.toml --vary Dispatc", 1, "did you mean `Dispatch`");
    folder.refuses("cover r.toml --vary Name", 1, "can't be varied");
    folder.refuses("cover r.toml --strength 0", 2, "--strength");
}

#[test]
fn cover_reaches_the_known_least_for_free_bools_and_refuses_too_many() {
    let bools =
        |count| String::from_iter((0..count).map(|at| format!("attributes.B{at}.type = 'bool'\n")));
    let folder = Folder::with("r.toml", bools(10));
    assert_eq!(folder.output("cover r.toml").lines().count(), 6);
    assert_eq!(folder.output("cover r.toml --strength 1").lines().count(), 2);
    assert_eq!(
        folder
            .output("cover r.toml --strength 3 --vary B0 --vary B1 --vary B2 --vary B3")
            .lines()
            .count(),
        8
    );
    folder.write("r.toml", bools(1000));
    folder.refuses("cover r.toml --strength 3", 1, "limit of 2 GiB; name fewer with --vary");
}

/// For each line, whether each of `count` bools is on.
fn switches(lines: &str, count: usize) -> Vec<Vec<bool>> {
    let is_on = |line: &str, at| line.split(", ").any(|item| item == format!("Flag{at}"));
    lines.lines().map(|line| (0..count).map(|at| is_on(line, at)).collect()).collect()
}

fn flags(count: usize) -> Folder {
    let attributes = (0..count).map(|at| format!("attributes.Flag{at}.type = 'bool'\n"));
    Folder::with("r.toml", String::from_iter(attributes))
}

/// Each choice of `strength` bools, as a mask, with the values that a row gives them.
fn combinations(row: &[bool], strength: u32) -> Vec<(u32, u32)> {
    let on = row.iter().rev().fold(0, |bits, &is_on| bits << 1 | u32::from(is_on));
    let masks = (0..1_u32 << row.len()).filter(|mask| mask.count_ones() == strength);
    masks.map(|mask| (mask, mask & on)).collect()
}

#[test]
fn cover_takes_any_strength() {
    for (count, strength, wanted) in [(4, 4, 16), (6, 4, 15 * 16), (6, 5, 6 * 32), (7, 7, 128)] {
        let rows =
            switches(&flags(count).output(&format!("cover r.toml --strength {strength}")), count);
        let covered =
            HashSet::<_>::from_iter(rows.iter().flat_map(|row| combinations(row, strength)));
        assert_eq!(covered.len(), wanted);
        assert!(
            rows.len() <= 2 << strength && (count != strength as usize || rows.len() == wanted)
        );
    }
    flags(40).refuses("cover r.toml --strength 40", 1, "limit of 2 GiB");
}

#[test]
fn cover_completes_the_lines_that_are_tested_already() {
    let (folder, tested) = (flags(5), "Flag0, Flag1\n\nFlag2\n");
    folder.write("tested.txt", from_windows(tested));
    let more = folder.output("cover r.toml --from tested.txt");
    let pairs = |lines: &str| {
        HashSet::<_>::from_iter(switches(lines, 5).iter().flat_map(|row| combinations(row, 2)))
    };
    assert_eq!(pairs(&format!("{tested}{more}")).len(), 10 * 4);
    assert!(more.lines().all(|line| !pairs(&format!("{line}\n")).is_subset(&pairs(tested))));

    folder.write("more.txt", more);
    assert_eq!(folder.output("cover r.toml --from tested.txt --from more.txt"), "");
    folder.write("r.toml", GPU);
    folder.write("tested.txt", "Opt=O1\nSimd=32\n");
    folder.refuses("cover r.toml --from tested.txt", 1, "tested.txt:2: rule `wide`");
    folder.write("tested.txt", folder.output("cover r.toml"));
    assert_eq!(folder.output("cover r.toml --from tested.txt"), "");
}

#[cfg(unix)]
#[test]
fn reduce_keeps_what_fails_and_what_makes_that_valid() {
    let folder = Folder::with("r.toml", GPU);
    let reduce = |text: &str, script: &str, status| {
        let mut command = folder.command("reduce r.toml --set");
        finish(command.args([text, "--", "sh", "-c", script, "sh", "{}"]), status)
    };
    let text = "Opt = O2, Features={+int64, +atomics}, Name=\"a, b\", Simd=32, Threads=4";
    let fails_when_wide = "case $1 in *Simd=32*) kill -9 $$;; esac";
    assert_eq!(reduce(text, fails_when_wide, 0).stdout, "Features={+int64, +atomics}, Simd=32\n");
    let always = reduce(text, "false", 1);
    assert!(always.stdout.is_empty() && always.stderr.contains("same way with the empty text"));
    // Without `Opt`, the command fails too, but with another status.
    let two_faults = "case $1 in *Opt*Threads*) exit 3;; *Threads*) exit 4;; esac";
    assert_eq!(reduce(text, two_faults, 0).stdout, "Opt = O2, Threads=4\n");
    assert!(reduce(text, "true", 1).stderr.contains("succeeds with the whole text"));
    assert!(reduce("Simd=32", "false", 1).stderr.contains("rule `wide`"));
    folder.refuses("reduce r.toml --set Opt=O1 -- false", 2, "{}");
    folder.refuses("reduce r.toml --set Opt=O1 -- ./missing {}", 2, "can't be started");
}

#[cfg(unix)]
#[test]
fn reduce_kills_a_run_that_is_out_of_time_and_what_it_started() {
    use std::io::Read;

    let folder = Folder::with("r.toml", GPU);
    // The pipe reaches its end only once every process that holds it has gone.
    assert!(
        std::process::Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success()
    );
    let pipe = folder.path("pipe");
    let reader =
        std::thread::spawn(move || std::fs::File::open(pipe)?.read_to_end(&mut Vec::new()));
    let script = "case $1 in *Threads*) sleep 100000 >pipe; true;; esac";
    let mut command = folder.command("reduce r.toml --timeout 2 --set Threads=4 -- sh -c");
    let run = finish(command.args([script, "sh", "{}"]), 0);
    assert_eq!(run.stdout, "Threads=4\n");
    assert!(run.stderr.contains("running out of time"), "{}", run.stderr);
    assert_eq!(reader.join().unwrap().unwrap(), 0);
    folder.refuses("reduce r.toml --timeout 0 --set Opt=O1 -- false {}", 2, "seconds above 0");
}

#[test]
fn diff_shows_what_is_now_refused_and_strict_fails_for_it() {
    let folder = Folder::with("r.toml", GPU);
    for (old, new, example) in [
        ("<= 4096", "< 4096", "`--set 'Threads=512'`: rule `busy`"),
        ("[\"int64\"] }", "[\"int64\"] }\nx = { conflicts = [\"int64\"] }", ""),
        ("int64 = {}", "int64 = { conflicts = [\"legacy\"] }", "`--set '+int64, +legacy'`"),
        ("default = 1,", "default = 400,", "`--set 'Simd=16'`"),
    ] {
        folder.write("new.toml", edited(GPU, old, new));
        let report = folder.output("diff r.toml new.toml");
        assert!(
            report.contains(example) && report.contains("now refused") != example.is_empty(),
            "{report}"
        );
        folder.run("diff r.toml new.toml --strict", i32::from(!example.is_empty()));
    }
    folder.write("r.toml", format!("targets.a.values.Opt = 'O1'\n{GPU}"));
    folder.write("new.toml", format!("targets.a.values.Opt = 'O2'\n{GPU}"));
    assert!(
        folder.run("diff r.toml new.toml --strict", 1).stderr.contains("a target's values change")
    );
}

fn with_steps(registry: &str, first: &str, second: &str) -> Folder {
    let pipeline = format!(
        "[properties.Form]\nir = true\nmembers.p = {{}}\n[passes]\nadd.adds = ['p']\nuse.requires = ['p']
        [pipelines.x]\nsteps = [{{ pass = 'add', when = '{first}' }}, {{ pass = 'use', when = '{second}' }}]"
    );
    Folder::with("r.toml", format!("{registry}{pipeline}"))
}

#[test]
fn a_breach_that_takes_set_default_has_no_example() {
    let folder = with_steps(GPU, "Opt.is_set()", "Opt == \"O2\"");
    folder.refuses("check r.toml", 1, "through `set_default`");
    assert!(!folder.run("check r.toml --format json", 1).stdout.contains("\"example\""));
}

#[test]
fn a_hard_question_ends_and_troubles_no_other() {
    let registry = "[attributes]\nA.type = 'u64'\nB.type = 'u64'\nC.type = 'u8'\n";
    with_steps(registry, "false", HARD).refuses("check r.toml", 1, "could not decide");
    with_steps(registry, HARD, HARD).run("check r.toml", 0);
    with_steps(&format!("{registry}[rules]\nhard.check = 'A == 0 || {HARD}'\n"), "C > 1", "C > 2")
        .run("check r.toml", 0);
}
