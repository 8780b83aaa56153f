//! A configuration as a TOML file that `--config` reads back.

use attrium_engine::stores::{ConfigStores, Stores};
use attrium_engine::wording::Quoted;
use attrium_engine::{Error, saving};

use crate::catalog::Configuration;

/// The attributes that are set. Under the same target, all others get the same values by themselves,
/// and writing them would stop a formula from being followed, or change what `is_set` says.
pub fn toml(config: &Configuration<'_>) -> Result<String, Error> {
    let config = config.engine();
    let flag = config
        .target_id()
        .map(|id| format!("--target {}", config.tables().target_arguments(id)[0]));
    let heading =
        flag.map_or_else(String::new, |flag| format!("# Read this with {}.\n", Quoted(&flag)));
    Ok(heading + &saving::to_toml(config.views().as_ref())?)
}
