//! Evaluates pure instructions whose operands are constants: WGSL's constant expressions as they are
//! read, and what follows from overrides once those have values.

mod elements;
mod geometry;
mod operands;
mod packing;

use attrium_defs::Opcode;
use smallvec::{SmallVec, smallvec};

use crate::ir::{ConstantId, ConstantValue, Module, Number, Operand, Scalar, Type, TypeId};
pub(crate) use elements::scaled;
pub(crate) use operands::check_operands;

/// What counts as an error.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rules {
    /// Only a division by zero, and a float that is not finite.
    Ir,
    /// Also all that WGSL forbids, such as a shift that loses bits.
    Wgsl,
    /// Also an integer that overflows. The operands stand for WGSL's numbers with no suffix.
    Abstract,
}

/// What is wrong, as words that follow "this".
pub(crate) type Fault = String;

/// The scalars of a scalar, a vector or a matrix, column by column.
type Numbers = SmallVec<[Number; 4]>;

/// The constant that is result `number` of an instruction, and has the type `ty`.
pub(crate) fn fold(
    module: &mut Module,
    opcode: Opcode,
    operands: &[Operand],
    number: usize,
    ty: TypeId,
    rules: Rules,
) -> Result<ConstantId, Fault> {
    let unknown = || format!("`{opcode}` can't be evaluated before the shader runs");
    let constants: Option<SmallVec<[_; 4]>> = operands.iter().map(|it| it.constant()).collect();
    let constants = constants.filter(|it| !it.is_empty()).ok_or_else(unknown)?;
    let is_abstract_shift = rules == Rules::Abstract && matches!(opcode, Opcode::Shl | Opcode::Shr);
    if rules != Rules::Ir && !is_abstract_shift {
        check_operands(module, opcode, operands)?;
    }
    match opcode {
        Opcode::Let | Opcode::Override => return Ok(constants[0]),
        Opcode::Access => {
            return operands[1..]
                .iter()
                .try_fold(constants[0], |whole, &index| part(module, whole, index))
                .ok_or_else(unknown);
        }
        Opcode::Construct if module.types.shape(ty).is_none() => {
            return module.composite_constant(ty, &constants).ok_or_else(unknown);
        }
        _ => {}
    }
    let values: SmallVec<[Numbers; 3]> = constants.iter().map(|&it| numbers(module, it)).collect();
    let shapes = [module[constants[0]].ty, module[constants[constants.len() - 1]].ty, ty]
        .map(|it| Shape::of(module, it));
    let [Some(first), Some(last), Some(result)] = shapes else { return Err(unknown()) };
    let results = match opcode {
        Opcode::Construct => values.concat().into(),
        Opcode::Swizzle => {
            values[1..].iter().map(|lane| values[0][integer(lane[0]) as usize]).collect()
        }
        Opcode::All => smallvec![Number::Int((!values[0].contains(&Number::Int(0))).into())],
        Opcode::Any => smallvec![Number::Int(values[0].contains(&Number::Int(1)).into())],
        Opcode::Bitcast => packing::bitcast(&values[0], first.scalar, result.scalar),
        _ => match packing::evaluate(opcode, &values)?
            .or_else(|| geometry::evaluate(opcode, &values, [first, last]))
        {
            Some(results) => results,
            None => {
                let operation = elements::Operation {
                    opcode,
                    number,
                    from: first.scalar,
                    to: result.scalar,
                    rules,
                };
                // An operand such as the offset of a bit field is one scalar for every lane.
                let lane = |at: usize| {
                    SmallVec::<[_; 4]>::from_iter(values.iter().map(|it| it[at.min(it.len() - 1)]))
                };
                let results =
                    (0..result.rows).map(|at| operation.evaluate(&lane(at))?.ok_or_else(unknown));
                results.collect::<Result<_, _>>()?
            }
        },
    };
    constant(module, ty, result, &results, rules)
}

/// An index that is out of bounds picks the last part, as it would once it was clamped.
fn part(module: &mut Module, whole: ConstantId, index: Operand) -> Option<ConstantId> {
    let last = module.types.part_count(module[whole].ty)? - 1;
    module.constant_part(whole, module.constant_index(index).map_or(last, |index| index.min(last)))
}

#[derive(Clone, Copy)]
struct Shape {
    /// 1, but for a matrix.
    columns: usize,
    rows: usize,
    scalar: Scalar,
}

impl Shape {
    fn of(module: &Module, ty: TypeId) -> Option<Self> {
        let (columns, (rows, scalar)) = match module[ty] {
            Type::Matrix(columns, rows, scalar) => (columns, (rows, scalar)),
            _ => (1, module.types.shape(ty)?),
        };
        Some(Self { columns: columns.into(), rows: rows.into(), scalar })
    }
}

fn numbers(module: &Module, constant: ConstantId) -> Numbers {
    match (&module[constant].value, Shape::of(module, module[constant].ty)) {
        (&ConstantValue::Bits(bits), Some(shape)) => smallvec![shape.scalar.decode(bits)],
        (ConstantValue::Zero, Some(shape)) => {
            smallvec![shape.scalar.decode(0); shape.columns * shape.rows]
        }
        (ConstantValue::Parts(parts), Some(_)) => {
            parts.iter().flat_map(|&part| numbers(module, part)).collect()
        }
        (_, None) => Numbers::new(),
    }
}

fn constant(
    module: &mut Module,
    ty: TypeId,
    shape: Shape,
    numbers: &[Number],
    rules: Rules,
) -> Result<ConstantId, Fault> {
    let (scalar, mut parts) = (shape.scalar, SmallVec::<[_; 4]>::new());
    for &number in numbers {
        let bits = scalar.encode(number);
        match scalar.decode(bits) {
            Number::Float(float) if !float.is_finite() => {
                return Err("is not a finite number".into());
            }
            held if rules == Rules::Abstract
                && scalar.is_integer()
                && matches!(number, Number::Int(_))
                && held != number =>
            {
                return Err(format!(
                    "is {}, which `{}` can't hold",
                    integer(number),
                    scalar.name()
                ));
            }
            _ => parts.push(module.scalar_constant(scalar, bits)),
        }
    }
    if shape.columns > 1 {
        let column = module.types.shaped(shape.rows as u8, scalar);
        parts = parts
            .chunks(shape.rows)
            .filter_map(|parts| module.composite_constant(column, parts))
            .collect();
    }
    // A scalar has no parts, and is the only one here.
    Ok(module.composite_constant(ty, &parts).unwrap_or(parts[0]))
}

fn integer(number: Number) -> i128 {
    match number {
        Number::Int(int) => int,
        Number::Float(float) => float as i128,
    }
}

fn float(number: Number) -> f64 {
    match number {
        Number::Int(int) => int as f64,
        Number::Float(float) => float,
    }
}
