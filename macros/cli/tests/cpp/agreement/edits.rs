//! Random calls on two configurations and their lone stores, and the text that some of them take.

use attrium_engine::Value;
use fastrand::Rng;

use super::registry::{Attribute, FORMS, KNOBS, Registry, SCOPES};
use super::values::{Type, one_in, pick};

/// Each verb, and how often it is chosen.
const VERBS: [(&str, usize); 17] = [
    ("reset", 3),
    ("copy", 7),
    ("take", 2),
    ("apply", 10),
    ("set_text", 5),
    ("set", 6),
    ("set_default", 3),
    ("set_value", 2),
    ("get", 2),
    ("unset", 3),
    ("unset_value", 2),
    ("apply_preset", 2),
    ("merge", 5),
    ("covers", 3),
    ("adopt", 2),
    ("validate", 5),
    ("steps", 4),
];

/// What a slip of the hand puts in a text.
const SLIPS: [&str; 24] = [
    ",",
    "=",
    "\"",
    "\\",
    "[",
    "]",
    "{",
    "}",
    "+",
    "-",
    "_",
    " ",
    "\n",
    "\r\n",
    "\t",
    "\x0c",
    "0x",
    "9",
    "é",
    "\u{feff}",
    "\u{a0}",
    "\\u{d800}",
    "\\u{1F600}",
    "\0",
];

#[derive(Debug)]
pub(super) struct Edit {
    pub(super) verb: &'static str,
    /// Which of the two configurations it is called on. The other is its argument.
    pub(super) side: usize,
    /// `config`, or a scope for a call on its lone store.
    pub(super) holder: &'static str,
    /// Whether the call is made within `edit`, on the store that the configuration lends.
    pub(super) is_lent: bool,
    pub(super) arguments: Vec<String>,
    /// What a call with a key is given.
    pub(super) value: Option<Value>,
}

impl Edit {
    /// One random call, or else a few that lead to a case which those seldom reach.
    pub(super) fn episode(rng: &mut Rng, registry: &Registry) -> Vec<Self> {
        let side = rng.usize(..2);
        let call = |verb, side, holder, arguments| Self {
            verb,
            side,
            holder,
            is_lent: false,
            arguments,
            value: None,
        };
        let mut edits = Vec::new();
        match rng.u32(..40) {
            // Two sides that differ only in a few knobs can mostly be merged.
            0..3 => {
                if rng.bool() {
                    edits.push(call(
                        "reset",
                        1 - side,
                        "config",
                        vec![pick(rng, &registry.targets)],
                    ));
                }
                edits.push(call("copy", side, "config", Vec::new()));
                edits.extend(
                    [side, 1 - side].map(|it| call("apply", it, "config", vec![knobs(rng)])),
                );
                edits
                    .extend(["covers", "merge"].map(|verb| call(verb, side, "config", Vec::new())));
            }
            // Lone stores of one target, of which the outermost then moves on.
            3 => {
                edits.extend(SCOPES.map(|scope| call("take", side, scope, Vec::new())));
                edits.push(call("apply", side, SCOPES[0], vec![format!("K0={}", rng.u32(..4))]));
                for scope in [SCOPES[2], SCOPES[1], SCOPES[2]] {
                    let verb = pick(rng, &["adopt", "adopt", "validate"]);
                    edits.push(call(verb, side, scope, vec!["lone".into(); 2]));
                }
            }
            // A write that takes away the room that the kernel is using.
            4 => {
                let words = |words: &[&str]| Vec::from_iter(words.iter().map(|&it| it.to_owned()));
                edits.push(call("copy", 1 - side, "config", Vec::new()));
                edits.push(call("apply", side, "config", words(&["Used=7, Room=9"])));
                edits.push(call("apply", 1 - side, "config", words(&["Used=0, Room=4"])));
                edits.extend(SCOPES.map(|scope| call("take", side, scope, Vec::new())));
                edits.push(call("apply", side, SCOPES[0], words(&["Room=1"])));
                edits.push(match rng.u32(..5) {
                    0 => call("unset", side, "config", words(&[SCOPES[0], "Room"])),
                    1 => call("apply_preset", side, "config", words(&["greedy"])),
                    2 => call("adopt", side, SCOPES[1], words(&["lone", "lone"])),
                    3 => call("merge", 1 - side, "config", Vec::new()),
                    _ => {
                        Self { is_lent: true, ..call("apply", side, SCOPES[0], words(&["Room=6"])) }
                    }
                });
            }
            _ => edits.push(Self::random(rng, registry)),
        }
        edits
    }

