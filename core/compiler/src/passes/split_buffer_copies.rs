//! Copies arrays and structs to and from buffers part by part. In SPIR-V a type with a buffer's
//! layout is not the type without it, so no single load or store can do.

use attrium_defs::Opcode;

use super::member_count::MemberCount;
use crate::Diagnostic;
use crate::ir::{AddressSpace, ArrayLength, Builder, Module, Operand, Type, TypeId, Types};
use crate::nesting::descend;

/// An array of at most this many plain elements is copied with no loop.
const MAX_UNROLLED: u32 = 4;

pub(super) fn run(module: &mut Module) -> Result<(), Diagnostic> {
    if module.types.ids().all(|ty| copied_in_parts(&module.types, ty).is_none()) {
        return Ok(());
    }
    let mut members = MemberCount::default();
    for copy in module.instructions_where(|opcode| matches!(opcode, Opcode::Load | Opcode::Store)) {
        let (pointer, stored) = (module[copy].operands[0], module[copy].operands.get(1).copied());
        let Some(ty) = copied_in_parts(&module.types, module.type_of(pointer)) else { continue };
        members.add(module, ty, copy)?;
        let mut b = Builder::before(module, copy);
        if let Some(value) = stored {
            write(&mut b, pointer, value);
            module.destroy(copy);
        } else {
            let value = read(&mut b, pointer);
            module.replace(copy, &[value]);
        }
    }
    Ok(())
}

/// The array or struct behind a pointer into a buffer, if it can be loaded and stored.
fn copied_in_parts(types: &Types, pointer: TypeId) -> Option<TypeId> {
    let (space, ty) = types.pointee(pointer)?;
    (space.is_buffer() && types.is_aggregate(ty) && types.is_constructible(ty)).then_some(ty)
}

enum Way {
    Whole,
    Parts(u32),
    Loop(u32),
}

fn way(module: &Module, ty: TypeId) -> Way {
    match module[ty] {
        Type::Array(element, ArrayLength::Fixed(count @ ..=MAX_UNROLLED))
            if !module.types.is_aggregate(element) =>
        {
            Way::Parts(count)
        }
        Type::Array(_, ArrayLength::Fixed(count)) => Way::Loop(count),
        Type::Struct(ref layout) => Way::Parts(layout.members.len() as u32),
        _ => Way::Whole,
    }
}

fn read(b: &mut Builder<'_>, pointer: Operand) -> Operand {
    let ty = b.module.types.stored(b.module.type_of(pointer));
    let read_part = |b: &mut Builder<'_>, index| {
        let part = b.access(pointer, &[index]);
        descend(|| read(b, part))
    };
    match way(b.module, ty) {
        Way::Whole => b.load(pointer),
        Way::Parts(count) => {
            let indices: Vec<_> = (0..count).map(|index| b.u32(index)).collect();
            let parts: Vec<_> = indices.into_iter().map(|index| read_part(b, index)).collect();
            b.construct(ty, &parts)
        }
        Way::Loop(count) => {
            let array = b.scope(Some(ty), |b| {
                let (array, first) = (b.scratch(ty), b.u32(0));
                b.count(first, count, 1, |b, index| {
                    let (element, slot) = (read_part(b, index), b.access(array, &[index]));
                    b.store(slot, element);
                });
                Some(b.load(array))
            });
            array.expect("the scope was given a result")
        }
    }
}

fn write(b: &mut Builder<'_>, pointer: Operand, value: Operand) {
    let ty = b.module.type_of(value);
    let write_part = |b: &mut Builder<'_>, index, value| {
        let part = b.access(pointer, &[index]);
        descend(|| write(b, part, value));
    };
    match way(b.module, ty) {
        Way::Whole => b.store(pointer, value),
        Way::Parts(count) => (0..count).for_each(|index| {
            let (part, index) = (b.part(value, index), b.u32(index));
            write_part(b, index, part);
        }),
        Way::Loop(count) if value == b.module.zero(ty).into() => {
            let (first, zero) = (b.u32(0), b.part(value, 0));
            b.count(first, count, 1, |b, index| write_part(b, index, zero));
        }
        Way::Loop(count) => {
            b.scope(None, |b| {
                let (array, first) = (b.var(AddressSpace::Function, ty, Some(value)), b.u32(0));
                b.count(first, count, 1, |b, index| {
                    let element = b.load_part(array.into(), &[index]);
                    write_part(b, index, element);
                });
                None
            });
        }
    }
}
