//! What each opcode takes and gives. Most have a signature in the opcode table, and the rest a rule
//! here, which their doc in the table puts in words.

use attrium_defs::{Opcode, op};

use super::Validator;
use crate::ir::{
    ArrayLength, Instruction, Operand, Scalar, Type, TypeId, signature, takes_texture,
};

fn has_signature(opcode: Opcode) -> bool {
    let columns = opcode.attrs();
    !columns.get(op::OPERANDS).is_empty()
        || !columns.get(op::RESULTS).is_empty()
        || !columns.get(op::BARRIER).is_empty()
}

impl Validator<'_> {
    pub(super) fn follows_rule(
        &self,
        instruction: &Instruction,
        operands: &[TypeId],
        results: &[TypeId],
    ) -> bool {
        let opcode = instruction.opcode;
        if has_signature(opcode) {
            return signature::result_types(self.module, opcode, &instruction.operands)
                .is_some_and(|expected| expected.eq(results.iter().copied()));
        } else if takes_texture(opcode) {
            return self.broken_texture_rule(instruction, results).is_none();
        }
        self.memory_rule(opcode, operands, results)
            || self.control_rule(instruction, operands, results)
            || matches!(*results, [result] if self.value_rule(instruction, operands, result))
    }

    /// The rule that an instruction breaks.
    #[cold]
    pub(super) fn rule_in_words(&self, instruction: &Instruction, results: &[TypeId]) -> String {
        let opcode = instruction.opcode;
        if takes_texture(opcode) {
            return self.broken_texture_rule(instruction, results).unwrap_or_default();
        } else if !has_signature(opcode) {
            return format!("`{opcode}`: {}", opcode.doc());
        }
        match signature::results(self.module, opcode, &instruction.operands) {
            Some(expected) => format!("with these operands it gives {}", self.list(&expected)),
            None => signature::describe(opcode),
        }
    }

    /// What is wrong with an instruction on a texture, if anything is.
    fn broken_texture_rule(&self, instruction: &Instruction, results: &[TypeId]) -> Option<String> {
        let (module, opcode, operands) = (self.module, instruction.opcode, instruction.operands());
        let Some((_, texture)) = module.texture_among(operands) else {
            return Some("it needs a texture".to_owned());
        };
        if let Some(refusal) = texture.refusal(opcode) {
            return Some(format!("`{texture}` {refusal}"));
        } else if !texture.operand_counts(opcode).contains(&operands.len()) {
            let terms = Vec::from_iter(texture.terms(opcode).map(|term| term.name()));
            return Some(format!("with this texture it takes ({})", terms.join(", ")));
        }
        for (term, &operand) in texture.terms(opcode).zip(operands) {
            let wanted = texture.wanted(term);
            if !wanted.allows(&module.types, module.type_of(operand)) {
                return Some(format!("its {term} must be {wanted}"));
            } else if let Some(rule) = module.unmet_by(term, operand) {
                return Some(format!("its {term} must be {rule}"));
            }
        }
        let expected = texture.result(opcode, &module.types);
        (expected.as_slice() != results)
            .then(|| format!("with these operands it gives {}", self.list(expected.as_slice())))
    }

    fn memory_rule(&self, opcode: Opcode, operands: &[TypeId], results: &[TypeId]) -> bool {
        let types = &self.module.types;
        let pointee = |ty| types.pointee(ty).map(|(_, pointee)| pointee);
        let is_writable = |ty| types.pointee(ty).is_some_and(|(space, _)| space.is_writable());
        let element = |ty| match types[pointee(ty)?] {
            Type::Vector(_, scalar) => Some(types.scalar(scalar)),
            _ => None,
        };
        match (opcode, operands, results) {
            (Opcode::Var, [], &[to]) => pointee(to).is_some(),
            (Opcode::Var, &[value], &[to]) => pointee(to) == Some(value),
            (Opcode::Load, &[from], &[to]) => pointee(from) == Some(to) && self.is_passable(to),
            (Opcode::Store, &[to, value], []) => {
                pointee(to) == Some(value) && is_writable(to) && types.is_constructible(value)
            }
            (Opcode::LoadElement, &[from, index], &[to]) => {
                element(from) == Some(to) && self.is_index(index)
            }
            (Opcode::StoreElement, &[to, index, value], []) => {
                element(to) == Some(value) && self.is_index(index) && is_writable(to)
            }
            (Opcode::ArrayLength, &[from], &[to]) => {
                pointee(from)
                    .is_some_and(|it| matches!(types[it], Type::Array(_, ArrayLength::Runtime)))
                    && to == types.scalar(Scalar::U32)
            }
            _ => false,
        }
    }

    fn control_rule(
        &self,
        instruction: &Instruction,
        operands: &[TypeId],
        results: &[TypeId],
    ) -> bool {
        let (module, types) = (self.module, &self.module.types);
        let is_plain = |list: &[TypeId]| list.iter().all(|&ty| types.is_constructible(ty));
        match (instruction.opcode, operands) {
            (Opcode::Call, _) => instruction.callee().is_some_and(|it| {
                module[it].stage.is_none() && module[it].result.as_slice() == results
            }),
            (Opcode::If, &[condition]) => {
                condition == types.scalar(Scalar::Bool) && is_plain(results)
            }
            (Opcode::Switch, &[selector]) => self.is_index(selector) && is_plain(results),
            (Opcode::Scope, []) => is_plain(results),
            (Opcode::Loop, _) => {
                let mut carried = instruction.blocks.iter().flat_map(|&it| &module[it].parameters);
                is_plain(results) && carried.all(|&it| is_plain(&[module[it].ty]))
            }
            (Opcode::Phony, [_]) => results.is_empty(),
            _ => instruction.is_exit() && results.is_empty(),
        }
    }

    fn value_rule(&self, instruction: &Instruction, operands: &[TypeId], to: TypeId) -> bool {
        let (module, types) = (self.module, &self.module.types);
        let shapes = operands.first().and_then(|&from| types.shape(from)).zip(types.shape(to));
        match (instruction.opcode, operands, shapes) {
            (Opcode::Let, &[from], _) => from == to,
            (Opcode::Override, [] | [_], _) => {
                matches!(types[to], Type::Scalar(_)) && operands.iter().all(|&it| it == to)
            }
            (Opcode::Construct, ..) => self.is_passable(to) && self.are_parts(operands, to),
            (Opcode::Access, [_, indices @ ..], _) => {
                !indices.is_empty()
                    && indices.iter().all(|&it| self.is_index(it))
                    && self.reaches(&instruction.operands, to)
            }
            (Opcode::Swizzle, &[from, ..], Some(((2.., a), (lanes @ 2.., b)))) => {
                let is_lane = |&it: &Operand| {
                    self.is_index(module.type_of(it)) && module.index_within(from, it).is_some()
                };
                let picked = &instruction.operands[1..];
                a == b && picked.len() == usize::from(lanes) && picked.iter().all(is_lane)
            }
            (Opcode::Convert, [_], Some(((m, _), (n, _)))) => m == n,
            (Opcode::RawConvert, [_], Some(((m, a), (n, b)))) => {
                m == n && a.is_float() && b.is_integer()
            }
            (Opcode::Bitcast, [_], Some(((m, a), (n, b)))) => {
                u32::from(m) * a.bits() == u32::from(n) * b.bits()
                    && ![a, b].contains(&Scalar::Bool)
            }
            (Opcode::MatrixMul, &[left, right], _) => {
                types[left].matrix_product(&types[right]).as_ref() == Some(&types[to])
            }
            (Opcode::Transpose, &[from], _) => {
                matches!(types[from], Type::Matrix(m, n, it) if types[to] == Type::Matrix(n, m, it))
            }
            (Opcode::Determinant, &[from], _) => {
                matches!(types[from], Type::Matrix(m, n, it) if m == n && to == types.scalar(it))
            }
            _ => false,
        }
    }

    fn is_index(&self, ty: TypeId) -> bool {
        matches!(self.module[ty], Type::Scalar(scalar) if scalar.is_integer())
    }

    fn are_parts(&self, parts: &[TypeId], whole: TypeId) -> bool {
        let types = &self.module.types;
        if let Type::Vector(lanes, scalar) = types[whole] {
            let lanes_of = |&part| {
                types
                    .shape(part)
                    .filter(|shape| shape.1 == scalar)
                    .map(|shape| usize::from(shape.0))
            };
            return parts.len() > 1
                && parts.iter().map(lanes_of).sum::<Option<usize>>() == Some(lanes.into());
        }
        types.part_count(whole) == Some(parts.len() as u32)
            && (0..).zip(parts).all(|(index, &part)| types.part(whole, Some(index)) == Some(part))
    }

    /// Whether the operands of an `access` lead to a `result`.
    fn reaches(&self, operands: &[Operand], result: TypeId) -> bool {
        let (module, types) = (self.module, &self.module.types);
        let base = module.type_of(operands[0]);
        let Some(part) = operands[1..].iter().try_fold(types.stored(base), |ty, &index| {
            types.part(ty, module.constant_index(index))
        }) else {
            return false;
        };
        match types[base] {
            Type::Pointer(space, _) => types[result] == Type::Pointer(space, part),
            Type::Reference(space, _) => types[result] == Type::Reference(space, part),
            _ => result == part,
        }
    }
}
