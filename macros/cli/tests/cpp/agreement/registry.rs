//! A random registry. It grows by one definition at a time, and keeps those that are accepted.

use std::path::Path;

use attrium_codegen::{Analysis, OneFile};
use attrium_engine::Value;
use fastrand::Rng;

use super::expressions::Expressions;
use super::values::{INTEGERS, STRINGS, Type, numbered, one_in, pick, some_of, to_toml};

/// `replay.hpp` names them.
pub(super) const SCOPES: [&str; 3] = ["device", "kernel", "block"];
pub(super) const FORMS: usize = 5;
/// The small integers `K0`, `K1` and so on, where merges meet formulas.
pub(super) const KNOBS: usize = 12;

const COLUMNS: &str = r#"
scopes.info = {}
attributes.Size = { scope = "info", type = "i16" }
attributes.Label = { scope = "info", type = "string", default_formula = 'if Size > 2 { "a" } else { "b" }' }
enums.Chip.scope = "info"
properties.Form = { ir = true, members = { f0 = {}, f1.implies = ["f0"], f2 = {}, f3.implies = ["f1"], f4 = {} } }
"#;

/// A formula that each kind of write can make fail, and a rule that is broken now and then. No
/// random definition names these.
const BUDGET: &str = r#"
attributes.Room = { scope = "device", type = "u8", default = 4, merge = "keep" }
attributes.Used = { scope = "kernel", type = "u8", merge = "max" }
attributes.Left = { scope = "kernel", type = "u8", formula = "Room - Used" }
presets.greedy.values.Used = 20
rules.has-slack.check = "Left != 2"
"#;

pub(super) struct Attribute {
    pub(super) name: String,
    pub(super) scopes: Vec<&'static str>,
    pub(super) ty: Type,
    pub(super) is_read_only: bool,
}

#[derive(Default)]
pub(super) struct Registry {
    pub(super) text: String,
    /// In the order of their ids, which start after those of the columns.
    pub(super) attributes: Vec<Attribute>,
    pub(super) targets: Vec<String>,
    pub(super) presets: Vec<String>,
    pub(super) pipelines: Vec<String>,
    /// Each scope, and then those that it is within.
    chains: Vec<Vec<&'static str>>,
}

pub(super) fn analyze(text: &str) -> Analysis {
    attrium_solve::analyze(Path::new("gpu.toml"), &OneFile(text))
}

fn quoted(text: &str) -> String {
    to_toml(&Value::String(text.into()))
}

impl Registry {
    /// The seed decides what a few registries must differ in.
    pub(super) fn random(rng: &mut Rng, seed: u64) -> Self {
        let text = format!("require_target = {}\n{COLUMNS}", seed % 4 == 3);
        let mut registry = Self { text, ..Self::default() };
        registry.add_scopes(rng, seed);
        let types = registry.add_types(rng, seed);
        for ty in &types {
            registry.add_attribute(rng, ty, false);
        }
        let scalars = types.iter().filter(|ty| !matches!(ty, Type::List(_) | Type::Set(..)));
        for ty in scalars.cycle().take(30) {
            registry.add_attribute(rng, ty, true);
        }
        registry.add_knobs(rng);
        registry.add_forces(rng);
        registry.add_presets_and_targets(rng);
        registry.add_rules(rng);
        registry.add_pipelines(rng);
        registry.text += BUDGET;
        registry.text += &super::lines::definitions(seed);
        registry
    }

    /// Each attribute, once for each of its scopes.
    pub(super) fn keys(&self) -> impl Iterator<Item = (&'static str, &Attribute)> {
        self.attributes.iter().flat_map(|it| it.scopes.iter().map(move |&scope| (scope, it)))
    }

    /// Adds the first of some random definitions that is accepted.
    fn add(&mut self, mut definition: impl FnMut(&Self) -> String) {
        let mut refusal = Vec::new();
        for _ in 0..200 {
            let text = format!("{}{}\n", self.text, definition(self));
            let analysis = analyze(&text);
            if analysis.is_valid() {
                self.text = text;
                return;
            }
            refusal = analysis.diagnostics.for_rustc();
        }
        panic!("no definition was accepted: {}", refusal.join("\n"));
    }

    fn add_scopes(&mut self, rng: &mut Rng, seed: u64) {
        let [outer, middle, inner] = SCOPES;
        let last = match seed % 4 {
            1 => vec![inner, outer],
            2 => vec![inner],
            _ => vec![inner, middle, outer],
        };
        self.chains = vec![vec![outer], vec![middle, outer], last];
        rng.shuffle(&mut self.chains);
        for chain in &self.chains {
            let within = chain.get(1).map_or(String::new(), |it| format!("within = {it:?}"));
            self.text += &format!("scopes.{} = {{ {within} }}\n", chain[0]);
        }
    }

