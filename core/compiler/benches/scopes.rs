//! `NopExtraScopes` on graphs of two sizes.

use attrium_compiler::graph::{ControlGraph, EdgeKind, GraphBuilder, NodeKind};
use divan::Bencher;

const SIZES: [usize; 2] = [10_000, 100_000];

fn main() {
    divan::main();
}

/// Nested scopes. Each holds `width - 1` unordered operations, and then the next scope.
fn nested(nodes: usize, width: usize) -> ControlGraph {
    let mut builder = GraphBuilder::new();
    let mut outer = builder.add_node(NodeKind::Kernel);
    for _ in 0..nodes / width {
        let scope = builder.add_node(NodeKind::Scope);
        for _ in 1..width {
            let operation = builder.add_node(NodeKind::Operation);
            builder.add_edge(outer, EdgeKind::Body, operation);
            builder.add_edge(operation, EdgeKind::Sequence, scope);
        }
        outer = scope;
    }
    builder.build().unwrap()
}

fn measure(bencher: Bencher, graph: &ControlGraph) {
    bencher.with_inputs(|| graph.clone()).bench_refs(ControlGraph::nop_extra_scopes);
}

#[divan::bench(args = SIZES)]
fn deep(bencher: Bencher, nodes: usize) {
    measure(bencher, &nested(nodes, 4));
}

#[divan::bench(args = SIZES)]
fn wide(bencher: Bencher, nodes: usize) {
    measure(bencher, &nested(nodes, nodes / 2));
}
