//! `attrium cover`.

use std::path::{Path, PathBuf};

use attrium::ParsedArgs;
use attrium_reason::Undecided;
use attrium_reason::cover::{self, Error, Options};
use attrium_report::catalog::{Catalog, Configuration};
use attrium_toml::{Text, read_file};

use crate::configuration::LineFormat;
use crate::console::{self, Failed, Outcome};
use crate::{configuration, progress, registry, shell};

/// Print the configurations that a compiler's CI should test, one text to a line
///
/// Each is valid, and every combination of N parameters' values that a valid configuration can have
/// is in one of them. The texts apply after --target.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    /// How many parameters make a combination
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..))]
    strength: u32,
    /// Start from this target, or from a TOML file of one
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// Vary only this attribute, or those under this heading
    #[arg(long, value_name = "NAME")]
    vary: Vec<String>,
    /// Print only what completes the texts in this file, which has one to a line
    #[arg(long, value_name = "FILE")]
    from: Vec<PathBuf>,
    /// Another seed gives other lines
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How to print each line, and to read those of --from
    #[arg(long, value_enum, default_value_t)]
    format: LineFormat,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let catalog = &registry::load(&args.file)?;
    let start = configuration::for_target(catalog, args.target.as_deref())?;
    let mut tested = Vec::new();
    for path in &args.from {
        tested.append(&mut read_tested(catalog, path, args.format, &start)?);
    }
    let options = Options {
        strength: args.strength as usize,
        vary: &args.vary,
        tested: &tested,
        seed: args.seed,
    };
    match progress::bar(|bar| cover::cover(catalog, &start, &options, bar)) {
        Ok(lines) => {
            let lines = lines.iter().map(|line| args.format.line(&start, line));
            console::print(&lines.collect::<Outcome<String>>()?)
        }
        Err(Error::Undecided) => Err(Undecided.into()),
        Err(error) => Err(console::fail(error)),
    }
}

/// The configuration that each line of a file gives. Every invalid line is reported.
fn read_tested<'c>(
    catalog: &Catalog,
    path: &Path,
    format: LineFormat,
    start: &Configuration<'c>,
) -> Outcome<Vec<Configuration<'c>>> {
    const MAX_MIB: usize = 256;
    let name = path.display();
    let text = read_file(path, MAX_MIB << 20)
        .map_err(|error| console::fail(format!("`{name}` can't be read: {error}")))?
        .ok_or_else(|| console::fail(format!("`{name}` is over the limit of {MAX_MIB} MiB")))?;
    let (mut tested, mut is_valid) = (Vec::new(), true);
    for (line, number) in Text::new(&text).as_str().lines().zip(1_usize..) {
        let mut config = start.clone();
        let applied = match format {
            LineFormat::Text => config.apply(line).map(drop),
            LineFormat::Args => match shell::split(line) {
                Ok(arguments) => ParsedArgs::<()>::over(&catalog.analysis.tables, arguments)
                    .and_then(|parsed| config.apply_args(parsed.command_line())),
                Err(why) => {
                    is_valid = false;
                    console::fail(format!("{name}:{number}: {why}"));
                    continue;
                }
            },
        };
        match applied.and_then(|()| config.validate()) {
            Ok(()) => tested.push(config),
            Err(error) => {
                is_valid = false;
                for fault in error.faults() {
                    console::fail(format!("{name}:{number}: {fault}"));
                }
            }
        }
    }
    if is_valid { Ok(tested) } else { Err(Failed) }
}
