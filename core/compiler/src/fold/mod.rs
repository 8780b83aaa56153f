//! Evaluates pure instructions whose operands are constants: WGSL's constant expressions as they
//! are read, and what follows from overrides once those have values.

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
        _ => {
            if let Some(results) = packing::evaluate(opcode, &values)? {
                results
            } else if let Some(results) = geometry::evaluate(opcode, &values, [first, last], rules)
            {
                results
            } else {
                let (from, to) = (first.scalar, result.scalar);
                let operation = elements::Operation { opcode, number, from, to, rules };
                let mut results = Numbers::new();
                for at in 0..result.rows {
                    // An operand such as the offset of a bit field is one scalar for every lane.
                    let lane: Numbers = values.iter().map(|it| it[at.min(it.len() - 1)]).collect();
                    results.push(operation.evaluate(&lane)?.ok_or_else(unknown)?);
                }
                results
            }
        }
    };
    // Only a conversion takes a number with no suffix to a type that has a name.
    let is_abstract = rules == Rules::Abstract && opcode != Opcode::Convert;
    for &number in &results {
        check_range(number, result.scalar, rules, is_abstract)?;
    }
    Ok(constant(module, ty, result, &results))
}

/// A float must stay finite as a `scalar`. An integer wraps, unless it comes from abstract ones.
fn check_range(
    number: Number,
    scalar: Scalar,
    rules: Rules,
    is_abstract: bool,
) -> Result<(), Fault> {
    let held = scalar.decode(scalar.encode(number));
    let is_lost = match (number, held) {
        (_, Number::Float(held)) => !held.is_finite(),
        (Number::Int(_), _) => rules == Rules::Abstract && scalar.is_integer() && held != number,
        _ => false,
    };
    if !is_lost {
        return Ok(());
    }
    let name = if is_abstract { "AbstractInt" } else { scalar.name() };
    Err(match number {
        Number::Int(int) => format!("is {int}, which `{name}` can't hold"),
        Number::Float(float) if float.is_finite() => format!("is too large for `{name}`"),
        Number::Float(float) if float.is_nan() => {
            "is not a finite number, or has a step that is not".into()
        }
        Number::Float(_) => "is not a finite number".into(),
    })
}

/// A step on the way to a result. It is NaN if a `scalar` can't hold it, so that the result is an
/// error too, and never a finite number that is wrong.
fn step(value: f64, scalar: Scalar) -> f64 {
    if narrowed(value, scalar).is_finite() { value } else { f64::NAN }
}

/// The nearest float of type `scalar`.
fn narrowed(value: f64, scalar: Scalar) -> f64 {
    float(scalar.decode(scalar.encode(Number::Float(value))))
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

fn constant(module: &mut Module, ty: TypeId, shape: Shape, numbers: &[Number]) -> ConstantId {
    let scalar = shape.scalar;
    let mut parts: SmallVec<[_; 4]> =
        numbers.iter().map(|&it| module.scalar_constant(scalar, scalar.encode(it))).collect();
    if shape.columns > 1 {
        let column = module.types.shaped(shape.rows as u8, scalar);
        parts = parts
            .chunks(shape.rows)
            .filter_map(|parts| module.composite_constant(column, parts))
            .collect();
    }
    // A scalar has no parts, and is the only one here.
    module.composite_constant(ty, &parts).unwrap_or(parts[0])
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