    fn add_types(&mut self, rng: &mut Rng, seed: u64) -> Vec<Type> {
        let chips = numbered("c", 6);
        for (at, chip) in chips.iter().enumerate() {
            let (code, size) = (7 - 3 * at as i64, rng.i32(-2..4) + at as i32);
            let row =
                if at == 0 { "Size = 9, Label = \"é\"".into() } else { format!("Size = {size}") };
            self.text += &format!(
                "enums.Chip.members.{chip} = {{ code = {code}, columns = {{ {row} }}, {} }}\n",
                other_names(rng, chip)
            );
        }
        self.text += "enums.Chip.subsets.Listed.members = [\"c4\", \"c1\", \"c2\"]\n";
        self.text += "enums.Chip.subsets.Large.where = \"Size > 3\"\n";
        let units = self.add_group(rng, "Unit", "u", [70, 64, 130, 9][seed as usize % 4]);
        self.text += "properties.Unit.subsets.Fast.members = [\"u0\", \"u3\", \"u8\"]\n";
        let modes = self.add_group(rng, "Mode", "m", 7);

        let mut types = Vec::from(INTEGERS.map(Type::Integer));
        types.extend([Type::String, Type::Member("Chip", chips)]);
        types.push(Type::Member("Listed", ["c1", "c2", "c4"].map(String::from).into()));
        let mut lists = types[8..].to_vec();
        lists.extend([0, 4].map(|half| Type::Integer(INTEGERS[half + seed as usize % 4])));
        types.extend(lists.into_iter().map(|item| Type::List(item.into())));
        types.extend([Type::Bool, Type::Bool, Type::Bool, Type::String]);
        types.push(Type::Set("Unit", units));
        types.extend(vec![Type::Set("Mode", modes); 3]);
        rng.shuffle(&mut types);
        types
    }

    fn add_group(&mut self, rng: &mut Rng, name: &str, prefix: &str, size: usize) -> Vec<String> {
        let members = numbered(prefix, size);
        // Relations go from a later member to an earlier one here, and not in declaration order.
        let mut order = members.clone();
        rng.shuffle(&mut order);
        let has_ways = !one_in(rng, 4);
        self.add(|_| {
            let mut text = String::new();
            for member in &members {
                let earlier = &order[..order.iter().position(|it| it == member).unwrap()];
                let mut keys = other_names(rng, member);
                let ways = [(); 2].map(|()| some_of(rng, earlier, 3));
                let ways = Vec::from_iter(ways.iter().filter(|way| way.len() > 1));
                match rng.u32(..6) {
                    // In a large group, some member would imply both sides.
                    2 | 5 if size < 10 => {
                        keys += &format!("conflicts = {:?}, ", some_of(rng, earlier, 2));
                    }
                    0..3 => keys += &format!("implies = {:?}, ", some_of(rng, earlier, 2)),
                    3 if has_ways && !ways.is_empty() => {
                        keys += &format!("implied_by_all = {ways:?}, ");
                    }
                    4 => keys += &format!("conflicts = {:?}, ", some_of(rng, earlier, 1)),
                    _ => {}
                }
                if one_in(rng, 4) {
                    let policy = pick(rng, &["keep", "equal", "subset", "superset"]);
                    keys += &format!("merge = {policy:?}");
                }
                text += &format!("properties.{name}.members.{member} = {{ {keys} }}\n");
            }
            text
        });
        members
    }

    fn expressions<'e>(&'e self, rng: &'e mut Rng, scope: &str) -> Expressions<'e> {
        let chain = self.chains.iter().find(|chain| chain[0] == scope).unwrap();
        let is_readable = |it: &&Attribute| it.scopes.iter().any(|scope| chain.contains(scope));
        Expressions { rng, readable: self.attributes.iter().filter(is_readable).collect() }
    }

