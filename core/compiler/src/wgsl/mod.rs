//! The WGSL front end. naga parses and checks the text, and its module is lowered to the IR.

mod blank;
mod declarations;
mod expressions;
mod locals;
mod refusal;
mod statements;
mod survey;
mod tokens;
mod types;

use std::panic::catch_unwind;

use attrium_defs::Config;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Arena, Expression, Handle};
use rustc_hash::FxHashMap;

use self::survey::Survey;
use crate::diagnostic::check_source_size;
use crate::ir::{Builder, FunctionId, Module, Operand, Position, TypeId, ValueId};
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
/// naga's diagnostic for invalid WGSL, and "not supported" for textures and graphics stages.
pub fn parse(source: &str, config: &Config) -> Result<Module, Error> {
    check_source_size(source)?;
    let source = blank::for_naga(source);
    let survey = Survey::of(&source)?;
    stacker::maybe_grow(survey.stack(), survey.stack(), || {
        let parsed = catch_unwind(|| read(&source, &survey)).map_err(refusal::of_panic)??;
        let entries = parsed.entry_points.iter().map(|entry| &entry.function);
        let functions = parsed.functions.iter().map(|(_, function)| function).chain(entries);
        let expressions: usize = functions.map(|function| function.expressions.len()).sum();
        let mut module = Module::with_capacity(config, 3 * expressions);
        Lowerer::new(&parsed, &mut module).module(&survey)?;
        Ok(module)
    })
}

fn read(source: &str, survey: &Survey<'_>) -> Result<naga::Module, Diagnostic> {
    let parsed =
        naga::front::wgsl::parse_str(source).map_err(|error| refusal::of_parser(&error, survey))?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    validator.validate(&parsed).map_err(|error| refusal::of_validator(&error))?;
    Ok(parsed)
}

fn span(span: naga::Span) -> Option<Span> {
    span.to_range().map(Span::from)
}

/// Types, variables and functions are lowered when they are first used, so a part of the file that
/// the kernel doesn't reach may hold what the compiler doesn't support.
struct Lowerer<'a> {
    source: &'a naga::Module,
    b: Builder<'a>,
    types: FxHashMap<Handle<naga::Type>, TypeId>,
    overrides: FxHashMap<Handle<naga::Override>, ValueId>,
    globals: FxHashMap<Handle<naga::GlobalVariable>, ValueId>,
    functions: FxHashMap<Handle<naga::Function>, FunctionId>,
    /// Functions that are declared, and still need their bodies.
    pending: Vec<(&'a naga::Function, FunctionId)>,
    /// What each of the module's constant and override expressions became.
    root_values: Vec<Operand>,
    /// The expressions of the function that is being lowered, and what they have become.
    expressions: &'a Arena<Expression>,
    values: Vec<Option<Operand>>,
}

impl<'a> Lowerer<'a> {
    fn new(source: &'a naga::Module, module: &'a mut Module) -> Self {
        Self {
            source,
            b: Builder::new(module, Position::End(module.root)),
            types: FxHashMap::default(),
            overrides: FxHashMap::default(),
            globals: FxHashMap::default(),
            functions: FxHashMap::default(),
            pending: Vec::new(),
            root_values: Vec::new(),
            expressions: &source.global_expressions,
            values: vec![None; source.global_expressions.len()],
        }
    }

    fn unsupported(&self, what: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::unsupported(what).at(self.b.span)
    }

    /// Gives `at`, if it is a place in the text, to what `lower` writes or refuses.
    fn at<R>(&mut self, at: naga::Span, lower: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.b.span;
        self.b.span = span(at).or(outer);
        let result = lower(self);
        self.b.span = outer;
        result
    }
}
