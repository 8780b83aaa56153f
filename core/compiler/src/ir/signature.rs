//! Matches operands against the signatures in the opcode table.

use attrium_defs::{Opcode, OperandShape, SignatureTerm as Term, op};
use smallvec::SmallVec;

use super::{Module, Operand, Scalar, TypeId};

/// What the `T` of a signature stands for in one instruction.
#[derive(Clone, Copy)]
struct Binding {
    lanes: u8,
    scalar: Scalar,
}

impl Binding {
    /// Finds `T`, if the signature takes these operands.
    fn of(module: &Module, opcode: Opcode, operands: &[Operand]) -> Option<Self> {
        let terms = opcode.attrs().get(op::OPERANDS);
        if terms.len() != operands.len() {
            return None;
        }
        let binding = Self::first_shown(module, opcode, operands)?;
        for (term, &operand) in terms.iter().zip(operands) {
            if term != Term::Atomic && binding.resolve(module, term) != module.type_of(operand) {
                return None;
            }
        }
        Some(binding)
    }

    /// Finds `T` from the first operand that shows it.
    fn first_shown(module: &Module, opcode: Opcode, operands: &[Operand]) -> Option<Self> {
        let columns = opcode.attrs();
        let mut terms = columns.get(op::OPERANDS).iter().zip(operands);
        let Some((term, &operand)) = terms.find(|(term, _)| matches!(term, Term::T | Term::Atomic))
        else {
            return Some(Self { lanes: 1, scalar: Scalar::U32 });
        };
        let (lanes, scalar) = if term == Term::T {
            module.shape_of(operand)?
        } else {
            (1, module.atomic_behind(operand)?)
        };
        allows(opcode, lanes, scalar).then_some(Self { lanes, scalar })
    }

    #[inline]
    fn resolve(self, module: &Module, term: Term) -> TypeId {
        let (lanes, scalar) = shape(term, self.lanes, self.scalar);
        module.types.shaped(lanes, scalar)
    }
}

/// Whether an instruction's `T` may have `lanes` of `scalar`.
#[inline]
pub(crate) fn allows(opcode: Opcode, lanes: u8, scalar: Scalar) -> bool {
    let columns = opcode.attrs();
    let fits = match columns.get(op::SHAPE) {
        OperandShape::Any => true,
        OperandShape::Vector => lanes > 1,
        OperandShape::Vec3 => lanes == 3,
    };
    fits && columns.get(op::OVER).contains(scalar.class())
}

/// The number and type of the elements of a term, where `T` has `lanes` of `scalar`.
pub(crate) fn shape(term: Term, lanes: u8, scalar: Scalar) -> (u8, Scalar) {
    match term {
        Term::T => (lanes, scalar),
        Term::Element | Term::Atomic => (1, scalar),
        Term::Bools => (lanes, Scalar::Bool),
        Term::I32s => (lanes, Scalar::I32),
        Term::U32s => (lanes, Scalar::U32),
        Term::Bool => (1, Scalar::Bool),
        Term::I32 => (1, Scalar::I32),
        Term::U32 => (1, Scalar::U32),
        Term::Vec2f => (2, Scalar::F32),
        Term::Vec4f => (4, Scalar::F32),
        Term::Vec4i => (4, Scalar::I32),
        Term::Vec4u => (4, Scalar::U32),
    }
}

/// The types of an instruction's results, or `None` if its signature doesn't take these operands.
#[inline]
pub(crate) fn result_types(
    module: &Module,
    opcode: Opcode,
    operands: &[Operand],
) -> Option<impl Iterator<Item = TypeId>> {
    let binding = Binding::of(module, opcode, operands)?;
    Some(opcode.attrs().get(op::RESULTS).iter().map(move |term| binding.resolve(module, term)))
}

/// The same, as a list.
pub(crate) fn results(
    module: &Module,
    opcode: Opcode,
    operands: &[Operand],
) -> Option<SmallVec<[TypeId; 2]>> {
    Some(result_types(module, opcode, operands)?.collect())
}

/// The signature in words, for a message.
pub(crate) fn describe(opcode: Opcode) -> String {
    let columns = opcode.attrs();
    let terms = Vec::from_iter(columns.get(op::OPERANDS).iter().map(Term::name));
    let mut text = format!("`{opcode}` takes ({})", terms.join(", "));
    let classes: Vec<_> = columns.get(op::OVER).iter().map(|class| class.name()).collect();
    if !classes.is_empty() {
        let shape = match columns.get(op::SHAPE) {
            OperandShape::Any => "a scalar or vector",
            OperandShape::Vector => "a vector",
            OperandShape::Vec3 => "a vector of three",
        };
        text += &format!(", where T is {shape} with {} elements", classes.join(" or "));
    }
    text
}
