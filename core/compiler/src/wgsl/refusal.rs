//! naga's refusals as diagnostics.

use std::any::Any;

use naga::WithSpan;
use naga::front::wgsl::ParseError;
use naga::valid::{FunctionError, ValidationError};

use super::span;
use super::survey::Survey;
use crate::Diagnostic;

/// naga's words for valid WGSL that it can't take.
const NOT_IMPLEMENTED: [&str; 3] = ["not yet supported", "not yet implemented", "Not implemented"];

pub(super) fn of_parser(error: &ParseError, survey: &Survey<'_>) -> Diagnostic {
    // This one has no place, and calls itself an internal error.
    if error.notes().any(|note| note.contains("recursion limit")) {
        let fault = "statements, expressions and types nest deeper than the limit of 199";
        return Diagnostic::error(fault).at(survey.longest.1);
    }
    let fault = error
        .labels()
        .fold(title(error.message()), |fault, (at, text)| fault.label(span(at), text));
    error.notes().fold(fault, Diagnostic::note)
}

/// naga goes from the function inwards to the cause, which is what the reader wants first.
pub(super) fn of_validator(error: &WithSpan<ValidationError>) -> Diagnostic {
    let place = error.spans().filter_map(|&(at, _)| span(at)).min_by_key(|at| at.range().len());
    if let ValidationError::Function { source, .. } = error.as_inner()
        && let FunctionError::InvalidArgumentPointerSpace { name, .. } = source
    {
        let what = format!("the parameter `{name}`, which points to shared memory or a buffer");
        let allowed = "a parameter may point into the function or the private space";
        return Diagnostic::unsupported(what).at(place).note(allowed);
    }
    let outermost: &dyn std::error::Error = error.as_inner();
    let mut causes: Vec<_> =
        std::iter::successors(Some(outermost), |cause| cause.source()).collect();
    let fault = title(&causes.pop().unwrap_or(outermost).to_string());
    causes.into_iter().rev().fold(fault.at(place), Diagnostic::note)
}

/// naga panics on a few constant expressions, both valid and not.
pub(super) fn of_panic(payload: Box<dyn Any + Send>) -> Diagnostic {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let said = text.or_else(|| payload.downcast_ref::<&str>().copied());
    let fault = Diagnostic::unsupported("something on which naga, the WGSL parser, fails");
    said.into_iter().fold(fault, Diagnostic::note).note("the known causes are constant expressions")
}

fn title(message: &str) -> Diagnostic {
    if NOT_IMPLEMENTED.iter().any(|words| message.contains(words)) {
        Diagnostic::unsupported(message)
    } else {
        Diagnostic::error(message)
    }
}
