//! The meaning of each operator, and the limits on formulas and splices.

use attrium_codegen::dynamic::DynamicConfig;
use attrium_engine::Value;
use attrium_engine::stores;

use crate::folder::load;

/// The result of a formula, or why it has none.
fn result(formula: &str) -> Result<Value, String> {
    let analysis = load(&format!("attributes.R = {{ type = 'i64', formula = '{formula}' }}"))?;
    Ok(analysis.tables.attribute(0).default_value())
}

#[test]
#[expect(clippy::precedence, reason = "precedence is what is tested")]
fn integer_operators_mean_what_they_do_in_rust() {
    macro_rules! agree {
        ($($expression:expr),*) => {
            $(assert_eq!(result(stringify!($expression)), Ok(Value::Int($expression)));)*
        };
    }
    agree!(1 | 6 ^ 3 & 5, 1 << 2 + 3, -7 >> 1, -8 & 0xff, 5 ^ -1, 12 & 3 << 2, -1 << 63);
    agree!(
        if 6 & 3 == 2 { 1 } else { 8 / (3 - 1) } + 4,
        2 * if false {
            1
        } else if true {
            2
        } else {
            3
        }
    );
    assert_eq!(result("3.min(9).max(1 + 4) - (-2).min(0)"), Ok(Value::Int(7)));
}

#[test]
fn a_shift_is_undefined_past_its_range_but_only_in_the_chosen_arm() {
    for (formula, cause) in
        [("1 << 128", "shift count"), ("1 >> -1", "shift count"), ("1 << 127", "overflow")]
    {
        assert!(result(formula).unwrap_err().contains(cause), "{formula}");
        assert_eq!(result(&format!("if true {{ 1 }} else {{ {formula} }}")), Ok(Value::Int(1)));
    }
}

#[test]
fn a_formula_is_known_not_to_fail_from_the_results_of_those_that_it_reads() {
    let can_fail = |key: &str, narrow: u8| {
        let analysis = load(&format!(
            "[attributes]
            Rows = {{ type = 'u8', formula = '200 / Twice' }}
            Twice = {{ type = 'u16', formula = '2 * Width' }}
            Width = {{ type = 'u8', {key} = 'if IsWide {{ {narrow} }} else {{ 32 }}' }}
            IsWide.type = 'bool'"
        ));
        analysis.unwrap().tables.attribute(0).formula().unwrap().can_fail
    };
    assert!(!can_fail("formula", 64));
    assert!(can_fail("formula", 0) && can_fail("default_formula", 64));
}

#[test]
fn a_chain_of_else_if_is_one_level_and_if_may_name_an_attribute() {
    assert_eq!(result(&("if false { 0 } else ".repeat(100) + "{ 9 }")), Ok(Value::Int(9)));
    load("attributes.if.type = 'u8'\nrules.r.check = 'if == 0'").unwrap();
}

#[test]
fn a_write_reaches_the_end_of_a_long_chain_of_formulas() {
    let links = (1..20_000)
        .rev()
        .map(|at| format!("A{at} = {{ type = 'u32', formula = 'A{} + 1' }}\n", at - 1));
    let tables = load(&format!("[attributes]\n{}A0.type = 'u32'", links.collect::<String>()))
        .unwrap()
        .tables;
    let mut config = DynamicConfig::new(&tables, None);
    stores::apply(&mut config, "A0=5").unwrap();
    assert_eq!(config.value(0), Some(Value::Int(20_004)));
}

#[test]
fn splices_are_counted_before_they_are_expanded() {
    let nested = |depth: usize, step: &str| {
        let levels = (1..=depth)
            .map(|at| format!("p{at}.steps = [{}]\n", step.replace('#', &format!("p{}", at - 1))));
        load(&format!(
            "passes.a = {{}}\n[pipelines]\np0.steps = ['a']\n{}",
            levels.collect::<String>()
        ))
        .map(drop)
    };
    nested(32, "{ pipeline = '#' }").unwrap();
    assert!(nested(33, "{ pipeline = '#' }").unwrap_err().contains("limit of 32 deep"));
    let doubled = nested(32, "{ pipeline = '#', id = 'l' }, { pipeline = '#', id = 'r' }");
    assert!(doubled.unwrap_err().contains("more steps than the limit of 65535"));
}
