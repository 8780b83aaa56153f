//! The instructions on whole vectors and matrices.
//!
//! WGSL defines each by a formula, whose steps are taken in the operands' own type. So a step that
//! overflows that type is an error, even where the result would fit.

use attrium_defs::Opcode::{self, *};
use smallvec::smallvec;

use super::{Numbers, Rules, Shape, float, integer, narrowed, step};
use crate::ir::{Number, Scalar};

/// `first` and `last` are the shapes of those operands. `None` for another instruction.
pub(super) fn evaluate(
    opcode: Opcode,
    operands: &[Numbers],
    [first, last]: [Shape; 2],
    rules: Rules,
) -> Option<Numbers> {
    if opcode == Dot && first.scalar.is_integer() {
        return Some(smallvec![Number::Int(integer_dot(&operands[0], &operands[1], rules))]);
    }
    if !matches!(
        opcode,
        Dot | Cross
            | Length
            | Distance
            | Normalize
            | FaceForward
            | Reflect
            | Refract
            | MatrixMul
            | Transpose
            | Determinant
    ) {
        return None;
    }
    let [a, b, c] = [0, 1, 2]
        .map(|at| Vec::from_iter(operands.get(at).into_iter().flatten().map(|&it| float(it))));
    let floats = Floats(first.scalar);
    let results = match opcode {
        Dot => vec![floats.dot(&a, &b)],
        Cross => {
            [(1, 2), (2, 0), (0, 1)].map(|(i, j)| floats.dot(&[a[i], -a[j]], &[b[j], b[i]])).into()
        }
        Length => vec![floats.length(&a)],
        Distance => vec![floats.length(&floats.combined(1.0, &a, -1.0, &b))],
        Normalize if narrowed(floats.dot(&a, &a), first.scalar) == 0.0 => vec![f64::NAN; a.len()],
        Normalize => a.iter().map(|it| it / floats.length(&a)).collect(),
        FaceForward => match floats.dot(&b, &c) {
            ..0.0 => a,
            0.0.. => a.iter().map(|it| -it).collect(),
            overflowed => vec![overflowed; a.len()],
        },
        Reflect => floats.combined(1.0, &a, floats.product(-2.0, floats.dot(&b, &a)), &b),
        Refract => floats.refract(&a, &b, c[0]),
        MatrixMul if b.len() == 1 => a.iter().map(|it| it * b[0]).collect(),
        MatrixMul => {
            // A vector on the left is one row.
            let rows = if first.columns == 1 { a } else { transposed(&a, first.rows) };
            b.chunks(last.rows)
                .flat_map(|column| rows.chunks(last.rows).map(|row| floats.dot(row, column)))
                .collect()
        }
        Transpose => transposed(&a, first.rows),
        _ => vec![floats.determinant(&a, first.rows)],
    };
    Some(results.into_iter().map(Number::Float).collect())
}

/// Integers with a type wrap. For those with none, it gives the first step that overflows.
fn integer_dot(a: &[Number], b: &[Number], rules: Rules) -> i128 {
    let mut sum = 0_i128;
    for (&a, &b) in a.iter().zip(b) {
        let product = integer(a).wrapping_mul(integer(b));
        sum = sum.wrapping_add(product);
        let overflowed = [product, sum].into_iter().find(|&it| i64::try_from(it).is_err());
        if let Some(overflowed) = overflowed.filter(|_| rules == Rules::Abstract) {
            return overflowed;
        }
    }
    sum
}

fn transposed(matrix: &[f64], rows: usize) -> Vec<f64> {
    (0..rows).flat_map(|row| matrix.iter().skip(row).step_by(rows).copied()).collect()
}

/// Arithmetic that gives NaN once a step has overflowed this type.
#[derive(Clone, Copy)]
struct Floats(Scalar);

impl Floats {
    fn product(self, a: f64, b: f64) -> f64 {
        step(a * b, self.0)
    }

    fn dot(self, a: &[f64], b: &[f64]) -> f64 {
        a.iter().zip(b).fold(-0.0, |sum, (&a, &b)| step(sum + self.product(a, b), self.0))
    }

    fn length(self, vector: &[f64]) -> f64 {
        if let [only] = vector { only.abs() } else { self.dot(vector, vector).sqrt() }
    }

    /// `p * a + q * b`.
    fn combined(self, p: f64, a: &[f64], q: f64, b: &[f64]) -> Vec<f64> {
        a.iter().zip(b).map(|(&a, &b)| self.dot(&[p, q], &[a, b])).collect()
    }

    fn refract(self, incident: &[f64], normal: &[f64], ratio: f64) -> Vec<f64> {
        let cosine = self.dot(normal, incident);
        match 1.0 - self.product(self.product(ratio, ratio), 1.0 - self.product(cosine, cosine)) {
            ..0.0 => vec![0.0; incident.len()],
            k => self.combined(ratio, incident, -(self.product(ratio, cosine) + k.sqrt()), normal),
        }
    }

    /// By expansion along the first column.
    fn determinant(self, matrix: &[f64], rows: usize) -> f64 {
        let mut sum = if rows == 0 { 1.0 } else { 0.0 };
        for row in 0..rows {
            let minor = Vec::from_iter(
                (rows..matrix.len()).filter(|at| at % rows != row).map(|at| matrix[at]),
            );
            let term = self.product(matrix[row], self.determinant(&minor, rows - 1));
            sum = step(sum + if row % 2 == 0 { term } else { -term }, self.0);
        }
        sum
    }
}
