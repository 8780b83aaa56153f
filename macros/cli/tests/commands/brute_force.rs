//! The commands that use the solver, against the engine's verdict on every configuration of small
//! random registries.

use std::collections::BTreeSet;
use std::path::Path;

use attrium_codegen::dynamic::DynamicConfig;
use attrium_codegen::{Analysis, OneFile};
use attrium_engine::data::{Data, Edit};
use attrium_engine::expression::Frame;
use attrium_engine::report::Report;
use attrium_engine::stores::{self, Stores};
use attrium_engine::target;
use attrium_engine::write::Source;
use attrium_engine::{Value, pipeline};
use attrium_solve::analyze;
use fastrand::Rng;

use crate::folder::Folder;

const SEEDS: u64 = 12;

const DEFINITIONS: &str = r#"
[scopes]
device = {}
kernel = { within = "device" }
row = {}
[attributes]
Features = { scope = "device", type = "Feature" }
Width = { scope = "device", type = "i8", min = -1, max = 2 }
Shared = { scope = ["device", "kernel"], type = "bool" }
Unit = { scope = "kernel", type = "Slow" }
Fast = { scope = "kernel", type = "bool", default_formula = "Width > 0" }
Lanes = { scope = "kernel", type = "u8", max = 7, formula = 'Unit.column("Cost") * (Width + 1)' }
Cost = { scope = "row", type = "u8" }
[enums.Unit]
scope = "row"
members = { alu.columns.Cost = 1, mul.columns.Cost = 2, div.columns.Cost = 3 }
subsets = { Slow.where = "Cost > 1", Last.members = ["alu", "div"] }
[properties.Feature]
members = { a = {}, b.implies = ["a"], c.conflicts = ["b"], both.implied_by_all = ["a", "c"] }
subsets.Late.members = ["c", "both"]
[properties.Form]
ir = true
members = { p = {} }
[presets.wide.values]
Width = 2
[targets.chip]
presets = ["wide"]
values = { Unit = "mul" }
[passes]
add.adds = ["p"]
remove.removes = ["p"]
"#;

const ATOMS: [&str; 14] = [
    "Fast",
    "Fast.is_set()",
    "Width.is_set()",
    "Width < 1",
    "Width % 2 == 0",
    "Lanes > 3",
    "Lanes >> 1 == Width",
    r#"Unit.is_in("Last")"#,
    r#"Unit.column("Cost") > Width + 1"#,
    r#"Features.has("a")"#,
    r#"Features.has("b")"#,
    r#"Features.has("both")"#,
    r#"Features.count("Late") == 1"#,
    "Features.len() > Width",
];

fn condition(random: &mut Rng) -> String {
    let mut atom =
        || format!("{}({})", ["", "!"][random.usize(..2)], ATOMS[random.usize(..ATOMS.len())]);
    let (a, b) = (atom(), atom());
    [format!("{a} && {b}"), format!("{a} || {b}"), a][random.usize(..3)].clone()
}

struct Case {
    text: String,
    /// Of the same definitions with no demand, so that no contract is broken.
    analysis: Analysis,
    folder: Folder,
}

impl Case {
    /// The steps are a splice of `add` and `remove`, `add` again, and a checkpoint that needs `p`.
    fn new(random: &mut Rng) -> Self {
        loop {
            let [r0, r1, r2, splice, remove, again, last] = [(); 7].map(|()| condition(random));
            let text = format!(
                "{DEFINITIONS}[rules]
                r0.check = '{r0}'
                r1.check = '!({r1}) || Shared'
                r2.check = '!Shared || {r2}'
                [pipelines]
                inner = {{ abstract = true, steps = ['add', {{ pass = 'remove', when = '{remove}' }}] }}
                outer.steps = [
                    {{ pipeline = 'inner', when = '{splice}' }},
                    {{ pass = 'add', when = '{again}' }},
                    {{ id = 'last', requires = [], when = '{last}' }},
                ]\n"
            );
            let analysis = analyze(Path::new("r.toml"), &OneFile(&text));
            if analysis.is_valid() {
                return Self { folder: Folder::with("r.toml", &text), text, analysis };
            }
        }
    }