    fn add_attribute(&mut self, rng: &mut Rng, ty: &Type, has_formula: bool) {
        let name = format!("A{}", self.attributes.len());
        let mut scopes = Vec::from(SCOPES);
        rng.shuffle(&mut scopes);
        scopes.truncate(if !has_formula && one_in(rng, 4) { 2 } else { 1 });
        if !has_formula && ["Chip", "Unit"].contains(&&*ty.name()) {
            // Every scope that is within another can then read one.
            scopes = vec![SCOPES[0]];
        }
        let is_read_only = has_formula && rng.bool();
        let depth = if one_in(rng, 6) { 5 } else { 2 };
        self.add(|registry| {
            let mut keys = format!("scope = {scopes:?}, type = {:?}, ", ty.name());
            keys += &(other_names(rng, &name) + &limits(rng, ty));
            keys += &format!("tracked = {}, ", !one_in(rng, 8));
            if !is_read_only && !one_in(rng, 6) {
                keys += &format!("merge = {:?}, ", pick(rng, &ty.merge_policies()));
            }
            if has_formula {
                let mut formula = registry.expressions(rng, scopes[0]).of_type(ty, depth);
                if matches!(ty, Type::Integer(_)) && !one_in(rng, 3) {
                    // Some of the bits of a result that is too wide to store.
                    formula = format!("{formula} >> {} & 127", pick(rng, &[0, 0, 0, 60, 121]));
                }
                let key = if is_read_only { "formula" } else { "default_formula" };
                keys += &format!("{key} = {}", quoted(&formula));
            } else if rng.bool() {
                keys += &format!("default = {}", to_toml(&ty.value(rng)));
            }
            format!("attributes.{name} = {{ {keys} }}")
        });
        self.attributes.push(Attribute { name, scopes, ty: ty.clone(), is_read_only });
    }

    /// The first few are plain. Each of the others has a `default_formula` that reads the values of
    /// earlier ones, and the set flag of any, so some read each other's.
    fn add_knobs(&mut self, rng: &mut Rng) {
        let (names, plain) = (numbered("K", KNOBS), KNOBS / 4);
        let mut policies = ["min", "max", "equal", "at_most", "at_least", "keep", "fill"].repeat(2);
        policies.truncate(KNOBS - plain);
        rng.shuffle(&mut policies);
        for (at, name) in names.iter().enumerate() {
            let scope = if at == 0 { SCOPES[0] } else { SCOPES[1] };
            let mut keys = format!("scope = {scope:?}, type = \"u8\", ");
            if at < plain {
                keys += &format!("merge = {:?}", pick(rng, &["max", "max", "min", "fill"]));
            } else {
                let [left, right] = [(); 2].map(|()| pick(rng, &names[..at]));
                let flag =
                    &names[plain + (at - plain + pick(rng, &[1, 1, 3, 8])) % (KNOBS - plain)];
                // The difference can fail, though not in the defaults.
                let value = match rng.u32(..8) {
                    0 => format!("3 - {left} % 4 - K1 % 4"),
                    _ => format!("({left} + 3 * {right} + {at}) % 4"),
                };
                let formula = format!("if {flag}.is_set() {{ 2 }} else {{ {value} }}");
                keys +=
                    &format!("merge = {:?}, default_formula = {formula:?}", policies[at - plain]);
            }
            self.text += &format!("attributes.{name} = {{ {keys} }}\n");
            let (scopes, ty) = (vec![scope], Type::Integer("u8"));
            self.attributes.push(Attribute { name: name.clone(), scopes, ty, is_read_only: false });
        }
    }

    /// Some forces are on knobs, where they meet merges. The rest are on any type and in any scope.
    fn add_forces(&mut self, rng: &mut Rng) {
        for (at, name) in numbered("force", 8).into_iter().enumerate() {
            self.add(|registry| {
                let is_on_knobs = at % 2 == 0;
                let forcible = registry.attributes.iter().filter(|it| {
                    !it.is_read_only
                        && it.scopes.len() == 1
                        && !matches!(it.ty, Type::List(_) | Type::Set(..))
                        && it.name.starts_with('K') == is_on_knobs
                });
                let forcible = Vec::from_iter(forcible);
                let text = forcible.iter().find(|it| at == 1 && matches!(it.ty, Type::String));
                let mut named = some_of(rng, &forcible, 2);
                named.push(text.copied().unwrap_or_else(|| pick(rng, &forcible)));
                let values = named.iter().map(|it| match is_on_knobs {
                    true => format!("{} = {}", it.name, rng.u8(..4)),
                    false => format!("{} = {}", it.name, to_toml(&it.ty.value(rng))),
                });
                let values = Vec::from_iter(values).join(", ");
                let knob = pick(rng, &numbered("K", KNOBS));
                let when = quoted(&match at {
                    0 => format!("{knob}.is_set()"),
                    1 => "K0 % 2 == 1".into(),
                    2 => format!("6 / (3 - {knob} % 4) == 3"),
                    4 | 6 => format!("{knob} % 4 == {}", rng.u8(..4)),
                    _ => registry.expressions(rng, named[0].scopes[0]).bool(1),
                });
                format!("forces.{name} = {{ when = {when}, values = {{ {values} }} }}")
            });
        }
    }

