//! `Set`, by example and against a plain model.

use std::collections::BTreeSet;

use attrium::{Member, Set};
use attrium_tests::dsp::Unit;
use attrium_tests::groups::{Of1, Of64, Of65, Of300};
use attrium_tests::{assert_refused, relations, seeded};
use proptest::prelude::*;
use proptest::sample::Index;

#[test]
fn a_set_is_as_small_as_its_group_allows() {
    let sizes = [size_of::<Set<Of1>>(), size_of::<Set<Of64>>(), size_of::<Set<Of65>>()];
    assert_eq!((sizes, size_of::<Set<Of300>>()), ([1, 8, 16], 40));
}

#[test]
fn set_of_holds_exactly_its_members() {
    const ENDS: Set<Of300> = Of300::set_of(&[Of300::M299, Of300::M0, Of300::M64]);
    assert_eq!(ENDS.to_string(), "{m0, m64, m299}");
}

#[test]
fn parsing_enables() {
    for text in ["{vector, mac}", "[simd,mac]", "simd, mac"] {
        assert_eq!(text.parse::<Set<Unit>>().unwrap().to_string(), "{mul, mac, simd, simd-mac}");
    }
    assert_refused!("{sind}".parse::<Set<Unit>>(), "did you mean `simd`?");
}

#[test]
fn validate_finds_gaps_conflicts_and_missing_conclusions() {
    let validate = |members| Unit::set_of(members).validate();
    assert_refused!(validate(&[Unit::Mac]), "`mac` implies `mul`, which is missing");
    assert_refused!(validate(&[Unit::Mul, Unit::SoftFloat, Unit::Fpu]), "conflicts with");
    assert_refused!(validate(&[Unit::Mul, Unit::Mac, Unit::Simd]), "`simd-mac` is missing");
    validate(&[Unit::Mul, Unit::Mac]).unwrap();
}

/// A set as the format defines it, with no precomputed rows.
struct Model {
    members: BTreeSet<usize>,
    size: usize,
}

impl Model {
    fn reached(member: usize) -> BTreeSet<usize> {
        relations::implies(member).into_iter().flat_map(Self::reached).chain([member]).collect()
    }

    fn premises(&self, member: usize) -> Vec<usize> {
        if self.size == 64 { Vec::new() } else { relations::premises(member) }
    }

    fn is_due(&self, member: usize) -> bool {
        let premises = self.premises(member);
        let is_there = |member| self.members.contains(member);
        !is_there(&member) && !premises.is_empty() && premises.iter().all(is_there)
    }

    fn enable(&mut self, member: usize) {
        let added = &Self::reached(member) - &self.members;
        self.members.extend(&added);
        for other in 0..self.size {
            if self.is_due(other) && self.premises(other).iter().any(|one| added.contains(one)) {
                self.enable(other);
            }
        }
    }

    fn is_valid(&self) -> bool {
        self.members.iter().all(|&member| Self::reached(member).is_subset(&self.members))
            && !(0..self.size).any(|member| self.is_due(member))
    }
}

fn agrees<P: Member>(all: &[P], edits: &[(u8, Index)], others: &[Index]) {
    let listed = |members: &BTreeSet<usize>| members.iter().map(|&at| all[at]).collect::<Vec<_>>();
    let (mut set, mut model) = (Set::empty(), Model { members: BTreeSet::new(), size: all.len() });
    let others: BTreeSet<usize> = others.iter().map(|at| at.index(all.len())).collect();
    let other = Set::from_iter(listed(&others));
    for (edit, at) in edits {
        let at = at.index(all.len());
        let members = &mut model.members;
        match edit {
            0 => _ = (set.insert(all[at]), members.insert(at)),
            1 => _ = (set.remove(all[at]), members.remove(&at)),
            2 => (set, *members) = (set | other, &*members | &others),
            3 => (set, *members) = (set & other, &*members & &others),
            4 => (set, *members) = (set - other, &*members - &others),
            5..8 => {
                set.disable(all[at]);
                members.retain(|&member| !Model::reached(member).contains(&at));
            }
            _ => {
                set.enable(all[at]);
                model.enable(at);
            }
        }
        let members = &model.members;
        assert_eq!(set.iter().collect::<Vec<_>>(), listed(members));
        assert_eq!(set.iter().fold(0, |count, _| count + 1), members.len());
        assert_eq!((set.len(), set.iter().len()), (members.len(), members.len()));
        assert_eq!(
            (set.is_empty(), set.contains(all[at])),
            (members.is_empty(), members.contains(&at))
        );
        assert_eq!(set.is_subset(other), members.is_subset(&others));
        assert_eq!(set.validate().is_ok(), model.is_valid());
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_set_agrees_with_the_model_under_any_edits(
        edits in prop::collection::vec((0..20_u8, any::<Index>()), 1..60),
        others in prop::collection::vec(any::<Index>(), 0..40),
    ) {
        agrees(Of1::ALL, &edits, &others);
        agrees(Of64::ALL, &edits, &others);
        agrees(Of65::ALL, &edits, &others);
        agrees(Of300::ALL, &edits, &others);
    }
}
