//! Renders a registry's export through a Jinja template.

mod data;

use std::io;
use std::path::Path;

use attrium_codegen::ident;
use attrium_engine::wording::Quoted;
use attrium_toml::{Text, read_file};
use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, Error, ErrorKind, State, UndefinedBehavior, Value};

use crate::catalog::Catalog;

const MAX_MIB: usize = 4;

/// A step is an instruction or 64 bytes of data, so this limits both time and memory.
const MAX_STEPS: u64 = 10_000_000;

#[derive(Debug, thiserror::Error)]
pub enum TemplateError {
    #[error("the template `{name}` can't be read: {source}")]
    Unreadable { name: String, source: io::Error },
    #[error("{}", describe(name, source))]
    Render { name: String, source: Error },
}

/// Renders the template at `path`.
pub fn render(path: &Path, catalog: Catalog) -> Result<String, TemplateError> {
    let name = path.display().to_string();
    let template = match read(path) {
        Ok(template) => template,
        Err(source) => return Err(TemplateError::Unreadable { name, source }),
    };
    let rendered = environment().render_named_str(&name, template.as_str(), data::of(catalog));
    rendered.map_err(|source| TemplateError::Render { name, source })
}

fn read(path: &Path) -> io::Result<Text> {
    match read_file(path, MAX_MIB << 20)? {
        Some(text) => Ok(Text::new(&text)),
        None => Err(io::Error::other(format!("it is over the limit of {MAX_MIB} MiB"))),
    }
}

fn environment() -> Environment<'static> {
    let syntax = SyntaxConfig::builder().keep_trailing_newline(true).build();
    let mut environment = Environment::new();
    environment.set_syntax(syntax.expect("the delimiters are the usual ones"));
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    // Without it, a release build would not say which name is undefined.
    environment.set_debug(true);
    environment.set_fuel(Some(MAX_STEPS));
    environment.add_filter("c_string", move |state: &mut State<'_, '_>, value: Value| {
        string_argument(state, &value).map(attrium_cpp::string_literal)
    });
    environment.add_filter("ident", identifier);
    environment
}

fn identifier(state: &mut State<'_, '_>, value: Value) -> Result<String, Error> {
    let text = string_argument(state, &value)?;
    let ident = ident::variant(&text.replace(|c: char| !c.is_ascii(), " "));
    if ident.is_empty() {
        let why = format!("{} has no ASCII letter or digit for `ident` to use", Quoted(text));
        return Err(Error::new(ErrorKind::InvalidOperation, why));
    }
    Ok(ident)
}

/// Refuses any other value, since a `null` of the export would pass as the text "None".
fn string_argument<'v>(state: &mut State<'_, '_>, value: &'v Value) -> Result<&'v str, Error> {
    if let Some(text) = value.as_str() {
        return Ok(text);
    }
    // For an undefined value, this fails with its name.
    let shown = state.format(value.clone())?;
    Err(Error::new(ErrorKind::InvalidOperation, format!("{} is not a string", Quoted(&shown))))
}

fn describe(name: &str, error: &Error) -> String {
    let cause = match (error.kind(), error.detail()) {
        (ErrorKind::OutOfFuel, _) => format!("the template is over the limit of {MAX_STEPS} steps"),
        (kind, Some(detail)) => format!("{kind}: {detail}"),
        (kind, None) => kind.to_string(),
    };
    match error.line() {
        Some(line) => format!("{name}:{line}: {cause}"),
        None => format!("{name}: {cause}"),
    }
}
