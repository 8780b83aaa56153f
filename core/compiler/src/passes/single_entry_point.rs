//! Keeps one entry point and what it reaches.

use attrium_defs::Config;
use rustc_hash::FxHashSet;

use crate::Diagnostic;
use crate::ir::{FunctionId, Module};

#[derive(attrium::View)]
#[attrium(config = Config, scope = attrium_defs::compiler)]
struct Options {
    entry_point: String,
}

pub(super) fn run(module: &mut Module) -> Result<(), Diagnostic> {
    let Some(entry) = choose(module, &Options::from(&module.config).entry_point)? else {
        return Ok(());
    };
    let reached: FxHashSet<_> = module.reachable(entry).into_iter().collect();
    for function in
        module.functions().filter(|function| !reached.contains(function)).collect::<Vec<_>>()
    {
        module.destroy_function(function);
    }
    let unused = module.module_variables().filter(|&(pointer, ..)| module[pointer].uses.is_empty());
    for variable in
        unused.filter_map(|(pointer, ..)| module.producer(pointer.into())).collect::<Vec<_>>()
    {
        module.destroy(variable);
    }
    Ok(())
}

/// `None` for a module of plain functions, which is left whole.
fn choose(module: &Module, name: &str) -> Result<Option<FunctionId>, Diagnostic> {
    let candidates: Vec<_> = module
        .entry_points()
        .filter(|&entry| name.is_empty() || module[entry].name == name)
        .collect();
    let fault = match (&candidates[..], name) {
        (&[entry], _) => return Ok(Some(entry)),
        ([], "") => return Ok(None),
        ([], _) => Diagnostic::error(format!("there is no entry point named `{name}`")),
        (&[_, second, ..], "") => {
            Diagnostic::error("there are several entry points; choose one with --entry")
                .at(module[second].span)
        }
        (&[_, second, ..], _) => {
            Diagnostic::error(format!("several entry points are named `{name}`"))
                .at(module[second].span)
        }
    };
    let names: Vec<_> =
        module.entry_points().map(|entry| format!("`{}`", module[entry].name)).collect();
    Err(if names.is_empty() {
        fault
    } else {
        fault.note(format!("the entry points are {}", names.join(", ")))
    })
}
