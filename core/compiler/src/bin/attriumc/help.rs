//! What `attriumc` says about itself: its help, its listings and its completions.

use std::ffi::OsString;

use attrium_compiler::defs::{Attr, Config, Emit, Pass, driver};
use attrium_engine::listing;
use attrium_engine::scope::ScopeSet;
use attrium_engine::stores::Stores;

pub(crate) fn help() -> String {
    format!(
        "Compiles a WGSL compute shader, or IR text, to SPIR-V for Vulkan 1.1.\n\n\
         Usage: attriumc [OPTIONS] FILE\n\n\
         FILE is a .wgsl or .ir file, or - for standard input. TARGET is a name or a .toml file.\n\n\
         {}\n\nWhat --emit writes:\n{}\nWhat --pass runs:\n{}",
        Config::flags_help().trim_end(),
        choices(Emit::ALL.iter().map(|it| (it.name(), it.doc()))),
        choices(Pass::ALL.iter().map(|it| (it.name(), it.doc()))),
    )
}

/// Each name with its text, in the columns of the flags' help.
fn choices<'a>(rows: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    rows.map(|(name, doc)| format!("  {name:<29} {doc}\n")).collect()
}

/// What `--version`, `--list-attributes` and `--list-targets` ask for, if any was given.
pub(crate) fn listing(options: &driver::Attrs) -> Option<String> {
    let (tables, mut parts) = (options.tables(), Vec::new());
    if options.get(driver::SHOW_VERSION) {
        parts.push(format!("attriumc {}\n", env!("CARGO_PKG_VERSION")));
    }
    if options.get(driver::LIST_ATTRIBUTES) {
        parts.push(listing::attributes(tables, ScopeSet::configuration(tables)));
        parts.extend(listing::presets(tables));
    }
    if options.get(driver::LIST_TARGETS) {
        parts.push(listing::targets(tables));
    }
    (!parts.is_empty()).then(|| format!("{}\n", parts.join("\n").trim_end()))
}

/// The words that the last of `words` could become, one to a line.
pub(crate) fn completions(words: &[OsString]) -> String {
    // To the registry, these two flags take any text.
    let (names, start): (Vec<_>, _) = match words {
        [.., flag, start] if flag == "--pass" => {
            (Pass::ALL.iter().map(|it| it.name()).collect(), start)
        }
        [.., flag, start] if flag == "--explain" => {
            (Attr::ALL.iter().map(|it| it.name()).collect(), start)
        }
        _ => return Config::complete_args(words).into_iter().map(|word| word + "\n").collect(),
    };
    let start = start.to_string_lossy();
    names
        .into_iter()
        .filter(|name| name.starts_with(&*start))
        .map(|name| format!("{name}\n"))
        .collect()
}
