//! Writes the same flags as definitions, and as the rows of a plain table.

#[path = "../../src/seeded.rs"]
#[expect(dead_code, reason = "the benchmarks use the rest")]
mod seeded;

use std::path::PathBuf;
use std::{env, fs, io};

const FLAGS: usize = 1064;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    let (path, patterns) =
        (out.join("flags.toml"), "flags.default = ['--{name}', '--{name}={}']\n");
    fs::write(&path, patterns.to_owned() + &seeded::attributes(FLAGS))?;
    fs::write(out.join("registry.rs"), format!("attrium::registry!({path:?});"))?;

    let rows = seeded::names(FLAGS).into_iter().enumerate().map(|(at, name)| {
        let default = match at % 40 {
            0 => "Value::Text(\"\")".into(),
            1..12 => format!("Value::Number({at})"),
            _ => format!("Value::Bool({})", at % 5 == 0),
        };
        format!("Flag {{ name: {name:?}, doc: \"Controls {name}.\", default: {default} }},")
    });
    fs::write(out.join("table.rs"), format!("[{}]", String::from_iter(rows)))
}
