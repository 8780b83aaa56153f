//! Ordering what refers to its own kind, and refusing cycles.

use std::collections::HashMap;

use attrium_runtime::wording::abridged;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::diagnostic::Log;
use crate::model::Located;

/// What one thing refers to.
pub(super) type Edges = Vec<Located<u16>>;

/// Orders things so that each follows all that it refers to. Each cycle is reported and cut.
pub(super) fn order<'a>(
    relation: &str,
    edges: &mut [Edges],
    name: impl Fn(usize) -> &'a str,
    log: &mut Log,
) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::with_capacity(edges.len(), 0);
    edges.iter().for_each(|_| _ = graph.add_node(()));
    for (from, to) in
        edges.iter().enumerate().flat_map(|(from, to)| to.iter().map(move |to| (from, to.value)))
    {
        graph.add_edge(NodeIndex::new(from), NodeIndex::new(to.into()), ());
    }

    let mut component_of = vec![usize::MAX; edges.len()];
    let mut order = Vec::with_capacity(edges.len());
    for (component, nodes) in kosaraju_scc(&graph).into_iter().enumerate() {
        let start = order.len();
        order.extend(nodes.into_iter().map(NodeIndex::index));
        let nodes = &order[start..];
        nodes.iter().for_each(|&node| component_of[node] = component);
        let is_inner = |edge: &Located<u16>| component_of[usize::from(edge.value)] == component;
        let next = |node: usize| edges[node].iter().copied().find(is_inner);
        if let Some(cycle) = nodes.iter().min().and_then(|&first| cycle_from(first, next)) {
            let closing = cycle[cycle.len() - 1];
            let names = [closing]
                .into_iter()
                .chain(cycle)
                .map(|edge| format!("`{}`", name(edge.value.into())));
            log.error(
                closing.place,
                format!("{relation} has a cycle: {}", abridged(names, " -> ")),
            );
            nodes.iter().for_each(|&node| edges[node].retain(|edge| !is_inner(edge)));
        }
    }
    order
}

/// The edges of the cycle that following `next` from `node` ends in.
fn cycle_from(mut node: usize, next: impl Fn(usize) -> Option<Located<u16>>) -> Option<Edges> {
    next(node)?;
    let (mut path, mut left_at) = (Vec::new(), HashMap::new());
    while !left_at.contains_key(&node) {
        left_at.insert(node, path.len());
        let edge = next(node)?;
        path.push(edge);
        node = edge.value.into();
    }
    Some(path.split_off(left_at[&node]))
}

pub(super) fn ids(edges: &Edges) -> Vec<u16> {
    edges.iter().map(|edge| edge.value).collect()
}