    fn resolve(&self, target: Option<&str>, text: &str) -> DynamicConfig<'_> {
        let tables = &self.analysis.tables;
        let mut config = DynamicConfig::new(
            tables,
            target.and_then(|it| target::select(tables, it, &mut Report::default())),
        );
        stores::apply_unjudged(&mut config, text).unwrap();
        config
    }

    /// Every configuration that text gives with no target, valid or not.
    fn by_text(&self) -> Vec<DynamicConfig<'_>> {
        let choices: [&[&str]; 7] = [
            &["", "+a", "+b"],
            &["", "+c"],
            &["", "+both", "-both"],
            &["", "Width=-1", "Width=0", "Width=1", "Width=2"],
            &["", "Shared"],
            &["", "Unit=div"],
            &["", "Fast", "Fast=false"],
        ];
        let mut texts = vec![String::new()];
        for items in choices {
            texts = texts
                .iter()
                .flat_map(|text| items.iter().map(move |item| format!("{text},{item}")))
                .collect();
        }
        texts.iter().map(|text| self.resolve(None, text)).collect()
    }

    /// Every valid one, with those that take `set_default` or a write to one store.
    fn valid(&self) -> Vec<DynamicConfig<'_>> {
        let mut all = self.by_text();
        for (attribute, scope, values) in
            [(1, 0, &[255, 1, 2][..]), (2, 1, &[0, 1]), (4, 1, &[0, 1])]
        {
            for config in all.clone() {
                let store = config.views().as_ref()[scope];
                if attribute != 2 && store.is_set(store.locate(attribute).unwrap().1) {
                    continue;
                }
                for &value in values {
                    let mut other = config.clone();
                    other.views_mut().as_mut()[scope]
                        .apply(&[Edit { attribute, data: Data::Field(value) }], Source::Implicit);
                    stores::adopt_all(other.views_mut().as_mut());
                    all.push(other);
                }
            }
        }
        all.retain(is_valid);
        all
    }

    fn running(&self, config: &DynamicConfig<'_>) -> Vec<u16> {
        pipeline::selected_steps(&self.analysis.tables, 0, config.views().as_ref()).unwrap()
    }

    fn breaks_contract(&self, config: &DynamicConfig<'_>) -> bool {
        matches!(self.running(config)[..], [3] | [.., 1, 3])
    }

    fn json(&self, arguments: &str) -> Vec<serde_json::Value> {
        let output = self.folder.command(arguments).args(["--format", "json"]).output().unwrap();
        String::from_utf8(output.stdout)
            .unwrap()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

fn is_valid(config: &DynamicConfig<'_>) -> bool {
    stores::validate(config).is_ok()
}

/// Runs `judge` on each case, which must come out both ways.
fn for_each_case(judge: impl Fn(&Case, &mut Rng) -> bool) {
    let outcomes = BTreeSet::from_iter((0..SEEDS).map(|seed| {
        let random = &mut Rng::with_seed(seed);
        println!("seed {seed}");
        judge(&Case::new(random), random)
    }));
    assert_eq!(outcomes.len(), 2);
}

#[test]
fn the_proof_refuses_just_what_a_valid_configuration_breaks() {
    for_each_case(|case, _| {
        let text = case.text.replace("requires = []", "requires = ['p']");
        case.folder.write("r.toml", &text);
        let errors = case.json("check r.toml");
        assert_eq!(
            errors.is_empty(),
            !case.valid().iter().any(|it| case.breaks_contract(it)),
            "{text}"
        );
        if let Some(error) = errors.first() {
            assert_eq!(
                (&error["code"], &error["subject"]),
                (&"contract".into(), &"outer::last".into())
            );
            let shown = error["example"]["set"]
                .as_str()
                .map(|set| case.resolve(error["example"]["target"].as_str(), set));
            match shown {
                Some(config) => {
                    assert!(is_valid(&config) && case.breaks_contract(&config), "{text}")
                }
                None => assert!(
                    !case.by_text().iter().any(|it| is_valid(it) && case.breaks_contract(it))
                ),
            }
        } else {
            // What `steps` accepts, valid or not, breaks no contract.
            let tables = analyze(Path::new("r.toml"), &OneFile(&text)).tables;
            for config in case.by_text().iter().filter(|it| case.breaks_contract(it)) {
                assert!(
                    pipeline::running_steps(&tables, 0, config.views().as_ref()).is_err(),
                    "{text}"
                );
            }
        }
        errors.is_empty()
    });
}

#[test]
fn lint_finds_just_the_dead_members_and_steps() {
    for_each_case(|case, _| {
        let mut dead = BTreeSet::from(["a", "b", "c", "both"].map(|it| format!("Feature::{it}")));
        let steps = ["inner.add", "inner.remove", "add", "last"].map(|it| format!("outer::{it}"));
        dead.extend(steps.clone());
        for config in case.valid() {
            let Some(Value::Set(members)) = config.value(0) else { panic!("it is a set") };
            dead.retain(|subject| !members.iter().any(|it| *subject == format!("Feature::{it}")));
            dead.retain(|subject| {
                !case.running(&config).iter().any(|&at| *subject == steps[usize::from(at)])
            });
        }
        let findings = case.json("lint r.toml");
        let found =
            findings.iter().filter(|it| it["code"] == "dead-member" || it["code"] == "dead-step");
        assert_eq!(
            BTreeSet::from_iter(found.map(|it| it["subject"].as_str().unwrap().to_owned())),
            dead,
            "{}",
            case.text
        );
        dead.is_empty()
    });
}

#[test]
fn find_answers_just_when_some_text_does() {
    for_each_case(|case, random| {
        let goal = format!("({}) && ({})", condition(random), condition(random));
        let asked = attrium_solve::analyze_with_query(
            Path::new("r.toml"),
            &OneFile(&case.text),
            Some((&goal, attrium_codegen::model::QuerySubject::Configuration)),
        );
        let query =
            asked.tables.get(asked.tables.get(attrium_engine::tables::root::QUERY).unwrap());
        let meets = |it: &DynamicConfig<'_>| {
            is_valid(it) && Frame::new(&asked.tables, it.views().as_ref()).holds(query).unwrap()
        };
        let exists = case.by_text().iter().any(meets);
        let run = crate::folder::finish(
            case.folder.command("find r.toml").arg(&goal),
            i32::from(!exists),
        );
        assert!(!exists || meets(&case.resolve(None, &run.stdout)), "{goal}\n{}", case.text);
        exists
    });
}

