//! `merge` and `covers`, with a test for each attribute.

use attrium_codegen::model::{Attribute, AttributeId, Id, Ty};
use attrium_engine::tables::Merge;

use crate::{Table, each, mask};

/// When a policy refuses, and when it gives the caller the callee's value.
#[derive(Default)]
struct Conditions {
    refuses: Option<String>,
    takes: Option<String>,
}

impl Table<'_> {
    pub fn has_policies(&self) -> bool {
        self.attributes().any(|(_, it)| it.merge != Merge::Keep)
    }

    pub fn merging(&self) -> String {
        if !self.has_policies() {
            return String::new();
        }
        let (mut checks, mut writes, mut covers) = (String::new(), String::new(), String::new());
        for (id, attribute) in self.attributes().filter(|(_, it)| !it.is_read_only()) {
            let (ours, theirs) = (self.store("self", id), self.store("other", id));
            let (field, name) = (format!(".v.a{}", id.0), &attribute.header.name);
            let refuse = |when: &str| format!("if {when} {{ return Err({name:?}); }}\n");
            let differs = format!("{ours}{field} != {theirs}{field}");
            let Conditions { refuses, takes } = self.conditions(id, attribute);
            if let Some(refuses) = refuses {
                checks += &refuse(&refuses);
                covers += &refuse(&refuses);
            }
            if let Some(takes) = takes {
                let write = self.set(&ours, id, &format!("{theirs}{field}.clone()"));
                writes += &format!("if {takes} {{ {write} is_stale |= {}; }}\n", self.is_read(id));
                covers += &refuse(&format!("{takes} && {differs}"));
            }
            if attribute.is_tracked && !attribute.has_merge_key {
                let is_given =
                    format!("{} || {}", self.is_set(&ours, id), self.is_set(&theirs, id));
                let is_given = if attribute.formula.is_some() { &is_given } else { "true" };
                covers += &refuse(&format!("{differs} && ({is_given})"));
            }
        }
        format!(
            "impl Merging for Config {{
                fn merge(&mut self, other: &Self) -> Result<(), Refusal> {{
                    {checks} let mut is_stale = false; {writes} if is_stale {{ self.update(); }} Ok(())
                }}
                fn covers(&self, other: &Self) -> Result<(), Refusal> {{ {covers} Ok(()) }}
            }}\n"
        )
    }

    fn conditions(&self, id: AttributeId, attribute: &Attribute) -> Conditions {
        let stores = ["self", "other"].map(|config| self.store(config, id));
        let [ours, theirs] = stores.each_ref().map(|store| format!("{store}.v.a{}", id.0));
        let [we_set, they_set] = stores.each_ref().map(|store| self.is_set(store, id));
        let refuses = |when| Conditions { refuses: Some(when), takes: None };
        let takes = |when| Conditions { refuses: None, takes: Some(when) };
        match (attribute.merge, attribute.ty) {
            (Merge::Keep, _) => Conditions::default(),
            (Merge::Fill, _) => takes(format!("{they_set} && !{we_set}")),
            (Merge::Agree, _) => Conditions {
                refuses: Some(format!("{they_set} && {we_set} && {ours} != {theirs}")),
                takes: Some(format!("{they_set} && !{we_set}")),
            },
            (policy @ (Merge::Equal | Merge::Subset | Merge::Superset), Ty::Set(ty)) => {
                let members_with = |one_way| {
                    let members = self.registry.types[ty].members.entries();
                    let members = members.filter(|(_, it)| {
                        [Merge::Equal, one_way].contains(&it.merge.unwrap_or(policy))
                    });
                    mask(self.words(attribute.ty), members.map(|(id, _)| id.index()))
                };
                let (gained, lost) = (members_with(Merge::Subset), members_with(Merge::Superset));
                let words = each(0..gained.len(), |at| {
                    let (ours, theirs) = (format!("{ours}[{at}]"), format!("{theirs}[{at}]"));
                    format!(
                        " | {theirs} & !{ours} & {} | {ours} & !{theirs} & {}",
                        gained[at], lost[at]
                    )
                });
                refuses(format!("0{words} != 0"))
            }
            (policy, Ty::Set(_)) => panic!("a peer has no form of `{}` for a set", policy.name()),
            (Merge::AtMost, _) => refuses(format!("{theirs} > {ours}")),
            (Merge::AtLeast, _) => refuses(format!("{theirs} < {ours}")),
            (Merge::Min | Merge::And, _) => takes(format!("{theirs} < {ours}")),
            (Merge::Max | Merge::Or, _) => takes(format!("{theirs} > {ours}")),
            (Merge::Equal | Merge::Subset | Merge::Superset, _) => {
                refuses(format!("{theirs} != {ours}"))
            }
        }
    }
}
