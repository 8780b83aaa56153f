//! Running passes under their contracts.

use attrium::{Error, Set};
use attrium_tests::assert_refused;
use attrium_tests::dsp::*;

/// Runs the pipeline, with passes that do nothing but for `body`.
fn compile(
    target: Target,
    mut module: Set<Form>,
    body: impl Fn(Pass, &mut Set<Form>),
) -> Result<(Vec<Pass>, Set<Form>), Error> {
    let mut passes = Vec::new();
    for step in Pipeline::Compile.steps(&Config::for_target(target))? {
        step.run(&mut module, |pass, module| {
            passes.push(pass);
            body(pass, module);
            Ok::<_, Error>(())
        })?;
    }
    Ok((passes, module))
}

fn vectorize(pass: Pass, module: &mut Set<Form>) {
    if pass == Pass::Vectorize {
        module.enable(Form::WideVectors);
    }
}

#[test]
fn the_target_chooses_the_passes() {
    use Pass::*;
    let floats = Form::set_of(&[Form::Floats]);
    let (passes, module) = compile(Target::Tiny, floats, vectorize).unwrap();
    assert_eq!(passes, [Vectorize, Scalarize, Soften, Schedule, Emit]);
    assert_eq!(module.to_string(), "{Scheduled}");
    let (passes, module) = compile(Target::Radar, floats, vectorize).unwrap();
    assert_eq!(passes, [Vectorize, Schedule, Emit]);
    assert_eq!(module.to_string(), "{Floats, Vectors, WideVectors, Scheduled}");
}

#[test]
fn a_checkpoint_has_no_pass() {
    let step = Pipeline::Compile.steps(&Config::default()).unwrap()[3];
    assert_eq!((step.pass(), step.id()), (None, Some("lowered")));
    let result = step.run(&mut Form::set_of(&[Form::Floats]), |_, _| Ok::<_, Error>(()));
    assert_refused!(result, "lowered", "forbids `Floats`");
}

#[test]
fn the_first_step_checks_the_entry() {
    let scheduled = Form::set_of(&[Form::Scheduled]);
    assert_refused!(compile(Target::Tiny, scheduled, vectorize), "`compile`", "`Scheduled`");
}

#[test]
fn a_pass_that_breaks_its_contract_is_named() {
    let adds = |_, module: &mut Set<Form>| module.enable(Form::Floats);
    assert_refused!(compile(Target::Radar, Set::empty(), adds), "`vectorize`", "`Floats`");
    let removes = |_, module: &mut Set<Form>| module.disable(Form::Scheduled);
    assert_refused!(compile(Target::Radar, Set::empty(), removes), "`schedule`", "`Scheduled`");
}

#[test]
fn one_pass_runs_under_its_contract() {
    let mut module = Form::set_of(&[Form::Vectors, Form::Floats]);
    let before = module;
    let result = Pass::Soften.run(&mut module, |_| -> Result<(), Error> { unreachable!() });
    assert_refused!(result, "pass `soften` forbids `Vectors`");
    assert_eq!(module, before);
    assert_eq!(Pass::Soften.contract().removes().to_string(), "{Floats}");
    assert_refused!(Pass::Schedule.run(&mut module, |_| Err(Error::new("no slot"))), "no slot");
}

#[test]
fn no_step_runs_if_a_condition_has_no_value() {
    assert_refused!(Pipeline::Unrolled.steps(&Config::default()), "16 / Unroll", "zero");
}

#[test]
fn steps_refuses_whatever_validate_refuses() {
    mod exclusive {
        attrium::registry!("registries/exclusive.toml");
    }
    let mut config = exclusive::Config::default();
    config.apply("Early").unwrap();
    assert_eq!(exclusive::Pipeline::Main.steps(&config).unwrap().len(), 1);
    config.apply("Other").unwrap();
    assert_refused!(exclusive::Pipeline::Main.steps(&config), "rule `unrelated` is broken");
    config.apply("Late").unwrap();
    assert_refused!(exclusive::Pipeline::Main.steps(&config), "rule `not-both` is broken");
}
