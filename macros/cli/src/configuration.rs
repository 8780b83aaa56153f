//! Printing a configuration, or why there is none.

use attrium_engine::report::Report;
use attrium_engine::stores::{ConfigStores, DynamicConfig, Stores};
use attrium_engine::tables::Tables;
use attrium_engine::wording::columns;
use attrium_engine::{FaultKind, serial, validate};
use attrium_runtime::Error;

use crate::console::{self, Failed, Format, Outcome};

/// A fresh configuration for the target that a flag names, if any.
pub(crate) fn for_target<'t>(tables: &'t Tables, name: Option<&str>) -> Outcome<DynamicConfig<'t>> {
    let mut report = Report::default();
    let target = name.and_then(|name| tables.select_target(name, &mut report));
    report.finish().map_err(refuse)?.iter().for_each(console::warn);
    let config = DynamicConfig::new(tables, target);
    let faults = validate::configuration(config.views().as_ref());
    match faults.iter().find(|fault| fault.kind() == FaultKind::MissingTarget) {
        Some(fault) => Err(console::fail(format!("{fault}, with --target"))),
        None => Ok(config),
    }
}

pub(crate) fn print(config: &DynamicConfig<'_>, format: Format) -> Outcome {
    match format {
        Format::Text => console::print(&text(config)),
        Format::Json => console::print(&json(config).map_err(console::fail)?),
    }
}

pub(crate) fn refuse(error: Error) -> console::Failure {
    for fault in error.faults() {
        console::fail(fault);
    }
    Failed
}

fn text(config: &DynamicConfig<'_>) -> String {
    let target = config.target_id().map_or("none", |id| config.tables().target_name(id));
    let mut text = format!("target: {target}\n");
    for &store in config.views().as_ref() {
        let rows = store.attributes().map(|(attribute, slot)| {
            let mark = if store.is_set(slot) {
                "(set)"
            } else if store.follows_formula(attribute) {
                "(formula)"
            } else {
                ""
            };
            [
                format!("  {} = {}", attribute.name(), store.value(attribute.row.ty, slot)),
                mark.into(),
            ]
        });
        text += &format!("\n{}:\n{}", store.scope_name(), columns(&rows.collect::<Vec<_>>()));
    }
    text
}

fn json(config: &DynamicConfig<'_>) -> serde_json::Result<String> {
    let mut bytes = Vec::new();
    serial::write_resolved(config, &mut serde_json::Serializer::pretty(&mut bytes))?;
    Ok(format!("{}\n", String::from_utf8_lossy(&bytes)))
}
