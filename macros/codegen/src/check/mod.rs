//! From the model to the tables. Each file checks one kind of thing and writes its rows.
//!
//! A check goes on after an error, with a harmless stand-in for what was refused.

mod attributes;
mod columns;
mod enums;
mod expression;
mod graph;
mod groups;
mod layout;
mod limits;
mod names;
mod perfect_hash;
mod pipelines;
mod proof;
mod rules;
mod scopes;
mod targets;
mod values;

use std::collections::HashMap;

use attrium_runtime::tables::{Heap, Namespace, Tables};

use crate::diagnostic::Log;
use crate::model::Model;

/// Gives `None` past a limit. After any other error, the tables are unfit for use.
pub(crate) fn check(model: &Model<'_>, log: &mut Log) -> Option<Tables> {
    limits::check_counts(model, log)?;
    let mut checker = Checker::new(model, log);
    let scopes = checker.scopes();
    let types = checker.types(scopes)?;
    let defaults = checker.attributes(scopes, types);
    checker.lay_out(&defaults)?;
    checker.rules();
    checker.columns()?;
    checker.targets()?;
    checker.pipelines();
    Some(checker.tables)
}

struct Checker<'a, 'l> {
    model: &'a Model<'a>,
    log: &'l mut Log,
    tables: Tables,
    /// Where each of the tables' constants is.
    constants: HashMap<Heap, u32>,
    /// For each attribute, whether its default is a stand-in. One that is past saving has no slots.
    is_doubtful: Vec<bool>,
    /// The bytes of what can outgrow the files: closure rows, stores and patches.
    bulk: usize,
}

impl<'a, 'l> Checker<'a, 'l> {
    fn new(model: &'a Model<'a>, log: &'l mut Log) -> Self {
        let is_doubtful =
            model.attributes.iter().map(|attribute| attribute.header.is_malformed).collect();
        Self {
            model,
            log,
            tables: Tables::default(),
            constants: HashMap::new(),
            is_doubtful,
            bulk: 0,
        }
    }

    fn members_of(&self, ty: u16) -> Namespace {
        self.tables.ty(ty).members
    }
}
