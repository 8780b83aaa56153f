//! Definitions as text for a terminal: a listing of all, a search, or a page about one.

mod details;
mod flags;
mod listing;
mod search;

use attrium_codegen::model::Item;

pub use self::details::page;
pub use self::listing::all;
pub use self::search::{NoMatch, search};
use crate::catalog::{Catalog, UnknownName, items};

/// Any number of enums may have a member such as `None`. More than this are only listed.
const MAX_MEMBERS_IN_FULL: usize = 4;

/// The page of each definition that has this name or alias.
pub fn named(catalog: &Catalog, name: &str) -> Result<String, UnknownName> {
    let (mut members, mut items): (Vec<_>, _) =
        find(catalog, name)?.into_iter().partition(|item| matches!(item, Item::Member(..)));
    if members.len() <= MAX_MEMBERS_IN_FULL {
        items.append(&mut members);
    }
    let mut pages: Vec<_> = items.into_iter().map(|item| page(catalog, item)).collect();
    if !members.is_empty() {
        pages.push(listing::choices(catalog, &members));
    }
    Ok(pages.join("\n"))
}

/// Everything that goes by `name`: each namespace may have one.
fn find(catalog: &Catalog, name: &str) -> Result<Vec<Item>, UnknownName> {
    let among = |candidates: Vec<Item>, name: &str, noun| {
        let spellings = |item: &Item| catalog.header(*item).spellings();
        let mut found = candidates.clone();
        found.retain(|item| spellings(item).any(|it| it == name));
        if found.is_empty() {
            return Err(UnknownName::new(noun, name, candidates.iter().flat_map(spellings)));
        }
        Ok(found)
    };
    let Some((ty, member)) = name.split_once("::") else {
        return among(catalog.items(), name, "name");
    };
    let ty = among(items(catalog.types.ids(), Item::Type), ty, "type")?[0];
    among(catalog.member_items(ty), member, "member").map_err(|it| it.within(catalog.name(ty)))
}
