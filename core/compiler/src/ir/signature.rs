//! Matches operands against the signatures in the opcode table.

use attrium_defs::{Opcode, OperandShape, op};
use smallvec::SmallVec;

use super::{Module, Operand, Scalar, TypeId};

/// What the `T` of a signature stands for in one instruction.
#[derive(Clone, Copy)]
struct Binding {
    lanes: u8,
    scalar: Scalar,
}

impl Binding {
    /// Finds `T` from the first operand that shows it.
    fn of(module: &Module, opcode: Opcode, operands: &[Operand]) -> Option<Self> {
        let columns = opcode.attrs();
        let mut terms = columns.get(op::TAKES).iter().zip(operands);
        let Some((term, &operand)) = terms.find(|(term, _)| matches!(&***term, "T" | "atomic"))
        else {
            return Some(Self { lanes: 1, scalar: Scalar::U32 });
        };
        let (lanes, scalar) = if term == "T" {
            module.shape_of(operand)?
        } else {
            (1, module.atomic_behind(operand)?)
        };
        let fits = match columns.get(op::SHAPE) {
            OperandShape::Any => true,
            OperandShape::Vector => lanes > 1,
            OperandShape::Vec3 => lanes == 3,
        };
        (fits && columns.get(op::OVER).contains(scalar.class())).then_some(Self { lanes, scalar })
    }

    fn resolve(self, module: &Module, term: &str) -> Option<TypeId> {
        let (lanes, scalar) = match term {
            "T" => (self.lanes, self.scalar),
            "element" => (1, self.scalar),
            "bools" => (self.lanes, Scalar::Bool),
            "i32s" => (self.lanes, Scalar::I32),
            "u32s" => (self.lanes, Scalar::U32),
            "vec2f" => (2, Scalar::F32),
            "vec4f" => (4, Scalar::F32),
            "vec4i" => (4, Scalar::I32),
            "vec4u" => (4, Scalar::U32),
            name => (1, Scalar::from_name(name)?),
        };
        Some(module.types.shaped(lanes, scalar))
    }
}

/// The types of an instruction's results, or `None` if its signature doesn't take these operands.
pub(crate) fn results(
    module: &Module,
    opcode: Opcode,
    operands: &[Operand],
) -> Option<SmallVec<[TypeId; 2]>> {
    let (takes, gives) = (opcode.attrs().get(op::TAKES), opcode.attrs().get(op::GIVES));
    let binding = Binding::of(module, opcode, operands)?;
    let fits = |term: &str, operand| {
        term == "atomic" || binding.resolve(module, term) == Some(module.type_of(operand))
    };
    if takes.len() != operands.len()
        || !takes.iter().zip(operands).all(|(term, &operand)| fits(term, operand))
    {
        return None;
    }
    gives.iter().map(|term| binding.resolve(module, term)).collect()
}

/// The signature in words, for a message.
pub(crate) fn describe(opcode: Opcode) -> String {
    let columns = opcode.attrs();
    let mut text = format!("`{opcode}` takes ({})", columns.get(op::TAKES).join(", "));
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
