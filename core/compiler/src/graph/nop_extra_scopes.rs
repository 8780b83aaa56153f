//! rocRoller's `NopExtraScopes`, in linear time.

use super::{ControlGraph, EdgeKind, NodeId, NodeKind};

impl ControlGraph {
    /// The Scopes that are in another Scope's Body and come after all else there, by rising number.
    /// Such a Scope releases its registers just when the outer one would.
    pub fn extra_scopes(&self) -> Vec<NodeId> {
        // Every node of a region leads to one with no successor. If that is only one, it is last.
        let mut is_end = vec![true; self.sorted.len()];
        for edge in self.graph.raw_edges().iter().filter(|edge| edge.weight == EdgeKind::Sequence) {
            is_end[edge.source().index()] = false;
        }
        let ends = || {
            self.nodes().filter(|node| is_end[node.index()]).filter_map(|node| {
                match self.parent(node)? {
                    (parent, EdgeKind::Body) if self.kind(parent) == NodeKind::Scope => {
                        Some((node, parent))
                    }
                    _ => None,
                }
            })
        };
        let mut end_counts = vec![0u8; self.sorted.len()];
        for (_, parent) in ends() {
            end_counts[parent.index()] = end_counts[parent.index()].saturating_add(1);
        }
        let is_extra = |&(node, parent): &(NodeId, NodeId)| {
            end_counts[parent.index()] == 1 && self.kind(node) == NodeKind::Scope
        };
        ends().filter(is_extra).map(|(node, _)| node).collect()
    }

    /// Turns each of the [`extra_scopes`](Self::extra_scopes) into a NOP that its body follows, and
    /// returns them.
    pub fn nop_extra_scopes(&mut self) -> Vec<NodeId> {
        let extra = self.extra_scopes();
        let mut is_extra = vec![false; self.sorted.len()];
        for scope in &extra {
            is_extra[scope.index()] = true;
            self.graph[scope.0].kind = NodeKind::Nop;
        }
        for edge in self.graph.edge_indices() {
            let source = self.graph.raw_edges()[edge.index()].source();
            if self.graph[edge] == EdgeKind::Body && is_extra[source.index()] {
                self.graph[edge] = EdgeKind::Sequence;
            }
        }
        for node in &self.sorted {
            if let Some((parent, EdgeKind::Body)) = self.regions[node.index()]
                && is_extra[parent.index()]
            {
                self.regions[node.index()] = self.regions[parent.index()];
            }
        }
        self.link_regions();
        extra
    }
}
