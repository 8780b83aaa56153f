//! Matches words to the registry's flags, and puts the flags in the order in which they apply.

use attrium::{Fault, ParsedArgs};
use attrium_compiler::defs::Config;

use crate::messages::{Failure, refuse};

/// These outrank every other flag wherever they stand, so that a `--set` of a whole list can't drop
/// an `--override` unseen.
const APPLIED_LAST: [&str; 2] = ["--entry", "--override"];

pub(crate) fn match_flags(words: &[String]) -> Result<ParsedArgs<Config>, Failure> {
    Config::parse_args(words).map_err(|error| {
        let failure = refuse(&error);
        if error.faults().iter().all(is_about_configuration) { failure } else { Failure::Usage }
    })
}

/// The position of each word of every flag, in the order in which the flags apply.
pub(crate) fn positions_in_order(
    line: &ParsedArgs<Config>,
    words: &[String],
) -> impl Iterator<Item = usize> {
    let mut flags = Vec::from_iter(line.flags());
    flags.sort_by_key(|(_, flag)| APPLIED_LAST.contains(&name_and_value(flag).0));
    // A flag is one word, or two if its value stands apart.
    flags.into_iter().flat_map(|(at, flag)| at..=at + usize::from(words[at] != flag))
}

/// The two parts of a flag such as `--target dg2` or `--target=dg2`.
pub(crate) fn name_and_value(flag: &str) -> (&str, &str) {
    flag.split_once([' ', '=']).unwrap_or((flag, ""))
}

/// A fault in `--set`, `--target` or a target's file is input that is refused, and not wrong usage.
fn is_about_configuration(fault: &Fault) -> bool {
    let Some(flag) = fault.origin().and_then(|origin| origin.strip_prefix("argument `")) else {
        return true;
    };
    matches!(name_and_value(flag).0, "--set" | "--target")
}
