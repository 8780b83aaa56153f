//! The rows of flags: their spellings, the tree of their heads, and the order of the canonical line.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use attrium_engine::data::Edit;
use attrium_engine::tables::{
    Action, At, FlagRow, FlagTables, HeadNode, LineRow, List, Merge, Str, Tables, root,
};
use attrium_engine::target::lineage;

use super::constants::edit_row;
use super::{Constants, help};
use crate::keys::Key;
use crate::model::{AttributeId, ExprKind, Flag, FlagOwner, Meaning, Registry, Spelling, raw_ids};

pub(super) fn write(registry: &Registry, constants: &mut Constants, tables: &mut Tables) {
    let flags = registry.flags();
    let help = help::text(registry, tables);
    let stored_help = tables.push_str(&help);
    let in_help = first_words(&help, stored_help);
    let (mut rows, mut heads, mut owned) = (Vec::new(), Vec::new(), HashMap::new());
    for flag in &flags.all {
        let range: &mut Range<usize> = owned.entry(flag.owner).or_insert(rows.len()..rows.len());
        range.end += flag.spellings.len();
        for spelling in &flag.spellings {
            heads.push(spelling.head.as_bytes());
            let head = in_help.get(&*spelling.head).copied();
            let head = head.unwrap_or_else(|| tables.push_str(&spelling.head));
            rows.push(row(registry, flag, spelling, head, constants, tables));
        }
    }
    let spellings = tables.push_list(&rows);
    let of = |owner| spellings.slice(owned.get(&owner).cloned().unwrap_or_default());
    let mut heads =
        Vec::from_iter(heads.iter().enumerate().map(|(at, &it)| (it, spellings.at(at))));
    heads.sort_by_key(|&(head, _)| head);

    // A registry that has no flags pays for none of these rows.
    let (mut of_presets, mut line) = (Vec::new(), Vec::new());
    if !rows.is_empty() {
        of_presets.extend(registry.presets.ids().map(|id| of(FlagOwner::Preset(id))));
        line = line_rows(registry, &of);
    }
    let row = FlagTables {
        heads: tree(&heads, tables),
        spellings,
        of_presets: tables.push_list(&of_presets),
        of_target: of(FlagOwner::Target),
        of_text: of(FlagOwner::Text),
        line: tables.push_list(&line),
        response_files: flags.response_files,
        help: stored_help,
    };
    tables.set(root::FLAGS, row);
}

/// Where the first word of each line of the help is, up to any `=`. Most heads are among those, and
/// need not be stored again.
fn first_words(help: &str, stored: Str) -> HashMap<&str, Str> {
    let (mut words, mut end) = (HashMap::new(), stored.start);
    for line in help.split_inclusive('\n') {
        end += line.len() as u32;
        let line = line.trim_start_matches(' ');
        let word = line.split([' ', ',', '\n']).next().unwrap_or(line);
        let word = word.split_inclusive('=').next().unwrap_or(word);
        words.insert(word, Str { start: end - line.len() as u32, len: word.len() as u32 });
    }
    words
}

fn row(
    registry: &Registry,
    flag: &Flag,
    spelling: &Spelling,
    head: Str,
    constants: &mut Constants,
    tables: &mut Tables,
) -> FlagRow {
    let action = match (flag.owner, &spelling.meaning) {
        (FlagOwner::Attribute(id), Meaning::Fixed(data)) => {
            let edit = Edit { attribute: id.0, data: constants.in_words(data, tables) };
            Action::Give(edit_row(&edit, tables))
        }
        (FlagOwner::Attribute(id), &Meaning::Hole { splits, sign }) => {
            Action::Read(id.0, splits, sign)
        }
        (FlagOwner::Attribute(_), Meaning::Plain) => unreachable!("an attribute needs a value"),
        (FlagOwner::Preset(id), _) => Action::Preset(id.0),
        (FlagOwner::Target, _) => Action::Target,
        (FlagOwner::Text, _) => Action::Text,
        (FlagOwner::Help, _) => Action::Help,
        (FlagOwner::Ignore, _) => Action::Ignore,
    };
    let header = flag.owner.item().map(|item| registry.header(item));
    let own_warning = flag.deprecated.as_ref().map(|why| format!("the flag is deprecated: {why}"));
    let alias_warning = header.zip(spelling.alias).and_then(|(header, at)| {
        let alias = Some(&header.aliases[at]).filter(|alias| alias.is_deprecated)?;
        Some(format!("`{}` is a deprecated name for `{}`", alias.name, header.name))
    });
    let owner_warning = header.and_then(|header| {
        Some(format!("`{}` is deprecated: {}", header.name, header.note(Key::Deprecated)?))
    });
    // A deprecated attribute still has a value, which only its flags can give.
    let is_deprecated = own_warning.is_some()
        || alias_warning.is_some()
        || owner_warning.is_some() && matches!(flag.owner, FlagOwner::Preset(_));
    FlagRow {
        head,
        has_hole: flag.pattern.hole.is_some(),
        action,
        is_visible: help::is_visible(registry, flag) && spelling.alias.is_none(),
        is_deprecated,
        warning: own_warning.or(alias_warning).or(owner_warning).map(|it| tables.push_str(&it)),
    }
}

