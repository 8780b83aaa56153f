//! How much a registry may hold.

use crate::diagnostic::{Code, Log, Subject};
use crate::keys::{Key, TableKind};
use crate::read::{Syntax, Table};

pub(crate) const MAX_ITEMS: usize = u16::MAX as usize;
/// Of things whose tables grow with the square of their number.
const MAX_RELATED: usize = 4096;
const MAX_SCOPES: usize = 64;

/// The definitions are past a limit, which has been reported. No more is checked.
pub(crate) struct OverLimit;

pub(crate) fn check_counts(syntax: &Syntax<'_>, log: &mut Log) -> Result<(), OverLimit> {
    let mut result = Ok(());
    let mut limit = |tables: &[Table<'_>], max: usize, what: &str, owner: Option<Subject<'_>>| {
        if let Some(first_over) = tables.get(max) {
            let of = owner.map_or_else(String::new, |owner| format!(" {owner}"));
            let message = format!("there are more {what}{of} than the limit of {max}");
            log.error(Code::Limit, first_over.subject, Some(first_over.place), message);
            result = Err(OverLimit);
        }
    };
    limit(&syntax.scopes, MAX_SCOPES, "scopes", None);
    limit(&syntax.attributes, MAX_ITEMS, "attributes", None);
    limit(&syntax.types, MAX_ITEMS, "enums, subsets and groups", None);
    limit(&syntax.targets, MAX_RELATED, "targets", None);
    limit(&syntax.presets, MAX_RELATED, "presets", None);
    limit(&syntax.rules, MAX_ITEMS, "rules", None);
    limit(&syntax.forces, MAX_ITEMS, "forces", None);
    limit(&syntax.passes, MAX_ITEMS, "passes", None);
    limit(&syntax.pipelines, MAX_RELATED, "pipelines", None);
    for ty in &syntax.types {
        let max = if ty.kind == TableKind::Group { MAX_RELATED } else { MAX_ITEMS };
        limit(ty.members(), max, "members of", Some(ty.subject));
    }
    for pipeline in &syntax.pipelines {
        limit(pipeline.tables(Key::Steps), MAX_ITEMS, "steps in", Some(pipeline.subject));
    }
    result
}

/// Counts the bytes of what can outgrow the files, such as closures, stores and patches.
#[derive(Default)]
pub(crate) struct Budget {
    bytes: usize,
}

impl Budget {
    const MAX_BYTES: usize = 256 << 20;

    /// Makes room for `words` more words on behalf of `owner`.
    pub(crate) fn reserve(
        &mut self,
        words: usize,
        owner: Subject<'_>,
        log: &mut Log,
    ) -> Result<(), OverLimit> {
        self.bytes += words * size_of::<u64>();
        if self.bytes <= Self::MAX_BYTES {
            return Ok(());
        }
        let message = format!(
            "{owner} takes the generated tables over the limit of {} MiB",
            Self::MAX_BYTES >> 20
        );
        log.error(Code::Limit, owner, owner.place(), message);
        Err(OverLimit)
    }
}
