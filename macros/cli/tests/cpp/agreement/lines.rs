//! Random command lines, with junk among them, and Rust's answers in the words of `lines.hpp`.

use std::collections::BTreeSet;
use std::fs::{self, File};

use attrium_codegen::dynamic::DynamicConfig;
use attrium_engine::flags::{self, CommandLine, Operand};
use attrium_engine::tables::{Action, FlagRow, Tables, root};
use attrium_engine::{Error, Fault, stores};
use fastrand::Rng;

use super::values::{STRINGS, one_in, pick};
use crate::folder::{Folder, finish};

const LINES: usize = 500;
const FILES: usize = 24;

/// Heads that start with each other, each kind of hole, and each kind of fixed value.
const DEFINITIONS: &str = r#"
flags.default = ["-f[no-]{name}", "-f{name}={bool}", "-m[no-]{name}={,}", "--{name}(=| ){,}", "/{name}:{}"]
flags.target = ["-march={}", "-C cpu={}"]
flags.help = ["--help"]
flags.ignore = ["-W[no-]{}", "-X {}"]
attributes.Level = { scope = "kernel", type = "u8", max = 3, flags = ["-O{}", { flag = "-O", value = 1 }, { flag = "-Os", value = 2, deprecated = "old" }] }
attributes.Paths = { scope = "device", type = "string[]", default = ["a"], flags = [{ flag = "-I-", value = ["a", "b"] }, "-Wl,{,}", "-I(| ){}"] }
attributes.Sizes = { scope = "block", type = "i8[]", flags = [{ flag = "-S", value = [-1] }, "-C size={}"] }
attributes.Output = { scope = "device", type = "string", flags = [{ flag = "-o-", value = "b" }, "-o{}"] }
attributes.Modes = { scope = "kernel", type = "Mode", merge = "agree", flags = [{ flag = "-M1", value = ["-m1"] }, "+[no-]{}", "-M={,}"] }
attributes.Bundles = { scope = "kernel", type = "Mode", merge = "fill", flags = [{ flag = "-B0", value = ["m0", "m2"] }, { flag = "-B1", value = ["m5", "m6"] }] }
presets.quick = { flags = ["-quick"], values = { Level = 3, Output = "a", K1 = 1 } }
presets.quicker = { flags = ["-C quick"], inherits = ["quick", "p0"], values = { Sizes = [1, 2] } }
"#;

const WORDS: &str = "0 1 2 3 -1 0x7f 300 true off c1 c4 -2 m0 m1 +m2 -m3 m4,m5 +m6,-m1 u0 -u3 u8,u1 \
                     1,2 t0 t1 t2 t4 K1=2 quick Level=1,Sizes=[3] Paths=[b] Used=9 +u2 \"1\"";

const JUNK: [&[u8]; 24] = [
    b"",
    b"-",
    b"--",
    b"-C",
    b"@",
    b",",
    b"=",
    b" ",
    b"no-",
    b"x",
    b"'",
    b"\"",
    b"\\",
    b"\t",
    b"\r\n",
    b"\0",
    b"\xff",
    b"\xe2\x82",
    b"\xed\xa0\x80",
    b"\xf4\x90",
    b"\xc3\xa9",
    b"\xc2\xa0",
    b"\xe3\x80\x80",
    b"\xef\xbb\xbf",
];

/// The flags of a registry. With no `text` flag, some values have no line.
pub(super) fn definitions(seed: u64) -> String {
    let syntax = ["gnu", "lines"][seed as usize % 2];
    let text = ["flags.text = ['--set {}']\n", ""][seed as usize / 2 % 2];
    format!("{DEFINITIONS}flags.response_files = {syntax:?}\n{text}")
}

/// Holds the program in `folder` to Rust's answers.
pub(super) fn compare(rng: &mut Rng, tables: &Tables, folder: &Folder, seed: u64) {
    let rows = Vec::from_iter(tables.iter(tables.get(root::FLAGS).spellings));
    for at in 0..FILES {
        folder.write(&format!("r{at}"), line(rng, tables, &rows).join(&b'\n'));
    }
    folder.write("r0", "@r0");
    let lines = Vec::from_iter((0..LINES).map(|_| line(rng, tables, &rows)));
    let mut input = Vec::new();
    for line in &lines {
        input.extend(line.len().to_string().bytes());
        for word in line {
            input.extend(format!(" {}:", word.len()).bytes().chain(word.iter().copied()));
        }
        input.push(b'\n');
    }
    folder.write("lines", input);
    let (mut program, input) = (folder.program(), File::open(folder.path("lines")).unwrap());
    let output = finish(program.arg("lines").current_dir(folder.path("")).stdin(input), 0);
    let mut answers = output.stdout.split_terminator("\n\n");
    let (mut config, mut outcomes) = (DynamicConfig::new(tables, None), BTreeSet::new());
    for (at, line) in lines.iter().enumerate() {
        let rust = answer(tables, folder, line, &mut config, at);
        let cpp = answers.next().unwrap();
        for (cpp, rust) in cpp.lines().zip(rust.lines()) {
            assert_eq!(cpp, rust, "seed {seed}, line {at}:{}", listed(line));
            outcomes.insert(Vec::from_iter(rust.split(' ').take(2)).join(" "));
        }
        assert_eq!(cpp, rust);
    }
    for outcome in ["apply ok", "apply Input", "apply Name", "apply Value", "line ok"] {
        assert!(outcomes.contains(outcome), "no line gave `{outcome}` under seed {seed}");
    }
}