    fn values(&self, rng: &mut Rng) -> String {
        let writable = Vec::from_iter(self.attributes.iter().filter(|it| !it.is_read_only));
        let mut values = Vec::new();
        for attribute in some_of(rng, &writable, 6) {
            let mut value = attribute.ty.value(rng);
            if let Value::Set(names) = &mut value
                && rng.bool()
            {
                for name in names {
                    name.insert(0, pick(rng, &['+', '+', '-']));
                }
            }
            values.push(format!("{} = {}", attribute.name, to_toml(&value)));
        }
        format!("values = {{ {} }}", values.join(", "))
    }

    fn add_presets_and_targets(&mut self, rng: &mut Rng) {
        for name in numbered("p", 4) {
            self.add(|registry| {
                let (parents, values) = (some_of(rng, &registry.presets, 2), registry.values(rng));
                let names = other_names(rng, &name);
                format!("presets.{name} = {{ {names} inherits = {parents:?}, {values} }}")
            });
            self.presets.push(name);
        }
        let names = numbered("t", 6);
        for (at, name) in names.iter().enumerate() {
            let is_abstract = at % 3 == 0;
            self.add(|registry| {
                format!(
                    "targets.{name} = {{ abstract = {is_abstract}, inherits = {:?}, presets = {:?}, {} }}",
                    some_of(rng, &names[..at], 2),
                    some_of(rng, &registry.presets, 1),
                    registry.values(rng),
                )
            });
            if !is_abstract {
                self.targets.push(name.clone());
            }
        }
    }

    fn add_rules(&mut self, rng: &mut Rng) {
        for name in numbered("r", 6) {
            self.add(|registry| {
                let (scope, level) = (pick(rng, &SCOPES), pick(rng, &["error", "warn"]));
                let check = quoted(&registry.expressions(rng, scope).bool(2));
                format!("rules.{name} = {{ check = {check}, level = {level:?} }}")
            });
        }
    }

    fn add_pipelines(&mut self, rng: &mut Rng) {
        let (forms, passes) = (numbered("f", FORMS), numbered("pass", 6));
        for name in &passes {
            self.add(|_| {
                let keys = some_of(rng, &["requires", "forbids", "removes", "adds", "may_add"], 2);
                let keys = keys.iter().map(|key| format!("{key} = [{:?}], ", pick(rng, &forms)));
                format!("passes.{name} = {{ {} }}", String::from_iter(keys))
            });
        }
        for name in numbered("line", 4) {
            self.add(|registry| {
                let mut steps = String::new();
                for id in numbered("s", 3) {
                    let what = match rng.u32(..6) {
                        0 => format!("forbids = [{:?}]", pick(rng, &forms)),
                        1 if !registry.pipelines.is_empty() => {
                            format!("pipeline = {:?}", pick(rng, &registry.pipelines))
                        }
                        _ => format!("pass = {:?}", pick(rng, &passes)),
                    };
                    let scope = pick(rng, &SCOPES);
                    let mut expressions = registry.expressions(rng, scope);
                    expressions.readable.retain(|it| it.scopes.len() == 1);
                    let when = quoted(&match expressions.rng.u32(..3) {
                        0 => format!("9 / {} > 1", expressions.integer(0)),
                        _ => expressions.bool(1),
                    });
                    steps += &format!("{{ id = {id:?}, {what}, when = {when} }}, ");
                }
                let (has, may_have) = (some_of(rng, &forms, 1), some_of(rng, &forms, 3));
                format!(
                    "pipelines.{name} = {{ has = {has:?}, may_have = {may_have:?}, steps = [{steps}] }}"
                )
            });
            self.pipelines.push(name);
        }
    }
}

fn other_names(rng: &mut Rng, name: &str) -> String {
    match rng.u32(..10) {
        0..3 => format!("aliases = [\"{name}-alias\"], "),
        3..6 => format!("deprecated_aliases = [\"{name}-alias\"], "),
        6 => "deprecated = \"old\", ".into(),
        _ => String::new(),
    }
}

fn limits(rng: &mut Rng, ty: &Type) -> String {
    match (ty.item(), rng.u32(..8)) {
        (Type::Integer(_), 0) => format!("min = {}, ", rng.i32(-2..3)),
        (Type::Integer(_), 1) => format!("min = 0, max = {}, ", rng.i32(5..127)),
        (Type::Integer(_), 2) => "one_of = [8, 0, 1, 2, 5, 127], ".into(),
        (Type::String, 0..3) => format!("one_of = {:?}, ", &STRINGS[..5]),
        _ => String::new(),
    }
}
