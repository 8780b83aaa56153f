//! Checks a graph, and finds the region of each node.

use petgraph::Direction;
use petgraph::graph::DiGraph;
use petgraph::visit::EdgeRef;

use super::{ControlGraph, EdgeKind, Node, NodeId, NodeKind, Region};

/// Why a graph is not a control graph.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GraphError {
    /// There is no root.
    #[error("the graph has no Kernel node")]
    NoKernel,
    /// There is more than one root.
    #[error("node {0} is a second Kernel")]
    SecondKernel(NodeId),
    /// An edge names a node of another graph.
    #[error("an edge names node {0}, which is not in the graph")]
    UnknownNode(NodeId),
    /// The graph has a cycle.
    #[error("node {0} is on a cycle")]
    Cycle(NodeId),
    /// No region has the node.
    #[error("node {0} is in no region")]
    NoRegion(NodeId),
    /// The node's edges put it in different regions.
    #[error("node {0} is in two regions")]
    TwoRegions(NodeId),
}

/// Collects nodes and edges for a [`ControlGraph`].
#[derive(Clone, Debug, Default)]
pub struct GraphBuilder {
    graph: DiGraph<Node, EdgeKind>,
    edges: Vec<(NodeId, NodeId, EdgeKind)>,
}

impl GraphBuilder {
    /// A builder with no nodes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a node.
    pub fn add_node(&mut self, kind: NodeKind) -> NodeId {
        NodeId(self.graph.add_node(Node { kind, instruction: None }))
    }

    /// Adds an edge. A repeated edge means the same as one.
    pub fn add_edge(&mut self, from: NodeId, kind: EdgeKind, to: NodeId) {
        self.edges.push((from, to, kind));
    }

    /// Checks the graph.
    ///
    /// # Errors
    /// Unless it is acyclic, has one Kernel, and has every other node in exactly one region.
    pub fn build(self) -> Result<ControlGraph, GraphError> {
        let Self { mut graph, mut edges } = self;
        edges.sort_unstable();
        edges.dedup();
        for (from, to, kind) in edges {
            graph
                .try_add_edge(from.0, to.0, kind)
                .map_err(|_| GraphError::UnknownNode(from.max(to)))?;
        }
        let mut kernels = graph.node_indices().filter(|&node| graph[node].kind == NodeKind::Kernel);
        kernels.next().ok_or(GraphError::NoKernel)?;
        if let Some(second) = kernels.next() {
            return Err(GraphError::SecondKernel(NodeId(second)));
        }
        let sorted = petgraph::algo::toposort(&graph, None)
            .map_err(|cycle| GraphError::Cycle(NodeId(cycle.node_id())))?;
        let sorted: Vec<_> = sorted.into_iter().map(NodeId).collect();

        let mut regions = vec![None; sorted.len()];
        for &node in &sorted {
            let mut claims = graph.edges_directed(node.0, Direction::Incoming).map(|edge| {
                match *edge.weight() {
                    EdgeKind::Sequence => regions[edge.source().index()],
                    kind => Some((NodeId(edge.source()), kind)),
                }
            });
            let region = claims.next().flatten();
            if claims.any(|claim| claim != region) {
                return Err(GraphError::TwoRegions(node));
            } else if region.is_none() && graph[node.0].kind != NodeKind::Kernel {
                return Err(GraphError::NoRegion(node));
            }
            regions[node.index()] = region;
        }
        let mut graph = ControlGraph::unlinked(graph, sorted, regions);
        graph.link_regions();
        Ok(graph)
    }
}

impl ControlGraph {
    pub(super) fn unlinked(
        graph: DiGraph<Node, EdgeKind>,
        sorted: Vec<NodeId>,
        regions: Vec<Option<Region>>,
    ) -> Self {
        Self { graph, sorted, regions, next_in_region: Vec::new(), first_in_region: Vec::new() }
    }

    /// Threads the nodes of each region into a list.
    pub(super) fn link_regions(&mut self) {
        self.next_in_region.resize(self.sorted.len(), None);
        self.first_in_region.clear();
        self.first_in_region.resize(self.sorted.len(), [None; 4]);
        for &node in self.sorted.iter().rev() {
            if let Some((parent, kind)) = self.regions[node.index()] {
                self.next_in_region[node.index()] =
                    self.first_in_region[parent.index()][kind as usize].replace(node);
            }
        }
    }
}
