//! Definitions of any size, the same on every run.

use std::collections::HashSet;

use fastrand::Rng;

/// Names of 5 to 60 bytes that share long prefixes and suffixes, as a compiler's flags do.
pub fn names(count: usize) -> Vec<String> {
    const PREFIXES: &str = "   Enable Enable Disable Force Dump EnableLegacy ShaderDumpEnable";
    const SUFFIXES: &str = "    Threshold Pass Size Heuristic ForDebugging InstructionLimit";
    const WORDS: &str = "Loop Sink Code Vector Scalar Spill Load Store Merge Atomic Barrier Const \
        Alias Inline Unroll Remat Sched Pixel Shader Stack Call Bank Conflict Payload Sampler \
        Coalescing Emulation Scratch Pressure Prefetch";
    let lists = [PREFIXES, WORDS, SUFFIXES].map(|list| list.split(' ').collect::<Vec<_>>());
    let (mut rng, mut seen) = (Rng::with_seed(count as u64), HashSet::new());
    let names = std::iter::repeat_with(|| {
        let parts = [1, rng.usize(1..=4), 1].into_iter().zip(&lists);
        let parts = parts.flat_map(|(count, list)| std::iter::repeat_n(list, count));
        parts.map(|list| list[rng.usize(..list.len())]).collect::<String>()
    });
    names
        .filter(|name| (5..=60).contains(&name.len()) && seen.insert(name.clone()))
        .take(count)
        .collect()
}

/// Attributes in the proportions of a graphics compiler's flags: mostly bools, and a few strings.
pub fn attributes(count: usize) -> String {
    let definitions = names(count).into_iter().enumerate().map(|(at, name)| {
        let (ty, default) = match at % 40 {
            0 => ("string", "\"\"".into()),
            1..12 => ("u32", at.to_string()),
            _ => ("bool", (at % 5 == 0).to_string()),
        };
        format!("[attributes.{name}]\ndoc = \"Controls {name}.\"\ntype = \"{ty}\"\ndefault = {default}\n\n")
    });
    definitions.collect()
}

/// `count` formulas over `Input0` and its like. Each input has `readers` of them, and `Idle` has none.
pub fn formulas(count: usize, readers: usize) -> String {
    let mut text = String::from(
        "[targets.chip]\nvalues.Level = 2\n[attributes]\nIdle.type = 'u32'\nFlag.type = 'bool'\nLevel.type = 'u8'\n",
    );
    for at in 0..count {
        let input = at / readers;
        if at % readers == 0 {
            text += &format!("Input{input}.type = 'u32'\n");
        }
        text += &format!(
            "F{at} = {{ type = 'bool', formula = 'Level >= 2 && Input{input} > {}' }}\n",
            at % readers
        );
    }
    text
}

/// `count` formulas, each of which reads the one before.
pub fn chain(count: usize) -> String {
    let links = (0..count)
        .map(|at| format!("Input{} = {{ type = 'u32', formula = 'Input{at} + 1' }}\n", at + 1));
    format!("[attributes]\nInput0.type = 'u32'\n{}", links.collect::<String>())
}

/// 1,000 attributes and a set of 300 members, with 250 formulas and 50 rules over random ones.
pub fn compiler() -> String {
    let (members, names, mut rng) = (names(300), names(1000), Rng::with_seed(0));
    let mut condition = || {
        let flag = &names[40 * rng.usize(..25) + rng.usize(12..40)];
        let number = &names[40 * rng.usize(..25) + rng.usize(1..12)];
        let member = &members[rng.usize(..300)];
        format!("{flag} && {number} > {} || Members.has(\"{member}\")", rng.u32(..4096))
    };
    let mut text = attributes(1000) + &group(300) + "[attributes.Members]\ntype = 'Member'\n";
    for at in 0..250 {
        text += &format!("[attributes.F{at}]\ntype = 'bool'\nformula = '{}'\n", condition());
    }
    for (at, member) in members[..50].iter().enumerate() {
        // The set is empty by default, so the defaults keep every rule.
        let check = format!("!F{at} || !Members.has(\"{member}\") || {}", condition());
        text += &format!("[rules.r{at}]\ncheck = '{check}'\n");
    }
    text
}

/// A group `Member`, in which each member implies up to two of the twenty before it.
pub fn group(count: usize) -> String {
    let (names, mut rng) = (names(count), Rng::with_seed(0));
    let members = names.iter().enumerate().map(|(at, name)| {
        let implies = rng.usize(..=2);
        let implies = rng.choose_multiple(&names[at.saturating_sub(20)..at], implies);
        format!("{name} = {{ doc = \"Offers {name}.\", implies = {implies:?} }}\n")
    });
    format!("[properties.Member.members]\n{}", members.collect::<String>())
}
