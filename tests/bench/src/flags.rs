//! Parsing a command line, and applying it.

use std::hint::black_box;

use clap::{Arg, ArgAction, Command, value_parser};
use criterion::Bencher;

use crate::{Table, seeded};

mod registries {
    include!(concat!(env!("OUT_DIR"), "/flags.rs"));
}

/// Each iteration reads this many different lines, so that the branch predictor learns none.
const LINES: usize = 64;

fn lines(options: usize, arguments: usize) -> Vec<Vec<String>> {
    let (names, mut rng) = (seeded::names(options), fastrand::Rng::with_seed(1));
    let mut argument = || {
        let at = rng.usize(..options);
        match at % 40 {
            0 => format!("--{}=some/path", names[at]),
            1..12 => format!("--{}={}", names[at], rng.u16(..)),
            _ => format!("--{}", names[at]),
        }
    };
    (0..LINES).map(|_| (0..arguments).map(|_| argument()).collect()).collect()
}

/// The same options in clap. The time to build this is left out.
fn command(options: usize) -> Command {
    let mut command = Command::new("cc").no_binary_name(true).args_override_self(true);
    for (at, name) in seeded::names(options).into_iter().enumerate() {
        let arg = Arg::new(name.clone()).long(name);
        command = command.arg(match at % 40 {
            0 => arg,
            1..12 => arg.value_parser(value_parser!(u32)),
            _ => arg.action(ArgAction::SetTrue),
        });
    }
    command.build();
    command
}

fn race<T>(table: &mut Table, options: usize, arguments: usize, ours: impl Fn(&[String]) -> T) {
    let work = format!("parse and apply {arguments} arguments, {options} options");
    let (lines, mut command) = (lines(options, arguments), command(options));
    let mut attrium = |bencher: &mut Bencher<'_>| {
        bencher.iter(|| lines.iter().for_each(|line| drop(black_box(ours(line)))));
    };
    let mut clap = |bencher: &mut Bencher<'_>| {
        bencher.iter(|| {
            for line in &lines {
                black_box(command.try_get_matches_from_mut(line).unwrap());
            }
        });
    };
    table.race(&work, LINES, &mut [("attrium", &mut attrium), ("clap", &mut clap)]);
}

pub fn measure(table: &mut Table) {
    use registries::{few, many};

    let few = |line: &[String]| few::Config::from_args(&few::Config::parse_args(line).unwrap());
    let many = |line: &[String]| many::Config::from_args(&many::Config::parse_args(line).unwrap());
    race(table, 100, 30, |line| few(line).unwrap());
    race(table, 1000, 30, |line| many(line).unwrap());
    race(table, 1000, 300, |line| many(line).unwrap());
}
