//! The validator: what every module must meet, and what its properties allow beyond that.

mod declarations;
mod interface;
mod rules;
mod structure;
mod typing;

use attrium_defs::{Opcode, Property};

use crate::ir::{Module, TypeId};
use crate::{Diagnostic, Error, MAX_BLOCK_DEPTH, Span, text};

/// The validator stops at this many faults.
const MAX_FAULTS: usize = 1000;

/// Checks types, that definitions dominate uses, use lists, exits, recursion, attributes, and that
/// the module holds nothing that its properties don't allow.
///
/// ```
/// use attrium_compiler::defs::{Config, Property};
/// use attrium_compiler::{text, validate};
///
/// let mut module = text::parse("%size: u32 = override 64u32", &Config::default())?;
/// assert!(validate(&module).unwrap_err().to_string().contains("AllowOverrides"));
/// module.properties.enable(Property::AllowOverrides);
/// validate(&module)?;
/// # Ok::<(), attrium_compiler::Error>(())
/// ```
///
/// # Errors
/// Every fault, each at its span. Past a thousand, it stops looking.
pub fn validate(module: &Module) -> Result<(), Error> {
    let mut faults = code_faults(module, MAX_BLOCK_DEPTH)?;
    faults.extend(broken_rules(module));
    Error::check(faults)
}

/// The faults that no pass may leave, whatever the configuration. Blocks that nest deeper than
/// `max_depth` end the search.
pub(crate) fn code_faults(
    module: &Module,
    max_depth: usize,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let checked_types = vec![false; module.types.ids().len()];
    let mut validator = Validator { module, faults: Vec::new(), checked_types };
    validator.structure(max_depth)?;
    validator.interface();
    if let Err(call) = module.dependency_order() {
        validator.fault(
            module[call].span,
            "this call makes a function call itself, and recursion is not allowed",
        );
    }
    Ok(validator.faults)
}

/// The rules of the registry that the attributes of functions and variables break. Most stores
/// equal the one before them, and what that breaks is reported once.
pub(crate) fn broken_rules(module: &Module) -> Vec<Diagnostic> {
    let (device, mut faults) = (&module.config.device, Vec::new());
    let mut report = |outcome: Result<(), attrium::Error>, kernel, span: Option<Span>| {
        let broken = outcome.as_ref().err().into_iter().flat_map(|error| error.faults());
        faults.extend(broken.map(|fault| Diagnostic::broken_rule(fault, kernel, device).at(span)));
    };
    let (mut last_function, mut last_variable) = (None, None);
    for function in module.functions().map(|function| &module[function]) {
        if last_function.replace(&function.attrs) != Some(&function.attrs) {
            report(function.attrs.validate(device), &function.attrs, function.span);
        }
    }
    for variable in module.instructions_where(|opcode| opcode == Opcode::Var) {
        let kernel =
            module.function_of(variable).map_or(&module.config.kernel, |it| &module[it].attrs);
        if let Some(attrs) = module[variable].variable_attrs()
            && last_variable.replace((attrs, kernel)) != Some((attrs, kernel))
        {
            report(attrs.validate(kernel, device), kernel, module[variable].span);
        }
    }
    faults
}

struct Validator<'m> {
    module: &'m Module,
    faults: Vec<Diagnostic>,
    /// A type's faults are reported once, where it is first used.
    checked_types: Vec<bool>,
}

impl Validator<'_> {
    #[cold]
    fn fault(&mut self, span: Option<Span>, message: impl std::fmt::Display) {
        self.faults.push(Diagnostic::error(message).at(span));
    }

    fn has(&self, property: Property) -> bool {
        self.module.properties.contains(property)
    }

    /// Refuses a construct, unless the module has the property that allows it.
    fn require(
        &mut self,
        property: Property,
        span: Option<Span>,
        construct: impl std::fmt::Display,
    ) {
        if !self.has(property) {
            self.fault(span, format!("{construct} needs the property {property}"));
        }
    }

    #[cold]
    fn name(&self, ty: TypeId) -> String {
        format!("`{}`", text::type_name(self.module, ty))
    }
}
