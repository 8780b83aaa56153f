//! How much a registry may hold.

use super::Checker;
use crate::diagnostic::Log;
use crate::model::{Header, Model, Shape};
use crate::source::Place;

const MAX_ITEMS: usize = u16::MAX as usize;
/// Of things whose tables grow with the square of their number.
const MAX_RELATED: usize = 4096;
const MAX_SCOPES: usize = 64;
const MAX_BULK: usize = 256 << 20;

pub(super) fn check_counts(model: &Model<'_>, log: &mut Log) -> Option<()> {
    let mut is_within = true;
    let mut limit = |max: usize, what: &dyn Fn() -> String, first_over: Option<Place>| {
        if let Some(place) = first_over {
            log.error(place, format!("there are more {} than the limit of {max}", what()));
            is_within = false;
        }
    };
    macro_rules! limit {
        ($items:expr, $max:expr, $($what:tt)*) => {
            limit($max, &|| format!($($what)*), $items.get($max).map(|item| item.header.name.place))
        };
    }
    limit!(model.scopes, MAX_SCOPES, "scopes");
    limit!(model.attributes, MAX_ITEMS, "attributes");
    limit!(model.types, MAX_ITEMS, "enums, subsets and groups");
    limit!(model.targets, MAX_RELATED, "targets");
    limit!(model.rules, MAX_ITEMS, "rules");
    limit!(model.passes, MAX_ITEMS, "passes");
    limit!(model.pipelines, MAX_RELATED, "pipelines");
    for ty in &model.types {
        let max = if let Shape::Group { .. } = ty.shape { MAX_RELATED } else { MAX_ITEMS };
        limit!(ty.members, max, "members of {}", ty.header.title());
    }
    for pipeline in &model.pipelines {
        let first_over = pipeline.steps.get(MAX_ITEMS).map(|step| step.place);
        limit(MAX_ITEMS, &|| format!("steps in {}", pipeline.header.title()), first_over);
    }
    is_within.then_some(())
}

impl Checker<'_, '_> {
    /// Makes room for `words` more words of tables on behalf of `owner`.
    pub(super) fn reserve(&mut self, words: usize, owner: &Header<'_>) -> Option<()> {
        self.bulk += words * size_of::<u64>();
        if self.bulk > MAX_BULK {
            let message = format!(
                "{} takes the generated tables over the limit of {} MiB",
                owner.title(),
                MAX_BULK >> 20
            );
            return self.log.refuse(owner.name.place, message);
        }
        Some(())
    }
}
