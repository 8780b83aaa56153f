//! The control graph, after rocRoller's: what encloses what, and what must finish before what.
//!
//! `a -Sequence-> b` means that `b` starts when `a` and all that it encloses are done. Any other
//! edge puts its target, and all that follows it by Sequence edges, in a *region* of its source.
//! Each node but the Kernel is in exactly one region.

mod build;
mod dot;
mod from_ir;
mod nop_extra_scopes;
mod order;
mod scope_manager;
pub(crate) mod walk;

use petgraph::graph::{DiGraph, NodeIndex};

pub use build::{GraphBuilder, GraphError};
pub use dot::to_dot;
pub use order::Order;
pub use scope_manager::{EmptyStack, ScopeManager};

use crate::ir::InstructionId;

/// A handle to a node. Nodes are numbered from 0, in the order in which they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(NodeIndex);

impl NodeId {
    /// The node's number.
    pub fn index(self) -> usize {
        self.0.index()
    }
}

impl std::fmt::Display for NodeId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.index().fmt(f)
    }
}

/// What a node does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NodeKind {
    /// The root.
    Kernel,
    /// Releases the registers that were added within it.
    Scope,
    /// Nothing.
    Nop,
    /// Repeats its Body and Increment regions.
    Loop,
    /// Runs its Body or its Else region.
    Conditional,
    /// Anything else.
    Operation,
}

/// What an edge says. The regions of one node run in the order of these variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum EdgeKind {
    /// The target runs once, before the source's body.
    Initialize,
    /// The target is in the source's body.
    Body,
    /// The target runs when the source's body doesn't.
    Else,
    /// The target runs after each pass through the source's body.
    Increment,
    /// The target starts when the source and all that it encloses are done.
    Sequence,
}

#[derive(Clone, Debug)]
struct Node {
    kind: NodeKind,
    instruction: Option<InstructionId>,
}

/// A region: the node that owns it, and the kind of edge that leads into it.
type Region = (NodeId, EdgeKind);

/// A well-formed control graph.
///
/// ```
/// use attrium_compiler::graph::{EdgeKind, GraphBuilder, NodeKind, Order};
///
/// let mut builder = GraphBuilder::new();
/// let kinds = [NodeKind::Kernel, NodeKind::Scope, NodeKind::Operation, NodeKind::Scope];
/// let [kernel, outer, first, inner] = kinds.map(|kind| builder.add_node(kind));
/// builder.add_edge(kernel, EdgeKind::Body, outer);
/// builder.add_edge(outer, EdgeKind::Body, first);
/// builder.add_edge(first, EdgeKind::Sequence, inner);
/// let mut graph = builder.build()?;
///
/// assert_eq!(graph.order(first, inner), Order::LeftFirst);
/// assert_eq!(graph.nop_extra_scopes(), [inner]);
/// assert_eq!(graph.kind(inner), NodeKind::Nop);
/// # Ok::<(), attrium_compiler::graph::GraphError>(())
/// ```
#[derive(Clone, Debug)]
pub struct ControlGraph {
    graph: DiGraph<Node, EdgeKind>,
    /// Every node, each after all that have an edge to it. The Kernel is first.
    sorted: Vec<NodeId>,
    /// The region that each node is in.
    regions: Vec<Option<Region>>,
    /// The next node of each node's region, in the order of `sorted`.
    next_in_region: Vec<Option<NodeId>>,
    /// The first node of each of a node's four regions.
    first_in_region: Vec<[Option<NodeId>; 4]>,
}

impl ControlGraph {
    /// The root.
    pub fn kernel(&self) -> NodeId {
        self.sorted[0]
    }

    /// Every node, by rising number.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> + use<> {
        self.graph.node_indices().map(NodeId)
    }

    /// What a node does.
    pub fn kind(&self, node: NodeId) -> NodeKind {
        self.graph[node.0].kind
    }

    /// The instruction that a node stands for, in a graph that was built from IR.
    pub fn instruction(&self, node: NodeId) -> Option<InstructionId> {
        self.graph[node.0].instruction
    }

    /// The targets of a node's edges of one kind.
    pub fn successors(&self, node: NodeId, kind: EdgeKind) -> impl Iterator<Item = NodeId> {
        use petgraph::visit::EdgeRef;
        self.graph
            .edges(node.0)
            .filter(move |edge| *edge.weight() == kind)
            .map(|edge| NodeId(edge.target()))
    }

    /// The node whose region this one is in, and which region that is. The Kernel has none.
    pub fn parent(&self, node: NodeId) -> Option<(NodeId, EdgeKind)> {
        self.regions[node.index()]
    }

    /// The nodes of one region, in an order in which they can run.
    pub fn region(&self, parent: NodeId, kind: EdgeKind) -> impl Iterator<Item = NodeId> {
        let first = self.first_in_region[parent.index()].get(kind as usize).copied().flatten();
        std::iter::successors(first, |node| self.next_in_region[node.index()])
    }
}
