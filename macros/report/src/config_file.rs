//! A configuration as a TOML file that `--config` reads back.

use attrium_codegen::model::Item;
use attrium_engine::stores::Stores;
use attrium_engine::{Error, saving};

use crate::catalog::{Catalog, Configuration};

/// The attributes that are set. Under the same target, all others get the same values by themselves,
/// and writing them would stop a formula from being followed, or change what `is_set` says.
pub fn toml(catalog: &Catalog, config: &Configuration<'_>) -> Result<String, Error> {
    let heading = match config.target() {
        Some(id) => format!("# Read this with `--target {}`.\n", catalog.name(Item::Target(id))),
        None => String::new(),
    };
    Ok(heading + &saving::to_toml(config.engine().views().as_ref())?)
}
