//! Gives overrides their values, and leaves only variables in the root block.

use attrium_defs::{Config, Opcode, kernel};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::fold::{Fault, Rules, check_operands, fold};
use crate::ir::{
    AddressSpace, Annotation, ArrayLength, Builder, FunctionId, Instruction, InstructionId, Module,
    Number, Operand, Scalar, Stage, Type, ValueId,
};
use crate::{Diagnostic, Span};

#[derive(attrium::View)]
#[attrium(config = Config, scope = attrium_defs::compiler)]
struct Options {
    overrides: Vec<String>,
}

pub(super) fn run(module: &mut Module) -> Result<(), Diagnostic> {
    set_given_values(module, &Options::from(&module.config).overrides)?;
    let sizing = module.sizing_values();
    remove_unused(module, &sizing);

    let mut sizes = FxHashMap::default();
    let mut faults = FxHashMap::default();
    let mut users = Vec::new();
    for instruction in computations(module) {
        match evaluate(module, instruction, &faults)? {
            Ok(constants) => {
                for (&value, &constant) in module[instruction].results.iter().zip(&constants) {
                    users.extend(module[value].uses.iter().map(|it| it.user));
                    if sizing.contains(&value) {
                        sizes.insert(value, size(module, instruction, constant)?);
                    }
                }
                if module[instruction].opcode == Opcode::Override {
                    module.override_values.push((module[instruction].results[0], constants[0]));
                }
                module.replace(instruction, &constants);
            }
            Err(fault) => _ = faults.insert(instruction, fault),
        }
    }
    // A fault counts unless it is on a side of `&&` or `||` that is skipped.
    remove_unused(module, &sizing);
    if let Some(fault) = computations(module).first().and_then(|it| faults.remove(it)) {
        return Err(fault);
    }
    if !sizes.is_empty() {
        set_sizes(module, &sizes)?;
        let accesses = module.instructions_where(|opcode| opcode == Opcode::Access);
        users.extend(accesses.into_iter().filter(|&it| indexes_workgroup_variable(module, it)));
    }
    for entry in module.entry_points().collect::<Vec<_>>() {
        if let Some((size, span)) = module[entry].subgroup_size.take() {
            let size =
                size.value().map_or(module.constant_index(size), |value| Some(sizes[&value]));
            set_subgroup_size(module, entry, size.unwrap_or(0), span)?;
        }
    }
    if module.is_from_wgsl {
        for user in users.into_iter().map(|it| &module[it]).filter(|it| it.parent.is_some()) {
            check_operands(module, user.opcode, &user.operands)
                .map_err(|why| refusal(why).at(user.span))?;
        }
    }
    Ok(())
}

fn refusal(why: Fault) -> Diagnostic {
    Diagnostic::error(format!("with the overrides' values, this {why}"))
}

/// Only there can an array have had an override as its length.
fn indexes_workgroup_variable(module: &Module, access: InstructionId) -> bool {
    matches!(
        module.types.pointee(module.type_of(module[access].operands[0])),
        Some((AddressSpace::Workgroup, _))
    )
}

/// The results of an instruction or else its fault, which may be that of an operand.
///
/// # Errors
/// For an override with no value, which is an error wherever it is used.
fn evaluate(
    module: &mut Module,
    id: InstructionId,
    faults: &FxHashMap<InstructionId, Diagnostic>,
) -> Result<Result<Vec<Operand>, Diagnostic>, Diagnostic> {
    let Instruction { opcode, operands, results, span, .. } = module[id].clone();
    let fault_of = |&operand: &Operand| faults.get(&module.producer(operand)?);
    match (opcode, &operands[..]) {
        (Opcode::Override, []) => {
            let name = module[results[0]].name().unwrap_or("NAME");
            let fault = Diagnostic::error(format!(
                "the override `{name}` has no default and was given no value"
            ));
            return Err(fault.at(span).note(format!("give one with --override {name}=VALUE")));
        }
        // `a && b` is `select a, b, false`, and `a || b` is `select a, true, b`.
        (Opcode::Select, &[condition, accept, reject])
            if module.shape_of(accept) == Some((1, Scalar::Bool)) =>
        {
            match module.constant_index(condition) {
                Some(0) if module.constant_index(reject) == Some(0) => return Ok(Ok(vec![reject])),
                Some(1) if module.constant_index(accept) == Some(1) => return Ok(Ok(vec![accept])),
                _ => {}
            }
        }
        _ => {}
    }
    if let Some(fault) = operands.iter().find_map(fault_of) {
        return Ok(Err(fault.clone()));
    }
    let rules = if module.is_from_wgsl { Rules::Wgsl } else { Rules::Ir };
    let mut constants = Vec::new();
    for (number, &result) in results.iter().enumerate() {
        match fold(module, opcode, &operands, number, module[result].ty, rules) {
            Ok(constant) => constants.push(constant.into()),
            Err(why) => return Ok(Err(refusal(why).at(span))),
        }
    }
    Ok(Ok(constants))
}

