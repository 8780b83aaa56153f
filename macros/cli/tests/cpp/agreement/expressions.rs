//! Random expressions, with every operator.

use attrium_codegen::operators::{Operator, Signature, Syntax};
use fastrand::Rng;

use super::registry::Attribute;
use super::values::{Type, one_in, pick, to_toml};

pub(super) struct Expressions<'e> {
    pub(super) rng: &'e mut Rng,
    /// The attributes that may be read.
    pub(super) readable: Vec<&'e Attribute>,
}

impl<'e> Expressions<'e> {
    pub(super) fn of_type(&mut self, ty: &Type, depth: u32) -> String {
        if depth > 0 && one_in(self.rng, 6) {
            let [then, otherwise] = [(); 2].map(|()| self.of_type(ty, depth - 1));
            return format!("(if {} {{ {then} }} else {{ {otherwise} }})", self.bool(depth - 1));
        }
        match ty {
            Type::Bool => self.bool(depth),
            Type::Integer(_) => self.integer(depth),
            Type::String if one_in(self.rng, 4) => self.column("Label"),
            _ if one_in(self.rng, 3) => ty.value(self.rng).to_string(),
            _ => self.read(
                |other| other.name() == ty.name(),
                &ty.value(&mut Rng::with_seed(0)).to_string(),
            ),
        }
    }

    fn attribute(&mut self, is_wanted: impl Fn(&Type) -> bool) -> Option<&'e Attribute> {
        let wanted = Vec::from_iter(self.readable.iter().copied().filter(|it| is_wanted(&it.ty)));
        self.rng.choice(wanted)
    }

    fn read(&mut self, is_wanted: impl Fn(&Type) -> bool, otherwise: &str) -> String {
        self.attribute(is_wanted).map_or(otherwise.into(), |it| it.name.clone())
    }

    fn column(&mut self, name: &str) -> String {
        format!("{}.column({name:?})", self.read(|ty| ty.name() == "Chip", "Missing"))
    }

    pub(super) fn bool(&mut self, depth: u32) -> String {
        let comparison = pick(self.rng, &["==", "!=", "<", "<=", ">", ">="]);
        let equality = pick(self.rng, &["==", "!="]);
        match self.rng.u32(..if depth == 0 { 6 } else { 13 }) {
            0 => self.read(|ty| matches!(ty, Type::Bool), "true"),
            1 => self.attribute(|_| true).map_or("true".into(), |it| it.name.clone() + ".is_set()"),
            2 | 3 => match self.attribute(|ty| matches!(ty, Type::List(_) | Type::Set(..))) {
                Some(Attribute { name, ty: Type::Set(_, members), .. }) => {
                    format!("{name}.has({:?})", pick(self.rng, members))
                }
                Some(list) => format!("{}.has({})", list.name, self.of_type(list.ty.item(), 0)),
                None => "false".into(),
            },
            4 => match self.attribute(|ty| matches!(ty, Type::Member(..))) {
                Some(it) if it.ty.name() == "Chip" && self.rng.bool() => {
                    format!("{}.is_in({:?})", it.name, pick(self.rng, &["Listed", "Large"]))
                }
                Some(it) => format!("({} {comparison} {})", it.name, self.of_type(&it.ty, 0)),
                None => "false".into(),
            },
            5 => {
                let [left, right] = [(); 2].map(|()| self.of_type(&Type::String, 0));
                format!("({left} {equality} {right})")
            }
            6 => format!("!{}", self.bool(depth - 1)),
            7 | 8 => {
                let operator = pick(self.rng, &["&&", "||", equality]);
                format!("({} {operator} {})", self.bool(depth - 1), self.bool(depth - 1))
            }
            _ => format!("({} {comparison} {})", self.integer(depth - 1), self.integer(depth - 1)),
        }
    }

    pub(super) fn integer(&mut self, depth: u32) -> String {
        if depth == 0 {
            return self.integer_operand();
        }
        let [left, right] = [(); 2].map(|()| self.integer(depth - 1));
        let is_arithmetic = |it: &&Operator| matches!(it.signature(), Signature::Arithmetic(_));
        let operator = *pick(self.rng, &Vec::from_iter(Operator::ALL.iter().filter(is_arithmetic)));
        match operator.spelling() {
            sign if operator.syntax() == Syntax::Prefix => format!("({sign}{left})"),
            method if operator.syntax() == Syntax::UnaryMethod => format!("({left}).{method}()"),
            method if operator.syntax().is_method() => format!("({left}).{method}({right})"),
            // Most counts would be undefined, and most divisors zero in the defaults.
            shift @ ("<<" | ">>") if !one_in(self.rng, 4) => {
                format!("({left} {shift} ({right} & 127))")
            }
            divide @ ("/" | "%") => format!("({left} {divide} ({right} - 1))"),
            operator => format!("({left} {operator} {right})"),
        }
    }

    fn integer_operand(&mut self) -> String {
        let has_length = |ty: &Type| matches!(ty, Type::String | Type::List(_) | Type::Set(..));
        match self.rng.u32(..12) {
            0 => format!("({})", to_toml(&Type::Integer("i64").value(self.rng))),
            1 => format!("({})", pick(self.rng, &[i128::MAX, -i128::MAX, 1 << 64, 3 << 100])),
            2 => self.attribute(has_length).map_or("1".into(), |it| it.name.clone() + ".len()"),
            3 => match self.attribute(|ty| ty.name() == "Unit") {
                Some(set) => format!("{}.count(\"Fast\")", set.name),
                None => "2".into(),
            },
            4 => self.column("Size"),
            _ => self.read(|ty| matches!(ty, Type::Integer(_)), "3"),
        }
    }
}
