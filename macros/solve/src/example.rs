//! Finding a short text that shows something, and replaying it through the engine.

use attrium_codegen::diagnostic::{Diagnostic, Example};
use attrium_codegen::dynamic::DynamicConfig;
use attrium_codegen::model::Item;

use super::{Answer, Bit, Solver, Space, Start, Undecided};

/// Whether the engine sees in a configuration what the solver was asked for.
type Check<'c> = &'c dyn Fn(&DynamicConfig<'_>) -> bool;

/// How a user can come by a configuration.
pub enum Reach<'r> {
    Text(Example, DynamicConfig<'r>),
    /// It takes `set_default`, or stores that differ in an attribute of several scopes.
    OnlyCode,
}

impl Reach<'_> {
    /// Says how to come by a configuration that shows the fault.
    pub fn illustrate(self, diagnostic: &mut Diagnostic) {
        match self {
            Reach::Text(example, _) => {
                diagnostic.note(&format!("for example, with {example}"));
                diagnostic.example = Some(example);
            }
            Reach::OnlyCode => {
                diagnostic.note(
                    "no target and text give such a configuration, but code can: through `set_default`, or by writing to one scope's store",
                );
            }
        }
    }
}

impl Start<'_> {
    /// Items that make all of `needed` true and pass `check`, of which none can be left out.
    pub fn shortest_text(
        &self,
        solver: &mut Solver,
        needed: &[Bit],
        check: &dyn Fn(&[String], &DynamicConfig<'_>) -> bool,
    ) -> Answer<Option<Vec<String>>> {
        let needed = [needed, &[self.is_reachable]].concat();
        let mut kept = self.brevity();
        if !solver.solve_preferring(&needed, &mut kept)? {
            return Ok(None);
        }
        let mut model = solver.model();
        if solver.solve_preferring(&[needed, kept].concat(), &mut self.smallness(&model))
            == Ok(true)
        {
            model = solver.model();
        }
        let mut items = self.items(&solver.circuit, &model)?;
        let works =
            |items: &[String]| self.replay(items).is_some_and(|config| check(items, &config));
        if !works(&items) {
            return Err(Undecided);
        }
        // Once one item has gone, another that was needed may no longer be.
        let mut before = usize::MAX;
        while items.len() < before {
            before = items.len();
            for at in (0..items.len()).rev() {
                if works(&[&items[..at], &items[at + 1..]].concat()) {
                    items.remove(at);
                }
            }
        }
        Ok(Some(items))
    }
}

impl Space<'_> {
    /// A way to a configuration in which all of `needed` are true, which some model has shown
    /// that they can be. It has a target only if it needs one.
    pub fn example(
        &self,
        solver: &mut Solver,
        needed: &[Bit],
        check: Check<'_>,
    ) -> Answer<Reach<'_>> {
        let registry = self.registry;
        let no_target = (!registry.requires_target).then_some(None);
        let mut found = None;
        for target in no_target.into_iter().chain(registry.selectable_targets().map(Some)) {
            let config = DynamicConfig::new(self.tables, target.map(|id| id.0));
            let start = Start::new(self, config, &mut solver.circuit);
            if let Some(items) = start.shortest_text(solver, needed, &|_, config| check(config))? {
                found = start.replay(&items).map(|config| (target, items, config));
                break;
            }
            // Text can give any value, so a target matters only to what is set.
            if self.asked_flags.is_empty() {
                break;
            }
        }
        match found {
            Some((target, items, config)) => {
                let target = target.map(|id| registry.name(Item::Target(id)).into());
                Ok(Reach::Text(Example { target, set: items.join(", ") }, config))
            }
            // There is nothing to replay, so the model must be beyond doubt.
            None if solver.circuit.is_cautious => Err(Undecided),
            None => Ok(Reach::OnlyCode),
        }
    }
}
