//! Prints the extra scopes of each control graph in a JSON file:
//!
//! ```json
//! [{ "name": "nested",
//!    "nodes": { "0": "Kernel", "1": "Scope", "2": "Scope" },
//!    "edges": [[0, "Body", 1], [1, "Body", 2]] }]
//! ```
//!
//! gives `nested: 2`. A graph that is malformed gives `NAME: refused`, and why on standard error.

use std::collections::BTreeMap;
use std::error::Error;
use std::process::ExitCode;

use attrium_compiler::graph::{EdgeKind, GraphBuilder, NodeKind};

#[derive(serde::Deserialize)]
struct Case {
    name: String,
    nodes: BTreeMap<u64, String>,
    edges: Vec<(u64, String, u64)>,
}

fn main() -> ExitCode {
    let [_, path] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        eprintln!("usage: extra_scopes FILE.json");
        return ExitCode::from(2);
    };
    let cases = match read(path.as_ref()) {
        Ok(cases) => cases,
        Err(error) => {
            eprintln!("error: {}: {error}", path.display());
            return ExitCode::FAILURE;
        }
    };
    for case in cases {
        let answer = extra_scopes(&case).unwrap_or_else(|error| {
            eprintln!("{}: {error}", case.name);
            " refused".to_owned()
        });
        println!("{}:{answer}", case.name);
    }
    ExitCode::SUCCESS
}

fn read(path: &std::path::Path) -> Result<Vec<Case>, Box<dyn Error>> {
    Ok(serde_json::from_str(std::fs::read_to_string(path)?.trim_start_matches('\u{feff}'))?)
}

fn extra_scopes(case: &Case) -> Result<String, Box<dyn Error>> {
    let mut builder = GraphBuilder::new();
    let nodes: BTreeMap<_, _> =
        case.nodes.iter().map(|(&id, kind)| (id, builder.add_node(node_kind(kind)))).collect();
    let node =
        |id| nodes.get(id).copied().ok_or_else(|| format!("an edge names the unknown node {id}"));
    for (from, kind, to) in &case.edges {
        builder.add_edge(node(from)?, edge_kind(kind)?, node(to)?);
    }
    let ids: Vec<_> = nodes.keys().collect();
    Ok(builder
        .build()?
        .nop_extra_scopes()
        .iter()
        .map(|scope| format!(" {}", ids[scope.index()]))
        .collect())
}

/// By rocRoller's names.
fn node_kind(name: &str) -> NodeKind {
    match name {
        "Kernel" => NodeKind::Kernel,
        "Scope" => NodeKind::Scope,
        "NOP" => NodeKind::Nop,
        "ForLoopOp" | "DoWhileOp" => NodeKind::Loop,
        "ConditionalOp" => NodeKind::Conditional,
        _ => NodeKind::Operation,
    }
}

fn edge_kind(name: &str) -> Result<EdgeKind, String> {
    Ok(match name {
        "Initialize" => EdgeKind::Initialize,
        "Body" => EdgeKind::Body,
        "Else" => EdgeKind::Else,
        "Increment" => EdgeKind::Increment,
        "Sequence" => EdgeKind::Sequence,
        _ => return Err(format!("`{name}` is not a kind of edge")),
    })
}
