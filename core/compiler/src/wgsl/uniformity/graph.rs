//! The graph of one function, and what it leaves for the function's callers.

use smallvec::SmallVec;

use super::{Among, Need};
use crate::{Diagnostic, Severity, Span};

/// The values and nodes that a small function has, which then needs no table to grow.
pub(super) const ROOM: usize = 96;

/// A point of control flow, a value, or the contents of a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Node(usize);

/// The first nodes stand for what comes from outside the function.
impl Node {
    pub(super) const MAY_DIFFER: Self = Self(0);
    pub(super) const START: Self = Self(1);

    pub(super) fn parameter(number: usize) -> Self {
        Self(2 + 2 * number)
    }

    /// What a parameter that is a pointer into the function space points to at first.
    pub(super) fn contents(number: usize) -> Self {
        Self(3 + 2 * number)
    }

    /// Its place among those nodes.
    pub(super) fn position(self) -> usize {
        self.0
    }
}

/// What a call of a function needs and gives, in terms of its first nodes.
#[derive(Default)]
pub(super) struct Summary {
    pub(super) needs: Vec<(Node, Need)>,
    pub(super) result: Vec<Node>,
    /// For each parameter that has contents, what those depend on afterwards.
    pub(super) contents: Vec<(usize, Vec<Node>)>,
}

pub(super) struct Graph {
    /// Each with the place that it may differ at, if it has an edge to [`Node::MAY_DIFFER`].
    nodes: Vec<(SmallVec<[Node; 3]>, Option<Span>)>,
    outside: usize,
    /// Each with the place in this function that brings it.
    needs: Vec<(Node, Need, Option<Span>)>,
}

impl Graph {
    pub(super) fn new(parameters: usize) -> Self {
        let outside = Node::parameter(parameters).0;
        let mut nodes = Vec::with_capacity(outside + ROOM);
        nodes.resize(outside, Default::default());
        Self { nodes, outside, needs: Vec::new() }
    }

    pub(super) fn node(
        &mut self,
        edges: impl IntoIterator<Item = Node>,
        span: Option<Span>,
    ) -> Node {
        self.nodes.push((edges.into_iter().collect(), span));
        Node(self.nodes.len() - 1)
    }

    pub(super) fn add_edge(&mut self, from: Node, to: Node) {
        self.nodes[from.0].0.push(to);
    }

    pub(super) fn require(&mut self, node: Node, need: Need, span: Option<Span>) {
        self.needs.push((node, need, span));
    }

    /// The first nodes that `start` leads to by way of none that is `seen`, each with the place of
    /// the node before it.
    fn reach(&self, start: Node, seen: &mut [bool]) -> Vec<(Node, Option<Span>)> {
        let mut reached = Vec::new();
        let mut pending = vec![(start, None)];
        while let Some((node, from)) = pending.pop() {
            if !std::mem::replace(&mut seen[node.0], true) {
                let (edges, span) = &self.nodes[node.0];
                if node.0 < self.outside {
                    reached.push((node, from));
                }
                pending.extend(edges.iter().map(|&next| (next, *span)));
            }
        }
        reached
    }

    pub(super) fn sources(&self, node: Node) -> Vec<Node> {
        self.reach(node, &mut vec![false; self.nodes.len()])
            .into_iter()
            .map(|(node, _)| node)
            .collect()
    }

    /// What is left for callers, and the first fault of each severity.
    pub(super) fn judge(&self, among: Among) -> (Vec<(Node, Need)>, Vec<Diagnostic>) {
        let mut left = Vec::new();
        let mut faults = Vec::new();
        let mut seen = vec![false; self.nodes.len()];
        for severity in [Severity::Error, Severity::Warning] {
            for &(node, need, span) in
                self.needs.iter().filter(|(_, need, _)| need.severity == severity)
            {
                for (reached, source) in self.reach(node, &mut seen) {
                    match reached {
                        Node::MAY_DIFFER => faults.push(need.fault(among, span, source)),
                        _ => left.push((reached, need)),
                    }
                }
            }
        }
        (left, faults)
    }
}
