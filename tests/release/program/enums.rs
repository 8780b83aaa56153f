//! Enums, subsets, tables and sets.

use attrium::{Error, FaultKind, Member, Set, SetIter};

use crate::dsp::{Attr, MemoryOp, Op, Rounding, RoundingMode, SlowOp, Target, Unit, op};
use crate::support::{assert_same, kinds};

#[test]
fn names_and_codes() {
    const ALL: &[Rounding] = Rounding::ALL;
    assert!(ALL.is_sorted());
    let (name, doc): (&'static str, &'static str) = (ALL[0].name(), ALL[0].doc());
    assert_eq!((name, doc), ("nearest", "Ties go to even."));
    assert_eq!(Rounding::from_name("even"), Some(Rounding::Nearest));
    assert_eq!(Rounding::from_name("Nearest"), None);
    assert_eq!("chop".parse(), Ok(Rounding::Zero));
    assert_eq!(kinds("down".parse::<Rounding>()), [FaultKind::Name]);
    assert_eq!(format!("{:>4}|{:?}", Rounding::Ceiling, Rounding::Ceiling), "  up|Ceiling");

    assert_eq!((Rounding::Random.code(), Unit::Mac.code()), (i64::MAX, 11));
    assert_eq!((Rounding::from_code(-1), Rounding::from_code(1)), (Some(Rounding::Ceiling), None));

    assert_eq!(Attr::from_name("VectorWidth"), Some(Attr::Width));
    assert_eq!((Target::from_name("a1"), Target::from_name("base")), (Some(Target::Audio), None));
}

#[test]
fn a_match_needs_no_wildcard() {
    let mode = match RoundingMode::ALL[2] {
        RoundingMode::_3d | RoundingMode::Type | RoundingMode::SLMSize => None,
        RoundingMode::Sse4_2 => Some(RoundingMode::Sse4_2.name()),
    };
    let is_sold = match Target::ALL[0] {
        Target::Audio | Target::Radar => true,
        Target::Old => false,
    };
    assert_eq!((mode, is_sold), (Some("sse4.2"), true));
}

#[test]
fn subsets_and_tables() {
    assert_eq!(MemoryOp::ALL, [MemoryOp::Load, MemoryOp::Store]);
    assert_eq!(Op::from(MemoryOp::Store), Op::Store);
    assert_eq!(SlowOp::from(MemoryOp::Store), SlowOp::Store);
    assert_eq!(MemoryOp::try_from(SlowOp::Load), Ok(MemoryOp::Load));
    let refused: Result<MemoryOp, Error> = Op::Add.try_into();
    assert!(refused.is_err());
    assert_eq!(MemoryOp::from_name("add"), None);

    let row: &'static op::Attrs = MemoryOp::Load.attrs();
    assert_same(row, Op::Load.attrs());
    assert_eq!((row.get(op::CYCLES), row.get(op::PORTS)), (3, &[2, 3][..]));
    assert!(row.is_set(op::CYCLES) && !row.is_set(op::NEEDS));
    assert_eq!(row.target(), None);
}

#[test]
fn enable_and_disable_follow_implications() {
    let mut units = Set::<Unit>::empty();
    units.enable(Unit::Mac);
    units.enable(Unit::Vector);
    assert_eq!(units.to_string(), "{mul, mac, simd, simd-mac}");
    units.disable(Unit::Mac);
    assert_eq!(units.to_string(), "{mul, simd}");
    assert_eq!(units.validate(), Ok(()));

    units.remove(Unit::Mul);
    units.remove(Unit::Vector);
    units.insert(Unit::Mac);
    assert_eq!(kinds(units.validate()), [FaultKind::Set]);
    for text in ["{mac}", "[madd]", "mul, mac"] {
        assert_eq!(text.parse(), Ok(Unit::set_of(&[Unit::Mul, Unit::Mac])));
    }
}

#[test]
fn operators_touch_only_what_they_name() {
    const NONE: Set<Unit> = Set::empty();
    const LEFT: Set<Unit> = Unit::set_of(&[Unit::Mac, Unit::Fpu]);
    let right: Set<Unit> = [Unit::Fpu, Unit::Vector].into_iter().collect();
    assert_eq!((LEFT | right).to_string(), "{mac, simd, fpu}");
    assert_eq!((LEFT & right).to_string(), "{fpu}");
    assert_eq!((LEFT - right).to_string(), "{mac}");
    assert_eq!(NONE.to_string(), "{}");
    assert!(NONE.is_empty() && NONE.is_subset(LEFT) && !LEFT.is_subset(right));

    let mut units = LEFT;
    units |= right;
    units &= LEFT;
    units -= LEFT;
    assert_same(&units, &Set::default());
    units.extend(&LEFT);
    assert_same(&units, &LEFT);
}

#[test]
fn code_may_be_generic_over_a_group() {
    // `Member` brings these standard traits with it.
    fn names<P: Member>(set: Set<P>) -> Vec<String> {
        let iter: SetIter<P> = set.iter();
        assert_eq!(iter.len(), set.len());
        let mut members: Vec<P> = set.into_iter().collect();
        members.sort();
        assert_same(&members[0], &members[0]);
        assert!(set.contains(members[0]));
        members.iter().map(|member| format!("{member} {member:?}")).collect()
    }
    assert_eq!(names(Unit::set_of(&[Unit::Vector, Unit::Mul])), ["mul Mul", "simd Vector"]);
}
