//! Arguments as a POSIX shell writes them.

use attrium_engine::wording::joined;

/// A line that a shell reads back as these arguments.
pub(crate) fn join(arguments: &[String]) -> String {
    joined(arguments.iter().map(|argument| quote(argument)), " ")
}

pub(crate) fn quote(argument: &str) -> String {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "%+,-./:=@_".contains(it);
    // In zsh, a word that starts with `=` stands for the path of a command.
    if !argument.is_empty() && !argument.starts_with('=') && argument.chars().all(is_plain) {
        argument.into()
    } else {
        format!("'{}'", argument.replace('\'', r"'\''"))
    }
}

/// The arguments of a line. Quotes and backslashes work as in a shell, and nothing is expanded.
pub(crate) fn split(line: &str) -> Result<Vec<String>, &'static str> {
    let (mut arguments, mut current) = (Vec::new(), None::<String>);
    let (mut chars, mut open_quote) = (line.chars(), None);
    while let Some(c) = chars.next() {
        match (open_quote, c) {
            (Some(quote), _) if c == quote => open_quote = None,
            (None | Some('"'), '\\') => {
                let escaped = chars.next().ok_or("it ends with a backslash")?;
                if open_quote.is_some() && !"\"$\\`\n".contains(escaped) {
                    current.get_or_insert_default().push('\\');
                }
                if escaped != '\n' {
                    current.get_or_insert_default().push(escaped);
                }
            }
            (None, '\'' | '"') => {
                open_quote = Some(c);
                current.get_or_insert_default();
            }
            (None, ' ' | '\t' | '\n') => arguments.extend(current.take()),
            _ => current.get_or_insert_default().push(c),
        }
    }
    if open_quote.is_some() {
        return Err("a quote is not closed");
    }
    arguments.extend(current);
    Ok(arguments)
}
