//! Seeded registries that mix every feature, described as plain data.
//!
//! All of them have the same attributes, so that one test can name their keys. The seed picks the
//! formulas, the merge policies, a rule, and the values of the target and the presets. The build
//! script turns each into Rust, and the test of the laws holds that to the same description.

/// The members of the enum `Level`.
pub const LEVELS: [&str; 3] = ["low", "mid", "high"];

/// The members of the group `Feature`. A set of them has one bit for each, in this order.
pub const FEATURES: [&str; 6] = ["int64", "atomics", "avx", "avx2", "both", "soft"];

const TYPES: &str = r#"
[scopes]
device = {}
kernel = { within = "device" }
block = { within = "kernel" }
level_info = {}

[enums.Level]
scope = "level_info"
members = { low = {}, mid = { columns = { Rank = 5 } }, high = { columns = { Rank = 9 } } }

[properties.Feature.members]
int64 = {}
atomics = { implies = ["int64"] }
avx = {}
avx2 = { implies = ["avx"], merge = "keep" }
both = { implied_by_all = ["atomics", "avx"] }
soft = { conflicts = ["avx2"] }

[passes.spill]

[pipelines.compile]
steps = [{ pass = "spill", when = "Total > 20" }]

[attributes]
Rank = { scope = "level_info", type = "u8" }
"#;

/// The scopes, from the outermost inwards.
pub const SCOPES: [&str; 3] = ["device", "kernel", "block"];

/// The type of an attribute.
#[derive(Clone, Copy, PartialEq)]
#[allow(missing_docs)]
pub enum Ty {
    Bool,
    /// Its name, and the least and the most that it takes.
    Int(&'static str, i128, i128),
    Level,
    Text,
    Features,
    List,
}

/// The value of an attribute.
#[derive(Clone, Debug, PartialEq)]
pub enum Val {
    /// A bool, an integer, a level, or the bits of a set.
    Int(i128),
    /// A string.
    Text(String),
    /// A list of integers.
    List(Vec<i128>),
}

/// An expression. It names an attribute by its position in [`Registry::slots`].
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Expr {
    Literal(Val),
    Read(usize),
    IsSet(usize),
    Has(usize, usize),
    Len(usize),
    Rank(usize),
    Binary(&'static str, Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
}

/// An attribute in one scope.
#[allow(missing_docs)]
pub struct Slot {
    pub name: &'static str,
    pub scope: usize,
    pub ty: Ty,
    pub merge: Option<&'static str>,
    pub formula: Option<Expr>,
    /// Whether that is a `formula`, and not a `default_formula`.
    pub is_read_only: bool,
}

/// A force. No two name the same slot.
pub struct Force {
    /// It reads only slots that come before all those that the force names.
    pub when: Expr,
    /// By slot.
    pub values: Vec<(usize, Val)>,
}

/// One registry.
pub struct Registry {
    /// A formula reads only the values of earlier slots.
    pub slots: Vec<Slot>,
    /// What the target `chip` gives.
    pub target: Vec<(usize, Val)>,
    /// What the preset `base` gives, and then the preset `tuned`, which inherits from it.
    pub presets: [Vec<(usize, Val)>; 2],
    /// A rule that is checked in the kernel.
    pub rule: Expr,
    /// Its forces.
    pub forces: Vec<Force>,
}

/// A small generator of random numbers, since a build script has no other.
pub struct Random(pub u64);

impl Random {
    /// A number below `end`.
    pub fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % end
    }

    /// One of `items`.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// A value of the type. A set need not have what its members imply.
    pub fn value(&mut self, ty: Ty) -> Val {
        match ty {
            Ty::Bool => Val::Int(self.below(2) as i128),
            Ty::Int(_, least, most) => {
                Val::Int(self.pick(&[0, 1, 2, 3, 4, 7, 30, 100, -1, -9, most]).clamp(least, most))
            }
            Ty::Level => Val::Int(self.below(3) as i128),
            Ty::Text => Val::Text(self.pick(&["", "acme", "a, \"b\""]).into()),
            Ty::Features => Val::Int((self.below(64) & self.below(64)) as i128),
            Ty::List => Val::List((0..self.below(3)).map(|_| self.below(4) as i128).collect()),
        }
    }
}

impl Registry {
    /// The registry of a seed. Its defaults or its target may be invalid.
    pub fn new(seed: u64) -> Self {
        const BYTE: Ty = Ty::Int("u8", 0, 255);
        let random = &mut Random(seed);
        let mut slots = Vec::<Slot>::new();
        for (scope, name, ty, key) in [
            (0, "Generation", Ty::Level, ""),
            (0, "Features", Ty::Features, ""),
            (0, "Threads", BYTE, ""),
            (0, "Name", Ty::Text, ""),
            (0, "Wide", Ty::Bool, "default_formula"),
            (1, "Opt", Ty::Int("u8", 0, 3), ""),
            (1, "Regs", BYTE, ""),
            (1, "Seed", Ty::Int("u64", 0, u64::MAX.into()), ""),
            (1, "Sizes", Ty::List, ""),
            (1, "Debug", Ty::Bool, ""),
            (1, "Align", Ty::Int("i8", -128, 127), ""),
            (1, "FastMath", Ty::Bool, "default_formula"),
            (1, "Unroll", BYTE, "default_formula"),
            (1, "Stack", Ty::Int("i16", -200, 200), "default_formula"),
            (1, "Label", Ty::Text, "default_formula"),
            (1, "Total", BYTE, "formula"),
            (2, "Align", Ty::Int("i8", -128, 127), ""),
            (2, "Cost", Ty::Int("i32", -1000, 1000), "default_formula"),
            (2, "Hot", Ty::Bool, "formula"),
        ] {
            let policies: &[_] = match ty {
                Ty::Bool => &["and", "or", "and", "or", "equal", "at_most", "at_least", "fill"],
                Ty::Int(..) | Ty::Level => &["min", "max", "max", "at_most", "at_least", "agree"],
                Ty::Features => &["and", "or", "or", "subset", "superset", "fill"],
                Ty::Text | Ty::List => &["fill", "fill", "agree", "keep"],
            };
            let is_read_only = key == "formula";
            let merge = match slots.iter().find(|slot| slot.name == name) {
                Some(first) => first.merge,
                None if is_read_only || random.below(7) == 0 => None,
                None => Some(random.pick(&[policies, &["keep"]].concat())),
            };
            let formula = (!key.is_empty()).then(|| expression(random, &slots, scope, ty, 2));
            slots.push(Slot { name, scope, ty, merge, formula, is_read_only });
        }
        let position = |name| slots.iter().position(|slot| slot.name == name).expect("it exists");
        let (opt, stack, label) = (position("Opt"), position("Stack"), position("Label"));
        // A rule that named `Align` would be checked in the block too.
        let rule = binary(
            "||",
            expression(random, &slots[..position("Align")], 1, Ty::Bool, 1),
            below(opt, 3),
        );
        // Each of these two reads the other's set flag.
        for (reader, read) in [(stack, label), (label, stack)] {
            let (own, other) = (slots[reader].formula.take(), random.value(slots[reader].ty));
            let arms = [Expr::IsSet(read), Expr::Literal(other), own.expect("it has a formula")];
            slots[reader].formula = Some(Expr::If(arms.into()));
        }
        let mut values = || {
            let mut values = Vec::new();
            for (at, slot) in slots.iter().enumerate() {
                if !slot.is_read_only && slot.name != "Align" && random.below(4) == 0 {
                    values.push((at, random.value(slot.ty)));
                }
            }
            values
        };
        let (target, presets) = (values(), [values(), values()]);
        let forced: [&[_]; 2] =
            [&["Name", "Wide", "FastMath", "Cost"], &["Regs", "Stack", "Label"]];
        let forces = forced.map(|names| {
            let named =
                names.iter().filter_map(|&name| slots.iter().position(|it| it.name == name));
            let values = Vec::from_iter(named.map(|at| (at, random.value(slots[at].ty))));
            let first = values[0].0;
            let when = expression(random, &slots[..first], slots[first].scope, Ty::Bool, 1);
            Force { when, values }
        });
        Self { target, presets, slots, rule, forces: forces.into() }
    }