    fn random(rng: &mut Rng, registry: &Registry) -> Self {
        let verb = pick(rng, &VERBS.map(|(verb, weight)| vec![verb; weight]).concat());
        let (scope, attribute) = pick(rng, &Vec::from_iter(registry.keys()));
        let mut holder = if one_in(rng, 3) { pick(rng, &SCOPES) } else { "config" };
        let mut value = None;
        let arguments = match verb {
            "reset" if one_in(rng, 4) => vec![String::new()],
            "reset" => vec![pick(rng, &registry.targets)],
            "apply" if one_in(rng, 3) => vec![knobs(rng)],
            "apply" => vec![text(rng, registry)],
            "set_text" => {
                let text = written(rng, &attribute.ty);
                match rng.u32(..12) {
                    0 => vec![pick(rng, &registry.presets), written(rng, &Type::Bool)],
                    1 => vec![format!(" {}\t", attribute.name), pick(rng, &["", " "]).into()],
                    _ => vec![spelling(rng, &attribute.name), with_slips(rng, text)],
                }
            }
            "set" | "set_default" if attribute.is_read_only => return Self::random(rng, registry),
            "set" | "set_default" | "get" | "unset" => {
                holder = if holder == "config" { holder } else { scope };
                value = Some(attribute.ty.value(rng));
                let mut arguments = vec![scope.into(), attribute.name.clone()];
                if let Type::Set(..) = attribute.ty {
                    arguments.push(pick(rng, &["exact", "with_implied"]).into());
                }
                arguments
            }
            "set_value" if rng.bool() => vec![attribute.name.clone(); 2],
            "set_value" => vec![attribute.name.clone(), any_attribute(rng, registry).name.clone()],
            "unset_value" => vec![attribute.name.clone()],
            "apply_preset" => vec![pick(rng, &registry.presets)],
            // The properties on entry, and those that the body of each pass flips.
            "steps" => {
                holder = "config";
                let [entry, flips] = [2, 4].map(|rarity| {
                    (0..rarity).fold((1 << FORMS) - 1, |bits, _| bits & rng.u64(..)).to_string()
                });
                vec![pick(rng, &registry.pipelines), entry, flips]
            }
            // Where the outer store of `device` comes from, and where any other does.
            "adopt" | "validate" => {
                Vec::from([(); 2].map(|()| pick(rng, &["field", "field", "lone"]).into()))
            }
            _ => Vec::new(),
        };
        if holder == "config" && ["adopt", "take"].contains(&verb) {
            holder = pick(rng, &SCOPES);
        }
        let is_lent = holder != "config" && verb != "get" && one_in(rng, 3);
        Self { verb, side: rng.usize(..2), holder, is_lent, arguments, value }
    }

    /// What `replay.hpp` reads: each word with its length before it, since a word can hold anything.
    pub(super) fn line(&self) -> String {
        let mut words = vec![self.verb.into(), self.side.to_string(), self.holder.into()];
        words.push(self.is_lent.to_string());
        words.extend(self.arguments.clone());
        words.extend(self.value.iter().flat_map(items));
        let counted = words.iter().map(|word| format!(" {}:{word}", word.len()));
        format!("{}{}\n", words.len(), String::from_iter(counted))
    }
}

fn items(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) | Value::Member(text) => vec![text.clone()],
        Value::Set(names) => names.clone(),
        Value::List(list) => list.iter().flat_map(items).collect(),
        _ => vec![value.to_string()],
    }
}

