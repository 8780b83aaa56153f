//! Writes the zeros that variables and workgroup memory start with. Afterwards each variable of an
//! invocation or a workgroup has an initializer, or is `@uninitialized`.

use attrium_defs::{Builtin, Opcode};

use super::member_count::MemberCount;
use crate::Diagnostic;
use crate::ir::{
    AddressSpace, Annotation, ArrayLength, Builder, FunctionId, Module, Operand, Scalar, Type,
    ValueId,
};
use crate::nesting::descend;

pub(super) fn run(module: &mut Module) -> Result<(), Diagnostic> {
    let (mut shared, mut members) = (Vec::new(), MemberCount::default());
    for variable in module.instructions_where(|opcode| opcode == Opcode::Var) {
        let pointer = module[variable].results[0];
        if !module[variable].operands.is_empty()
            || module[pointer].annotations.contains(&Annotation::Uninitialized)
        {
            continue;
        }
        match module.types.pointee(module[pointer].ty) {
            Some((AddressSpace::Function | AddressSpace::Private, stored))
                if module.types.is_constructible(stored) =>
            {
                let zero = module.zero(stored);
                module.set_operands(variable, &[zero.into()]);
            }
            Some((AddressSpace::Workgroup, stored)) => {
                members.add(module, stored, variable)?;
                shared.push(pointer);
            }
            _ => {}
        }
    }
    let entry =
        module.entry_points().find_map(|entry| Some((entry, module[entry].workgroup_size()?)));
    if let Some((entry, size)) = entry.filter(|_| !shared.is_empty()) {
        let invocations = size
            .into_iter()
            .filter_map(|size| module.constant_index(size))
            .fold(1, u32::saturating_mul);
        zero_workgroup(module, entry, invocations, &shared);
    }
    Ok(())
}

fn zero_workgroup(module: &mut Module, entry: FunctionId, invocations: u32, variables: &[ValueId]) {
    let body = module[entry].body;
    let wanted = Annotation::Builtin(Builtin::LocalInvocationIndex);
    let index = module[body]
        .parameters
        .iter()
        .copied()
        .find(|&it| module[it].annotations.contains(&wanted))
        .unwrap_or_else(|| {
            let index = module.add_parameter(body, module.types.scalar(Scalar::U32));
            module.annotate(index, wanted);
            module.set_name(index, Some("local_index"));
            index
        });
    let mut b = Builder::at_start(module, body);
    for &variable in variables {
        b.span = b.module.span(variable);
        zero(&mut b, variable.into(), Some(Team { index: index.into(), size: invocations }));
        b.module.annotate(variable, Annotation::Uninitialized);
    }
    b.effect(Opcode::WorkgroupBarrier, []);
}

/// The invocations that share a job.
#[derive(Clone, Copy)]
struct Team {
    index: Operand,
    size: u32,
}

/// A team shares the elements of each outermost array, and leaves the rest to its first member.
fn zero(b: &mut Builder<'_>, pointer: Operand, team: Option<Team>) {
    let ty = b.module.types.stored(b.module.type_of(pointer));
    descend(|| match (&b.module[ty], team) {
        (&Type::Array(_, ArrayLength::Fixed(length)), _) => {
            let Team { index, size } = team.unwrap_or_else(|| Team { index: b.u32(0), size: 1 });
            b.count(index, length, size, |b, index| {
                let element = b.access(pointer, &[index]);
                zero(b, element, None);
            });
        }
        (Type::Struct(layout), _) => (0..layout.members.len() as u32).for_each(|index| {
            let member = b.part(pointer, index);
            zero(b, member, team);
        }),
        (_, Some(team)) => {
            let is_first = b.op_int(Opcode::Eq, team.index, 0);
            b.if_then(is_first, |b| {
                zero(b, pointer, None);
                b.effect(Opcode::ExitIf, []);
            });
        }
        (&Type::Atomic(scalar), None) => {
            let zero = b.module.scalar_constant(scalar, 0);
            b.effect(Opcode::AtomicStore, [pointer, zero.into()]);
        }
        _ if b.module.types.is_constructible(ty) => {
            let zero = b.module.zero(ty);
            b.store(pointer, zero.into());
        }
        _ => {}
    });
}