fn line(rng: &mut Rng, tables: &Tables, rows: &[FlagRow]) -> Vec<Vec<u8>> {
    let mut line = Vec::new();
    for _ in 0..rng.usize(..4) {
        match rng.u32(..16) {
            0 => line.push(pick(rng, &JUNK).into()),
            1 => line.push(format!("@r{}", rng.usize(..=FILES)).into()),
            _ => line.extend(flag(rng, tables, rows)),
        }
    }
    while !line.is_empty() && one_in(rng, 4) {
        let index = rng.usize(..line.len());
        let word = &mut line[index];
        let at = rng.usize(..=word.len());
        match rng.u32(..4) {
            0 => word.truncate(at),
            1 if at < word.len() => drop(word.remove(at)),
            _ => drop(word.splice(at..at, pick(rng, &JUNK).iter().copied())),
        }
    }
    line
}

fn flag(rng: &mut Rng, tables: &Tables, rows: &[FlagRow]) -> Vec<Vec<u8>> {
    // The flags that are written out come last, and the shared patterns far outnumber them.
    let first = if rng.bool() { 0 } else { rows.len() - 32 };
    let row = pick(rng, &rows[first..]);
    let mut words = Vec::from_iter(tables.str(row.head).split(' ').map(String::from));
    let last = words.pop().unwrap();
    if row.has_hole {
        let choices = flags::choices(tables, row.action);
        let value = match (rng.u32(..8), row.action) {
            (0, _) => pick(rng, &STRINGS).into(),
            (1..7, _) if !choices.is_empty() => pick(rng, &choices),
            (1..7, Action::Read(..)) => rng.u32(..4).to_string(),
            _ => pick(rng, &Vec::from_iter(WORDS.split(' '))).into(),
        };
        words.push(last + &value);
    }
    words.into_iter().map(String::into_bytes).collect()
}

/// Every eighth line, and each that selects a target and has an even number, starts afresh.
fn answer<'t>(
    tables: &'t Tables,
    folder: &Folder,
    words: &[Vec<u8>],
    config: &mut DynamicConfig<'t>,
    at: usize,
) -> String {
    let read_file = |name: &str, _| fs::read(folder.path(name)).map_err(|error| error.to_string());
    let line = flags::parse(tables, &Vec::from_iter(words.iter().map(Vec::as_slice)), &read_file);
    let target = line.target.map(|(id, _)| id);
    if at.is_multiple_of(8) || target.is_some() && at.is_multiple_of(2) {
        *config = DynamicConfig::new(tables, target);
    }
    let texts = Vec::from_iter(words.iter().map(|word| String::from_utf8_lossy(word)));
    let completions = flags::complete(tables, &Vec::from_iter(texts.iter().map(|it| &**it)));
    let mut answer = vec![
        parsed(tables, &line, words),
        format!("complete{}", listed(&completions)),
        format!("apply{}", outcome(flags::apply(config, &line))),
        format!("{:032x}", stores::fingerprint(config)),
    ];
    if at % 8 == 7 {
        answer.push(match flags::to_args(config) {
            Ok(arguments) => format!("line ok{}", listed(&arguments)),
            Err(error) => format!("line{}", listed(error.faults().iter().map(Fault::message))),
        });
    }
    answer.join("\n")
}

fn parsed(tables: &Tables, line: &CommandLine, words: &[Vec<u8>]) -> String {
    let target = line.target.map_or("none", |(id, _)| tables.target_name(id));
    let mut text = format!("{target} {} {}", u8::from(line.wants_help), line.warnings.len());
    for flag in &line.flags {
        text += &format!(" flag {}{}", flag.position, listed([line.text(flag)]));
    }
    for (position, operand) in &line.operands {
        let bytes = match operand {
            &Operand::Given(index) => &words[index],
            Operand::FromFile(text) => text.as_bytes(),
        };
        text += &format!(" operand {position}{}", listed([bytes]));
    }
    text
}

/// The kind of each fault, and for an unknown flag its suggestion.
fn outcome(result: Result<(), Error>) -> String {
    let Err(error) = result else { return " ok".into() };
    let describe = |fault: &Fault| {
        let suggestion = fault.message().strip_prefix("unknown flag").unwrap_or_default();
        format!(" {:?}{suggestion}", fault.kind())
    };
    error.faults().iter().map(describe).collect()
}

/// Each word in angle brackets, with whatever is not a visible character of ASCII as a number.
fn listed(words: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let show = |&byte: &u8| match byte {
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte}"),
    };
    let bracket = |word: &[u8]| format!(" <{}>", String::from_iter(word.iter().map(show)));
    words.into_iter().map(|word| bracket(word.as_ref())).collect()
}
