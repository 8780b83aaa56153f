//! Scripts that complete a compiler's own flags, by running it with `--complete`.

use std::path::Path;

use clap_complete::Shell;

use crate::shell;

/// A compiler's command, which may be a path.
#[derive(Clone)]
pub(super) struct Program {
    path: String,
    /// What a shell looks up the completion under.
    name: String,
}

impl Program {
    pub(super) fn parse(path: &str) -> Result<Self, &'static str> {
        let name =
            Path::new(path).file_name().and_then(|it| it.to_str()).ok_or("it names no file")?;
        // Shells would read these as an option, or as zsh's `command=service`.
        if path.starts_with('-') || name.starts_with('-') || name.contains('=') {
            return Err("a program's name can't start with `-` or have a `=`");
        }
        Ok(Self { path: path.into(), name: name.into() })
    }
}

/// Only bash, fish and zsh have a script.
pub(super) fn script(shell: Shell, program: &Program) -> Option<String> {
    let (template, quote): (_, fn(&str) -> String) = match shell {
        Shell::Bash => (include_str!("driver.bash"), shell::quote),
        Shell::Zsh => (include_str!("driver.zsh"), shell::quote),
        Shell::Fish => (include_str!("driver.fish"), fish_quote),
        _ => return None,
    };
    // One pass, so that nothing in the program's name is taken for a placeholder.
    let template = template.replace('\r', "");
    let pieces = template.split("@@").map(|piece| match piece {
        "FUNCTION" => function_name(&program.name),
        "PROGRAM" => quote(&program.path),
        "NAME" => quote(&program.name),
        text => text.into(),
    });
    Some(pieces.collect())
}

/// A name of its own for each program, in letters, digits and underscores.
fn function_name(program: &str) -> String {
    let escaped = program.bytes().map(|byte| match byte {
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("_{byte:02x}"),
    });
    format!("_attrium_flags_{}", String::from_iter(escaped))
}

fn fish_quote(text: &str) -> String {
    format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'"))
}
