//! Checking the values that the definitions give, with the engine that will run on them.
//!
//! Defaults, rows of columns, subsets with a `where`, forces, presets and targets all come in as
//! they are written. They leave as [`Values`] for the model, and as [`StoreWords`] for lowering.
//!
//! Each stage needs the engine to know what the earlier ones found. So this phase has a draft of the
//! tables, to which it adds values as it goes. The draft is thrown away at the end.

mod assignments;
mod columns;
mod defaults;
mod flags;
mod forces;
mod groups;
mod literals;
mod subsets;
mod targets;
mod validity;

use std::collections::{BTreeSet, HashSet};

use attrium_engine::data::Data;
use attrium_engine::report::Report;
use attrium_engine::stores;
use attrium_engine::tables::Tables;

use crate::diagnostic::Log;
use crate::dynamic::Store;
use crate::limits::{Budget, OverLimit};
use crate::lower::{self, StoreWords};
use crate::model::{Arena, AttributeId, Definitions, Reference, TypeKind, Values};
use crate::resolve::RawValues;
use defaults::Stage;

struct Evaluation<'e> {
    raw: &'e RawValues<'e>,
    definitions: &'e Definitions,
    /// The draft.
    tables: Tables,
    words: StoreWords,
    values: Values,
    /// An error has left each of these attributes with a value that nobody wrote.
    is_unknown: Arena<AttributeId, bool>,
    /// The messages of the formulas that fail in the defaults.
    default_failures: HashSet<String>,
    /// The attributes of those formulas. What reads one is not judged.
    failing_in_defaults: BTreeSet<u16>,
    /// What the engine has found, until it is given a place in the log.
    report: Report,
    references: &'e mut Vec<Reference>,
    budget: &'e mut Budget,
    log: &'e mut Log,
}

pub(crate) fn evaluate(
    definitions: &Definitions,
    raw: &RawValues<'_>,
    tables: Tables,
    references: &mut Vec<Reference>,
    budget: &mut Budget,
    log: &mut Log,
) -> Result<(Values, StoreWords), OverLimit> {
    let members = definitions.types.iter().map(|ty| match &ty.kind {
        TypeKind::Subset(subset) => subset.listed.clone(),
        TypeKind::Enum | TypeKind::Group(_) => ty.members.ids().collect(),
    });
    let len = definitions.attributes.len();
    let mut evaluation = Evaluation {
        raw,
        definitions,
        words: StoreWords::new(definitions, &tables),
        tables,
        values: Values {
            members: members.collect(),
            defaults: vec![Data::Field(0); len].into(),
            ..Values::default()
        },
        is_unknown: vec![false; len].into(),
        default_failures: HashSet::new(),
        failing_in_defaults: BTreeSet::new(),
        report: Report { allows_deprecated: true, ..Report::default() },
        references,
        budget,
        log,
    };
    evaluation.words.write_defaults(&mut evaluation.tables);
    evaluation.write_subsets();
    evaluation.check_groups();
    // A `where` reads rows of columns, and the attributes of a configuration may be of its subset.
    evaluation.defaults(Stage::Columns);
    evaluation.member_columns();
    evaluation.pick_subsets()?;
    evaluation.forces();
    evaluation.defaults(Stage::Configuration);
    evaluation.definition_columns();
    evaluation.check_literals();
    evaluation.targets()?;
    evaluation.flags()?;
    Ok((evaluation.values, evaluation.words))
}

impl Evaluation<'_> {
    fn write_subsets(&mut self) {
        lower::write_subsets(self.definitions, &|ty| &self.values.members[ty], &mut self.tables);
    }

    /// Brings each of `stores` up to date with the others, and leaves all its values in its words.
    fn settle(&mut self, stores: &mut [Store]) {
        stores::adopt_all(&mut Vec::from_iter(
            stores.iter_mut().map(|store| store.view_mut(&self.tables)),
        ));
        for store in stores {
            self.words.constants.freeze(store, &mut self.tables);
        }
    }
}
