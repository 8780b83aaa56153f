//! Generated enums, subsets and tables.

use attrium_tests::assert_refused;
use attrium_tests::dsp::*;

#[test]
fn a_member_goes_by_its_name_aliases_and_code() {
    assert_eq!(Rounding::ALL, [Rounding::Nearest, Rounding::Zero, Rounding::_2away]);
    assert_eq!((Rounding::Nearest.doc(), Rounding::Zero.doc()), ("Ties go to even.", ""));
    assert_eq!(format!("{0:>6} {0:?}", Rounding::_2away), " 2away _2away");
    assert_eq!("truncate".parse(), Ok(Rounding::Zero));
    assert_refused!("zer".parse::<Rounding>(), "did you mean `zero`?");
    assert_eq!((Rounding::Zero.code(), Rounding::from_code(-1)), (3, Some(Rounding::_2away)));
    assert_eq!((Rounding::from_code(1), Rounding::from_name("Zero")), (None, None));
}

#[test]
fn a_subset_has_its_parents_order_and_discriminants() {
    assert_eq!(Modern::ALL, [Modern::G2, Modern::G4]);
    assert_eq!(Modern::G4 as u8, Generation::G4 as u8);
    assert_eq!(
        (Generation::from(Latest::G4), Modern::from(Latest::G4)),
        (Generation::G4, Modern::G4)
    );
    assert_eq!(Modern::try_from(Generation::G2), Ok(Modern::G2));
    assert_refused!(Modern::try_from(Generation::G3), "`g3` is not in the subset `Modern`");
    assert_eq!((Modern::from_name("g4"), Modern::from_name("g3")), (Some(Modern::G4), None));
}

#[test]
fn a_tables_member_has_its_columns() {
    let (nop, mac) = (Opcode::Nop.attrs(), Opcode::Mac.attrs());
    assert_eq!((nop.get(op::CYCLES), nop.is_set(op::CYCLES)), (1, false));
    assert_eq!(mac.to_string(), r#"Cycles=2, Needs={mul, mac}, Mnemonic="mac.w""#);
    assert_refused!(Config::default().apply("Cycles=3"), "not part of a configuration");
}

#[test]
fn an_abstract_target_is_no_member_of_target() {
    assert_eq!(Target::ALL, [Target::Tiny, Target::Audio, Target::Radar]);
    assert_eq!((Target::from_name("a1"), Target::from_name("base")), (Some(Target::Audio), None));
    assert_refused!("base".parse::<Target>(), "abstract");
}
