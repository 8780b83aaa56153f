//! The control graph, against plain definitions.

use std::collections::{BTreeMap, BTreeSet};

use attrium_compiler::graph::{
    ControlGraph, EdgeKind, GraphBuilder, GraphError, NodeId, NodeKind, Order, ScopeManager,
};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const REGIONS: [EdgeKind; 4] =
    [EdgeKind::Initialize, EdgeKind::Body, EdgeKind::Else, EdgeKind::Increment];

/// Each node starts a region of an earlier node, or follows one or two earlier nodes of one region.
fn graphs() -> impl Strategy<Value = ControlGraph> {
    use {EdgeKind::*, NodeKind::*};
    let kind = select(&[Scope, Scope, Scope, Operation, Operation, Loop, Conditional][..]);
    let edge = select(
        &[Body, Body, Body, Body, Sequence, Sequence, Sequence, Initialize, Else, Increment][..],
    );
    prop::collection::vec((kind, edge, any::<Index>(), any::<Index>()), 1..24).prop_map(|choices| {
        let mut builder = GraphBuilder::new();
        let mut nodes = vec![(builder.add_node(Kernel), None)];
        for (kind, edge, first, second) in choices {
            let (node, (from, region)) =
                (builder.add_node(kind), *first.get(&nodes[nodes.len().saturating_sub(4)..]));
            let edge = if region.is_none() { Body } else { edge };
            let region = if edge == Sequence { region } else { Some((from, edge)) };
            builder.add_edge(from, edge, node);
            let siblings: Vec<_> =
                nodes.iter().filter(|it| it.1 == region).map(|it| it.0).collect();
            builder.add_edge(
                if edge == Sequence { *second.get(&siblings) } else { from },
                edge,
                node,
            );
            nodes.push((node, region));
        }
        builder.build().unwrap()
    })
}

fn plainly_extra(graph: &ControlGraph, node: NodeId) -> bool {
    let mut siblings =
        graph.nodes().filter(|&other| other != node && graph.parent(other) == graph.parent(node));
    graph.kind(node) == NodeKind::Scope
        && graph.parent(node).map(|(parent, region)| (graph.kind(parent), region))
            == Some((NodeKind::Scope, EdgeKind::Body))
        && siblings.all(|sibling| graph.order(sibling, node) == Order::LeftFirst)
}

/// Runs the graph. Each operation adds one of a few registers, so that some are added twice.
fn run(
    graph: &ControlGraph,
    node: NodeId,
    scopes: &mut ScopeManager<usize>,
    live: &mut BTreeMap<NodeId, BTreeSet<usize>>,
) {
    if graph.kind(node) == NodeKind::Operation {
        scopes.add(node.index() % 7).unwrap();
        live.insert(node, scopes.live().copied().collect());
    }
    for kind in REGIONS {
        let is_frame = kind == EdgeKind::Body
            && matches!(graph.kind(node), NodeKind::Kernel | NodeKind::Scope);
        if is_frame {
            scopes.push();
        }
        graph.region(node, kind).for_each(|inner| run(graph, inner, scopes, live));
        if is_frame {
            scopes.pop().unwrap();
        }
    }
}

fn live_registers(graph: &ControlGraph) -> BTreeMap<NodeId, BTreeSet<usize>> {
    let mut live = BTreeMap::new();
    run(graph, graph.kernel(), &mut ScopeManager::new(), &mut live);
    live
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nop_extra_scopes_agrees_with_the_plain_definition(mut graph in graphs()) {
        let expected: Vec<_> = graph.nodes().filter(|&node| plainly_extra(&graph, node)).collect();
        prop_assert_eq!(&graph.nop_extra_scopes(), &expected);
        for scope in expected {
            prop_assert_eq!(graph.kind(scope), NodeKind::Nop);
            prop_assert_eq!(graph.successors(scope, EdgeKind::Body).count(), 0);
        }
    }

    #[test]
    fn nop_extra_scopes_keeps_the_live_registers(mut graph in graphs()) {
        // What follows a scope's body within the scope has no place once the body is in line.
        let has_tail = |scope| REGIONS[2..].iter().any(|&it| graph.region(scope, it).count() > 0);
        prop_assume!(!graph.extra_scopes().into_iter().any(has_tail));
        let before = live_registers(&graph);
        graph.nop_extra_scopes();
        prop_assert_eq!(live_registers(&graph), before);
    }
}

fn build(
    kinds: &[NodeKind],
    edges: &[(usize, EdgeKind, usize)],
) -> (Vec<NodeId>, Result<ControlGraph, GraphError>) {
    let mut builder = GraphBuilder::new();
    let nodes: Vec<_> = kinds.iter().map(|&kind| builder.add_node(kind)).collect();
    edges.iter().for_each(|&(from, kind, to)| builder.add_edge(nodes[from], kind, nodes[to]));
    (nodes, builder.build())
}

#[test]
fn a_malformed_graph_is_refused_at_its_node() {
    use {EdgeKind::*, NodeKind::*};
    let refusal = |kinds: &[_], edges: &[_]| build(kinds, edges).1.unwrap_err().to_string();
    assert_eq!(refusal(&[Scope], &[]), "the graph has no Kernel node");
    assert_eq!(refusal(&[Kernel, Kernel], &[]), "node 1 is a second Kernel");
    assert_eq!(refusal(&[Kernel, Nop], &[(0, Body, 1), (1, Sequence, 1)]), "node 1 is on a cycle");
    assert_eq!(refusal(&[Kernel, Nop], &[(0, Sequence, 1)]), "node 1 is in no region");
    assert_eq!(
        refusal(&[Kernel, Loop, Nop], &[(0, Body, 1), (1, Body, 2), (1, Sequence, 2)]),
        "node 2 is in two regions"
    );
}

#[test]
fn nodes_are_ordered_by_sequence_region_and_nesting() {
    use {EdgeKind::*, NodeKind::*};
    let edges = [(0, Body, 1), (1, Increment, 2), (1, Body, 3), (1, Body, 4), (1, Sequence, 5)];
    let (n, graph) = build(&[Kernel, Loop, Nop, Nop, Nop, Nop], &edges);
    let graph = graph.unwrap();
    assert_eq!(graph.order(n[3], n[2]), Order::LeftFirst);
    assert_eq!(graph.order(n[5], n[2]), Order::RightFirst);
    assert_eq!(graph.order(n[3], n[4]), Order::Unordered);
    assert_eq!(
        (graph.order(n[3], n[1]), graph.order(n[0], n[3])),
        (Order::LeftInsideRight, Order::RightInsideLeft)
    );
    assert_eq!(graph.stack(n[4]), [n[0], n[1], n[4]]);
    assert_eq!(graph.closure(n[0], Body).collect::<BTreeSet<_>>(), [n[1], n[3], n[4]].into());
}

#[test]
fn a_long_chain_of_nodes_overflows_no_stack() {
    for (edge, extra) in [(EdgeKind::Body, 199_998), (EdgeKind::Sequence, 0)] {
        let mut kinds = vec![NodeKind::Scope; 200_000];
        kinds[0] = NodeKind::Kernel;
        let edges: Vec<_> = (1..kinds.len())
            .map(|to| (to - 1, if to == 1 { EdgeKind::Body } else { edge }, to))
            .collect();
        let (nodes, graph) = build(&kinds, &edges);
        let mut graph = graph.unwrap();
        assert_eq!(graph.nop_extra_scopes().len(), extra);
        assert_eq!(graph.order(nodes[2], nodes[199_999]), Order::LeftFirst);
    }
}
