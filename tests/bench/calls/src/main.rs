//! Measures each call beside what would be written by hand on a plain struct, and checks that both
//! give the same answer. `peers` generates that code from each table.
//!
//! An argument keeps it to the rows that have that text, and a second gives each row that many
//! seconds, as for a profile. `--tables FOLDER` writes the seeded tables.

#![allow(dead_code, reason = "which rows there are depends on the tables")]

mod merging;
mod plain;
mod race;
mod size;
mod subject;
mod typed;

#[allow(unused, deprecated, nonstandard_style, clippy::all, reason = "it is generated")]
mod subjects {
    peers::subjects!();
}

use std::path::Path;
use std::time::Duration;

use race::Races;
use subject::Subject;

fn main() -> std::io::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (filter, second) = (arguments.next().unwrap_or_default(), arguments.next());
    if let ("--tables", Some(folder)) = (&*filter, &second) {
        for path in peers::SEEDED_TABLES.iter().map(Path::new) {
            std::fs::copy(path, Path::new(folder).join(path.file_name().unwrap()))?;
        }
        return Ok(());
    }
    let seconds = second.map_or(0.25, |it| it.parse().expect("the second argument is seconds"));
    let races = &mut Races::new(filter, Duration::from_secs_f64(seconds));
    for measure in subjects::ALL {
        measure(races);
    }
    size::measure(races)
}
