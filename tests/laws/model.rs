//! What a configuration should hold, worked out from scratch. It knows nothing of the engine.

use attrium_tests::mixed::{Expr, Registry, Slot, Ty, Val};

const INT64: i128 = 1;
const ATOMICS: i128 = 2;
const AVX: i128 = 4;
const AVX2: i128 = 8;
const BOTH: i128 = 16;
const SOFT: i128 = 32;

/// The call should fail, and change nothing.
#[derive(Debug)]
pub(crate) struct Refused;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct State {
    pub(crate) value: Val,
    /// What its value is while no force holds.
    pub(crate) remembered: Val,
    pub(crate) is_set: bool,
    pub(crate) follows: bool,
}

#[derive(Clone)]
pub(crate) struct Model<'r> {
    pub(crate) registry: &'r Registry,
    pub(crate) has_target: bool,
    pub(crate) states: Vec<State>,
}

/// A set with all that its members imply through `implies`.
pub(crate) fn closure(set: i128) -> i128 {
    set | if set & ATOMICS != 0 { INT64 } else { 0 } | if set & AVX2 != 0 { AVX } else { 0 }
}

/// Enables the members of `added`. Completing `implied_by_all` adds its member too.
pub(crate) fn enable(set: i128, added: i128) -> i128 {
    let (result, sources) = (closure(set | added), ATOMICS | AVX);
    if result & sources == sources && set & sources != sources { result | BOTH } else { result }
}

/// Disables the members of `removed`, and those that imply them.
pub(crate) fn disable(set: i128, removed: i128) -> i128 {
    let implying = (0..6).map(|at| 1 << at).filter(|&member| closure(member) & removed != 0);
    set & !implying.sum::<i128>()
}

fn is_valid_set(set: i128) -> bool {
    set & (SOFT | AVX2) != SOFT | AVX2 && set & (ATOMICS | AVX | BOTH) != ATOMICS | AVX
}

impl<'r> Model<'r> {
    pub(crate) fn new(registry: &'r Registry, has_target: bool) -> Self {
        let mut model = Self { registry, has_target, states: Vec::new() };
        model.states = (0..registry.slots.len()).map(|at| model.initial(at)).collect();
        model.settle().expect("the definitions are valid");
        model
    }

    fn initial(&self, at: usize) -> State {
        let slot = &self.registry.slots[at];
        let given = self.registry.target.iter().find(|it| self.has_target && it.0 == at);
        let value = match (given, slot.ty) {
            (Some((_, value)), _) => as_listed(slot.ty, value.clone()),
            (None, Ty::Text) => Val::Text(String::new()),
            (None, Ty::List) => Val::List(Vec::new()),
            (None, _) => Val::Int(0),
        };
        State {
            remembered: value.clone(),
            value,
            is_set: false,
            follows: slot.formula.is_some() && given.is_none(),
        }
    }

    /// The first slot of an attribute.
    pub(crate) fn slot(&self, name: &str) -> usize {
        self.registry.slots.iter().position(|slot| slot.name == name).unwrap()
    }

    pub(crate) fn number(&self, at: usize) -> i128 {
        let Val::Int(number) = self.states[at].value else { panic!("slot {at} has no number") };
        number
    }

    pub(crate) fn set(&mut self, at: usize, value: Val) {
        self.states[at] = State { remembered: value.clone(), value, is_set: true, follows: false };
    }

    /// Sets an attribute in each of its scopes, as text does.
    pub(crate) fn set_everywhere(&mut self, at: usize, value: &Val) {
        let slots = &self.registry.slots;
        for other in (0..slots.len()).filter(|&other| slots[other].name == slots[at].name) {
            self.set(other, as_listed(slots[at].ty, value.clone()));
        }
    }

    pub(crate) fn set_default(&mut self, at: usize, value: Val) {
        if !self.states[at].is_set {
            self.states[at] =
                State { remembered: value.clone(), value, is_set: false, follows: false };
        }
    }

    pub(crate) fn unset(&mut self, at: usize) {
        self.states[at] = self.initial(at);
    }

