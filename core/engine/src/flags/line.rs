//! The canonical command line of a configuration.
//!
//! A draft starts from the target's values. It visits each attribute after those that its formula
//! and its forces read, and adds a flag wherever it differs from the configuration, forces aside.
//! Every flag is parsed before it is kept, since a longer head can take a value for something else,
//! and so is the finished line.
//! The whole draft is then made again after each preset in turn, to see if that shortens it, or gives
//! values that no other flag can.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use super::complete::in_hole;
use super::{CommandLine, no_files, parse};
use crate::attribute::AttributeRef;
use crate::data::{Change, Data};
use crate::group::Group;
use crate::store::StoreRef;
use crate::stores::{self, ConfigStores};
use crate::tables::{Action, DataRow, EditRow, FlagRow, LineRow, List, Switch, Tables, Type, root};
use crate::wording::Quoted;
use crate::{Error, Fault, FaultKind, Value, bits, frozen};

/// Arguments that give a fresh configuration the values of `config`.
pub fn to_args<C: ConfigStores>(config: &C) -> Result<Vec<String>, Error> {
    let tables = config.tables();
    let mut start = target_flag(tables, config.target_id())?;
    // Only presets give frozen attributes their values.
    for id in frozen::giving_presets(config.views().as_ref()).unwrap_or_default() {
        start.extend(preset_flag(tables, id).unwrap_or_default());
    }
    let mut best = Draft::new(config, &start);
    for id in 0..tables.get(root::FLAGS).of_presets.len() as u16 {
        let Some(flag) = preset_flag(tables, id) else { continue };
        let longer_start = [start.clone(), flag].concat();
        let draft = Draft::new(config, &longer_start);
        let is_shorter = draft.faults.is_empty() && draft.arguments.len() < best.arguments.len();
        if (is_shorter || draft.faults.len() < best.faults.len())
            && draft.wrongly_set <= best.wrongly_set
        {
            (start, best) = (longer_start, draft);
        }
    }
    Error::unless_empty(best.faults).map(|()| best.arguments)
}

fn preset_flag(tables: &Tables, id: u16) -> Option<Vec<String>> {
    let spellings = tables.iter(tables.get(root::FLAGS).of_presets).nth(id.into())?;
    let is_it =
        |line: &CommandLine| matches!(line.changes[..], [Change::Preset(found)] if found == id);
    usable(tables, spellings).find_map(|row| spell(tables, row, "", is_it))
}

fn target_flag(tables: &Tables, target: Option<u16>) -> Result<Vec<String>, Fault> {
    let Some(id) = target else { return Ok(Vec::new()) };
    let is_it = |line: &CommandLine| line.target.is_some_and(|(found, _)| found == id);
    let (spellings, arguments) = (tables.get(root::FLAGS).of_target, tables.target_arguments(id));
    for argument in &arguments {
        if let Some(flag) =
            usable(tables, spellings).find_map(|it| spell(tables, it, argument, is_it))
        {
            return Ok(flag);
        }
    }
    let mut message = format!("no flag selects target `{}`", tables.target_name(id));
    if tables.target_file(target).is_some() && !spellings.is_empty() {
        message += &format!(": the file {} no longer gives it", Quoted(&arguments[0]));
    }
    Err(Fault::new(FaultKind::Target, message))
}

fn usable(tables: &Tables, spellings: List<FlagRow>) -> impl Iterator<Item = FlagRow> {
    tables.iter(spellings).filter(|row| !row.is_deprecated)
}

fn parsed(tables: &Tables, arguments: &[String]) -> CommandLine {
    parse(tables, &Vec::from_iter(arguments.iter().map(String::as_bytes)), &no_files)
}

/// The arguments of a spelling with `value` in any hole, if they parse as one flag that `is_right`.
fn spell(
    tables: &Tables,
    row: FlagRow,
    value: &str,
    is_right: impl Fn(&CommandLine) -> bool,
) -> Option<Vec<String>> {
    let mut arguments = Vec::from_iter(tables.str(row.head).split(' ').map(String::from));
    let last = arguments.pop()?;
    if row.has_hole {
        arguments.push(last + value);
    }
    let line = parsed(tables, &arguments);
    let is_one_flag = line.flags.len() == 1 && line.operands.is_empty() && line.faults.is_empty();
    // No process can be given a NUL.
    (is_one_flag && !value.contains('\0') && is_right(&line)).then_some(arguments)
}

/// One try at the line.
struct Draft {
    arguments: Vec<String>,
    /// One for each attribute to which the line gives another value.
    faults: Vec<Fault>,
    /// How many attributes it sets that are not set, though an expression asks if they are.
    wrongly_set: usize,
}

