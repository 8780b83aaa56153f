//! Combining the lists of names that a definition and its extensions give to one key.
//!
//! In `extend`, a list is either edits, such as `["+a", "-b"]`, or a plain list that replaces the
//! earlier one. For some keys, a plain list that leaves out an earlier item is an error, whose fix is
//! the edits that mean the same.
//!
//! Two spellings are the same item if they name the same definition. An extension can give an alias
//! too, so the lists of aliases are combined first, and all other lists after them.
//!
//! `implied_by_all` may hold several lists, each of which is one way to enable the member. A flat
//! list of edits changes its only way. In a nested list, the items are whole ways: `["+a", "+b"]`
//! adds one, and `["-a", "-b"]` removes one.

use std::collections::{BTreeSet, HashMap, HashSet};

use attrium_engine::wording::{Quoted, abridged};

use super::list_fix;
use super::syntax::Syntax;
use super::table::{Content, Field, Table, Text};
use crate::diagnostic::{Code, Diagnostic, Fix, Log, Severity, Subject};
use crate::keys::{Key, TableKind};
use crate::source::Located;

/// For each name and alias that a list may hold, the name of its definition.
type Spellings<'a> = HashMap<&'a str, &'a str>;

/// Leaves each table with one list for each key.
pub(super) fn apply(syntax: &mut Syntax<'_>, log: &mut Log) {
    let mut is_any_list_extended = false;
    for table in syntax.definitions_mut() {
        for_each_table(table, &mut |table| {
            is_any_list_extended |= table.fields.iter().any(is_extended_list);
            for key in [Key::Aliases, Key::DeprecatedAliases] {
                List { key, subject: table.subject, spellings: None, repeats_matter: false, log }
                    .combine(table);
            }
        });
    }
    if !is_any_list_extended {
        return;
    }

    let groups = syntax.types.iter().filter(|ty| ty.kind == TableKind::Group);
    let is_ir_marked = groups.clone().any(|group| group.bool(Key::Ir) == Some(true));
    let ir_groups = groups.clone().filter(|it| !is_ir_marked || it.bool(Key::Ir) == Some(true));
    let properties = spellings(ir_groups.flat_map(Table::members));
    // Applying a preset twice differs from applying it last only through `implied_by_all`.
    let repeats_matter =
        groups.flat_map(Table::members).any(|member| member.field(Key::ImpliedByAll).is_some());
    let [targets, presets, passes, scopes] =
        [&syntax.targets, &syntax.presets, &syntax.passes, &syntax.scopes].map(spellings);
    let are_all_files_read = syntax.lost.is_empty();

    for definition in syntax.definitions_mut() {
        let members = spellings(definition.members().iter().chain(definition.tables(Key::Subsets)));
        for_each_table(definition, &mut |table| {
            while let Some(key) =
                table.fields.iter().find(|it| is_extended_list(it)).map(|it| it.key)
            {
                use Key::*;
                let spellings = match key {
                    Implies | ImpliedByAll | Conflicts | SubsetMembers => Some(&members),
                    Inherits if table.kind == TableKind::Target => Some(&targets),
                    Inherits | TargetPresets => Some(&presets),
                    Requires | Forbids | Removes | Adds | MayAdd | Has | MayHave => {
                        Some(&properties)
                    }
                    PassAfter | PassBefore => Some(&passes),
                    Scope => Some(&scopes),
                    _ => None,
                };
                List { key, subject: table.subject, spellings, repeats_matter, log }.combine(table);
            }
        });
    }
    if !are_all_files_read {
        // A file that was not read may extend the same lists, so the fixes can't be relied on.
        log.distrust_fixes();
    }
}

fn is_extended_list(field: &Field<'_>) -> bool {
    field.is_extension && field.key.takes_edits()
}

fn for_each_table<'a>(table: &mut Table<'a>, visit: &mut dyn FnMut(&mut Table<'a>)) {
    visit(table);
    for inner in table.tables_mut() {
        for_each_table(inner, visit);
    }
}

fn spellings<'t, 'a: 't>(tables: impl IntoIterator<Item = &'t Table<'a>>) -> Spellings<'a> {
    let mut spellings = Spellings::new();
    for table in tables {
        let name = table.name().value;
        spellings.insert(name, name);
        for alias in table.texts(Key::Aliases).iter().chain(table.texts(Key::DeprecatedAliases)) {
            spellings.entry(alias.value).or_insert(name);
        }
    }
    spellings
}

fn sign(item: &Text<'_>) -> Option<char> {
    item.value.chars().next().filter(|first| matches!(first, '+' | '-'))
}

fn unsigned<'a>(item: &Text<'a>) -> Text<'a> {
    let name = item.value.strip_prefix(['+', '-']).map_or(item.value, str::trim_ascii_start);
    Located { value: name, place: item.place }
}

/// One key of one definition.
struct List<'l, 'a> {
    key: Key,
    subject: Subject<'a>,
    /// It is `None` if the items don't name definitions.
    spellings: Option<&'l Spellings<'a>>,
    /// Whether naming a preset twice can differ from naming it once, in its last place.
    repeats_matter: bool,
    log: &'l mut Log,
}

