//! Checking the values that the definitions give, with the engine that will run on them.
//!
//! Each checked value goes into the model, and into the room that lowering left in the tables.

mod assignments;
mod columns;
mod constants;
mod defaults;
mod groups;
mod literals;
mod targets;
mod validity;

use attrium_engine::data::Data;
use attrium_engine::report::Report;
use attrium_engine::tables::Tables;

use crate::diagnostic::Log;
use crate::limits::{Budget, OverLimit};
use crate::model::{Arena, AttributeId, Definitions, Reference, TypeKind, Values};
use crate::read::Syntax;
use constants::Constants;

struct Evaluation<'e> {
    syntax: &'e Syntax<'e>,
    definitions: &'e Definitions,
    tables: &'e mut Tables,
    constants: Constants,
    values: Values,
    /// An error has left each of these attributes with a value that nobody wrote.
    is_unknown: Arena<AttributeId, bool>,
    /// What the engine has found, until it is given a place in the log.
    report: Report,
    references: &'e mut Vec<Reference>,
    budget: &'e mut Budget,
    log: &'e mut Log,
}

pub(crate) fn evaluate(
    syntax: &Syntax<'_>,
    definitions: &Definitions,
    tables: &mut Tables,
    references: &mut Vec<Reference>,
    budget: &mut Budget,
    log: &mut Log,
) -> Result<Values, OverLimit> {
    let members = definitions.types.iter().map(|ty| match &ty.kind {
        TypeKind::Subset(subset) => subset.listed.clone(),
        TypeKind::Enum | TypeKind::Group(_) => ty.members.ids().collect(),
    });
    let len = definitions.attributes.len();
    let mut evaluation = Evaluation {
        syntax,
        definitions,
        tables,
        constants: Constants::default(),
        values: Values {
            members: members.collect(),
            defaults: vec![Data::Field(0); len].into(),
            ..Values::default()
        },
        is_unknown: vec![false; len].into(),
        report: Report { allows_deprecated: true, ..Report::default() },
        references,
        budget,
        log,
    };
    evaluation.check_groups();
    evaluation.defaults();
    evaluation.member_columns();
    evaluation.check_literals();
    evaluation.targets()?;
    Ok(evaluation.values)
}
