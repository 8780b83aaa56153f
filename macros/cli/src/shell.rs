//! Arguments as a POSIX shell writes them.

use attrium_engine::wording::joined;

/// A line that a shell reads back as these arguments.
pub(crate) fn join(arguments: &[String]) -> String {
    joined(arguments.iter().map(|argument| quote(argument)), " ")
}

fn quote(argument: &str) -> String {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "%+,-./:=@_".contains(it);
    // In zsh, a word that starts with `=` stands for the path of a command.
    if !argument.is_empty() && !argument.starts_with('=') && argument.chars().all(is_plain) {
        argument.into()
    } else {
        format!("'{}'", argument.replace('\'', r"'\''"))
    }
}
