//! IR text parses, validates and prints as it did.

use std::fs;

use attrium_compiler::defs::{Config, Target};
use attrium_compiler::{text, validate};

use crate::support::{path, read_text};

/// A later release may print a higher version.
fn without_version(text: &str) -> &str {
    assert!(text.starts_with("version "), "{text}");
    text.split_once('\n').unwrap().1
}

#[track_caller]
fn check(source: &str, printed: &str) {
    let config = Config::for_target(Target::Pvc);
    let module = text::parse(&read_text(source), &config)
        .unwrap_or_else(|error| panic!("{source}: {error}"));
    assert_eq!(validate(&module), Ok(()), "{source}");
    let expected = read_text(printed);
    assert_eq!(without_version(&module.to_string()), without_version(&expected), "{source}");
}

/// The release printed each `.out` file, from the `.ir` file beside it if there is one.
#[test]
fn text_parses_and_prints() {
    let mut checked = 0;
    for entry in fs::read_dir(path("ir")).unwrap() {
        let name = format!("ir/{}", entry.unwrap().file_name().display());
        let (stem, _) = name.rsplit_once('.').unwrap();
        check(&name, &format!("{stem}.out"));
        checked += 1;
    }
    assert_eq!(checked, 37);
}