fn any_attribute<'r>(rng: &mut Rng, registry: &'r Registry) -> &'r Attribute {
    &registry.attributes[rng.usize(..registry.attributes.len())]
}

/// Only some names have the alias.
fn spelling(rng: &mut Rng, name: &str) -> String {
    if one_in(rng, 10) { format!("{name}-alias") } else { name.into() }
}

/// Text that is seldom refused, and that leaves two sides with values that can be merged.
fn knobs(rng: &mut Rng) -> String {
    let items = (0..rng.usize(1..4)).map(|_| format!("K{}={}", rng.usize(..KNOBS), rng.u32(..4)));
    Vec::from_iter(items).join(",")
}

fn text(rng: &mut Rng, registry: &Registry) -> String {
    let mut text = String::new();
    for _ in 0..rng.usize(1..4) {
        let attribute = any_attribute(rng, registry);
        let name = spelling(rng, &attribute.name);
        text += &match (rng.u32(..16), &attribute.ty) {
            (0, _) => {
                let preset = pick(rng, &registry.presets);
                spelling(rng, &preset) + pick(rng, &["", "", "=true", "=0"])
            }
            (1, _) => format!("{}{}", pick(rng, &["+u", "-u", "+ u", "+m", "-m"]), rng.u32(..9)),
            (2, _) if one_in(rng, 3) => "Size=1".into(),
            (3, _) | (4..10, Type::Bool) => name,
            (4, _) => {
                let other = any_attribute(rng, registry);
                format!("{name}={}", written(rng, &other.ty))
            }
            (_, ty) => format!("{name}{}{}", pick(rng, &["=", "=", " = "]), written(rng, ty)),
        };
        text += pick(rng, &[",", ", ", "\n", " ,\r\n"]);
    }
    with_slips(rng, text)
}

/// A value in one of the forms that the text syntax has for it.
fn written(rng: &mut Rng, ty: &Type) -> String {
    if let Type::List(item) = ty {
        let items = Vec::from_iter((0..rng.usize(..4)).map(|_| written(rng, item)));
        return bracketed(rng, &items);
    }
    match (ty.value(rng), rng.u32(..8)) {
        (Value::Bool(_), 0..4) => pick(rng, &["1", "0", "On", "OFF", "yes", "no", "2"]).into(),
        (Value::Int(number), form @ 0..5) => {
            let (sign, size) = (if number < 0 { "-" } else { pick(rng, &["", "+"]) }, number.abs());
            match form {
                0 => format!("{sign}{size:#x}"),
                1 => format!("{sign}{size:#o}"),
                2 => format!("{sign}0b_{size:b}"),
                3 => format!("{sign}0_{size}_"),
                _ => format!("{sign}{size}{}", "0".repeat(pick(rng, &[0, 0, 1, 19, 40]))),
            }
        }
        (Value::String(text), 0..3) => text,
        (Value::Member(_), 0) => rng.i32(-9..9).to_string(),
        (Value::Member(_), 1) => format!("c{}", rng.u32(..7)),
        (Value::Member(name), 2..6) => spelling(rng, &name),
        (Value::Set(names), form) => {
            let signs: &[_] = match form {
                0 => &["", "+"],
                1..4 => &[""],
                _ => &["+", "+", "-"],
            };
            let items = names.iter().map(|it| format!("{}{}", pick(rng, signs), spelling(rng, it)));
            let items = Vec::from_iter(items);
            bracketed(rng, &items)
        }
        (value, _) => value.to_string(),
    }
}

fn bracketed(rng: &mut Rng, items: &[String]) -> String {
    let items = items.join(pick(rng, &[",", ", ", "\n"]));
    if rng.bool() { format!("[{items}]") } else { format!("{{ {items} }}") }
}

fn with_slips(rng: &mut Rng, mut text: String) -> String {
    while one_in(rng, 4) {
        let at = rng.usize(..=text.len());
        if !text.is_char_boundary(at) {
            continue;
        }
        if at < text.len() && one_in(rng, 3) {
            text.remove(at);
        } else {
            text.insert_str(at, pick(rng, &SLIPS));
        }
    }
    text
}
