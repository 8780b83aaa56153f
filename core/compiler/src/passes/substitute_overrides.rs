//! Gives overrides their values, and leaves only variables in the root block.

use attrium_defs::{Config, Opcode};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fold::fold;
use crate::Diagnostic;
use crate::ir::{
    AddressSpace, Annotation, ArrayLength, Builder, InstructionId, Module, Number, Operand,
    Position, Stage, Type, Use, ValueId,
};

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
    for instruction in computations(module) {
        let (value, constant) = (module[instruction].results[0], fold(module, instruction)?);
        if sizing.contains(&value) {
            sizes.insert(value, size(module, instruction, constant)?);
        }
        if let Some(constant) = constant {
            module.replace(instruction, &[constant]);
        }
    }
    if !sizes.is_empty() {
        set_sizes(module, &sizes)?;
    }
    compute_rest_on_entry(module)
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

fn size(
    module: &Module,
    instruction: InstructionId,
    constant: Option<Operand>,
) -> Result<u32, Diagnostic> {
    let fault = match constant.and_then(|constant| module.number(constant)) {
        Some(Number::Int(size @ 1..=0xffff_ffff)) => return Ok(size as u32),
        Some(Number::Int(size)) => {
            Diagnostic::error(format!("this sizes an array or a workgroup, so it can't be {size}"))
        }
        _ => Diagnostic::unsupported(
            "a size that depends on a function which the compiler can't evaluate",
        ),
    };
    Err(fault.at(module[instruction].span))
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

/// What could not be folded runs when the entry point starts. Functions read it from a variable.
fn compute_rest_on_entry(module: &mut Module) -> Result<(), Diagnostic> {
    let rest = computations(module);
    let Some(&first) = rest.first() else { return Ok(()) };
    let Some(start) =
        module.entry_points().next().and_then(|entry| module[module[entry].body].first)
    else {
        return Err(Diagnostic::error(
            "this is computed when the entry point starts, and the module has none",
        )
        .at(module[first].span));
    };
    let moved: FxHashSet<_> = rest.iter().copied().collect();
    for instruction in rest {
        module.move_to(instruction, Position::Before(start));
        for result in module[instruction].results.clone() {
            let uses: Vec<_> = module[result]
                .uses
                .iter()
                .copied()
                .filter(|it| !moved.contains(&it.user))
                .collect();
            let mut b = Builder::before(module, start);
            let mut copy = None;
            for Use { user, index } in uses {
                if b.module[user].parent == Some(b.module.root) {
                    b.module.set_operands(user, &[]);
                    b.store(b.module[user].results[0], result.into());
                    continue;
                }
                let copy = *copy.get_or_insert_with(|| {
                    let variable = b.within(b.module.root, |b| {
                        b.var(AddressSpace::Private, b.module[result].ty, None)
                    });
                    b.store(variable, result.into());
                    variable
                });
                let loaded = Builder::before(b.module, user).load(copy);
                b.module.set_operand(user, index as usize, loaded);
            }
        }
    }
    Ok(())
}