    /// Its definitions.
    pub fn toml(&self) -> String {
        let mut toml = String::from(TYPES);
        for slot in self.slots.iter().filter(|slot| (slot.name, slot.scope) != ("Align", 2)) {
            let scopes = if slot.name == "Align" { &SCOPES[1..] } else { &[SCOPES[slot.scope]] };
            let ty = match slot.ty {
                Ty::Bool => "'bool'".into(),
                Ty::Int(name, least, most) => format!("'{name}', min = {least}, max = {most}"),
                Ty::Level => "'Level'".into(),
                Ty::Text => "'string'".into(),
                Ty::Features => "'Feature'".into(),
                Ty::List => "'u8[]'".into(),
            };
            toml += &format!("{} = {{ scope = {scopes:?}, type = {ty}", slot.name);
            if let Some(policy) = slot.merge {
                toml += &format!(", merge = '{policy}'");
            }
            if let Some(formula) = &slot.formula {
                let key = if slot.is_read_only { "formula" } else { "default_formula" };
                toml += &format!(", {key} = '{}'", self.source(formula, slot.ty));
            }
            toml += " }\n";
        }
        toml += &format!("[rules.fits]\ncheck = '{}'\n", self.source(&self.rule, Ty::Bool));
        toml += "[presets.tuned]\ninherits = 'base'\n";
        for (at, force) in self.forces.iter().enumerate() {
            toml += &format!("[forces.f{at}]\nwhen = '{}'\n", self.source(&force.when, Ty::Bool));
        }
        for (table, values) in [
            ("forces.f0", &self.forces[0].values),
            ("forces.f1", &self.forces[1].values),
            ("targets.chip", &self.target),
            ("presets.base", &self.presets[0]),
            ("presets.tuned", &self.presets[1]),
        ] {
            toml += &format!("[{table}.values]\n");
            for (at, value) in values {
                let Slot { name, ty, .. } = self.slots[*at];
                let value = match (ty, value) {
                    (Ty::Features, &Val::Int(set)) => format!("{:?}", members(set)),
                    _ => text(ty, value),
                };
                toml += &format!("{name} = {value}\n");
            }
        }
        toml
    }

