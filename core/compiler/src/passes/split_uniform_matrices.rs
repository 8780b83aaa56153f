//! Keeps a matrix with narrow columns in a uniform buffer as separate vectors, at the same offsets.
//! Vulkan wants 16 bytes between the columns of a matrix there, and WGSL puts 4 or 8.

use attrium_defs::{Opcode, Pass};
use rustc_hash::FxHashMap;

use crate::Diagnostic;
use crate::ir::{
    AddressSpace, Builder, Holds, Member, Module, Operand, Struct, Type, TypeId, Types, ValueId,
};

pub(super) fn run(module: &mut Module) -> Result<(), Diagnostic> {
    let uniforms: Vec<_> =
        module.module_variables().filter(|&(_, space, _)| space == AddressSpace::Uniform).collect();
    if uniforms.is_empty() {
        return Ok(());
    }
    let split = Split::of(&mut module.types);
    for (old, _, ty) in uniforms {
        if let (Some(&new_type), Some(declaration)) =
            (split.types.get(&ty), module.producer(old.into()))
        {
            let mut b = Builder::before(module, declaration);
            let new = b.var(AddressSpace::Uniform, new_type, None);
            let attrs = module[declaration].detail.clone();
            module
                .producer(new.into())
                .into_iter()
                .for_each(|it| module.set_detail(it, attrs.clone()));
            module.copy_notes(old, new);
            split.redirect(module, old, new)?;
        }
    }
    Ok(())
}

/// What the types that hold such a matrix become. The matrix itself becomes a struct of columns,
/// but in a struct its columns are members, since a struct would have to start at a multiple of 16.
struct Split {
    types: FxHashMap<TypeId, TypeId>,
    /// For each changed struct, the new number of each member or of its first column.
    members: FxHashMap<TypeId, Vec<u32>>,
}

/// The number and type of a matrix's columns, if they are narrow.
fn narrow_columns(types: &Types, ty: TypeId) -> Option<(u32, TypeId)> {
    let Type::Matrix(columns, ..) = types[ty] else { return None };
    types
        .part(ty, None)
        .filter(|&column| types.stride(column) < 16)
        .map(|column| (columns.into(), column))
}

fn columns(types: &Types, matrix: &Member) -> Option<Vec<Member>> {
    let (count, ty) = narrow_columns(types, matrix.ty).filter(|_| matrix.annotations.is_empty())?;
    let offset = |index| matrix.offset.saturating_add(index * types.stride(ty) as u32);
    Some(
        (0..count)
            .map(|index| Member {
                name: format!("{}_{index}", matrix.name),
                ty,
                offset: offset(index),
                annotations: Vec::new(),
            })
            .collect(),
    )
}

impl Split {
    fn of(types: &mut Types) -> Self {
        let mut split = Self { types: FxHashMap::default(), members: FxHashMap::default() };
        for old in types.ids() {
            if let Some(new) =
                split.changed(types, old).filter(|_| !types.holds(old, Holds::MATRIX_LAYOUT))
            {
                split.types.insert(old, types.intern(new));
            }
        }
        split
    }

    fn changed(&mut self, types: &Types, ty: TypeId) -> Option<Type> {
        match &types[ty] {
            Type::Matrix(..) => {
                let members = columns(
                    types,
                    &Member { name: "column".to_owned(), ty, offset: 0, annotations: Vec::new() },
                )?;
                Some(Type::Struct(Struct {
                    name: "Columns".to_owned(),
                    members,
                    size: types.size(ty) as u32,
                }))
            }
            Type::Array(element, length) => Some(Type::Array(*self.types.get(element)?, *length)),
            Type::Struct(layout)
                if layout.members.iter().any(|member| self.types.contains_key(&member.ty)) =>
            {
                let (mut members, numbers) = (Vec::new(), self.members.entry(ty).or_default());
                for member in &layout.members {
                    numbers.push(members.len() as u32);
                    let whole = || {
                        vec![Member {
                            ty: *self.types.get(&member.ty).unwrap_or(&member.ty),
                            ..member.clone()
                        }]
                    };
                    members.extend(columns(types, member).unwrap_or_else(whole));
                }
                Some(Type::Struct(Struct { name: layout.name.clone(), members, size: layout.size }))
            }
            _ => None,
        }
    }

    /// Makes each read of `old` read `new`, and destroys `old`.
    fn redirect(&self, module: &mut Module, old: ValueId, new: ValueId) -> Result<(), Diagnostic> {
        let whole = module.types.stored(module[old].ty);
        let mut pointers = vec![(old, Vec::new())];
        while let Some((pointer, path)) = pointers.pop() {
            for user in module[pointer].uses.iter().map(|it| it.user).collect::<Vec<_>>() {
                let path = [&path, &module[user].operands[1..]].concat();
                match (module[user].opcode, module.result(user)) {
                    (Opcode::Access | Opcode::Let, Some(part)) => pointers.push((part, path)),
                    (Opcode::Load | Opcode::LoadElement, Some(value))
                        if !module.types.is_aggregate(module[value].ty) =>
                    {
                        let value =
                            self.read(&mut Builder::before(module, user), new.into(), whole, &path);
                        module.replace(user, &[value]);
                    }
                    (Opcode::Phony, _) => module.destroy(user),
                    _ => {
                        let passes = format!(
                            "`{}` and `{}` remove such uses",
                            Pass::Inline,
                            Pass::SplitBufferCopies
                        );
                        return Err(Diagnostic::error(
                            "this uses a uniform buffer whose matrices must be split",
                        )
                        .at(module[user].span)
                        .note(passes));
                    }
                }
            }
            module.producer(pointer.into()).into_iter().for_each(|it| module.destroy(it));
        }
        Ok(())
    }

    /// Reads what `path` led to in the old type.
    fn read(
        &self,
        b: &mut Builder<'_>,
        root: Operand,
        mut ty: TypeId,
        mut path: &[Operand],
    ) -> Operand {
        let (mut indices, mut first_column) = (Vec::new(), 0);
        while let [index, rest @ ..] = path
            && narrow_columns(&b.module.types, ty).is_none()
        {
            let number = b.module.constant_index(*index);
            let part = b.module.types.part(ty, number).unwrap_or(ty);
            match self.members.get(&ty).zip(number).map(|(numbers, old)| numbers[old as usize]) {
                Some(new) if narrow_columns(&b.module.types, part).is_some() => first_column = new,
                Some(new) => indices.push(b.u32(new)),
                None => indices.push(*index),
            }
            (ty, path) = (part, rest);
        }
        let Some((count, _)) = narrow_columns(&b.module.types, ty) else {
            return b.load_part(root, &indices);
        };
        let column = |b: &mut Builder<'_>, number: u32, rest: &[Operand]| {
            let path = [&indices[..], &[b.u32(first_column + number)], rest].concat();
            b.load_part(root, &path)
        };
        if let Some(number) = path.first().and_then(|&index| b.module.index_within(ty, index)) {
            return column(b, number, &path[1..]);
        }
        let columns: Vec<_> = (0..count).map(|number| column(b, number, &[])).collect();
        let matrix = b.construct(ty, &columns);
        b.access(matrix, path)
    }
}
