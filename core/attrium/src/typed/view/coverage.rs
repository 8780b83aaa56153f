//! Which attributes a view shows. All of this runs while the user's crate is compiled.

use crate::typed::enums::Members;
use crate::typed::settings::{Indexed, Listed};

/// What one field of a view shows.
#[derive(Clone, Copy)]
pub enum Shown {
    Value {
        id: u16,
        scope: Option<u8>,
        is_converted: bool,
    },
    /// Whether a set has one member.
    Member {
        id: u16,
        scope: Option<u8>,
    },
    /// It is flattened.
    View(&'static [Shown]),
}

impl Shown {
    pub(super) fn is_converted(self) -> bool {
        matches!(self, Self::Value { is_converted: true, .. })
    }
}

/// A set of attributes, by their ids.
struct Ids([u64; 1 << 10]);

impl Ids {
    const NONE: Self = Self([0; _]);

    const fn has(&self, id: u16) -> bool {
        self.0[id as usize / 64] >> (id % 64) & 1 != 0
    }

    /// Says whether it was new.
    const fn insert(&mut self, id: u16) -> bool {
        let is_new = !self.has(id);
        self.0[id as usize / 64] |= 1 << (id % 64);
        is_new
    }
}

/// Whether one field shows the value of an attribute that another field shows too.
pub(super) const fn has_overlap(fields: &[Shown]) -> bool {
    const fn find(mut fields: &[Shown], values: &mut Ids, all: &mut Ids) -> bool {
        while let [field, rest @ ..] = fields {
            let overlaps = match *field {
                Shown::Value { id, .. } => !(values.insert(id) && all.insert(id)),
                Shown::Member { id, .. } => !all.insert(id) && values.has(id),
                Shown::View(inner) => find(inner, values, all),
            };
            if overlaps {
                return true;
            }
            fields = rest;
        }
        false
    }
    let (mut values, mut all) = (Ids::NONE, Ids::NONE);
    find(fields, &mut values, &mut all)
}

/// The attributes that a view reads, each once, in a registry that has `N`.
pub struct Reads<A, const N: usize> {
    attrs: [A; N],
    len: usize,
}

impl<A: Members<()> + Copy, const N: usize> Reads<A, N> {
    pub const fn new(fields: &[Shown]) -> Self {
        let attrs = *A::MEMBERS.first_chunk().expect("the registry has that many");
        let (mut reads, mut seen) = (Self { attrs, len: 0 }, Ids::NONE);
        reads.add(fields, &mut seen);
        reads
    }

    const fn add(&mut self, mut fields: &[Shown], seen: &mut Ids) {
        while let [field, rest @ ..] = fields {
            match *field {
                Shown::Value { id, .. } | Shown::Member { id, .. } => {
                    if seen.insert(id) {
                        self.attrs[self.len] = A::MEMBERS[id as usize];
                        self.len += 1;
                    }
                }
                Shown::View(inner) => self.add(inner, seen),
            }
            fields = rest;
        }
    }

    pub const fn as_slice(&self) -> &[A] {
        self.attrs.split_at(self.len).0
    }
}

/// Stops the build, and names the first few, if `fields` leave out any attribute of the store `S`.
#[track_caller]
pub const fn require_every_attribute<S: Listed>(fields: &[Shown]) {
    const MAX_NAMED: usize = 8;

    let mut shown = Ids::NONE;
    add_those_in(S::SCOPE, fields, &mut shown);
    let (mut message, mut missing) = (Message { bytes: [0; _], len: 0 }, 0);
    let mut attributes = S::ATTRIBUTES;
    while let [attribute, rest @ ..] = attributes {
        if !shown.has(attribute.id) {
            if missing < MAX_NAMED {
                let first = "this view is exhaustive, but has no field for `";
                message.push(if missing == 0 { first } else { ", `" });
                message.push(word(S::Attr::NAME_LIST, attribute.id));
                message.push("`");
            } else if missing == MAX_NAMED {
                message.push(" and more");
            }
            missing += 1;
        }
        attributes = rest;
    }
    assert!(missing == 0, "{}", message.as_str());
}

const fn add_those_in(wanted: Option<u8>, mut fields: &[Shown], ids: &mut Ids) {
    while let [field, rest @ ..] = fields {
        match *field {
            Shown::Value { id, scope, .. } | Shown::Member { id, scope } => {
                if matches!((scope, wanted), (Some(scope), Some(wanted)) if scope == wanted) {
                    ids.insert(id);
                }
            }
            Shown::View(inner) => add_those_in(wanted, inner, ids),
        }
        fields = rest;
    }
}

/// The word at `position` of `text`, in which a space follows each.
const fn word(text: &str, mut position: u16) -> &str {
    let (mut start, mut end) = (0, 0);
    loop {
        if text.as_bytes()[end] == b' ' {
            if position == 0 {
                return text.split_at(end).0.split_at(start).1;
            }
            (start, position) = (end + 1, position - 1);
        }
        end += 1;
    }
}

/// Text that a constant can build. It has room for a dozen of the longest names.
struct Message {
    bytes: [u8; 4096],
    len: usize,
}

impl Message {
    const fn push(&mut self, text: &str) {
        let free = self.bytes.split_at_mut(self.len).1;
        free.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
        self.len += text.len();
    }

    const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => panic!("only whole strings are pushed"),
        }
    }
}