    /// Gives each formula that is followed its result, and each force that holds its way.
    pub(crate) fn settle(&mut self) -> Result<(), Refused> {
        self.settle_scopes(|_| true)
    }

    pub(crate) fn settle_scopes(&mut self, picks: impl Fn(usize) -> bool) -> Result<(), Refused> {
        for (at, slot) in self.registry.slots.iter().enumerate() {
            if picks(slot.scope) {
                let remembered = self.unforced(at).ok_or(Refused)?;
                self.states[at].value = self.forced(at)?.unwrap_or(remembered.clone());
                self.states[at].remembered = remembered;
            }
        }
        Ok(())
    }

    /// The value of a slot if no force held, or `None` if its formula fails.
    fn unforced(&self, at: usize) -> Option<Val> {
        match &self.states[at] {
            State { follows: true, .. } => self.result(&self.registry.slots[at]),
            State { remembered, .. } => Some(remembered.clone()),
        }
    }

    /// The value that a force gives a slot, if one holds.
    fn forced(&self, at: usize) -> Result<Option<Val>, Refused> {
        for force in &self.registry.forces {
            if let Some((_, value)) = force.values.iter().find(|it| it.0 == at) {
                let holds = self.evaluate(&force.when).ok_or(Refused)? == Val::Int(1);
                return Ok(holds.then(|| value.clone()));
            }
        }
        Ok(None)
    }

    fn result(&self, slot: &Slot) -> Option<Val> {
        match (self.evaluate(slot.formula.as_ref()?)?, slot.ty) {
            (Val::Int(number), Ty::Int(_, least, most)) if number < least || number > most => None,
            (value, _) => Some(value),
        }
    }

    fn evaluate(&self, expr: &Expr) -> Option<Val> {
        let number = |expr| match self.evaluate(expr)? {
            Val::Int(number) => Some(number),
            other => panic!("{other:?} is no number"),
        };
        Some(Val::Int(match expr {
            Expr::Literal(value) => return Some(value.clone()),
            &Expr::Read(at) => return Some(self.states[at].value.clone()),
            Expr::If(parts) => {
                return self.evaluate(&parts[if number(&parts[0])? != 0 { 1 } else { 2 }]);
            }
            &Expr::IsSet(at) => self.states[at].is_set.into(),
            &Expr::Has(at, member) => self.number(at) >> member & 1,
            &Expr::Rank(at) => [0, 5, 9][self.number(at) as usize],
            &Expr::Len(at) => match &self.states[at].value {
                Val::Text(text) => text.len() as i128,
                Val::List(items) => items.len() as i128,
                Val::Int(_) => panic!("a number has no length"),
            },
            Expr::Binary(operator, sides) => match (*operator, number(&sides[0])?) {
                ("&&", 0) => 0,
                ("||", 1) => 1,
                (_, left) => apply(operator, left, number(&sides[1])?)?,
            },
        }))
    }

    pub(crate) fn is_valid(&self) -> bool {
        is_valid_set(self.number(self.slot("Features")))
            && self.evaluate(&self.registry.rule) == Some(Val::Int(1))
    }

    /// The value that its policy gives slot `at`, if that is another or makes it set.
    fn merged(&self, at: usize, callee: &Self) -> Result<Option<Val>, Refused> {
        let (slot, ours, theirs) = (&self.registry.slots[at], &self.states[at], &callee.states[at]);
        let numbers = || (self.number(at), callee.number(at));
        let refuse_if = |is_refused: bool| if is_refused { Err(Refused) } else { Ok(None) };
        let given = match (slot.merge.unwrap_or("keep"), slot.ty) {
            ("keep", _) => return Ok(None),
            ("agree", _) if ours.is_set && theirs.is_set => {
                return refuse_if(ours.value != theirs.value);
            }
            ("agree" | "fill", _) => {
                return Ok((theirs.is_set && !ours.is_set).then(|| theirs.value.clone()));
            }
            ("equal", _) => return refuse_if(ours.value != theirs.value),
            ("at_most", _) => return refuse_if(numbers().1 > numbers().0),
            ("at_least", _) => return refuse_if(numbers().1 < numbers().0),
            // The member `avx2` has a policy of its own, which is `keep`.
            ("subset", _) => return refuse_if(numbers().1 & !numbers().0 & !AVX2 != 0),
            ("superset", _) => return refuse_if(numbers().0 & !numbers().1 & !AVX2 != 0),
            ("and", _) => numbers().0 & numbers().1,
            ("or", Ty::Features) => enable(numbers().0, numbers().1),
            ("or" | "max", _) => numbers().0.max(numbers().1),
            _ => numbers().0.min(numbers().1),
        };
        if given == numbers().0 {
            return Ok(None);
        }
        refuse_if(slot.ty == Ty::Features && !is_valid_set(given))?;
        Ok(Some(Val::Int(given)))
    }

