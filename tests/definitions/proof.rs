//! The pipeline proof, against trying every configuration, input and choice of `may_add`.
//!
//! A set of the four properties is a mask here, and nothing below uses the engine.

use std::cell::Cell;
use std::collections::BTreeSet;

use attrium_tests::seeded;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::folder::load;

const PREAMBLE: &str = "
    attributes = { A.type = 'bool', B.type = 'bool', N.type = 'u8', F.type = 'Feature' }
    properties.Feature.members = { narrow = {}, wide.implies = ['narrow'] }
    properties.Form.ir = true
    properties.Form.members = { p0 = {}, p1.implies = ['p0'], p2.implies = ['p1'], p3 = {} }
";

/// What enabling each property brings in.
const CLOSURES: [u8; 4] = [0b0001, 0b0011, 0b0111, 0b1000];

#[derive(Clone, Copy)]
struct Configuration {
    a: bool,
    b: bool,
    n: u8,
    /// How many of `narrow` and `wide` it has.
    features: u8,
}

type Condition = (&'static str, fn(Configuration) -> bool);

const CONDITIONS: [Condition; 13] = [
    ("A", |c| c.a),
    ("!A", |c| !c.a),
    ("A && B", |c| c.a && c.b),
    ("A == B", |c| c.a == c.b),
    ("!(B || N == 1)", |c| !(c.b || c.n == 1)),
    ("N == 1", |c| c.n == 1),
    ("1 != N", |c| c.n != 1),
    ("N == 2", |c| c.n == 2),
    (r#"F.has("wide")"#, |c| c.features == 2),
    (r#"F.has("narrow")"#, |c| c.features > 0),
    (r#"!F.has("wide") || A"#, |c| c.features < 2 || c.a),
    ("N > 1", |c| c.n > 1),
    ("N < 3", |c| c.n < 3),
];

#[derive(Debug)]
struct Step {
    when: Option<usize>,
    /// `requires`, `forbids`, `removes`, `adds` and `may_add`.
    lists: [u8; 5],
}

#[derive(Debug)]
struct Pipeline {
    has: u8,
    may_have: u8,
    steps: Vec<Step>,
}

fn members(set: u8) -> impl Iterator<Item = usize> {
    (0..4).filter(move |member| set >> member & 1 != 0)
}

fn enabled(set: u8, added: u8) -> u8 {
    members(added).fold(set, |set, member| set | CLOSURES[member])
}

/// Each set that comes of enabling any of what `optional` takes in.
fn choices(set: u8, optional: u8) -> impl Iterator<Item = u8> {
    (0..16).map(move |choice| enabled(set, choice & enabled(0, optional)))
}

impl Pipeline {
    fn holds_under(&self, configuration: Configuration) -> bool {
        let mut states: BTreeSet<u8> = choices(enabled(0, self.has), self.may_have).collect();
        let runs = |step: &&Step| step.when.is_none_or(|when| CONDITIONS[when].1(configuration));
        self.steps.iter().filter(runs).all(|step| {
            let [requires, forbids, removes, adds, may_add] = step.lists;
            let holds =
                states.iter().all(|state| state & requires == requires && state & forbids == 0);
            let lost: u8 =
                (0..4).map(|member| u8::from(CLOSURES[member] & removes != 0) << member).sum();
            states = states
                .iter()
                .flat_map(|state| choices(enabled(state & !lost, adds), may_add))
                .collect();
            holds
        })
    }

    fn always_holds(&self) -> bool {
        (0..48).all(|at| {
            self.holds_under(Configuration {
                a: at & 1 != 0,
                b: at & 2 != 0,
                n: at / 4 % 4,
                features: at / 16,
            })
        })
    }

    fn to_toml(&self) -> String {
        let list = |set| Vec::from_iter(members(set).map(|member| format!("p{member}")));
        let (mut passes, mut steps) = (String::new(), String::new());
        for (at, step) in self.steps.iter().enumerate() {
            for (key, set) in
                ["requires", "forbids", "removes", "adds", "may_add"].iter().zip(step.lists)
            {
                passes += &format!("passes.s{at}.{key} = {:?}\n", list(set));
            }
            let when = step.when.map(|when| format!(", when = '{}'", CONDITIONS[when].0));
            steps += &format!("{{ pass = 's{at}'{} }}, ", when.unwrap_or_default());
        }
        let (has, may_have) = (list(self.has), list(self.may_have));
        format!(
            "{PREAMBLE}{passes}[pipelines.p]\nhas = {has:?}\nmay_have = {may_have:?}\nsteps = [{steps}]"
        )
    }
}

fn pipeline() -> impl Strategy<Value = Pipeline> {
    let set = |empty: u32| prop_oneof![empty => Just(0), 3 => (0..4).prop_map(|at| 1_u8 << at), 1 => 0..16_u8];
    let when = prop_oneof![1 => Just(None), 5 => (0..CONDITIONS.len()).prop_map(Some)];
    let step = (when, [set(40), set(14), set(3), set(6), set(10)])
        .prop_map(|(when, lists)| Step { when, lists });
    (set(4), set(2), prop::collection::vec(step, 1..7))
        .prop_map(|(has, may_have, steps)| Pipeline { has, may_have, steps })
}

#[test]
fn the_proof_accepts_just_what_always_holds() {
    let (proved, refused) = (Cell::new(0), Cell::new(0));
    let result = TestRunner::new(seeded(3000)).run(&pipeline(), |pipeline| {
        match load(&pipeline.to_toml()) {
            Ok(_) => {
                prop_assert!(pipeline.always_holds(), "unsound");
                proved.update(|count| {
                    count + usize::from(pipeline.steps.iter().any(|step| step.lists[..2] != [0, 0]))
                });
            }
            Err(refusal) => {
                prop_assert!(refusal.contains("for example, with"), "{refusal}");
                prop_assert!(!pipeline.always_holds(), "too cautious: {refusal}");
                refused.update(|count| count + 1);
            }
        }
        Ok(())
    });
    result.unwrap();
    assert!(proved.get() > 300 && refused.get() > 300, "{proved:?} {refused:?}");
}
