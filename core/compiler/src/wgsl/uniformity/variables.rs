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
    /// It counts the changes, and the undoing of each.
    clock: usize,
    last_change: FxHashMap<ValueId, usize>,
    /// The reverse of `last_change`, so that a join looks only at what is new to it.
    by_last_change: BTreeMap<usize, ValueId>,
}

/// A place where several paths meet, all of which come from one earlier place.
pub(super) struct Join {
    /// The length of the log at that earlier place.
    since: usize,
    /// The clock at the last arrival, or else at that earlier place.
    seen: usize,
    is_reached: bool,
    changed: BTreeMap<ValueId, Incoming>,
}

/// What the paths to a join bring for one variable.
struct Incoming {
    nodes: Vec<Node>,
    /// Whether some path came before any had changed it.
    has_original: bool,
}

impl Variables {
    pub(super) fn get(&self, variable: ValueId) -> Option<Node> {
        self.contents.get(&variable).copied()
    }

    pub(super) fn set(&mut self, variable: ValueId, node: Node) {
        let before = self.change(variable, Some(node));
        self.log.push((variable, before));
    }

    /// Gives what was there before.
    fn change(&mut self, variable: ValueId, node: Option<Node>) -> Option<Node> {
        if let Some(time) = self.last_change.insert(variable, self.clock) {
            self.by_last_change.remove(&time);
        }
        self.by_last_change.insert(self.clock, variable);
        self.clock += 1;
        match node {
            Some(node) => self.contents.insert(variable, node),
            None => self.contents.remove(&variable),
        }
    }

    pub(super) fn join_from_here(&self) -> Join {
        Join {
            since: self.log.len(),
            seen: self.clock,
            is_reached: false,
            changed: BTreeMap::new(),
        }
    }

    /// Records that the current path leads to `join`.
    pub(super) fn arrive(&self, join: &mut Join) {
        for (_, &variable) in self.by_last_change.range(join.seen..) {
            let Some(node) = self.get(variable) else { continue };
            let fresh = Incoming { nodes: Vec::new(), has_original: join.is_reached };
            join.changed.entry(variable).or_insert(fresh).nodes.push(node);
        }
        join.seen = self.clock;
        join.is_reached = true;
    }

    /// Goes back to where the paths to `join` start.
    pub(super) fn undo(&mut self, join: &Join) {
        for (variable, before) in self.log.split_off(join.since).into_iter().rev() {
            self.change(variable, before);
        }
    }

    /// Goes on from `join`.
    pub(super) fn enter(&mut self, join: Join, graph: &mut Graph) {
        self.undo(&join);
        for (variable, Incoming { mut nodes, has_original }) in join.changed {
            if has_original {
                nodes.extend(self.get(variable));
            }
            self.set(variable, graph.node(nodes, None));
        }
    }
}