    pub(crate) fn merge(&mut self, callee: &Self) -> Result<(), Refused> {
        let (before, slots) = (self.clone(), &self.registry.slots);
        for (at, slot) in slots.iter().enumerate() {
            match before.merged(at, callee)? {
                Some(value) if self.states[at].follows && gives_a_value(slot) => {
                    self.states[at].value = value;
                }
                Some(value) => self.set(at, value),
                None => {}
            }
        }
        for (at, slot) in slots.iter().enumerate() {
            let (forced, unforced) = (self.forced(at)?, self.unforced(at));
            let result = forced.clone().or(unforced.clone());
            let differs = result.as_ref() != Some(&self.states[at].value);
            let keeps_value = match (slot.merge, &result) {
                (Some("at_most"), &Some(Val::Int(new))) => callee.number(at) > new,
                (Some("at_least"), &Some(Val::Int(new))) => callee.number(at) < new,
                (Some("agree" | "fill"), _) => self.states[at].is_set && differs,
                _ => gives_a_value(slot) && differs,
            };
            if keeps_value && forced.is_some() {
                return Err(Refused);
            } else if keeps_value {
                self.set(at, self.states[at].value.clone());
            } else {
                self.states[at].remembered = unforced.ok_or(Refused)?;
                self.states[at].value = result.ok_or(Refused)?;
            }
        }
        Ok(())
    }

    pub(crate) fn covers(&self, request: &Self) -> bool {
        let mut merged = self.clone();
        let is_accepted = merged.merge(request).is_ok();
        let mut states = self.states.iter().zip(&request.states).zip(&merged.states);
        let mut slots = self.registry.slots.iter().enumerate();
        is_accepted
            && states.all(|((ours, theirs), merged)| {
                let (at, slot) = slots.next().unwrap();
                let follows = |it: &Self| it.states[at].follows && it.forced(at).unwrap().is_none();
                ours.value == merged.value
                    && (slot.merge.is_some()
                        || ours.value == theirs.value
                        || follows(self) && follows(request))
            })
    }
}

/// What a value becomes when a text or a file lists it: a set's members are each enabled.
fn as_listed(ty: Ty, value: Val) -> Val {
    match (ty, value) {
        (Ty::Features, Val::Int(set)) => Val::Int(enable(0, set)),
        (_, value) => value,
    }
}

fn gives_a_value(slot: &Slot) -> bool {
    matches!(slot.merge, Some("and" | "or" | "min" | "max" | "equal"))
}

fn apply(operator: &str, a: i128, b: i128) -> Option<i128> {
    let count = || u32::try_from(b).ok().filter(|&count| count < 128);
    match operator {
        "&&" | "||" => Some(b),
        "<" => Some((a < b).into()),
        ">=" => Some((a >= b).into()),
        "==" => Some((a == b).into()),
        "!=" => Some((a != b).into()),
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        "%" => a.checked_rem(b),
        "&" => Some(a & b),
        "^" => Some(a ^ b),
        "<<" => (0..count()?).try_fold(a, |number, _| number.checked_mul(2)),
        ">>" => Some(a >> count()?),
        "min" => Some(a.min(b)),
        "max" => Some(a.max(b)),
        _ => panic!("{operator} is not modelled"),
    }
}
