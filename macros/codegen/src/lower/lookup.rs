//! The rows of the perfect hash that the engine finds names through.

use attrium_engine::tables::{List, Lookup, Spelling, Tables};

use crate::perfect_hash::PerfectHash;

/// Builds the lookup of some distinct names. The same names always give the same tables.
pub(super) fn build(tables: &mut Tables, names: &[(&str, Spelling)]) -> Lookup {
    let short_names = names.iter().filter(|(text, _)| text.len() < 8).count();
    let empty = |seed, words| Lookup {
        seed,
        words,
        has_many_short_names: 8 * short_names > names.len(),
        displacements: List::default(),
        slots: List::default(),
    };
    let texts: Vec<_> = names.iter().map(|&(text, _)| text).collect();
    let found = PerfectHash::find(&texts, |seed, words, name| empty(seed, words).hash(name));
    let lookup = empty(found.seed, found.words);
    let spellings: Vec<_> = names.iter().map(|name| store_words(tables, lookup, name)).collect();
    let slots: Vec<_> = found.slots.iter().map(|&holder| spellings[holder]).collect();
    Lookup {
        displacements: tables.push_list(&found.displacements),
        slots: tables.push_list(&slots),
        ..lookup
    }
}

fn store_words(
    tables: &mut Tables,
    lookup: Lookup,
    &(name, spelling): &(&str, Spelling),
) -> Spelling {
    let start = tables.data.len() as u32;
    lookup.take_words(name.as_bytes(), &mut [0; _]).map_or(spelling, |words| {
        tables.push_list(words);
        Spelling { start, ..spelling }
    })
}
