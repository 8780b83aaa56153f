//! A table in both its forms, and the rows that any table may have.

use std::hint::black_box;

use attrium::{Error, Named, Store};
use fastrand::Rng;
use peers::Peer;

use crate::race::{Races, on_copies, repeated};

/// How many configurations a row goes through.
const CONFIGURATIONS: usize = 16;

pub struct Subject<'r, C, P> {
    races: &'r mut Races,
    name: &'static str,
    /// What has the values of the peer's default.
    start: C,
    pub rng: Rng,
    /// Valid configurations, each with 20 items applied.
    pub ours: Vec<C>,
    pub theirs: Vec<P>,
}

impl<'r, C: Store, P: Peer> Subject<'r, C, P> {
    pub fn new(races: &'r mut Races, name: &'static str, start: C) -> Self {
        let mut subject = Self {
            races,
            name,
            start,
            rng: Rng::with_seed(7),
            ours: Vec::new(),
            theirs: Vec::new(),
        };
        for _ in 0..CONFIGURATIONS {
            let (mut ours, mut theirs, mut items) = (subject.start.clone(), P::default(), 0);
            while items < 20 {
                // Where the defaults break some rules, it takes several items at once to mend them.
                let text = subject.text(if theirs.validate().is_ok() { 1 } else { 4 });
                let mut tried = theirs.clone();
                if tried.apply(&text).is_ok() && tried.validate().is_ok() {
                    ours.apply(&text).unwrap();
                    (theirs, items) = (tried, items + 1);
                }
            }
            assert_same(&ours, &theirs);
            subject.ours.push(ours);
            subject.theirs.push(theirs);
        }
        subject
    }

    /// Some random items.
    pub fn text(&mut self, items: usize) -> String {
        Vec::from_iter((0..items).map(|_| *self.rng.choice(P::ITEMS).unwrap())).join(", ")
    }

    pub fn race(
        &mut self,
        work: &str,
        mut ours: impl FnMut() -> f64,
        mut theirs: impl FnMut() -> f64,
    ) {
        self.races.race(&format!("{work} (`{}`)", self.name), &mut ours, &mut theirs);
    }

    /// A call that reads each configuration. `agree` compares the two answers.
    pub fn read<A, B>(
        &mut self,
        work: &str,
        ours: impl Fn(&C) -> A,
        theirs: impl Fn(&P) -> B,
        agree: impl Fn(A, B) -> bool,
    ) {
        let (configs, peers) = (self.ours.clone(), self.theirs.clone());
        for (config, peer) in configs.iter().zip(&peers) {
            assert!(agree(ours(config), theirs(peer)), "{work} on `{}`", self.name);
        }
        self.race(work, repeated(&configs, ours), repeated(&peers, theirs));
    }

    /// A call that writes each of `values` in turn to one configuration.
    pub fn write<V: Copy>(
        &mut self,
        work: &str,
        values: &[V],
        ours: impl Fn(&mut C, V),
        theirs: impl Fn(&mut P, V),
    ) {
        let (mut config, mut peer) = (self.start.clone(), P::default());
        for &value in values {
            ours(&mut config, value);
            theirs(&mut peer, value);
            assert_same(&config, &peer);
        }
        let values = values.repeat(64_usize.div_ceil(values.len()));
        self.race(
            work,
            repeated(&values, |&value| ours(black_box(&mut config), value)),
            repeated(&values, |&value| theirs(black_box(&mut peer), value)),
        );
    }

    /// A call that changes a copy of each configuration.
    pub fn change(&mut self, work: &str, ours: impl Fn(&mut C), theirs: impl Fn(&mut P)) {
        for (mut config, mut peer) in self.ours.clone().into_iter().zip(self.theirs.clone()) {
            ours(&mut config);
            theirs(&mut peer);
            assert_same(&config, &peer);
        }
        let (configs, peers) =
            (vec![self.ours.clone(); 16].concat(), vec![self.theirs.clone(); 16].concat());
        self.race(work, on_copies(&configs, ours), on_copies(&peers, theirs));
    }

    pub fn validate(&mut self, validate: impl Fn(&C) -> Result<(), Error>) {
        self.read("`validate`", validate, P::validate, |ours, theirs| {
            ours.is_ok() == theirs.is_ok()
        });
    }
}

/// Asserts that both have the same values, and that the same ones are set.
pub fn assert_same<C: Store, P: Peer>(ours: &C, theirs: &P) {
    assert_same_values(ours, theirs);
    let our_names = ours.iter_set().map(|(attr, _)| attr.name());
    assert_eq!(Vec::from_iter(our_names), Vec::from_iter(theirs.set_ids().map(|id| P::NAMES[id])));
}

pub fn assert_same_values<C: Store, P: Peer>(ours: &C, theirs: &P) {
    for (id, name) in P::NAMES.iter().enumerate() {
        let attr = C::Attr::from_name(name).unwrap();
        assert_eq!(format!("{:?}", ours.value(attr)), format!("{:?}", theirs.value(id)), "{name}");
    }
}