impl Draft {
    fn new<C: ConfigStores>(config: &C, start: &[String]) -> Self {
        let (tables, wanted) = (config.tables(), config.views());
        let (wanted, order) = (wanted.as_ref(), tables.iter(tables.get(root::FLAGS).line));
        let (mut arguments, mut so_far) = (Vec::from(start), config.clone());
        stores::reset(&mut so_far, config.target_id());
        let fresh = so_far.clone();
        write(&mut so_far, start);
        // Formulas can read each other's set flags in a cycle, so a result may be wrong at first
        // and come right later. Only what is still wrong in the second pass needs a flag.
        for is_first_pass in [true, false] {
            for row in order.clone() {
                let flags = next_flags(row, wanted, so_far.views().as_ref(), is_first_pass);
                if !flags.is_empty() {
                    write(&mut so_far, &flags);
                    arguments.extend(flags);
                }
            }
        }

        let mut result = fresh;
        write(&mut result, &arguments);
        let mut draft = Self { arguments, faults: Vec::new(), wrongly_set: 0 };
        for (&wanted, &result) in wanted.iter().zip(result.views().as_ref()) {
            draft.judge(wanted, result);
        }
        draft
    }

    fn judge(&mut self, wanted: StoreRef<'_>, result: StoreRef<'_>) {
        let mut refuse = |attribute: AttributeRef<'_>, slot| {
            let (name, value) = (attribute.name(), wanted.value(attribute.row.ty, slot));
            let message = format!("no command line sets `{name}` to {value}");
            self.faults.push(attribute.fault(FaultKind::Value, message));
        };
        let is_same = |ty, slot| wanted.has_same_value(ty, slot, result, slot);
        for (attribute, slot) in wanted.attributes() {
            let slots = [wanted.tables.remembered_slot(slot), slot];
            if let Some(slot) = slots.into_iter().find(|&it| !is_same(attribute.row.ty, it)) {
                refuse(attribute, slot);
            }
        }
        for row in wanted.tables.iter(wanted.tables.get(root::FLAGS).line) {
            let Some((attribute, slot)) = wanted.locate(row.attribute) else { continue };
            let slot = wanted.tables.remembered_slot(slot);
            match (wanted.is_set(slot), result.is_set(slot)) {
                (false, true) if row.is_flag_read => self.wrongly_set += 1,
                (true, false) if row.keeps_flag && is_same(attribute.row.ty, slot) => {
                    refuse(attribute, slot);
                }
                _ => {}
            }
        }
    }
}

/// A formula may fail on the way, and be mended by a later flag.
fn write(config: &mut impl ConfigStores, arguments: &[String]) {
    let changes = parsed(config.tables(), arguments).changes;
    stores::write_changes(config.views_mut().as_mut(), &changes);
}

