//! A control graph in Graphviz's language.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::{ControlGraph, EdgeKind, NodeId};
use crate::ir::Module;
use crate::text;

/// The control graph of each function of a module, in Graphviz's DOT language.
pub fn to_dot(module: &Module) -> String {
    let lines: FxHashMap<_, _> = text::instruction_lines(module).collect();
    let dot = |function| {
        let (graph, name) = (ControlGraph::of_function(module, function), &module[function].name);
        graph.to_dot(name, |node| {
            format!(
                "{:?}\n{}",
                graph.kind(node),
                graph.instruction(node).map_or(name, |it| &lines[&it])
            )
        })
    };
    module.functions().map(dot).collect()
}

impl ControlGraph {
    fn to_dot(&self, name: &str, mut label: impl FnMut(NodeId) -> String) -> String {
        let mut dot = format!("digraph {} {{\n  node [shape=box];\n", quoted(name));
        for node in self.nodes() {
            _ = writeln!(dot, "  {node} [label={}];", quoted(&label(node)));
        }
        for edge in self.graph.raw_edges() {
            let (from, to, kind) = (edge.source().index(), edge.target().index(), edge.weight);
            let style = if kind == EdgeKind::Sequence { "solid" } else { "dashed" };
            _ = writeln!(dot, "  {from} -> {to} [label=\"{kind:?}\", style={style}];");
        }
        dot + "}\n"
    }
}

/// Graphviz reads both backslash escapes and HTML entities in a string.
fn quoted(text: &str) -> String {
    let text =
        text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', r"\n");
    format!("\"{text}\"")
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_stays_text() {
        assert_eq!(super::quoted("a\"]; \\N &lt;\n"), r#""a\"]; \\N &amp;lt;\n""#);
    }
}
