//! Says which argument of a call is wrong. Nothing here runs until a call has been refused.

use std::fmt::Display;
use std::ops::RangeInclusive;

use attrium_defs::{Opcode, OperandShape, ScalarClass, SignatureTerm as Term, op};

use super::calls::Call;
use super::conversion::Element;
use super::{Lowerer, Value};
use crate::ir::{Type, TypeId, Wanted, signature};
use crate::wgsl::{Outcome, invalid};

/// The position of an argument, and what it should have been.
type Misfit = Option<(usize, String)>;

impl Lowerer<'_, '_> {
    #[cold]
    pub(super) fn wrong_count<T>(
        &self,
        callee: &str,
        wanted: RangeInclusive<usize>,
        given: usize,
    ) -> Outcome<T> {
        let wanted = match wanted.into_inner() {
            (1, 1) => "1 argument".to_owned(),
            (fewest, most) if fewest == most => format!("{most} arguments"),
            (fewest, most) => format!("{fewest} or {most} arguments"),
        };
        self.refuse(format!("{callee} takes {wanted}, not {given}"))
    }

    #[cold]
    pub(super) fn wrong_argument<T>(
        &self,
        call: &Call<'_>,
        at: usize,
        wanted: impl Display,
    ) -> Outcome<T> {
        let (name, given) = (call.name, self.describe(call.values[at]));
        let fault = format!("argument {} of `{name}` needs {wanted}, but this is {given}", at + 1);
        invalid(self.tree[call.arguments[at]].span, fault)
    }

    /// Refuses the arguments of a built-in function.
    #[cold]
    pub(super) fn refuse_builtin<T>(&self, opcode: Opcode, call: &Call<'_>) -> Outcome<T> {
        let mut terms = opcode.attrs().get(op::OPERANDS).to_vec();
        let only = match opcode {
            Opcode::Bitcast => Some("a number or a vector of numbers"),
            Opcode::ArrayLength => Some("a pointer to an array with no length"),
            Opcode::Load => Some("a pointer to workgroup memory that can be read whole"),
            Opcode::Transpose => Some("a matrix"),
            Opcode::Determinant => Some("a square matrix"),
            _ => None,
        };
        match opcode {
            Opcode::Select => terms.reverse(),
            // The function's name gives the direction.
            Opcode::QuadSwap => terms.truncate(1),
            _ => {}
        }
        let count = if only.is_some() { 1 } else { terms.len() };
        if call.values.len() != count {
            return self.wrong_count(&format!("`{}`", call.name), count..=count, call.values.len());
        }
        let misfit = only.map(|wanted| (0, wanted.to_owned()));
        self.refuse_call(
            call,
            misfit.or_else(|| self.misfit_of_terms(opcode, &terms, &call.values)),
        )
    }

    /// Refuses the arguments of a type. It has no `ty` if its element was to follow from them.
    #[cold]
    pub(super) fn refuse_constructor<T>(
        &mut self,
        ty: Option<TypeId>,
        call: &Call<'_>,
    ) -> Outcome<T> {
        let values = &call.values[..];
        let misfit = match ty.map(|ty| (ty, &self.b.module[ty])) {
            None => self.misfit_among(values),
            Some((_, Type::Scalar(_))) if values.len() == 1 => Some((0, "a scalar".to_owned())),
            Some((_, &(Type::Vector(_, scalar) | Type::Matrix(.., scalar)))) => {
                let is_wrong = |&value: &Value| {
                    self.b.module.shape_of(value.operand).is_none()
                        || !self.element(value).converts_to(scalar.into())
                };
                let at = values.iter().position(is_wrong).filter(|_| values.len() > 1);
                at.map(|at| (at, format!("`{}` or a vector of it", scalar.name())))
            }
            Some((ty, _)) => {
                let count = self.b.module.types.part_count(ty).unwrap_or(1) as usize;
                if values.len() != count {
                    return self.wrong_count(&self.type_name(ty), count..=count, values.len());
                }
                self.misfit_of_parts(ty, values)?
            }
        };
        self.refuse_call(call, misfit)
    }

