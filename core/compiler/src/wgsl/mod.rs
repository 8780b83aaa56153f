//! The WGSL front end. It parses the text, checks it as it lowers it to the IR, and then runs the
//! specification's alias and uniformity analyses on that.

mod aliasing;
mod ast;
mod lexer;
mod literals;
mod lower;
mod parser;
mod uniformity;

use attrium_defs::Config;
use attrium_engine::wording::nearest;

use crate::diagnostic::check_source_size;
use crate::ir::Module;
use crate::{Diagnostic, Error, Span};

/// Reads WGSL. The module holds the compute entry points, or just the one that `config` names, and
/// what they reach.
///
/// ```
/// use attrium_compiler::{defs::Config, wgsl};
///
/// let module = wgsl::parse("@compute @workgroup_size(8) fn main() {}", &Config::default())?;
/// assert!(module.to_string().contains("fn main() compute(8u32, 1u32, 1u32)"));
/// # Ok::<(), attrium_compiler::Error>(())
/// ```
///
/// # Errors
/// The first fault of invalid WGSL, and "not supported" for graphics stages.
pub fn parse(source: &str, config: &Config) -> Result<Module, Error> {
    check_source_size(source)?;
    read(source, config).map_err(|stop| match *stop {
        Stop::Invalid(fault) | Stop::IfReached(fault) => fault.into(),
    })
}

fn read(source: &str, config: &Config) -> Outcome<Module> {
    let tree = parser::parse(source)?;
    let mut module = Module::with_capacity(config, 3 * tree.expressions.len() / 2);
    module.is_from_wgsl = true;
    module.warnings.extend_from_slice(&tree.warnings);
    let lowered = lower::lower(&tree, &mut module)?;
    aliasing::check(&module, &lowered.functions)?;
    uniformity::check(&mut module, &tree, &lowered)?;
    lower::keep_chosen(&mut module, &tree, &lowered)?;
    Ok(module)
}

/// Why the front end can't go on.
#[derive(Clone)]
enum Stop {
    Invalid(Diagnostic),
    /// What is not supported, or belongs to another stage. It is an error only if the chosen entry
    /// point reaches it.
    IfReached(Diagnostic),
}

type Outcome<T = ()> = Result<T, Box<Stop>>;

impl From<Diagnostic> for Box<Stop> {
    fn from(fault: Diagnostic) -> Self {
        Self::new(Stop::Invalid(fault))
    }
}

#[cold]
fn invalid<T>(span: Span, message: impl std::fmt::Display) -> Outcome<T> {
    Err(Diagnostic::error(message).at(span).into())
}

#[cold]
fn unsupported<T>(span: Span, what: impl std::fmt::Display) -> Outcome<T> {
    Err(Box::new(Stop::IfReached(Diagnostic::unsupported(what).at(span))))
}

/// For what only a fragment shader may reach.
#[cold]
fn fragment_only<T>(span: Span, name: &str) -> Outcome<T> {
    let fault = Diagnostic::error(format!("only a fragment shader may use `{name}`"));
    Err(Box::new(Stop::IfReached(fault.at(span))))
}

/// "; did you mean `x`?", or nothing.
#[cold]
fn did_you_mean<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    // Any letter is one slip from any other.
    let is_plausible = |it: &&str| *it != name && (name.len() > 1 || it.eq_ignore_ascii_case(name));
    match nearest(name, known.filter(is_plausible)) {
        Some(meant) => format!("; did you mean `{meant}`?"),
        None => String::new(),
    }
}
