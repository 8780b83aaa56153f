//! Why a set has a member or lacks it: the writes to the set, replayed.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use attrium_engine::attribute::AttributeRef;
use attrium_engine::bits;
use attrium_engine::data::Data;
use attrium_engine::group::Group;
use attrium_engine::lookup::spellings;
use attrium_engine::scope::ScopeSet;
use attrium_engine::store::StoreRef;
use attrium_engine::tables::{Slot, Switch, Tables, Type};
use attrium_engine::target;
use attrium_engine::wording::columns;

/// A member of the group of one set attribute.
#[derive(Clone, Copy)]
pub(super) struct Member<'t> {
    pub(super) set: AttributeRef<'t>,
    group: Group<'t>,
    id: u16,
}

fn sets(tables: &Tables) -> impl Iterator<Item = (AttributeRef<'_>, Group<'_>)> + Clone {
    let scopes = ScopeSet::configuration(tables);
    tables.nameable_attributes(scopes).filter_map(move |attribute| match attribute.row.ty {
        Type::Set(ty) => Some((attribute, tables.group(ty))),
        _ => None,
    })
}

/// The names of all members that a configuration can hold.
pub(super) fn names(tables: &Tables) -> impl Iterator<Item = &str> + Clone {
    sets(tables).flat_map(|(_, group)| spellings(tables, group.row.members))
}

/// The member in each set that can hold it. `name` may be `Group::member`.
pub(super) fn find<'t>(tables: &'t Tables, name: &str) -> Vec<Member<'t>> {
    let (owner, name) = name.split_once("::").map_or((None, name), |(ty, name)| (Some(ty), name));
    let mut members = Vec::new();
    for (set, group) in sets(tables) {
        if owner.is_none_or(|owner| tables.type_name(set.row.ty) == owner)
            && let Some(found) = tables.find(group.row.members.lookup, name)
        {
            members.push(Member { set, group, id: found.index });
        }
    }
    members
}

impl Member<'_> {
    /// Each of `writes` that named the member, brought it in or took it out.
    pub(super) fn history<'a>(
        self,
        slot: Slot,
        store: StoreRef<'_>,
        writes: impl Iterator<Item = (&'a str, &'a Data)>,
    ) -> String {
        let Data::Set(mut set) = target::base_data(self.set.tables, self.set.row.ty, slot, None)
        else {
            unreachable!("the attribute is a set")
        };
        let state = |set: &[u64]| if self.is_in(set) { "in" } else { "not in" };
        let mut layers = vec![["  default".into(), format!("{} the set", state(&set))]];
        for (origin, data) in writes {
            for effect in self.apply(&mut set, data) {
                layers.push([format!("  {origin}"), effect]);
            }
        }
        let (name, state) = (self.group.name(self.id), state(store.members(slot.value, set.len())));
        format!("{name} is {state} {}\n{}", self.set.name(), columns(&layers)).trim_end().into()
    }

    fn is_in(self, set: &[u64]) -> bool {
        bits::get(set, self.id.into())
    }

    /// Applies one write, and says what that does to the member.
    fn apply(self, set: &mut [u64], data: &Data) -> Vec<String> {
        let Data::Members { replace, switches } = data else {
            unreachable!("a layer's write to a set is a list of members")
        };
        let (was_in, mut effects) = (self.is_in(set), Vec::new());
        if *replace {
            set.fill(0);
        }
        for &switch in switches {
            let was_in = self.is_in(set);
            self.group.switch(set, switch);
            if self.is_in(set) != was_in {
                effects.push(self.cause(switch));
            } else if switch.member == self.id {
                effects.push(if switch.on { "enabled again" } else { "disabled again" }.into());
            }
        }
        if *replace && was_in && !self.is_in(set) {
            effects.push("taken out by a list that replaces the set".into());
        }
        effects
    }

    fn cause(self, Switch { member, on }: Switch) -> String {
        let other = self.group.name(member);
        let implies_it = self.is_in(&Vec::from_iter(self.group.implied(member)));
        match (member == self.id, on) {
            (true, true) => "brought in by name".into(),
            (true, false) => "taken out by name".into(),
            (false, false) => format!("taken out with `{other}`, which it implies"),
            _ if implies_it => format!("brought in by `{other}`, which implies it"),
            _ => format!("brought in by `{other}`, which completes an `implied_by_all`"),
        }
    }
}
