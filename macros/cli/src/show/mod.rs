//! `attrium show`.

pub(crate) mod details;
mod listing;
mod search;

use std::path::PathBuf;

use attrium_codegen::model::Item;
use attrium_engine::wording::{Suggester, did_you_mean, unknown};

use crate::catalog::{Catalog, items};
use crate::console::{self, Outcome};

/// List the definitions, or tell all about one of them
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The registry's TOML file
    file: PathBuf,
    /// The name or alias of anything that it defines; `Enum::member` picks one enum's member
    name: Option<String>,
    /// List what has this in a name, an alias or a doc, in capitals or not
    #[arg(long, value_name = "WORD", conflicts_with = "name", allow_hyphen_values = true)]
    #[arg(value_parser = not_blank)]
    search: Option<String>,
}

fn not_blank(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("there is nothing to search for") } else { Ok(text.into()) }
}

/// Any number of enums may have a member such as `None`. More than this are only listed.
const MAX_MEMBERS_IN_FULL: usize = 4;

pub(crate) fn run(args: &Args) -> Outcome {
    let catalog = &Catalog::load(&args.file)?;
    if let Some(word) = &args.search {
        return console::print(&search::matches(catalog, word)?);
    }
    let Some(name) = &args.name else { return console::print(&listing::all(catalog)) };
    let (mut members, mut items): (Vec<_>, _) =
        find(catalog, name)?.into_iter().partition(|item| matches!(item, Item::Member(..)));
    if members.len() <= MAX_MEMBERS_IN_FULL {
        items.append(&mut members);
    }
    let mut pages: Vec<_> = items.into_iter().map(|item| details::page(catalog, item)).collect();
    if !members.is_empty() {
        pages.push(listing::choices(catalog, &members));
    }
    console::print(&pages.join("\n"))
}

/// Everything that goes by `name`: each namespace may have one.
fn find(catalog: &Catalog, name: &str) -> Outcome<Vec<Item>> {
    let among = |candidates: &[Item], name: &str, noun: &str, owner: Option<&str>| {
        let spellings = |item: &Item| catalog.header(*item).spellings();
        let found: Vec<_> = candidates
            .iter()
            .copied()
            .filter(|item| spellings(item).any(|it| it == name))
            .collect();
        if found.is_empty() {
            let suggestion =
                Suggester::default().suggest(name, candidates.iter().flat_map(spellings));
            return Err(console::fail(
                unknown(noun, name, owner) + &did_you_mean(suggestion.as_ref()),
            ));
        }
        Ok(found)
    };
    let Some((ty, member)) = name.split_once("::") else {
        return among(&catalog.items(), name, "name", None);
    };
    let ty = among(&items(catalog.types.ids(), Item::Type), ty, "type", None)?[0];
    among(&catalog.member_items(ty), member, "member", Some(catalog.name(ty)))
}
