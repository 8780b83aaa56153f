//! A seeded registry with so many formulas, inputs, rules and steps that each list spans several
//! words, and that formulas of every kind lie between each other's batches.

use crate::mixed::Random;

/// How many plain attributes each of the two scopes has. Even ones are bools, and odd ones `u8`s.
pub(crate) const PLAIN: usize = 40;
/// How many formulas each has, with types likewise.
pub(crate) const FORMULAS: usize = 260;
pub(crate) const SCOPES: [&str; 2] = ["device", "kernel"];
pub(crate) const PRESETS: usize = 4;

/// Whether the attribute at this position of its scope takes a value.
pub(crate) fn is_writable(at: usize) -> bool {
    at < PLAIN || at.is_multiple_of(3)
}

/// An attribute before position `end` of `scope`, or any of an outer scope, with the type of `parity`.
fn name(random: &mut Random, scope: usize, end: usize, parity: usize) -> String {
    let own = random.below(scope + 1);
    let end = if own == scope { end } else { PLAIN + FORMULAS };
    format!("{}{}", SCOPES[own], 2 * random.below(end / 2) + parity)
}

fn condition(random: &mut Random, scope: usize, end: usize) -> String {
    let [flag, number] = [0, 1].map(|parity| name(random, scope, end, parity));
    match random.below(4) {
        0 => format!("{flag} || {number} > 4"),
        1 => format!("!{flag} && {number} != 1"),
        2 if end > PLAIN => format!("{flag} != {}.is_set()", name(random, scope, PLAIN, 1)),
        _ => format!("{number} < 3"),
    }
}

pub(crate) fn item(random: &mut Random) -> String {
    let at = std::iter::repeat_with(|| random.below(PLAIN + FORMULAS)).find(|&at| is_writable(at));
    let at = at.expect("some attribute takes a value");
    let value = if at.is_multiple_of(2) {
        random.pick(&["true", "false"]).into()
    } else {
        random.below(9).to_string()
    };
    format!("{}{at} = {value}", random.pick(&SCOPES))
}

pub(crate) fn toml() -> String {
    let random = &mut Random(1);
    let mut text =
        String::from("scopes = { device = {}, kernel.within = 'device' }\npasses.p = {}\n");
    for (scope, prefix) in SCOPES.into_iter().enumerate() {
        for at in 0..PLAIN + FORMULAS {
            let ty = ["bool", "u8"][at % 2];
            text += &format!("[attributes.{prefix}{at}]\nscope = '{prefix}'\ntype = '{ty}'\n");
            if is_writable(at) && at % 5 == 0 {
                text += &format!(
                    "merge = '{}'\n",
                    random.pick(&[["and", "or"], ["min", "max"]][at % 2])
                );
            }
            if at < PLAIN {
                continue;
            }
            let (holds, number) = (condition(random, scope, at), name(random, scope, at, 1));
            // The first hundred can't fail, so they make batches of the greatest length.
            let formula = match (at % 2, at >= PLAIN + 100 && random.below(2) == 0) {
                (0, _) => holds,
                (_, false) => format!("if {holds} {{ {number} }} else {{ {} }}", random.below(8)),
                (_, true) => {
                    format!("({number} + 1) % 8 + 8 / (8 - {}) / 9", name(random, scope, PLAIN, 1))
                }
            };
            let key = if is_writable(at) { "default_formula" } else { "formula" };
            text += &format!("{key} = '{formula}'\n");
        }
        for at in [210, 240, 270] {
            let when = condition(random, scope, at);
            text +=
                &format!("[forces.{prefix}{at}]\nwhen = '{when}'\nvalues.{prefix}{at} = true\n");
        }
        // These name several attributes of one batch, and two of them name the same number.
        for (at, targets) in [(45, [45, 51]), (51, [51, 63]), (99, [99, 105])] {
            let when = condition(&mut Random(at as u64), scope, at);
            let values = targets.map(|it| format!("values.{prefix}{it} = {}\n", it % 7)).concat();
            text += &format!("[forces.{prefix}{at}]\nwhen = '{when}'\n{values}");
        }
    }
    for at in 0..70 {
        let [a, b, c] = [0; 3].map(|_| name(random, 1, PLAIN, 1));
        text += &format!("[rules.r{at}]\ncheck = '{a} < 7 || {b} < 7 || {c} < 7'\n");
    }
    for at in 0..PRESETS {
        let mut items = Vec::from_iter((0..6).map(|_| item(random).replace("= 8", "= 7")));
        items.sort();
        items.dedup_by_key(|item| item.split(' ').next().map(String::from));
        text += &format!("[presets.preset{at}.values]\n{}\n", items.join("\n"));
    }
    let steps = (0..70).map(|at| {
        format!("{{ id = 's{at}', pass = 'p', when = '{}' }},\n", condition(random, 1, PLAIN))
    });
    text + &format!("[pipelines.all]\nsteps = [\n{}]\n", String::from_iter(steps))
}
