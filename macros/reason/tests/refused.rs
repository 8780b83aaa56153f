//! What `diff` says is now refused, against a search through every text of small random registries.

use std::collections::HashSet;
use std::path::Path;

use attrium_codegen::OneFile;
use attrium_reason::diff;
use attrium_report::catalog::{Catalog, Configuration};
use attrium_solve::analyze;
use fastrand::Rng;

/// Each `@n` of the registry is one of the `n`th list of `CHOICES`. An edit picks another.
const REGISTRY: &str = r#"
[attributes]
Features = { type = "Feature", default = @0 }
Width = { type = "u8", max = @1, default = @2 }
Widths = { type = "u8[]", one_of = [1, 2], default = @3 }
Fast = { type = "bool", @4 }
[properties.Feature.members]
a = {}
b = { @5 }
c = { @6 }
@7
[presets]
p = { values = { @8 } }
q = { @9 values = { @10 } }
[targets]
t = { values = { @11 } }
[forces]
@16
[rules]
first.check = '@12 || @13'
second.check = '@14 || @15'
"#;

const WRITES: &[&str] = &[
    "",
    "Width = 1",
    "Width = 2, Fast = false",
    "Widths = [2]",
    "Widths = []",
    "Features = ['+b']",
    "Features = ['-a'], Fast = true",
    "Features = ['c']",
];

const CONDITIONS: &[&str] = &[
    "Width == 0",
    "Width < 2",
    "Widths.has(Width)",
    "Widths.len() > Width",
    "!Widths.has(2)",
    "!Fast",
    "!Width.is_set()",
    r#"Features.has("a")"#,
    r#"!Features.has("b")"#,
    r#"!Features.has("c")"#,
    "Features.len() != 1",
    "true",
];

const FORCES: &[&str] = &[
    "",
    "",
    "f = { when = 'Features.has(\"a\")', values = { Width = 1 } }",
    "f = { when = 'Features.has(\"a\")', values = { Width = 0, Fast = true } }",
    "f = { when = 'Width < 2', values = { Fast = false } }",
    "f = { when = 'Widths.len() == 0', values = { Width = 1 } }",
    "f = { when = '2 / (2 - Width) == 1', values = { Fast = false } }",
];

const CHOICES: [&[&str]; 17] = [
    &["[]", "['a']", "['b']"],
    &["2", "2", "2", "1"],
    &["0", "1"],
    &["[]", "[1]", "[1, 2]"],
    &["default = false", "default = true", "default_formula = 'Width > 0'"],
    &["", "implies = ['a']", "implies = ['a']", "conflicts = ['c']"],
    &["", "", "implies = ['b']", "implies = ['a']", "implied_by_all = ['a', 'b']"],
    &["", "", "", "d = {}", "d.implies = ['a']"],
    WRITES,
    &["", "inherits = 'p',"],
    WRITES,
    WRITES,
    CONDITIONS,
    CONDITIONS,
    CONDITIONS,
    CONDITIONS,
    FORCES,
];

/// Enough items to reach every state that the conditions can tell apart.
const ITEMS: &str = "p;q;Fast;Fast=false;Width=0;Width=1;Width=2;Widths=[];Widths=[1];Widths=[2];\
    Widths=[1,2];Widths=[1,1];Widths=[2,2];Widths=[1,1,1];Widths=[2,2,2];Widths=[1,2,2];\
    Features={};+a;-a;+b;-b;+c;-c;+d;-d";

fn load(picks: &[usize]) -> Option<(Catalog, String)> {
    let mut text = REGISTRY.to_owned();
    for (at, &pick) in picks.iter().enumerate().rev() {
        text = text.replace(&format!("@{at}"), CHOICES[at][pick]);
    }
    let analysis = analyze(Path::new("r.toml"), &OneFile(&text));
    analysis.is_valid().then_some((Catalog { analysis }, text))
}

/// Walks through every pair of configurations that one text gives, however long the text.
fn is_any_text_refused(old: &Catalog, new: &Catalog) -> bool {
    let mut items = Vec::new();
    for text in ITEMS.split(';') {
        match [old, new].map(|it| it.parse_texts(&[text.into()]).map(|(items, _)| items)) {
            [Ok(old), Ok(new)] => items.push([old, new]),
            // A later item can overwrite this one, so that the old version accepts the whole.
            [Ok(_), Err(_)] => return true,
            [Err(_), _] => {}
        }
    }
    let start = |target: fn(&Catalog) -> _| [old, new].map(|it| it.configuration(target(it)));
    let mut pending = vec![start(|_| None), start(|it| it.selectable_targets().next())];
    let mut seen = HashSet::new();
    while let Some([before, after]) = pending.pop() {
        let state = |config: &Configuration<'_>| config.scopes().remove(0).1;
        if !seen.insert([state(&before), state(&after)]) {
            continue;
        }
        if before.validate().is_ok() && after.validate().is_err() {
            return true;
        }
        for [old_item, new_item] in &items {
            let mut next = [before.clone(), after.clone()];
            next[0].write(old_item);
            next[1].write(new_item);
            pending.push(next);
        }
    }
    false
}

#[test]
fn diff_never_says_that_nothing_is_refused_when_something_is() {
    let seeds = std::env::var("ATTRIUM_EDITS").map_or(40, |count| count.parse().unwrap());
    let (mut refused, mut accepted, mut undecided) = (0, 0, 0);
    for seed in 0..seeds {
        let mut random = Rng::with_seed(seed);
        let ((old, old_text), (new, new_text)) = loop {
            let picks = CHOICES.map(|choices| random.usize(..choices.len()));
            let mut edited = picks;
            for _ in 0..random.usize(1..=2) {
                let at = random.usize(..CHOICES.len());
                edited[at] = random.usize(..CHOICES[at].len());
            }
            if let Some(both) = load(&picks).zip(load(&edited)).filter(|_| edited != picks) {
                break both;
            }
        };
        let same = diff::registries(&old, &old);
        assert!(same.refused.is_none() && !same.undecided, "{old_text}");

        let report = diff::registries(&old, &new);
        if let Some(refusal) = report.refused {
            let accepts = |catalog: &Catalog| {
                let target =
                    refusal.example.target.as_ref().map(|it| catalog.find_target(it).unwrap());
                let Ok((items, _)) =
                    catalog.parse_texts(std::slice::from_ref(&refusal.example.set))
                else {
                    return false;
                };
                let mut config = catalog.configuration(target);
                config.write(&items);
                config.validate().is_ok()
            };
            assert!(accepts(&old) && !accepts(&new), "{}\n{old_text}{new_text}", refusal.example);
            refused += 1;
        } else if report.undecided {
            // The rest is exact, unless a rule on `is_set` forbids an item that the example needs.
            let both = old_text + &new_text;
            assert!(both.contains("implied_by_all") || both.contains("is_set"), "{both}");
            undecided += 1;
        } else {
            assert!(!is_any_text_refused(&old, &new), "seed {seed}: {old_text}{new_text}");
            accepted += 1;
        }
    }
    println!("{refused} refused, {accepted} accepted, {undecided} undecided");
    assert!(refused > 4 * undecided && accepted > 4 * undecided && refused > seeds / 5);
}
