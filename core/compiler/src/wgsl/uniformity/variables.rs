//! The node that stands for the contents of each variable, as control flow parts and joins.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::graph::{Graph, Node};
use crate::ir::ValueId;

#[derive(Default)]
pub(super) struct Variables {
    contents: FxHashMap<ValueId, Node>,
    /// Each change, with what was there before. Undoing these costs less than copying them all.
    log: Vec<(ValueId, Option<Node>)>,
}

/// A place where several paths meet, all of which come from one earlier place.
pub(super) struct Join {
    /// The length of the log at that earlier place.
    since: usize,
    paths: usize,
    /// What the paths that changed a variable bring.
    changed: BTreeMap<ValueId, Vec<Node>>,
}

impl Variables {
    pub(super) fn get(&self, variable: ValueId) -> Option<Node> {
        self.contents.get(&variable).copied()
    }

    pub(super) fn set(&mut self, variable: ValueId, node: Node) {
        self.log.push((variable, self.contents.insert(variable, node)));
    }

    pub(super) fn join_from_here(&self) -> Join {
        Join { since: self.log.len(), paths: 0, changed: BTreeMap::new() }
    }

    /// Records that the current path leads to `join`.
    pub(super) fn arrive(&self, join: &mut Join) {
        let changed = BTreeMap::from_iter(
            self.log[join.since..]
                .iter()
                .map(|&(variable, _)| (variable, self.contents[&variable])),
        );
        for (variable, node) in changed {
            join.changed.entry(variable).or_default().push(node);
        }
        join.paths += 1;
    }

    /// Goes back to where the paths to `join` start.
    pub(super) fn undo(&mut self, join: &Join) {
        for (variable, before) in self.log.drain(join.since..).rev() {
            match before {
                Some(node) => self.contents.insert(variable, node),
                None => self.contents.remove(&variable),
            };
        }
    }

    /// Goes on from `join`.
    pub(super) fn enter(&mut self, join: Join, graph: &mut Graph) {
        self.undo(&join);
        for (variable, mut nodes) in join.changed {
            if nodes.len() < join.paths {
                nodes.extend(self.get(variable));
            }
            self.set(variable, graph.node(nodes, None));
        }
    }
}
