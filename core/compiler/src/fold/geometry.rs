//! The instructions on whole vectors and matrices.

use attrium_defs::Opcode::{self, *};
use smallvec::smallvec;

use super::{Numbers, Shape, float, integer};
use crate::ir::Number;

/// `first` and `last` are the shapes of those operands. `None` for another instruction.
pub(super) fn evaluate(
    opcode: Opcode,
    operands: &[Numbers],
    [first, last]: [Shape; 2],
) -> Option<Numbers> {
    if opcode == Dot && first.scalar.is_integer() {
        let products = operands[0]
            .iter()
            .zip(&operands[1])
            .map(|(&a, &b)| integer(a).wrapping_mul(integer(b)));
        return Some(smallvec![Number::Int(products.fold(0, i128::wrapping_add))]);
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
    let results = match opcode {
        Dot => vec![dot(&a, &b)],
        Cross => [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i]).into(),
        Length => vec![length(&a)],
        Distance => vec![length(&combined(1.0, &a, -1.0, &b))],
        Normalize => a.iter().map(|it| it / length(&a)).collect(),
        FaceForward => a.iter().map(|&it| if dot(&b, &c) < 0.0 { it } else { -it }).collect(),
        Reflect => combined(1.0, &a, -2.0 * dot(&b, &a), &b),
        Refract => match 1.0 - c[0] * c[0] * (1.0 - dot(&b, &a).powi(2)) {
            ..0.0 => vec![0.0; a.len()],
            k => combined(c[0], &a, -(c[0] * dot(&b, &a) + k.sqrt()), &b),
        },
        MatrixMul if b.len() == 1 => a.iter().map(|it| it * b[0]).collect(),
        MatrixMul => {
            // A vector on the left is one row.
            let rows = if first.columns == 1 { a } else { transposed(&a, first.rows) };
            b.chunks(last.rows)
                .flat_map(|column| rows.chunks(last.rows).map(|row| dot(row, column)))
                .collect()
        }
        Transpose => transposed(&a, first.rows),
        _ => vec![determinant(&a, first.rows)],
    };
    Some(results.into_iter().map(Number::Float).collect())
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn length(vector: &[f64]) -> f64 {
    if let [only] = vector { only.abs() } else { dot(vector, vector).sqrt() }
}

/// `p * a + q * b`.
fn combined(p: f64, a: &[f64], q: f64, b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| p * a + q * b).collect()
}

fn transposed(matrix: &[f64], rows: usize) -> Vec<f64> {
    (0..rows).flat_map(|row| matrix.iter().skip(row).step_by(rows).copied()).collect()
}

/// By expansion along the first column.
fn determinant(matrix: &[f64], rows: usize) -> f64 {
    let mut sum = if rows == 0 { 1.0 } else { 0.0 };
    for row in 0..rows {
        let minor =
            Vec::from_iter((rows..matrix.len()).filter(|at| at % rows != row).map(|at| matrix[at]));
        let term = matrix[row] * determinant(&minor, rows - 1);
        sum += if row % 2 == 0 { term } else { -term };
    }
    sum
}
