//! `attrium show`.

mod details;
mod listing;

use std::path::PathBuf;

use attrium_runtime::engine::report::Report;
use attrium_runtime::tables::Tables;
use attrium_runtime::wording::{Quoted, joined};

use crate::catalog::{Catalog, Item};
use crate::console::{self, Outcome};
use crate::registry;

/// List the definitions, or tell all about one of them
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    /// The name or alias of anything that it defines; `Enum::member` picks one enum's member
    name: Option<String>,
}

/// Any number of enums may have a member such as `None`. More than this are only listed.
const MAX_MEMBERS_IN_FULL: usize = 4;

pub(crate) fn run(args: &Args) -> Outcome {
    let tables = registry::load(&args.file)?;
    let catalog = Catalog::of(&tables);
    let Some(name) = &args.name else { return console::print(&listing::all(&tables, &catalog)) };
    let (members, mut items): (Vec<_>, _) = find(&tables, &catalog, name)?
        .into_iter()
        .partition(|item| matches!(item, Item::Member(..)));
    let choices = if members.len() > MAX_MEMBERS_IN_FULL {
        Some(listing::choices(&tables, &members))
    } else {
        items.extend(members);
        None
    };
    console::print(&joined(details::of(&tables, &catalog, &items).iter().chain(&choices), "\n"))
}

/// Everything that goes by `name`: each namespace may have one.
fn find(tables: &Tables, catalog: &Catalog, name: &str) -> Outcome<Vec<Item>> {
    let among = |candidates: &[Item], name: &str, what: &str| {
        let is_named = |item: &Item| item.spellings(tables).any(|spelling| spelling == name);
        let found: Vec<_> = candidates.iter().copied().filter(is_named).collect();
        if found.is_empty() {
            let names = candidates.iter().flat_map(|item| item.spellings(tables));
            let suggestion = Report::default().suggestion(name, names);
            return Err(console::fail(format!("{} is {what}{suggestion}", Quoted(name))));
        }
        Ok(found)
    };
    if let Some((ty, member)) = name.split_once("::") {
        let ty = among(&catalog.types, ty, "no enum or property group")?[0];
        return among(&ty.members(tables), member, &format!("not defined by {}", ty.title(tables)));
    }
    let mut all = catalog.lists().concat();
    all.extend(catalog.types.iter().flat_map(|ty| ty.members(tables)));
    among(&all, name, "not defined in this registry")
}
