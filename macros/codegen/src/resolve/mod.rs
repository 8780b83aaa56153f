//! From syntax to definitions.
//!
//! The syntax has tables whose keys and shapes are right, but in which a name is only text. This
//! phase finds what each name refers to, types each expression, and refuses cycles. Each file here
//! does that for one kind of definition. Values are handed on as they are written, since checking
//! them takes the engine.

mod attributes;
mod expression;
mod flags;
mod forces;
mod formulas;
mod graph;
mod groups;
mod limits;
mod names;
mod order;
mod passes;
mod pipelines;
mod rules;
mod scopes;
mod splices;
mod subsets;
mod targets;
mod types;
mod values;

use crate::diagnostic::Log;
use crate::limits::{Budget, OverLimit};
use crate::model::{Definitions, QuerySubject, Reference};
use crate::read::{Syntax, Text};
pub use expression::method_names;
pub(crate) use flags::RawFlag;
use names::Names;
pub(crate) use values::{RawTables, RawValues};

/// What resolving any definition needs.
struct Resolver<'a, 'r> {
    syntax: &'a Syntax<'a>,
    names: &'r Names<'a>,
    references: &'r mut Vec<Reference>,
    budget: &'r mut Budget,
    log: &'r mut Log,
}

pub(crate) fn resolve<'a>(
    syntax: &'a Syntax<'a>,
    query: Option<(Text<'_>, QuerySubject)>,
    references: &mut Vec<Reference>,
    budget: &mut Budget,
    log: &mut Log,
) -> Result<(Definitions, RawValues<'a>), OverLimit> {
    let names = &Names::define(syntax, log);
    let mut resolver = Resolver { syntax, names, references, budget, log };

    let types = resolver.types()?;
    let column_scopes = resolver.column_scopes();
    let mut scopes = resolver.scopes(&types, column_scopes);
    let attributes = resolver.attributes(&mut scopes, &types);
    // Expressions are typed against these.
    let mut declared =
        Definitions { column_scopes, scopes, types, attributes, ..Definitions::default() };

    resolver.subset_conditions(&mut declared);
    resolver.formulas(&mut declared);
    let forced = resolver.forces(&mut declared);
    resolver.order_formulas(&mut declared);
    let (targets, presets) = (resolver.targets(), resolver.presets());
    let rules = resolver.rules(&declared);
    let mut ir = resolver.ir_group();
    let passes = resolver.passes(&mut ir);
    let (pipelines, conditions) = resolver.pipelines(&declared, &passes, &mut ir)?;
    let ir_group = resolver.admit_ir_group(&ir);
    let query = query.map(|(text, over)| resolver.query(text, over, &declared));
    let requires_target = syntax.requires_target;
    let definitions = Definitions {
        query,
        requires_target,
        targets,
        presets,
        rules,
        passes,
        pipelines,
        conditions,
        ir_group,
        ..declared
    };
    let values = resolver.raw_values(&definitions, forced)?;
    Ok((definitions, values))
}