#[test]
fn cover_has_each_pair_that_some_text_gives() {
    let pairs = |config: &DynamicConfig<'_>| {
        let Some(Value::Set(members)) = config.value(0) else { panic!("it is a set") };
        let mut row = Vec::from(
            ["a", "b", "c", "both"].map(|it| format!("{it}={}", members.contains(&it.into()))),
        );
        row.extend((1..5).map(|id| format!("{id}={}", config.value(id).unwrap())));
        // No expression need compare `Width` with a neighbour of 1.
        row.retain(|it| it != "1=1");
        BTreeSet::from_iter(
            row.iter().flat_map(|a| row.iter().map(move |b| (a.clone(), b.clone()))),
        )
    };
    for_each_case(|case, _| {
        let possible =
            BTreeSet::from_iter(case.by_text().iter().filter(|it| is_valid(it)).flat_map(pairs));
        let lines = Vec::from_iter(
            case.folder.output("cover r.toml").lines().map(|line| case.resolve(None, line)),
        );
        assert!(lines.iter().all(is_valid));
        assert_eq!(BTreeSet::from_iter(lines.iter().flat_map(pairs)), possible, "{}", case.text);
        possible.contains(&("b=true".into(), "2=true".into()))
    });
}

#[test]
fn diff_shows_a_text_just_when_one_is_now_refused() {
    for_each_case(|old, random| {
        let (text, analysis) = loop {
            let rule = format!(
                "[rules]\nmore.check = '({}) || ({})'",
                condition(random),
                condition(random)
            );
            let text = old.text.replace("[rules]", &rule);
            let analysis = analyze(Path::new("r.toml"), &OneFile(&text));
            if analysis.is_valid() {
                break (text, analysis);
            }
        };
        let new = Case { folder: Folder::empty(), text, analysis };
        old.folder.write("new.toml", &new.text);
        let is_refused = old
            .by_text()
            .iter()
            .zip(&new.by_text())
            .any(|(old, new)| is_valid(old) && !is_valid(new));
        let report = old.folder.output("diff r.toml new.toml");
        // A target's values are not set, so one may show more.
        assert!(
            report.contains("now refused") == is_refused || report.contains("--target chip"),
            "{report}\n{}",
            new.text
        );
        is_refused
    });
}