    fn source(&self, expr: &Expr, ty: Ty) -> String {
        let (name, int) = (|at: usize| self.slots[at].name, Ty::Int("", 0, 0));
        match expr {
            Expr::Literal(value) => format!("({})", text(ty, value)),
            &Expr::Read(at) => name(at).into(),
            &Expr::IsSet(at) => format!("{}.is_set()", name(at)),
            &Expr::Has(at, member) => format!("{}.has({:?})", name(at), FEATURES[member]),
            &Expr::Len(at) => format!("{}.len()", name(at)),
            &Expr::Rank(at) => format!("{}.column(\"Rank\")", name(at)),
            Expr::Binary(operator, sides) => {
                let ty = if ["&&", "||"].contains(operator) { Ty::Bool } else { int };
                let [left, right] = [0, 1].map(|side| self.source(&sides[side], ty));
                match *operator {
                    "min" | "max" => format!("{left}.{operator}({right})"),
                    _ => format!("({left} {operator} {right})"),
                }
            }
            Expr::If(parts) => {
                let [then, otherwise] = [1, 2].map(|arm| self.source(&parts[arm], ty));
                let condition = self.source(&parts[0], Ty::Bool);
                format!("(if {condition} {{ {then} }} else {{ {otherwise} }})")
            }
        }
    }
}

/// The names of the members of a set.
pub fn members(set: i128) -> Vec<&'static str> {
    (0..FEATURES.len()).filter(|at| set >> at & 1 != 0).map(|at| FEATURES[at]).collect()
}

/// A value in the text syntax.
pub fn text(ty: Ty, value: &Val) -> String {
    match (ty, value) {
        (Ty::Bool, &Val::Int(truth)) => (truth != 0).to_string(),
        (Ty::Level, &Val::Int(level)) => format!("{:?}", LEVELS[level as usize]),
        (Ty::Features, &Val::Int(set)) => format!("{{{}}}", members(set).join(", ")),
        (_, Val::Int(number)) => number.to_string(),
        (_, Val::Text(text)) => format!("{text:?}"),
        (_, Val::List(items)) => format!("{items:?}"),
    }
}

fn binary(operator: &'static str, left: Expr, right: Expr) -> Expr {
    Expr::Binary(operator, [left, right].into())
}

fn below(slot: usize, end: i128) -> Expr {
    binary("<", Expr::Read(slot), Expr::Literal(Val::Int(end)))
}

/// An expression of type `ty` over those of `slots` that `scope` can read.
fn expression(random: &mut Random, slots: &[Slot], scope: usize, ty: Ty, depth: usize) -> Expr {
    const NUMBER: Ty = Ty::Int("", -9, 30);
    let part = |random: &mut Random, ty| expression(random, slots, scope, ty, depth - 1);
    match (ty, if depth == 0 { 9 } else { random.below(5) }) {
        (_, 0) | (Ty::Text, 1..5) => {
            Expr::If([part(random, Ty::Bool), part(random, ty), part(random, ty)].into())
        }
        (Ty::Bool, 1) => binary(random.pick(&["&&", "||"]), part(random, ty), part(random, ty)),
        (Ty::Bool, 2..5) => binary(
            random.pick(&["<", ">=", "==", "!="]),
            part(random, NUMBER),
            part(random, NUMBER),
        ),
        (_, 1..5) => {
            let operators = ["+", "+", "-", "*", "*", "/", "%", "&", "^", "<<", ">>", "min", "max"];
            binary(random.pick(&operators), part(random, NUMBER), part(random, NUMBER))
        }
        _ => {
            let mut leaves = vec![Expr::Literal(random.value(ty)), Expr::Literal(random.value(ty))];
            // In a block, its own `Align` hides the kernel's.
            let is_hidden = |slot: &Slot| (slot.name, slot.scope, scope) == ("Align", 1, 2);
            for (at, slot) in slots.iter().enumerate().filter(|(_, slot)| !is_hidden(slot)) {
                leaves.extend(match (ty, slot.ty) {
                    (Ty::Bool, Ty::Bool) | (Ty::Text, Ty::Text) | (Ty::Int(..), Ty::Int(..)) => {
                        Some(Expr::Read(at))
                    }
                    (Ty::Bool, Ty::Features) => Some(Expr::Has(at, random.below(FEATURES.len()))),
                    (Ty::Bool, _) => Some(Expr::IsSet(at)),
                    (Ty::Int(..), Ty::Level) => Some(Expr::Rank(at)),
                    (Ty::Int(..), Ty::Text | Ty::List) => Some(Expr::Len(at)),
                    _ => None,
                });
            }
            random.pick(&leaves)
        }
    }
}