/// The flags that one attribute needs. There are none if it is right already, or nothing can say it.
fn next_flags(
    row: LineRow,
    wanted: &[StoreRef<'_>],
    so_far: &[StoreRef<'_>],
    trusts_formulas: bool,
) -> Vec<String> {
    for (&wanted, &so_far) in wanted.iter().zip(so_far) {
        let Some((attribute, slot)) = wanted.locate(row.attribute) else { continue };
        let (ty, slot) = (attribute.row.ty, wanted.tables.remembered_slot(slot));
        let both_follow = wanted.follows_formula(attribute) && so_far.follows_formula(attribute);
        let lacks_flag = row.keeps_flag && wanted.is_set(slot) && !so_far.is_set(slot);
        if attribute.row.is_read_only
            || trusts_formulas && both_follow
            || wanted.has_same_value(ty, slot, so_far, slot) && !lacks_flag
        {
            continue;
        }
        let speller = Speller { attribute, spellings: row.spellings };
        let (old, new) = (so_far.data(ty, slot), wanted.data(ty, slot));
        return speller.flags(&old, &new).or_else(|| speller.text(&new)).unwrap_or_default();
    }
    Vec::new()
}

/// Finds the flags that change one attribute.
struct Speller<'t> {
    attribute: AttributeRef<'t>,
    spellings: List<FlagRow>,
}

impl Speller<'_> {
    fn value(&self, data: &Data) -> Value {
        data.to_value(self.attribute.tables, self.attribute.row.ty)
    }

    /// What a parsed flag gives this attribute, item by item. A member has its sign.
    fn items_of(&self, line: &CommandLine) -> Vec<String> {
        match &line.changes[..] {
            [Change::Edit(edit) | Change::Append(edit)] if edit.attribute == self.attribute.id => {
                self.items(&edit.data)
            }
            _ => Vec::new(),
        }
    }

    fn items(&self, data: &Data) -> Vec<String> {
        match self.value(data) {
            Value::List(items) => items.into_iter().map(in_hole).collect(),
            Value::Set(members) => members,
            value => vec![in_hole(value)],
        }
    }

    /// The attribute's own flags that turn `old` into `new`.
    fn flags(&self, old: &Data, new: &Data) -> Option<Vec<String>> {
        match (self.attribute.row.ty, old, new) {
            (Type::Set(ty), Data::Set(old), Data::Set(new)) => {
                let group = self.attribute.tables.group(ty);
                self.switches(group, old, new).or_else(|| self.fixed_first(group, old, new))
            }
            (ty, ..) if ty.is_list() => self.each(self.items(new).strip_prefix(&*self.items(old))?),
            _ => self.each(&self.items(new)),
        }
    }

    fn switches(&self, group: Group<'_>, old: &[u64], new: &[u64]) -> Option<Vec<String>> {
        let mut switches = fewest_switches(group, old, new)?;
        if switches.is_empty() {
            // The set must only be marked as set, which a switch that changes nothing does.
            let first = bits::ones(new).next();
            switches.push(Switch { member: first.unwrap_or(0), on: first.is_some() });
        }
        self.each(&self.items(&Data::Members { replace: false, switches }))
    }

    /// Each flag with a `value` that only brings the set nearer to `new`, and then any switches.
    fn fixed_first(&self, group: Group<'_>, old: &[u64], new: &[u64]) -> Option<Vec<String>> {
        let (tables, mut set, mut arguments) = (group.tables, Vec::from(old), Vec::new());
        for row in usable(tables, self.spellings) {
            let Action::Give(EditRow { data: DataRow::Members(_, switches), .. }) = row.action
            else {
                continue;
            };
            let mut after = set.clone();
            for switch in tables.iter(switches) {
                group.switch(&mut after, switch);
            }
            let spoils =
                (0..set.len()).any(|at| (after[at] ^ set[at]) & (after[at] ^ new[at]) != 0);
            if after != set && !spoils {
                arguments.extend(spell(tables, row, "", |line| !self.items_of(line).is_empty())?);
                set = after;
            }
        }
        if set != new {
            arguments.extend(self.switches(group, &set, new)?);
        }
        (!arguments.is_empty()).then_some(arguments)
    }

    /// Flags that give each of `items` in turn.
    fn each(&self, mut items: &[String]) -> Option<Vec<String>> {
        let mut arguments = Vec::new();
        while !items.is_empty() {
            let mut spellings = usable(self.attribute.tables, self.spellings);
            let (flag, taken) = spellings.find_map(|row| match row.action {
                // Trying one item first saves joining a long list for a spelling that is misread.
                Action::Read(_, true, _) => {
                    let single = self.flag(row, &items[..1])?;
                    Some(self.flag(row, items).unwrap_or(single))
                }
                _ => self.flag(row, items),
            })?;
            arguments.extend(flag);
            items = &items[taken..];
        }
        (!arguments.is_empty()).then_some(arguments)
    }

    /// One flag that gives the first few of `items`, and how many.
    fn flag(&self, row: FlagRow, items: &[String]) -> Option<(Vec<String>, usize)> {
        let tables = self.attribute.tables;
        let (hole, count) = match row.action {
            Action::Give(edit) => (String::new(), self.items(&tables.edit(edit).data).len()),
            Action::Read(_, splits, sign) => {
                let pieces = items.iter().map_while(|item| match sign {
                    Some(on) => item.strip_prefix(if on { '+' } else { '-' }),
                    None => Some(item),
                });
                let pieces: Vec<_> = match splits {
                    true => pieces.take_while(|it| !it.is_empty() && !it.contains(',')).collect(),
                    false => pieces.take(1).collect(),
                };
                (pieces.join(","), pieces.len())
            }
            _ => return None,
        };
        let taken = items.get(..count).filter(|taken| !taken.is_empty())?;
        Some((spell(tables, row, &hole, |line| self.items_of(line) == taken)?, count))
    }

    /// A flag that gives the attribute all of `new` as text.
    fn text(&self, new: &Data) -> Option<Vec<String>> {
        let tables = self.attribute.tables;
        let text = format!("{}={}", self.attribute.name(), self.value(new));
        let is_it = |line: &CommandLine| matches!(&line.changes[..], [Change::Edit(edit)] if edit.attribute == self.attribute.id);
        usable(tables, tables.get(root::FLAGS).of_text)
            .find_map(|it| spell(tables, it, &text, is_it))
    }
}

/// The disables and then the enables that turn `old` into `new`, each in declaration order.
fn fewest_switches(group: Group<'_>, old: &[u64], new: &[u64]) -> Option<Vec<Switch>> {
    let (mut set, mut switches) = (Vec::from(old), Vec::new());
    for on in [false, true] {
        let (with, without) = if on { (new, &set[..]) } else { (&set[..], new) };
        let differing = Vec::from_iter(with.iter().zip(without).map(|(a, b)| a & !b));
        for member in bits::ones(&differing) {
            // A member goes with any that it implies, and comes with any that implies it.
            let others: Vec<_> =
                if on { group.implying(member).collect() } else { group.implied(member).collect() };
            let carriers = others.iter().zip(&differing).map(|(a, b)| (a & b).count_ones());
            if carriers.sum::<u32>() == 1 && bits::get(&set, member.into()) != on {
                group.switch(&mut set, Switch { member, on });
                switches.push(Switch { member, on });
            }
        }
    }
    (set == new).then_some(switches)
}
