//! Sets by the names of their members.

use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::set::{Member, Set};

/// Writes the members' names.
impl<P: Member + Serialize> Serialize for Set<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}

/// Reads names or aliases, and inserts each member.
impl<'de, P: Member + Deserialize<'de>> Deserialize<'de> for Set<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<P>::deserialize(deserializer).map(Self::from_iter)
    }
}
