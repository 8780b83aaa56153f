//! The importer of macro calls, held to the C preprocessor on seeded random tables.

use std::collections::HashMap;
use std::process::Command;

use fastrand::Rng;
use serde_json::Value;

use crate::folder::{Folder, finish};

const CONSTANTS: [&str; 3] = ["A", "B", "C"];

struct Table {
    random: Rng,
    text: String,
    rows: usize,
    /// How to use each list that has been defined.
    lists: Vec<String>,
}

impl Table {
    fn random(seed: u64) -> String {
        let text = "#define A 1\n#define B 2\n#define C 3\n#define ZERO(name) OPTION(name, 0)\nOPTION(First, 0)\n";
        let mut table =
            Self { random: Rng::with_seed(seed), text: text.into(), rows: 0, lists: Vec::new() };
        table.lines(16, 0);
        table.text
    }

    fn constant(&mut self) -> &'static str {
        self.random.choice(CONSTANTS).unwrap()
    }

    fn row(&mut self, called: &str) -> String {
        self.rows += 1;
        let constant = self.constant();
        format!("{called}(R{}, {constant} + {})", self.rows, self.random.u8(..))
    }

    fn lines(&mut self, count: usize, depth: usize) {
        for _ in 0..count {
            let (name, number) = (self.constant(), self.random.u8(..4));
            let line = match self.random.u8(..14) {
                0 | 1 => format!("#undef {name}\n#define {name} {number}"),
                2 => format!("#pragma push_macro(\"{name}\")"),
                3 => format!("#pragma pop_macro(\"{name}\")"),
                4 | 5 if depth < 3 => {
                    self.conditional(depth);
                    continue;
                }
                6 | 7 => self.list(),
                8..=10 => self.random.choice(&self.lists).cloned().unwrap_or_default(),
                11 if number == 0 => {
                    self.rows += 1;
                    format!("ZERO(R{})", self.rows)
                }
                _ => self.row("OPTION"),
            };
            self.text += &format!("{line}\n");
        }
    }

    fn conditional(&mut self, depth: usize) {
        let conditions =
            ["ifdef OPEN", "if A > 1", "if B == 2 || defined(OPEN)", "if 0", "ifndef C"];
        self.text += &format!("#{}\n", self.random.choice(conditions).unwrap());
        self.lines(3, depth + 1);
        if self.random.bool() {
            self.text += self.random.choice(["#else\n", "#elif C < 2\n"]).unwrap();
            self.lines(3, depth + 1);
        }
        self.text += "#endif\n";
    }

    /// A list is plain, or takes the macro as a parameter of the same name or of another.
    fn list(&mut self) -> String {
        let name = format!("LIST{}", self.lists.len());
        let (parameters, called, arguments) = self
            .random
            .choice([
                ("", "OPTION", ""),
                ("(OPTION)", "OPTION", "(OPTION)"),
                ("(F)", "F", "(OPTION)"),
            ])
            .unwrap();
        let inner = self.random.choice(&self.lists).filter(|_| self.random.bool());
        let inner = inner.map_or(String::new(), |inner| inner.replace("OPTION", called));
        let rows = [self.row(called), self.row(called), inner];
        self.lists.push(format!("{name}{arguments}"));
        format!("#define {name}{parameters} \\\n  {}", rows.join(" \\\n  "))
    }
}

/// Each row that C gives, with its value.
fn rows_in_c(folder: &Folder, flag: &str) -> Vec<(String, i64)> {
    let mut command = Command::new("cc");
    command.args(["-E", "-P", "-xc", "-DOPTION(name, value)=@name+value;", flag]);
    let text = finish(command.arg(folder.path("in.def")), 0).stdout;
    let mut rows = Vec::new();
    for row in text.split('@').skip(1) {
        let mut parts = row.split(';').next().unwrap().split('+').map(str::trim);
        let name = parts.next().unwrap().to_owned();
        rows.push((name, parts.map(|part| part.parse::<i64>().unwrap()).sum()));
    }
    rows
}

#[test]
#[ignore = "needs a C compiler"]
fn every_row_has_the_value_that_c_gives_it_or_is_named_in_a_note() {
    let (mut exact, mut noted) = (0, 0);
    for seed in 0..150 {
        let table = Table::random(seed);
        let folder = Folder::with("in.def", &table);
        let [defined, undefined] = ["-DOPEN", "-UOPEN"].map(|flag| rows_in_c(&folder, flag));
        let either = [&defined[..], &undefined].concat();
        for (flag, rows) in
            [("--define OPEN", defined), ("--undefine OPEN", undefined), ("", either)]
        {
            let command = format!(
                "import xmacro in.def --macro OPTION=u32 --default-arg 2 -o out.toml {flag}"
            );
            let notes = folder.run(&command, 0).stderr;
            let export: Value = serde_json::from_str(&folder.output("export out.toml")).unwrap();
            let attributes = export["attributes"].as_array().unwrap().iter();
            let defaults: HashMap<_, _> = attributes
                .map(|it| (it["name"].as_str().unwrap(), it["default"].as_i64().unwrap()))
                .collect();
            for (name, value) in &rows {
                if defaults.get(&**name) == Some(value) {
                    exact += 1;
                    continue;
                }
                noted += 1;
                // A note that only lists the rows under a condition says nothing of their values.
                let mut notes = notes.lines().filter(|note| !note.contains("all its branches"));
                let is_named = |note: &str| {
                    note.contains(&format!("`{name}`")) || note.contains(&format!("({name})"))
                };
                assert!(notes.any(is_named), "{name} is {value} with `{flag}` in\n{table}");
            }
        }
    }
    assert!(exact > 10 * noted && noted > 0, "{exact} exact, {noted} noted");
}
