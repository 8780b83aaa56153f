//! The passes, one to a file. Their contracts and their order are in `defs/passes.toml`.
//!
//! Each function here [validates](crate::validate) the module first. After an error the module may
//! be partly lowered.

mod bits;
mod choose_dispatch;
mod clamp_indices;
mod dead_code_elimination;
mod expand_builtins;
mod guard_arithmetic;
mod infer_attributes;
mod inline;
mod inline_body;
mod lower_vector_element_pointers;
mod member_count;
mod nop_extra_scopes;
mod remove_phonies;
mod scalarize_min_max_clamp;
mod single_entry_point;
mod spill_indexed_values;
mod split_buffer_copies;
mod split_uniform_matrices;
mod substitute_overrides;
mod textures;
mod widen;
mod zero_variables;

use attrium_defs::{Pass, Pipeline};

use crate::ir::{Module, Scalar};
use crate::spirv::Binary;
use crate::validate::code_faults;
use crate::{Diagnostic, Error, Severity, spirv, validate};

/// Runs the whole pipeline, and gives the words of the SPIR-V module.
///
/// # Errors
/// If the module is invalid, or a pass refuses it.
pub fn compile(module: &mut Module) -> Result<Vec<u32>, Error> {
    compile_watched(module, &mut |_, _| {}).map(|binary| binary.words)
}

/// The same, with a call of `before` ahead of each pass.
pub(crate) fn compile_watched(
    module: &mut Module,
    before: &mut dyn FnMut(Pass, &Module),
) -> Result<Binary, Error> {
    run_pipeline(module, |_| true, before)?.ok_or_else(|| {
        Diagnostic::error(format!("the pipeline did not run `{}`", Pass::EmitSpirv)).into()
    })
}

/// Runs the pipeline without `emit-spirv`, to see the code and attributes that it would get.
///
/// # Errors
/// If the module is invalid, or a pass refuses it.
pub fn lower(module: &mut Module) -> Result<(), Error> {
    run_pipeline(module, |pass| pass != Some(Pass::EmitSpirv), &mut |_, _| {}).map(drop)
}

/// Runs just these passes, each under its contract. Gives the SPIR-V if one of them emits it.
///
/// ```
/// use attrium_compiler::defs::{Config, Pass, Property};
/// use attrium_compiler::{passes, text};
///
/// let source = "properties AllowPhonyInstructions\nfn f() {\n  phony 1u32\n  return\n}";
/// let mut module = text::parse(source, &Config::default())?;
/// passes::run(&mut module, &[Pass::RemovePhonies])?;
/// assert!(!module.properties.contains(Property::AllowPhonyInstructions));
/// assert_eq!(module.instructions().count(), 1);
/// # Ok::<(), attrium_compiler::Error>(())
/// ```
///
/// # Errors
/// If the module is invalid, breaks a contract, or is refused by a pass.
pub fn run(module: &mut Module, passes: &[Pass]) -> Result<Option<Vec<u32>>, Error> {
    validate(module)?;
    let mut binary = None;
    for &pass in passes {
        pass.run(module, |module| checked(pass, module, &mut binary))?;
    }
    Ok(binary.map(|binary| binary.words))
}

fn run_pipeline(
    module: &mut Module,
    wanted: impl Fn(Option<Pass>) -> bool,
    before: &mut dyn FnMut(Pass, &Module),
) -> Result<Option<Binary>, Error> {
    validate(module)?;
    let (steps, mut binary) = (Pipeline::Spirv.steps(&module.config)?, None);
    for step in steps.into_iter().filter(|step| wanted(step.pass())) {
        step.run(module, |pass, module| {
            before(pass, module);
            checked(pass, module, &mut binary)
        })?;
    }
    Ok(binary)
}

/// Runs a pass's body, and then what the module's debugging switches ask for.
fn checked(pass: Pass, module: &mut Module, binary: &mut Option<Binary>) -> Result<(), Error> {
    body(pass, module, binary).and_then(|()| inspect(pass, module)).inspect_err(|error| {
        let is_internal =
            error.diagnostics().iter().any(|fault| fault.severity() == Severity::Internal);
        module.internal_error.iter().filter(|_| is_internal).for_each(|report| report(error));
    })
}

fn inspect(pass: Pass, module: &Module) -> Result<(), Error> {
    if let Some(dump) = &module.dump {
        dump(pass, module);
    }
    if module.validate_each_pass {
        Error::check(code_faults(module, usize::MAX)?).map_err(|error| error.internal(pass))?;
    }
    Ok(())
}

fn body(pass: Pass, module: &mut Module, binary: &mut Option<Binary>) -> Result<(), Error> {
    match pass {
        Pass::SingleEntryPoint => single_entry_point::run(module)?,
        Pass::SubstituteOverrides => substitute_overrides::run(module)?,
        Pass::RemovePhonies => remove_phonies::run(module),
        Pass::Inline => inline::run(module)?,
        Pass::LowerVectorElementPointers => lower_vector_element_pointers::run(module)?,
        Pass::DeadCodeElimination => dead_code_elimination::run(module),
        Pass::WidenInt8 => widen::run(module, [Scalar::I8, Scalar::U8])?,
        Pass::WidenInt16 => widen::run(module, [Scalar::I16, Scalar::U16])?,
        Pass::ZeroVariables => zero_variables::run(module)?,
        Pass::SplitBufferCopies => split_buffer_copies::run(module)?,
        Pass::SplitUniformMatrices => split_uniform_matrices::run(module)?,
        Pass::SpillIndexedValues => spill_indexed_values::run(module),
        Pass::ClampIndices => clamp_indices::run(module),
        Pass::ExpandBuiltins => expand_builtins::run(module),
        Pass::GuardArithmetic => guard_arithmetic::run(module),
        Pass::ScalarizeMinMaxClamp => scalarize_min_max_clamp::run(module),
        Pass::NopExtraScopes => nop_extra_scopes::run(module),
        Pass::ChooseDispatch => choose_dispatch::run(module)?,
        Pass::InferAttributes => infer_attributes::run(module)?,
        Pass::EmitSpirv => *binary = Some(spirv::emit(module)?),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use attrium_defs::Config;

    use super::*;

    #[test]
    fn a_pass_that_breaks_the_module_is_named_in_an_internal_error() {
        let mut module = crate::text::parse("fn f() {\n  return\n}", &Config::default()).unwrap();
        let (send, reports) = mpsc::channel();
        module.on_internal_error(move |error| send.send(error.clone()).unwrap());
        let exit = module.instructions().next().unwrap();
        module.destroy(exit);

        module.validate_each_pass = false;
        assert_eq!(checked(Pass::RemovePhonies, &mut module, &mut None), Ok(()));
        module.validate_each_pass = true;
        let error = checked(Pass::RemovePhonies, &mut module, &mut None).unwrap_err();
        assert_eq!(error.diagnostics()[0].severity(), Severity::Internal);
        assert!(error.to_string().starts_with("the pass `remove-phonies` broke the module"));
        assert_eq!(reports.try_iter().collect::<Vec<_>>(), [error]);
    }
}
