//! Changes types throughout a module.

use rustc_hash::FxHashMap;

use super::{Case, ConstantId, ConstantValue, Detail, Module, Operand, Stage, Type, TypeId};
use crate::Diagnostic;

impl Module {
    /// Puts what `change` gives in the place of each type, at any depth. A struct whose members
    /// change is laid out afresh, and a constant keeps its value.
    pub(crate) fn change_types(
        &mut self,
        change: impl Fn(&Type) -> Option<Type>,
    ) -> Result<(), Diagnostic> {
        let types = self.changed_types(change);
        let constants = self.changed_constants(&types);
        let constant = |old: ConstantId| constants.get(&old).copied().unwrap_or(old);
        let operand =
            |old: &mut Operand| *old = old.constant().map_or(*old, |it| constant(it).into());

        for (_, instruction) in self.instructions.iter_mut() {
            instruction.operands.iter_mut().for_each(operand);
            if let Detail::Cases(cases) = &mut instruction.detail {
                for case in cases.iter_mut().flatten() {
                    if let Case::Value(value) = case {
                        *value = constant(*value);
                    }
                }
            }
        }
        for (_, function) in self.functions.iter_mut() {
            function.result = function.result.map(|old| types.get(&old).copied().unwrap_or(old));
            if let Some(Stage::Compute(size)) = &mut function.stage {
                size.iter_mut().for_each(operand);
            }
        }
        for value in self.values().collect::<Vec<_>>() {
            if let Some(&new) = types.get(&self[value].ty) {
                self.types.check(new).map_err(|fault| fault.at(self.span(value)))?;
                self.values[value].ty = new;
            }
        }
        Ok(())
    }

    fn changed_types(
        &mut self,
        change: impl Fn(&Type) -> Option<Type>,
    ) -> FxHashMap<TypeId, TypeId> {
        let mut changed = FxHashMap::default();
        for old in self.types.ids() {
            let part = |part: TypeId| changed.get(&part).copied().unwrap_or(part);
            let new = match self.types[old] {
                Type::Struct(ref layout)
                    if layout.members.iter().any(|member| part(member.ty) != member.ty) =>
                {
                    let layout = layout.clone();
                    self.types.structure(
                        &layout.name,
                        layout.members.iter().map(|member| (&*member.name, part(member.ty))),
                    )
                }
                Type::Pointer(space, pointee) => self.types.pointer(space, part(pointee)),
                Type::Reference(space, pointee) => {
                    self.types.intern(Type::Reference(space, part(pointee)))
                }
                Type::Array(element, length) => {
                    let array = Type::Array(part(element), length);
                    self.types.intern(change(&array).unwrap_or(array))
                }
                ref other => change(other).map_or(old, |new| self.types.intern(new)),
            };
            if new != old {
                changed.insert(old, new);
            }
        }
        changed
    }

    fn changed_constants(
        &mut self,
        types: &FxHashMap<TypeId, TypeId>,
    ) -> FxHashMap<ConstantId, ConstantId> {
        let mut changed = FxHashMap::default();
        for old in (0..self.constants.len() as u32).map(ConstantId) {
            let Some(&ty) = types.get(&self[old].ty) else { continue };
            let new = match (&self[old].value, self.number(old.into()).zip(self.types.shape(ty))) {
                (_, Some((number, (_, scalar)))) => {
                    Some(self.scalar_constant(scalar, scalar.encode(number)))
                }
                (ConstantValue::Parts(parts), _) => {
                    let parts: Vec<_> =
                        parts.iter().map(|part| *changed.get(part).unwrap_or(part)).collect();
                    self.composite_constant(ty, &parts)
                }
                _ => Some(self.zero(ty)),
            };
            changed.extend(new.map(|new| (old, new)));
        }
        changed
    }
}