fn computations(module: &Module) -> Vec<InstructionId> {
    module.block_instructions(module.root).filter(|&it| module[it].opcode != Opcode::Var).collect()
}

/// Makes each `NAME=VALUE` the default of its override.
fn set_given_values(module: &mut Module, given: &[String]) -> Result<(), Diagnostic> {
    let overrides = module.instructions_where(|opcode| opcode == Opcode::Override);
    for item in given {
        let malformed =
            || Diagnostic::error(format!("the override `{item}` is not of the form NAME=VALUE"));
        let (key, text) = item
            .split_once('=')
            .map(|(key, text)| (key.trim(), text.trim()))
            .ok_or_else(malformed)?;
        let declared = |&instruction: &InstructionId| &module[module[instruction].results[0]];
        let is_named = |it: &&InstructionId| {
            declared(it).name() == Some(key)
                || key.parse().is_ok_and(|id| declared(it).annotations == [Annotation::Id(id)])
        };
        let Some(&instruction) = overrides.iter().find(is_named) else {
            let names: Vec<_> = overrides
                .iter()
                .filter_map(|it| declared(it).name())
                .map(|name| format!("`{name}`"))
                .collect();
            let known = if names.is_empty() {
                "the module has none".to_owned()
            } else {
                format!("the overrides are {}", names.join(", "))
            };
            return Err(Diagnostic::error(format!("there is no override `{key}`")).note(known));
        };
        let b = Builder::before(module, instruction);
        let (_, scalar) = b.shape(b.module[instruction].results[0].into());
        let refused = || {
            Diagnostic::error(format!(
                "`{text}` is not a value of type `{}`, which the override `{key}` has",
                scalar.name()
            ))
        };
        let bits = scalar.parse(text).ok_or_else(|| refused().at(b.span))?;
        let constant = b.module.scalar_constant(scalar, bits);
        b.module.set_operands(instruction, &[constant.into()]);
    }
    Ok(())
}

/// An override that nothing uses needs no value.
fn remove_unused(module: &mut Module, sizing: &FxHashSet<ValueId>) {
    for instruction in computations(module).into_iter().rev() {
        if module[instruction]
            .results
            .iter()
            .all(|it| module[*it].uses.is_empty() && !sizing.contains(it))
        {
            module.destroy(instruction);
        }
    }
}

fn size(module: &Module, instruction: InstructionId, constant: Operand) -> Result<u32, Diagnostic> {
    let Some(Number::Int(size)) = module.number(constant) else {
        unreachable!("the validator admits only integers")
    };
    u32::try_from(size).ok().filter(|&size| size > 0).ok_or_else(|| {
        Diagnostic::error(format!(
            "this sizes an array, a workgroup or a subgroup, so it can't be {size}"
        ))
        .at(module[instruction].span)
    })
}

fn set_sizes(module: &mut Module, sizes: &FxHashMap<ValueId, u32>) -> Result<(), Diagnostic> {
    for entry in module.entry_points().collect::<Vec<_>>() {
        let Some(size) = module[entry].workgroup_size() else { continue };
        let mut b = Builder::at_start(module, module[entry].body);
        let size = size.map(|size| size.value().map_or(size, |value| b.u32(sizes[&value])));
        module[entry].stage = Some(Stage::Compute(size));
    }
    module.change_types(|ty| match *ty {
        Type::Array(element, ArrayLength::Override(length)) => {
            Some(Type::Array(element, ArrayLength::Fixed(*sizes.get(&length)?)))
        }
        _ => None,
    })
}

/// Makes the subgroup size that an entry point asks for its `SimdSize`.
fn set_subgroup_size(
    module: &mut Module,
    entry: FunctionId,
    size: u32,
    span: Span,
) -> Result<(), Diagnostic> {
    let width =
        module[entry].workgroup_size().and_then(|[x, ..]| module.constant_index(x)).unwrap_or(0);
    let refuse = |why: String| Err(Diagnostic::error(why).at(span));
    if !size.is_power_of_two() {
        return refuse(format!("a subgroup size is a power of 2, so it can't be {size}"));
    } else if !width.is_multiple_of(size) {
        return refuse(format!(
            "a workgroup's first size must be a multiple of the subgroup size {size}, but it is {width}"
        ));
    } else if let Err(error) =
        module[entry].attrs.set(kernel::SIMD_SIZE, size.try_into().unwrap_or(i32::MAX))
    {
        return refuse(error.to_string());
    }
    let (attrs, device) = (&module[entry].attrs, &module.config.device);
    attrs
        .validate(device)
        .map_err(|error| Diagnostic::broken_rule(&error.faults()[0], attrs, device).at(span))
}
