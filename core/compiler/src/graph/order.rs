//! Which of two nodes runs first. Each question is answered from the graph, with no table of pairs.

use rustc_hash::FxHashSet;

use super::{ControlGraph, EdgeKind, NodeId};

/// How two nodes, a left and a right, stand to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Order {
    /// The left comes before the right.
    LeftFirst,
    /// The right comes before the left.
    RightFirst,
    /// The right encloses the left.
    LeftInsideRight,
    /// The left encloses the right.
    RightInsideLeft,
    /// Neither comes first, or they are one node.
    Unordered,
}

impl ControlGraph {
    /// The nodes that enclose a node, from the Kernel inwards, and then the node itself.
    pub fn stack(&self, node: NodeId) -> Vec<NodeId> {
        let mut stack: Vec<_> =
            std::iter::successors(Some(node), |&node| Some(self.parent(node)?.0)).collect();
        stack.reverse();
        stack
    }

    /// The nodes that one or more edges of one kind lead to from `node`.
    pub fn closure(&self, node: NodeId, kind: EdgeKind) -> impl Iterator<Item = NodeId> {
        let (mut seen, mut pending) = (FxHashSet::default(), vec![node]);
        let visit = move || {
            let node = pending.pop()?;
            pending.extend(self.successors(node, kind).filter(|&next| seen.insert(next)));
            Some(node)
        };
        std::iter::from_fn(visit).skip(1)
    }

    /// How two nodes stand to each other.
    pub fn order(&self, left: NodeId, right: NodeId) -> Order {
        let (lefts, rights) = (self.stack(left), self.stack(right));
        let shared = lefts.iter().zip(&rights).take_while(|(left, right)| left == right).count();
        let (left, right) = match (lefts.get(shared), rights.get(shared)) {
            (Some(&left), Some(&right)) => (left, right),
            (Some(_), None) => return Order::LeftInsideRight,
            (None, Some(_)) => return Order::RightInsideLeft,
            (None, None) => return Order::Unordered,
        };
        let precedes = |first, second| match self.parent(first).cmp(&self.parent(second)) {
            std::cmp::Ordering::Equal => {
                self.closure(first, EdgeKind::Sequence).any(|node| node == second)
            }
            by_region => by_region.is_lt(),
        };
        if precedes(left, right) {
            Order::LeftFirst
        } else if precedes(right, left) {
            Order::RightFirst
        } else {
            Order::Unordered
        }
    }
}