impl<'a> List<'_, 'a> {
    /// Replaces all the fields of this key with the one that they come to.
    fn combine(&mut self, table: &mut Table<'a>) {
        if !table.fields.iter().any(|field| field.key == self.key && field.is_extension) {
            return;
        }
        let mut combined: Option<Field<'a>> = None;
        for mut field in Vec::from_iter(table.fields.extract_if(.., |it| it.key == self.key)) {
            if field.is_extension
                && let Some(content) = self.extended(combined.as_ref(), &field)
            {
                field.content = content;
            }
            field.is_extension = false;
            combined = Some(field);
        }
        table.fields.extend(combined);
    }

    /// What `later` makes of the `earlier` list, or `None` if it replaces that.
    fn extended(&mut self, earlier: Option<&Field<'a>>, later: &Field<'a>) -> Option<Content<'a>> {
        let (lists, is_nested) = match &later.content {
            Content::Texts(items) => (std::slice::from_ref(items), false),
            Content::Lists { lists, is_nested } => (&lists[..], *is_nested),
            _ => return None,
        };
        let has_edits = lists.iter().flatten().any(|item| sign(item).is_some());
        let before = match earlier.map(|field| &field.content) {
            Some(Content::Texts(items)) => std::slice::from_ref(items),
            Some(Content::Lists { lists, .. }) => &lists[..],
            // Edits don't mend a list of the wrong shape, so it is still reported.
            Some(Content::Invalid(why)) if has_edits => return Some(Content::Invalid(why.clone())),
            _ => &[],
        };
        let is_by_ways = is_nested || before.len() > 1;
        if !has_edits {
            if let Some(earlier) = earlier.filter(|_| self.key.guards_earlier_items()) {
                let error = match before {
                    [before] if !is_by_ways => self.report_dropped_names(before, later, &lists[0]),
                    _ => self.report_dropped_ways(before, later, lists, is_nested),
                };
                if let Some(error) = error {
                    error.also(earlier.place, "the earlier list");
                }
            }
            return None;
        }

        let after = if let Some(plain) = lists.iter().flatten().find(|item| sign(item).is_none()) {
            let why = "mixes plain and signed names: plain names replace the list, and `+name` and `-name` edit it";
            self.refuse(plain, why);
            before.to_vec()
        } else if is_nested {
            self.edit_ways(before, lists)
        } else if is_by_ways {
            let why = "has several lists, so write each edit as a whole list: `[[\"+a\", \"+b\"]]` adds one, and `[[\"-a\", \"-b\"]]` removes one";
            self.refuse(&lists[0][0], why);
            before.to_vec()
        } else {
            vec![self.edit_names(before.first().map_or(&[], Vec::as_slice), &lists[0])]
        };
        Some(match later.content {
            Content::Texts(_) => Content::Texts(after.concat()),
            _ => {
                let lists = after.into_iter().filter(|way| !way.is_empty()).collect();
                Content::Lists { lists, is_nested: is_by_ways }
            }
        })
    }

    /// The name of the definition that `item` names.
    fn meaning(&self, item: &Text<'a>) -> &'a str {
        self.spellings.and_then(|it| it.get(item.value)).copied().unwrap_or(item.value)
    }

    fn meanings(&self, way: &[Text<'a>]) -> BTreeSet<&'a str> {
        way.iter().map(|item| self.meaning(item)).collect()
    }

    fn edit_names(&mut self, before: &[Text<'a>], edits: &[Text<'a>]) -> Vec<Text<'a>> {
        let mut items = Vec::from_iter(before.iter().copied().map(Some));
        let mut positions = HashMap::<_, Vec<_>>::new();
        for (at, item) in before.iter().enumerate() {
            positions.entry(self.meaning(item)).or_default().push(at);
        }
        for edit in edits {
            let name = unsigned(edit);
            let positions = positions.entry(self.meaning(&name)).or_default();
            match (sign(edit), positions.is_empty()) {
                (Some('+'), true) => {
                    positions.push(items.len());
                    items.push(Some(name));
                }
                (Some('+'), false) => {}
                (_, true) => self.report_absent(&[name]),
                (_, false) => positions.drain(..).for_each(|at| items[at] = None),
            }
        }
        items.into_iter().flatten().collect()
    }

    fn edit_ways(
        &mut self,
        before: &[Vec<Text<'a>>],
        edits: &[Vec<Text<'a>>],
    ) -> Vec<Vec<Text<'a>>> {
        let mut ways = before.to_vec();
        let mut positions = HashMap::<_, Vec<_>>::new();
        for (at, way) in before.iter().enumerate() {
            positions.entry(self.meanings(way)).or_default().push(at);
        }
        for edit in edits {
            if let Some(other) = edit.iter().find(|item| sign(item) != sign(&edit[0])) {
                self.refuse(
                    other,
                    "has both signs in one inner list, which is added or removed whole",
                );
                continue;
            }
            let way = Vec::from_iter(edit.iter().map(unsigned));
            let positions = positions.entry(self.meanings(&way)).or_default();
            match (sign(&edit[0]), positions.is_empty()) {
                (Some('+'), true) => {
                    positions.push(ways.len());
                    ways.push(way);
                }
                (Some('+'), false) => {}
                (_, true) => self.report_absent(&way),
                (_, false) => positions.drain(..).for_each(|at| ways[at].clear()),
            }
        }
        ways
    }

    fn refuse(&mut self, item: &Text<'_>, why: &str) {
        let message = format!("`{}` {why}", self.key.name());
        self.log.error_in(Code::WrongShape, self.subject, item.place, &message);
    }

    /// Reports a `-` that removes nothing. That is an error only if a name is unknown.
    fn report_absent(&mut self, names: &[Text<'a>]) {
        let key = self.key.name();
        if let Some(spellings) = self.spellings
            && let Some(name) = names.iter().find(|name| !spellings.contains_key(name.value))
        {
            let known = BTreeSet::from_iter(spellings.keys().copied());
            let suggestion = self.log.suggester.suggest(name.value, known.into_iter());
            let message = format!("`{key}` removes the unknown name {}", Quoted(name.value));
            self.log
                .error_in(Code::UnknownName, self.subject, name.place, &message)
                .suggest(suggestion);
            return;
        }
        let message = format!("`{key}` has no {} to remove", way_text(names));
        let warning = self.log.warning_in(Code::IdleEdit, self.subject, names[0].place, &message);
        if self.key == Key::Conflicts {
            warning.help("if the other member lists the conflict, remove it there");
        }
    }

    fn report_dropped_names(
        &mut self,
        before: &[Text<'a>],
        field: &Field<'a>,
        after: &[Text<'a>],
    ) -> Option<&mut Diagnostic> {
        let (listed, mut seen) = (self.meanings(after), HashSet::new());
        let mut earlier = before.to_vec();
        earlier.retain(|item| seen.insert(self.meaning(item)));
        let dropped = earlier.iter().filter(|item| !listed.contains(self.meaning(item)));
        let dropped = Vec::from_iter(dropped.map(|item| Quoted(item.value).to_string()));
        if dropped.is_empty() {
            return None;
        }

        // `+` appends, so an earlier item stays only if the items before it can stay too. The others
        // are removed and added again. The order of conflicts is never kept, so all of those stay.
        let has_repeated_preset = self.key == Key::TargetPresets && listed.len() < after.len();
        let is_earlier_repeated = earlier.len() < before.len();
        let mut rest = earlier.iter().map(|item| self.meaning(item));
        let mut staying = HashSet::new();
        for name in after.iter().map(|item| self.meaning(item)) {
            let is_in_order =
                !has_repeated_preset && !is_earlier_repeated && rest.any(|other| other == name);
            if !is_in_order && self.key != Key::Conflicts {
                break;
            }
            staying.insert(name);
        }
        let removed = earlier.iter().filter(|item| !staying.contains(self.meaning(item)));
        let removed = Vec::from_iter(removed.map(|item| item.value));

        // `+` can't repeat a preset. Removing it before each repeat moves it to its last place.
        let mut seen = HashSet::new();
        let is_moved = |item: &Text<'a>| has_repeated_preset && !seen.insert(self.meaning(item));
        let edits = list_fix::with_edits(field, &removed, after, is_moved);
        let keeps_meaning = !(has_repeated_preset && self.repeats_matter);
        Some(self.report_dropped(field, &dropped, edits, keeps_meaning))
    }

    fn report_dropped_ways(
        &mut self,
        before: &[Vec<Text<'a>>],
        field: &Field<'a>,
        after: &[Vec<Text<'a>>],
        is_nested: bool,
    ) -> Option<&mut Diagnostic> {
        let mut seen = HashSet::<_>::from_iter(after.iter().map(|way| self.meanings(way)));
        let dropped = Vec::from_iter(before.iter().filter(|way| seen.insert(self.meanings(way))));
        if dropped.is_empty() {
            return None;
        }
        let edits = list_fix::with_way_edits(field, &dropped, after, is_nested);
        let dropped = Vec::from_iter(dropped.iter().map(|way| way_text(way)));
        Some(self.report_dropped(field, &dropped, edits, true))
    }

    /// The plain list still takes effect, so the rest of the definition is checked as it was meant.
    fn report_dropped(
        &mut self,
        field: &Field<'a>,
        dropped: &[String],
        edits: String,
        keeps_meaning: bool,
    ) -> &mut Diagnostic {
        let (subject, key, dropped) = (self.subject, self.key.name(), abridged(dropped, " and "));
        let message =
            format!("in {subject}: this `{key}` replaces the earlier list, and drops {dropped}");
        let error =
            self.log.push(Severity::Error, Code::DroppedItem, subject, Some(field.place), message);
        error.help("to keep the earlier items, write `+` before each new one");
        let how = if keeps_meaning { ", as `attrium check --fix` does" } else { "" };
        error.help(&format!("to drop them, write the list as edits{how}: `{edits}`"));
        error.fix = Some(Fix::new(field.place, edits, keeps_meaning));
        error
    }
}

fn way_text(way: &[Text<'_>]) -> String {
    abridged(way.iter().map(|item| Quoted(item.value)), " + ")
}
