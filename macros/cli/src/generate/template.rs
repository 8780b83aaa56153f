//! Renders a registry's export through a Jinja template.

use std::path::Path;

use attrium_codegen::ident;
use attrium_engine::wording::Quoted;
use attrium_toml::{Text, read_file};
use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, Error, ErrorKind, State, UndefinedBehavior, Value};

use crate::catalog::Catalog;
use crate::console::{self, Outcome};
use crate::export;

const MAX_MIB: usize = 4;

/// A step is an instruction or 64 bytes of data, so this limits both time and memory.
const MAX_STEPS: u64 = 10_000_000;

pub(super) fn render(path: &Path, catalog: &Catalog) -> Outcome<String> {
    let template = read(path)?;
    // Through the JSON, so that a template and a user's own generator see the same data.
    let data: Value = serde_json::from_str(&export::json(catalog)?).expect("the export is JSON");
    let name = path.display().to_string();
    let rendered = environment().render_named_str(&name, template.as_str(), data);
    rendered.map_err(|error| console::fail(describe(&name, &error)))
}

fn read(path: &Path) -> Outcome<Text> {
    let why = match read_file(path, MAX_MIB << 20) {
        Ok(Some(text)) => return Ok(Text::new(&text)),
        Ok(None) => format!("it is over the limit of {MAX_MIB} MiB"),
        Err(error) => error.to_string(),
    };
    Err(console::fail(format!("the template `{}` can't be read: {why}", path.display())))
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
    environment.add_filter("c_string", c_string);
    environment.add_filter("ident", identifier);
    environment
}

fn c_string(state: &mut State<'_, '_>, value: Value) -> Result<String, Error> {
    Ok(attrium_cpp::string_literal(string_argument(state, &value)?))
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
