//! The laws on a large registry, where the engine works on whole batches and words.
//!
//! The same calls go to the generated code and to the interpreter, which must then hold the same
//! words. The interpreter can also evaluate each expression alone, and that is the model here.

mod registry;

use attrium::Store;
use attrium_codegen::OneFile;
use attrium_codegen::dynamic::DynamicConfig;
use attrium_engine::expression::Frame;
use attrium_engine::store::StoreRef;
use attrium_engine::stores::{self, ConfigStores, Stores};
use attrium_engine::{Error, merge, pipeline};
use attrium_tests::mixed::Random;

mod generated {
    include!(concat!(env!("OUT_DIR"), "/large.rs"));
}

/// Makes the call that `random` picks. Each side gets a copy of the same generator.
fn call<C: ConfigStores>(config: &mut C, earlier: &C, mut random: Random) -> Result<(), Error> {
    match random.below(8) {
        0 => stores::apply_preset(config, random.below(registry::PRESETS) as u16),
        1 => merge::merge(config, earlier),
        2 | 3 => {
            stores::unset(config, random.below(2 * (registry::PLAIN + registry::FORMULAS)) as u16)
        }
        _ => {
            let items = Vec::from_iter((0..=random.below(3)).map(|_| registry::item(&mut random)));
            stores::apply(config, &items.join(", ")).map(drop)
        }
    }
}

fn assert_is_current(store: StoreRef<'_>, device: StoreRef<'_>) {
    assert!(store.inputs().all(|input| store.is_current(&input, device)));
    for formula in store.tables.iter(store.tables.scope(store.scope).formulas) {
        let (ty, name) = (formula.ty, store.tables.attribute(formula.attribute).name());
        let remembered = store.data(ty, formula.remembered_slot());
        if let Some(expression) = store.followed(&formula) {
            assert_eq!(store.result(&formula, expression).as_ref(), Ok(&remembered), "{name}");
        }
        let forced = store.holding_force(formula.slot).map(|it| store.tables.forced_data(ty, &it));
        assert_eq!(store.data(ty, formula.slot), forced.unwrap_or(remembered), "{name}");
    }
}

fn broken_rules(stores: &[StoreRef<'_>]) -> Vec<String> {
    let (tables, frame) = (stores[0].tables, Frame::new(stores[0].tables, stores));
    let rules = stores.iter().flat_map(|store| tables.iter(tables.scope(store.scope).rules));
    let broken = rules.filter(|rule| frame.holds(rule.check) != Ok(true));
    broken.map(|rule| tables.str(rule.name).into()).collect()
}

#[test]
fn batches_and_masks_give_what_each_expression_gives_alone() {
    let tables = attrium_solve::analyze("large.toml".as_ref(), &OneFile(&registry::toml())).tables;
    assert!(tables.scope(1).batches.len() > 64 && !tables.scope(1).other_inputs.is_empty());
    let (mut compiled, mut interpreted) =
        (generated::Config::default(), DynamicConfig::new(&tables, None));
    let mut earlier = (compiled.clone(), interpreted.clone());
    let (mut refusals, mut invalid) = (0, 0);
    for seed in 0..1500 {
        let outcome = call(&mut compiled, &earlier.0, Random(seed));
        assert_eq!(outcome, call(&mut interpreted, &earlier.1, Random(seed)), "call {seed}");
        refusals += usize::from(outcome.is_err());
        if seed % 20 == 0 {
            earlier = (compiled.clone(), interpreted.clone());
        }

        let (ours, model) = (compiled.views(), interpreted.views());
        let model = model.as_ref();
        for (ours, &store) in ours.as_ref().iter().zip(model) {
            assert_eq!(ours.words, store.words, "call {seed}");
            assert_is_current(store, model[0]);
        }
        match pipeline::running_steps(compiled.tables(), 0, ours.as_ref()) {
            Ok(steps) => {
                assert_eq!(broken_rules(model), [""; 0]);
                assert_eq!(Ok(steps), pipeline::selected_steps(&tables, 0, model));
            }
            Err(error) => {
                let rules = error.faults().iter().filter_map(|fault| fault.rule());
                assert_eq!(Vec::from_iter(rules), broken_rules(model));
                invalid += 1;
            }
        }
    }
    assert!(refusals > 5 && (50..1450).contains(&invalid), "{refusals} refused, {invalid} invalid");
}

#[test]
fn a_refusal_that_is_read_later_tells_of_the_stores_as_they_were() {
    let (mut host, mut request) = (generated::Config::default(), generated::Config::default());
    request.apply("device1 = 3, kernel3 = 2").unwrap();
    let at_once = merge::covers(&host, &request).unwrap_err();
    let later = Store::covers(&host, &request).unwrap_err();
    host.apply("device1 = 5").unwrap();
    request.apply("device1 = 1").unwrap();

    let read = std::thread::scope(|threads| threads.spawn(|| later.to_string()).join().unwrap());
    assert!(read.contains("`device1` is not covered: the host has 0, and the request has 3"));
    assert_eq!(std::panic::catch_unwind(|| later.clone()).unwrap(), at_once);
}
