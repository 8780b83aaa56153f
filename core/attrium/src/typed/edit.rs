//! Lending a part of a `Config` to a closure.

use attrium_engine::{stores, validate};

use super::store::{Generated, HasStore, view};
use crate::Error;

/// What `Config::edit` can lend: one of its stores, or a view of it.
#[diagnostic::on_unimplemented(
    message = "`{C}` can't lend a `{Self}`",
    label = "the closure takes `&mut` of one of its stores, or of a view of it"
)]
pub trait Editable<C> {
    fn lend(config: &C) -> Self;

    /// Writes what has changed since it was lent. If that fails, `config` stays as it was.
    fn give_back(self, config: &mut C) -> Result<(), Error>;
}

pub fn edit<C, E: Editable<C>, T>(
    config: &mut C,
    body: impl FnOnce(&mut E) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut lent = E::lend(config);
    let result = body(&mut lent)?;
    lent.give_back(config).map(|()| result)
}

/// Replaces one store of a configuration, and brings it and the others up to date.
pub fn replace_store<S: Generated, C: HasStore<S>>(config: &mut C, store: S) -> Result<(), Error> {
    if let Some(fault) = validate::other_target(view(&store), view(config.scope())) {
        return Err(fault.into());
    }
    let old = core::mem::replace(config.scope_mut(), store);
    let scope = view(&old).scope;
    let updated = stores::transact(config, |stores| {
        stores::adopt_all(stores);
        // The new store may have been read from old data, in which a formula fails.
        for store in stores {
            store.has_met_failure |= store.scope == scope;
        }
    });
    updated.inspect_err(|_| *config.scope_mut() = old)
}
