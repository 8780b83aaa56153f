//! Sets of a group's members.

use std::hint::black_box;

use criterion::Bencher;

pub const SETS: usize = 512;

/// Pairs of sets, and a member, by position. A set has about a quarter of the members, and every
/// other one is a subset of its partner.
pub fn cases(size: usize) -> Vec<(Vec<usize>, Vec<usize>, usize)> {
    let mut rng = fastrand::Rng::with_seed(2);
    let case = |_| {
        let [first, mut second] =
            [(); 2].map(|()| Vec::from_iter((0..size).filter(|_| rng.u8(..4) == 0)));
        if rng.bool() {
            second.extend(&first);
        }
        (first, second, rng.usize(..size))
    };
    (0..SETS).map(case).collect()
}

/// Takes eight cases at a time, or where the loop falls in a cache line would decide the race.
pub fn routine<C, T>(cases: &[C], work: impl Fn(&C) -> T) -> impl FnMut(&mut Bencher<'_>) {
    move |bencher| {
        bencher.iter(|| {
            for eight in black_box(cases).as_chunks::<8>().0 {
                for case in eight {
                    black_box(work(case));
                }
            }
        });
    }
}

/// Enables a member as LLVM and rustc do, but stops at those that are there.
pub fn walk<const N: usize>(set: &mut [u64; N], member: usize, implies: &[&[u16]]) {
    if set[member / 64] >> (member % 64) & 1 == 0 {
        set[member / 64] |= 1 << (member % 64);
        implies[member].iter().for_each(|&next| walk(set, next.into(), implies));
    }
}

macro_rules! sets {
    ($table:ident, $subject:ident, $group:ident, [$($variant:ident $name:literal)*], $implies:expr) => {{
        use $crate::sets::{SETS, cases, routine, walk};

        #[derive(enumset::EnumSetType)]
        enum Peer {
            $($variant,)*
        }
        const SIZE: usize = $group::ALL.len();
        let (peers, cases) = ([$(Peer::$variant),*], cases(SIZE));
        let ours = Vec::from_iter(cases.iter().map(|(first, second, member)| {
            let set = |set: &[usize]| attrium::Set::from_iter(set.iter().map(|&at| $group::ALL[at]));
            (set(first), set(second), $group::ALL[*member])
        }));
        let theirs = Vec::from_iter(cases.iter().map(|(first, second, member)| {
            let set = |set: &[usize]| enumset::EnumSet::<Peer>::from_iter(set.iter().map(|&at| peers[at]));
            (set(first), set(second), peers[*member])
        }));
        let work = |what| format!("set, {what}, {SIZE} members (`{}`)", $subject);

        if $subject != "group_300" {
            sets!(@race $table, work("`contains`"), ours, theirs, |case| case.0.contains(case.2));
            sets!(@race $table, work("union"), ours, theirs, |case| case.0 | case.1);
            sets!(@race $table, work("subset"), ours, theirs, |case| case.0.is_subset(case.1));
            sets!(@race $table, work("iterate"), ours, theirs, |case| for member in case.0 {
                std::hint::black_box(member);
            });
        }
        static IMPLIES: [&[u16]; SIZE] = $implies;
        if $subject != "group_250" && IMPLIES.iter().any(|implies| !implies.is_empty()) {
            let enable = |case: &(_, _, $group)| {
                let mut set = attrium::Set::empty();
                set.enable(case.2);
                set
            };
            let depth_first = |case: &(_, _, Peer)| {
                let mut set = [0; SIZE.div_ceil(64)];
                walk(&mut set, case.2 as usize, &IMPLIES);
                set
            };
            $table.race(&work("`enable`"), SETS, &mut [
                ("attrium", &mut routine(&ours, enable)),
                ("a depth-first walk", &mut routine(&theirs, depth_first)),
            ]);
        }
    }};
    (@race $table:ident, $work:expr, $ours:ident, $theirs:ident, $operation:expr) => {
        $table.race(&$work, SETS, &mut [
            ("attrium", &mut routine(&$ours, $operation)),
            ("enumset", &mut routine(&$theirs, $operation)),
        ]);
    };
}
