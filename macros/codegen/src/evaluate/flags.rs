//! Checking the fixed values of flags, and expanding their patterns to spellings.

use std::collections::{BTreeMap, HashSet};
use std::ops::Bound::{Excluded, Unbounded};

use attrium_engine::data::Data;
use attrium_engine::flags::choices;
use attrium_engine::report::Report;
use attrium_engine::tables::Action;
use attrium_engine::wording::Quoted;

use super::Evaluation;
use crate::diagnostic::{Code, Subject};
use crate::limits::OverLimit;
use crate::model::{Definitions, Flag, FlagOwner, Flags, Meaning, Spelling, Ty};
use crate::resolve::RawFlag;

/// For each head, the position of its flag and what it means.
type Heads = BTreeMap<String, (usize, Meaning)>;

impl Evaluation<'_> {
    pub(super) fn flags(&mut self) -> Result<(), OverLimit> {
        let (mut all, mut heads) = (Vec::new(), Heads::new());
        for raw in &self.raw.flags.all {
            let Some(mut flag) = self.with_value(raw) else { continue };
            let spellings = spellings(&flag, self.definitions);
            let words = spellings.iter().map(|it| 8 + it.head.len() / 4).sum();
            self.budget.reserve(words, subject(flag.owner, self.definitions), self.log)?;
            let mut has_collided = false;
            for spelling in spellings {
                let Some((first, meaning)) = heads.get(&spelling.head) else {
                    heads.insert(spelling.head.clone(), (all.len(), spelling.meaning.clone()));
                    flag.spellings.push(spelling);
                    continue;
                };
                let first = all.get(*first).unwrap_or(&flag);
                if (first.owner != flag.owner || *meaning != spelling.meaning) && !has_collided {
                    self.report_collision(&spelling.head, first, &flag);
                    has_collided = true;
                }
            }
            all.push(flag);
        }
        for flag in &all {
            self.warn_of_hidden_choices(flag, &all, &heads);
        }
        self.values.flags = Flags { all, response_files: self.raw.flags.response_files };
        Ok(())
    }

    /// The flag, unless its attribute refuses its `value`.
    fn with_value(&mut self, raw: &RawFlag<'_>) -> Option<Flag> {
        let (FlagOwner::Attribute(id), Some(value)) = (raw.flag.owner, raw.value) else {
            return Some(raw.flag.clone());
        };
        if raw.is_shared {
            self.tables.attribute(id.0).check(&value.written(), &mut Report::default())?;
        }
        let mut data = self.check_value(id, value, subject(raw.flag.owner, self.definitions))?;
        // A flag adds to a set, as it does to a list.
        if let Data::Members { replace, .. } = &mut data {
            *replace = false;
        }
        Some(Flag { value: Some(data), ..raw.flag.clone() })
    }

    fn report_collision(&mut self, head: &str, first: &Flag, second: &Flag) {
        let message = format!(
            "{} means one thing in {}, and another in {}",
            Quoted(head.trim_end()),
            describe(first, self.definitions),
            describe(second, self.definitions)
        );
        let subject = subject(second.owner, self.definitions);
        self.log
            .error(Code::DuplicateDefinition, subject, Some(second.place), message)
            .also(first.place, "the first is here");
    }

    /// Whether the flag's `value` is just this choice.
    fn gives(&self, flag: &Flag, choice: &str) -> bool {
        let (FlagOwner::Attribute(id), Some(data)) = (flag.owner, &flag.value) else {
            return false;
        };
        let shown = data.to_value(&self.tables, self.tables.attribute(id.0).row.ty).to_string();
        shown.trim_matches(['[', '{', '+', '"', '}', ']']) == choice
    }

    /// Warns of a value that can't be typed in the flag's hole, since a longer head then wins.
    fn warn_of_hidden_choices(&mut self, flag: &Flag, all: &[Flag], heads: &Heads) {
        let action = match flag.owner {
            _ if flag.pattern.hole.is_none() => return,
            FlagOwner::Attribute(id) => Action::Read(id.0, false, None),
            FlagOwner::Target => Action::Target,
            _ => return,
        };
        let mut warned = HashSet::new();
        for Spelling { head, .. } in &flag.spellings {
            let next = heads.range::<str, _>((Excluded(&**head), Unbounded)).next();
            if !next.is_some_and(|(next, _)| next.starts_with(head)) {
                continue;
            }
            for choice in choices(&self.tables, action) {
                let typed = format!("{head}{choice} ");
                let mut longer = (head.len() + 1..=typed.len()).rev();
                let winner = longer.find_map(|len| heads.get(typed.get(..len)?));
                if let Some(winner) = winner.map(|&(at, _)| &all[at])
                    && !(winner.owner == flag.owner && self.gives(winner, &choice))
                    && warned.insert(choice.clone())
                {
                    let message = format!(
                        "{} can't give {}, since {} matches more of it",
                        Quoted(typed.trim_end()),
                        Quoted(&choice),
                        describe(winner, self.definitions)
                    );
                    let subject = subject(flag.owner, self.definitions);
                    self.log.warning_in(Code::HiddenChoice, subject, flag.place, &message);
                }
            }
        }
    }
}

fn subject(owner: FlagOwner, definitions: &Definitions) -> Subject<'_> {
    owner.item().map_or(Subject::FLAGS, |item| definitions.subject(item))
}

fn describe(flag: &Flag, definitions: &Definitions) -> String {
    format!("the pattern {} of {}", Quoted(&flag.text), subject(flag.owner, definitions))
}

/// All the spellings of a flag, with any repeats.
fn spellings(flag: &Flag, definitions: &Definitions) -> Vec<Spelling> {
    let names = match flag.owner.item() {
        Some(item) if flag.pattern.has_name() => definitions.header(item).spellings().collect(),
        _ => vec![""],
    };
    let mut spellings = Vec::new();
    for (position, name) in names.into_iter().enumerate() {
        for (head, is_negated) in flag.pattern.heads(name) {
            let meaning = meaning(flag, is_negated, definitions);
            spellings.push(Spelling { head, meaning, alias: position.checked_sub(1) });
        }
    }
    spellings
}

fn meaning(flag: &Flag, is_negated: bool, definitions: &Definitions) -> Meaning {
    let FlagOwner::Attribute(id) = flag.owner else {
        let hole = Meaning::Hole { splits: false, sign: None };
        return if flag.pattern.hole.is_some() { hole } else { Meaning::Plain };
    };
    let Some(hole) = &flag.pattern.hole else {
        return Meaning::Fixed(flag.value.clone().unwrap_or(Data::Field((!is_negated).into())));
    };
    let ty = definitions.attributes[id].ty;
    Meaning::Hole {
        splits: hole.splits && (ty.lowered().is_list() || matches!(ty, Ty::Set(_))),
        sign: flag.pattern.has_brackets().then_some(!is_negated),
    }
}
