//! Seeded tables, each in the shape of a kind that real compilers have.

use fastrand::Rng;

use crate::{each, seeded};

pub fn all() -> [(&'static str, String); 6] {
    let flags = |count| {
        "flags.default = ['--{name}', '--{name}={}']\n".to_owned() + &seeded::attributes(count)
    };
    [
        ("few_flags", flags(35)),
        ("flags", flags(1064)),
        ("predicates", predicates()),
        ("options", options()),
        ("inlining", inlining()),
        ("passes", passes()),
    ]
}

/// What a back end asks of its hardware: 250 formulas over a platform, its errata and some options.
fn predicates() -> String {
    let mut rng = Rng::with_seed(1);
    let mut text = String::from("[scopes]\ndevice = {}\nkernel.within = 'device'\n");
    text += &format!("[enums.Chip.members]\n{}", each(0..20, |at| format!("chip{at} = {{}}\n")));
    text +=
        &format!("[properties.Erratum.members]\n{}", each(0..30, |at| format!("e{at} = {{}}\n")));
    text += "[attributes]\nPlatform = { scope = 'device', type = 'Chip' }\n";
    text += "Errata = { scope = 'device', type = 'Erratum' }\n";
    text += &each(0..60, |at| format!("Option{at} = {{ scope = 'kernel', type = 'bool' }}\n"));
    // The first 150 are the device's.
    for at in 0..250 {
        let is_kernel = at >= 150;
        let mut formula =
            format!("Platform {} \"chip{}\"", [">=", "<", "=="][rng.usize(..3)], rng.u8(1..20));
        for _ in 0..rng.usize(..3) {
            let term = match rng.u8(..6) {
                0 => format!("Errata.has(\"e{}\")", rng.u8(..30)),
                1 if at >= 10 => format!("!P{}", 10 * rng.usize(..at / 10) + rng.usize(..9)),
                2.. if is_kernel => format!("Option{}", rng.u8(..60)),
                _ => format!("Platform != \"chip{}\"", rng.u8(..20)),
            };
            formula += &format!(" {} {term}", if rng.bool() { "&&" } else { "||" });
        }
        let (scope, mut ty) = (if is_kernel { "kernel" } else { "device" }, "bool");
        if at % 10 == 9 {
            (ty, formula) =
                ("u32", format!("if {formula} {{ {} }} else {{ {} }}", rng.u8(..), rng.u8(..)));
        }
        text += &format!("P{at} = {{ scope = '{scope}', type = '{ty}', formula = '{formula}' }}\n");
    }
    text
}

/// Optimisation options: 250 whose defaults follow a level or each other, with presets and forces.
fn options() -> String {
    let mut rng = Rng::with_seed(2);
    let mut text = format!("[enums.Opt.members]\n{}", each(0..8, |at| format!("O{at} = {{}}\n")));
    text += "[enums.Opt.subsets]\n";
    for at in 0..6 {
        let members = Vec::from_iter(
            (0..8).filter(|&it| it == 7 || it > at && rng.u8(..4) != 0).map(|it| format!("O{it}")),
        );
        text += &format!("From{at}.members = {members:?}\n");
    }
    text += "[attributes]\nLevel.type = 'Opt'\nTrace.type = 'bool'\n";
    text += &each(0..100, |at| format!("Switch{at}.type = 'bool'\n"));
    for at in 0..250 {
        let level = format!("Level.is_in(\"From{}\")", rng.u8(..6));
        let other = format!("Option{}", 25 * rng.usize(..=at / 25));
        let (ty, formula) = match rng.u8(..12) {
            _ if at % 25 == 24 => ("u32", format!("if {level} {{ {} }} else {{ 6 }}", rng.u8(..))),
            0 if at % 25 != 0 => ("bool", other),
            1 if at % 25 != 0 => {
                ("bool", format!("if {other}.is_set() {{ {other} }} else {{ {level} }}"))
            }
            _ => ("bool", level),
        };
        text += &format!("Option{at} = {{ type = '{ty}', default_formula = '{formula}' }}\n");
    }
    text += "[forces.tracing]\nwhen = 'Trace'\n";
    text += &each([3, 53, 103, 153, 203], |at| format!("values.Option{at} = false\n"));
    text += &each(0..5, |at| format!("values.Switch{at} = true\n"));
    text += "[presets.profiled.values]\n";
    text += &each(0..10, |at| {
        format!("Option{} = true\nSwitch{} = true\n", 25 * at + at % 2, 10 + 7 * at)
    });
    text
}

/// A processor's features, and the attributes of a function that an inliner must merge.
fn inlining() -> String {
    let (members, mut rng) = (seeded::names(190), Rng::with_seed(3));
    let mut text = seeded::group(190);
    for at in 0..12 {
        let other = &members[189 - at];
        text += &format!("Without{at} = {{ conflicts = ['{other}'] }}\n");
    }
    text += "[enums.Guard.members]\nnone = {}\nsome = {}\nall = {}\n";
    text += "[attributes]\nFeatures = { type = 'Member', merge = 'subset' }\n";
    for (policy, count) in [("equal", 10), ("and", 8), ("or", 5), ("at_most", 3), ("keep", 4)] {
        text += &each(0..count, |at| {
            format!("{policy}_{at} = {{ type = 'bool', merge = '{policy}' }}\n")
        });
    }
    text += "Signing = { type = 'string', one_of = ['', 'leaf', 'all'], merge = 'equal' }
Probe = { type = 'string', merge = 'agree' }
ProbeSize = { type = 'u32', default = 4096, merge = 'min' }
VectorWidth = { type = 'u32', merge = 'max' }
WantedGuard = { type = 'Guard', merge = 'max' }
HasGuard = { type = 'bool', formula = 'WantedGuard > \"none\"' }
[rules]\n";
    for at in 0..12 {
        let [a, b] = [rng.usize(150..178), rng.usize(150..178)].map(|it| &members[it]);
        text += &format!(
            "r{at}.check = '!Features.has(\"{a}\") || !Features.has(\"{b}\") || VectorWidth < 990'\n"
        );
    }
    text += "[presets]\n";
    for at in 0..20 {
        let features = Vec::from_iter(
            rng.choose_multiple(&members[..170], 3 * at + 3).iter().map(|it| format!("+{it}")),
        );
        text += &format!("cpu{at}.values.Features = {features:?}\n");
    }
    text
}

/// A back end of 60 steps, a third of which have a condition.
fn passes() -> String {
    let mut rng = Rng::with_seed(4);
    let mut text = format!(
        "[properties.Form]\nir = true\n{}",
        each(0..24, |at| format!("members.f{at} = {{}}\n"))
    );
    text += &format!(
        "[attributes]\n{}[passes]\n",
        each(0..40, |at| format!("Option{at}.type = 'bool'\n"))
    );
    let mut steps = String::new();
    for at in 0..60 {
        // One pass in five allows a form, and another lowers it again.
        let form = at / 5;
        let contract = match at % 5 {
            0 => format!("adds = ['f{form}'], may_add = ['f{}']", 12 + form),
            1 | 2 => format!("requires = ['f{form}']"),
            3 => format!("requires = ['f{form}'], removes = ['f{form}']"),
            _ => format!("forbids = ['f{form}']"),
        };
        text += &format!("p{at} = {{ {contract} }}\n");
        let when = format!("!Option{} || Option{}", rng.u8(..40), rng.u8(..40));
        let is_optional = matches!(at % 5, 1 | 2 | 4) && rng.u8(..9) < 5;
        steps += &if is_optional {
            format!("{{ pass = 'p{at}', when = '{when}' }},\n")
        } else {
            format!("'p{at}',\n")
        };
    }
    text + &format!("[pipelines.backend]\nsteps = [\n{steps}]\n")
}