    /// With no one argument to blame, it lists them all.
    fn refuse_call<T>(&self, call: &Call<'_>, misfit: Misfit) -> Outcome<T> {
        if let Some((at, wanted)) = misfit {
            return self.wrong_argument(call, at, wanted);
        }
        let (name, values) = (call.name, &call.values);
        let mut types = Vec::from_iter(values.iter().take(8).map(|&value| self.describe(value)));
        if values.len() > 8 {
            types.push(format!("and {} more", values.len() - 8));
        }
        if values.is_empty() {
            return self.refuse(format!("`{name}` needs arguments"));
        }
        self.refuse(format!("`{name}` can't take the arguments ({})", types.join(", ")))
    }

    /// One argument decides what the signature's `T` is, and the others are held to that.
    fn misfit_of_terms(&self, opcode: Opcode, terms: &[Term], values: &[Value]) -> Misfit {
        let module = &*self.b.module;
        let showing = (0..terms.len()).filter(|&at| matches!(terms[at], Term::T | Term::Atomic));
        let rank = |&at: &usize| {
            (values[at].is_abstract, self.element(values[at]) == Element::ABSTRACT_INT)
        };
        let (mut lanes, mut element) = (1, Element::ABSTRACT_INT);
        if terms.first() == Some(&Term::Atomic) {
            let Some(scalar) = module.atomic_behind(values[0].operand) else {
                return Some((0, "a pointer to an atomic".to_owned()));
            };
            element = scalar.into();
        } else if let Some(at) = showing.min_by_key(rank) {
            let over = opcode.attrs().get(op::OVER);
            element = self.element(values[at]);
            if element == Element::ABSTRACT_INT && !over.contains(ScalarClass::Signed) {
                element = Element::ABSTRACT_FLOAT;
            }
            match module.shape_of(values[at].operand) {
                Some((count, _)) if signature::allows(opcode, count, element.scalar) => {
                    lanes = count
                }
                _ => return Some((at, kind_in_words(opcode))),
            }
        }
        for (at, (&term, &value)) in terms.iter().zip(values).enumerate() {
            let (lanes, scalar) = signature::shape(term, lanes, element.scalar);
            let wanted =
                if matches!(term, Term::T | Term::Element) { element } else { scalar.into() };
            let may_be_one = at == 2 && matches!(opcode, Opcode::Select | Opcode::Mix);
            let has_shape = module
                .shape_of(value.operand)
                .is_some_and(|(own, _)| own == lanes || (own == 1 && may_be_one));
            if term != Term::Atomic && !(has_shape && self.element(value).converts_to(wanted)) {
                return Some((at, Wanted::Numbers(lanes, wanted.concrete().scalar).to_string()));
            }
        }
        None
    }

    fn misfit_of_parts(&mut self, ty: TypeId, values: &[Value]) -> Outcome<Misfit> {
        for (at, &value) in values.iter().enumerate() {
            let part = self.b.module.types.part(ty, Some(at as u32)).expect("it has as many parts");
            if self.try_convert(value, part)?.is_none() {
                return Ok(Some((at, self.type_name(part))));
            }
        }
        Ok(None)
    }

    /// The first value whose element does not go with those before it.
    fn misfit_among(&self, values: &[Value]) -> Misfit {
        let mut deciding = *values.first()?;
        for (at, &value) in values.iter().enumerate() {
            let (own, common) = (self.element(value), self.element(deciding));
            if common.converts_to(own) {
                deciding = value;
            } else if !own.converts_to(common) {
                return Some((at, format!("the same element as {}", self.describe(deciding))));
            }
        }
        None
    }
}

/// What the `T` of a signature may be.
fn kind_in_words(opcode: Opcode) -> String {
    let over = opcode.attrs().get(op::OVER);
    let integers = match [ScalarClass::Signed, ScalarClass::Unsigned].map(|it| over.contains(it)) {
        [true, true] => Some("integers"),
        [true, false] => Some("signed integers"),
        [false, true] => Some("unsigned integers"),
        [false, false] => None,
    };
    let [bools, floats] = [(ScalarClass::Bool, "bools"), (ScalarClass::Float, "floats")]
        .map(|(class, name)| over.contains(class).then_some(name));
    let classes = [bools, integers, floats].into_iter().flatten();
    let shape = match opcode.attrs().get(op::SHAPE) {
        OperandShape::Any => "a scalar or a vector of",
        OperandShape::Vector => "a vector of",
        OperandShape::Vec3 => "a vector of three",
    };
    format!("{shape} {}", Vec::from_iter(classes).join(" or "))
}