/// The root of a radix tree of `heads`, which are sorted.
fn tree(heads: &[(&[u8], At<FlagRow>)], tables: &mut Tables) -> HeadNode {
    // A node is the heads below it, and the bytes of theirs that are its label. A parent comes
    // before its children here, so the rows are written from the last to the first.
    let (mut nodes, mut children) = (vec![(heads, 0..0)], Vec::new());
    while let Some((heads, label)) = nodes.get(children.len()).cloned() {
        let (first_child, depth) = (nodes.len(), label.end);
        let longer = &heads[heads.partition_point(|(head, _)| head.len() == depth)..];
        for run in longer.chunk_by(|a, b| a.0[depth] == b.0[depth]) {
            let (first, last) = (&run[0].0[depth..], &run[run.len() - 1].0[depth..]);
            let shared = first.iter().zip(last).take_while(|(a, b)| a == b).count();
            nodes.push((run, depth..depth + shared));
        }
        children.push(first_child..nodes.len());
    }
    let empty = List::default();
    let leaf =
        HeadNode { label: empty, first_bytes: empty, children: List::default(), spelling: None };
    let mut rows = vec![leaf; nodes.len()];
    for (at, (heads, label)) in nodes.iter().enumerate().rev() {
        let Some(&(head, spelling)) = heads.first() else { continue };
        let below = nodes[children[at].clone()].iter();
        let first_bytes = Vec::from_iter(below.map(|(heads, label)| heads[0].0[label.start]));
        rows[at] = HeadNode {
            label: tables.push_list(&head[label.clone()]),
            first_bytes: tables.push_list(&first_bytes),
            children: tables.push_list(&rows[children[at].clone()]),
            spelling: (head.len() == label.end).then_some(spelling),
        };
    }
    rows[0]
}

/// Each attribute of a configuration in declaration order, but after those that its formula and
/// its forces read.
fn line_rows(registry: &Registry, of: &dyn Fn(FlagOwner) -> List<FlagRow>) -> Vec<LineRow> {
    let mut asked_if_set = HashSet::new();
    for expr in registry.expressions().flat_map(|expression| expression.root.descendants()) {
        if let ExprKind::IsSet(id) = expr.kind {
            asked_if_set.insert(id);
        }
    }
    let reads = |id| raw_ids(&Vec::from_iter(registry.deciding_reads(AttributeId(id))));
    let (mut is_visited, mut rows) = (vec![false; registry.attributes.len()], Vec::new());
    for start in registry.attributes.ids().filter(|&id| registry.is_configured(id)) {
        for id in lineage(start.0, &mut is_visited, &reads).into_iter().map(AttributeId) {
            let is_flag_read = asked_if_set.contains(&id);
            let policy_reads_flag =
                matches!(registry.attributes[id].merge, Merge::Agree | Merge::Fill);
            rows.push(LineRow {
                attribute: id.0,
                spellings: of(FlagOwner::Attribute(id)),
                is_flag_read,
                keeps_flag: is_flag_read || policy_reads_flag,
            });
        }
    }
    rows
}
