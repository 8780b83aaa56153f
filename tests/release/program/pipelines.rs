//! Passes, contracts and pipelines.

use attrium::{Contract, Error, FaultKind, Set, Step};

use crate::dsp::{Config, Pass, Pipeline, Shape, Target, func};
use crate::support::kinds;

struct Module {
    properties: Set<Shape>,
    log: Vec<Pass>,
}

impl AsMut<Set<Shape>> for Module {
    fn as_mut(&mut self) -> &mut Set<Shape> {
        &mut self.properties
    }
}

#[derive(Debug, PartialEq)]
enum Failure {
    Attrium(Error),
    Mine,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Attrium(error)
    }
}

#[test]
fn a_pipeline_runs_its_steps() -> Result<(), Failure> {
    let mut module = Module { properties: Shape::set_of(&[Shape::Floats]), log: Vec::new() };
    let steps: Vec<Step<Pass>> = Pipeline::Compile.steps(&Config::for_target(Target::Audio))?;
    for step in &steps {
        step.run::<Module, Failure>(&mut module, |pass, module| {
            match pass {
                Pass::Vectorize => module.properties.enable(Shape::Vectors),
                Pass::Scalarize | Pass::Soften | Pass::Schedule | Pass::Emit => {}
            }
            module.log.push(pass);
            Ok(())
        })?;
    }
    assert_eq!(module.log, Pass::ALL);
    assert_eq!(module.properties.to_string(), "{Scheduled}");
    assert_eq!((steps[3].pass(), steps[3].id()), (None, Some("no-floats")));

    let outcome = Pass::Emit.run::<_, Failure>(&mut module, |_| Err(Failure::Mine));
    assert_eq!(outcome, Err(Failure::Mine));
    Ok(())
}

#[test]
fn a_broken_contract_is_a_fault() {
    let contract: Contract<Shape> = Pass::Emit.contract();
    assert_eq!(contract.requires(), Shape::set_of(&[Shape::Scheduled]));

    // A bare set can stand for a module.
    let mut module = Set::<Shape>::empty();
    assert_eq!(kinds(Pass::Emit.run(&mut module, |_| Ok(()))), [FaultKind::Contract]);
    let outcome = Pass::Schedule.run(&mut module, |module| {
        module.insert(Shape::Floats);
        Ok(())
    });
    assert_eq!(kinds(outcome), [FaultKind::Contract]);

    let first = Pipeline::Compile.steps(&Config::default()).unwrap()[0];
    let mut module = Shape::set_of(&[Shape::Vectors]);
    assert_eq!(kinds(first.run(&mut module, |_, _| Ok(()))), [FaultKind::Contract]);
}

#[test]
fn a_condition_may_be_undefined() {
    let mut config = Config::default();
    config.set(func::MEDIUM, 1).unwrap();
    assert_eq!(kinds(Pipeline::Finish.steps(&config)), [FaultKind::Rule]);
}
