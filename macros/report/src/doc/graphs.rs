//! Graphs of groups and pipelines, in parts that are small enough to read.

use std::collections::{BTreeMap, HashMap};

use attrium_codegen::keys::Key;
use attrium_codegen::model::{MemberId, Pipeline, Step, TypeId};

use super::markdown::Blocks;
use super::mermaid::{flowchart, label};
use crate::catalog::Catalog;

/// A page shrinks a larger graph until its labels can't be read.
const EDGES_PER_GRAPH: usize = 24;
const STEPS_PER_GRAPH: usize = 30;

#[derive(Clone, Copy)]
struct Edge {
    from: u16,
    to: u16,
    arrow: &'static str,
}

const IMPLIES: &str = "-->";
const HELPS_IMPLY: &str = "-.->";
const CONFLICTS: &str = "x--x";

pub(super) fn relations(catalog: &Catalog, group: TypeId, blocks: &mut Blocks) {
    let (ty, edges) = (&catalog.types[group], edges(catalog, group));
    let legend = [
        (
            IMPLIES,
            "An arrow leads to what a member implies, unless a chain of arrows already does.",
        ),
        (
            HELPS_IMPLY,
            "Dotted arrows lead to a member that their sources imply together, as its `implied_by_all` lists them.",
        ),
        (CONFLICTS, "Crosses mark a conflict."),
    ];
    let legend = legend.iter().filter(|(arrow, _)| edges.iter().any(|edge| edge.arrow == *arrow));
    blocks.push(legend.map(|(_, meaning)| *meaning).collect::<Vec<_>>().join(" "));

    let graphs = parts(ty.members.len(), &edges).into_iter().map(|part| {
        let mut is_named = vec![false; ty.members.len()];
        let mut node =
            |member: u16| match std::mem::replace(&mut is_named[usize::from(member)], true) {
                true => format!("m{member}"),
                false => {
                    format!("m{member}[{}]", label([&ty.members[MemberId(member)].header.name]))
                }
            };
        let lines = part.iter().map(|it| format!("{} {} {}", node(it.from), it.arrow, node(it.to)));
        flowchart(direction(&part), lines)
    });
    numbered(graphs.collect(), blocks);
}

/// A group's relations, less each implication that follows from the others.
fn edges(catalog: &Catalog, group: TypeId) -> Vec<Edge> {
    let mut edges = Vec::new();
    let mut add =
        |from: MemberId, arrow, to: MemberId| edges.push(Edge { from: from.0, to: to.0, arrow });
    for (id, member) in catalog.types[group].members.entries() {
        for implied in catalog.direct_implications(group, id) {
            add(id, IMPLIES, implied);
        }
        for &source in member.implied_by_all.iter().flatten() {
            add(source, HELPS_IMPLY, id);
        }
        for &other in member.conflicts.iter().filter(|&&other| other > id) {
            add(id, CONFLICTS, other);
        }
    }
    edges
}

/// Splits edges into graphs. Members that are connected stay together if they fit, and otherwise
/// the edges of one member do.
fn parts(members: usize, edges: &[Edge]) -> Vec<Vec<Edge>> {
    let mut touching = vec![Vec::new(); members];
    for &edge in edges {
        touching[usize::from(edge.from)].push((usize::from(edge.to), edge));
        touching[usize::from(edge.to)].push((usize::from(edge.from), edge));
    }
    let mut hubs: Vec<_> = (0..members).collect();
    hubs.sort_by_key(|&member| std::cmp::Reverse(touching[member].len()));

    let (mut parts, mut is_drawn) = (Vec::<Vec<Edge>>::new(), vec![false; members]);
    for hub in hubs {
        let (mut stars, mut pending) = (Vec::new(), vec![hub]);
        while let Some(member) = pending.pop() {
            if !std::mem::replace(&mut is_drawn[member], true) {
                let star = touching[member].iter().filter(|(other, _)| !is_drawn[*other]);
                pending.extend(star.clone().rev().map(|(other, _)| *other));
                stars.push(star.map(|(_, edge)| *edge).collect::<Vec<_>>());
            }
        }
        if stars.iter().map(Vec::len).sum::<usize>() <= EDGES_PER_GRAPH {
            stars = vec![stars.concat()];
        }
        for piece in stars.iter().flat_map(|star| star.chunks(EDGES_PER_GRAPH)) {
            match parts.last_mut() {
                Some(part) if part.len() + piece.len() <= EDGES_PER_GRAPH => part.extend(piece),
                _ => parts.push(piece.to_vec()),
            }
        }
    }
    parts
}

/// A page grows downwards for free, so the graph's longer side goes that way.
fn direction(edges: &[Edge]) -> &'static str {
    let mut ranks: HashMap<u16, usize> =
        edges.iter().flat_map(|edge| [(edge.from, 0), (edge.to, 0)]).collect();
    for _ in edges {
        // Only these have no cycle.
        for edge in edges.iter().filter(|edge| edge.arrow == IMPLIES) {
            ranks.insert(edge.to, ranks[&edge.to].max(ranks[&edge.from] + 1));
        }
    }
    let mut widths = BTreeMap::<_, usize>::new();
    for rank in ranks.values() {
        *widths.entry(rank).or_default() += 1;
    }
    if widths.len() > widths.values().copied().max().unwrap_or(0).max(4) { "TD" } else { "LR" }
}

pub(super) fn pipeline(catalog: &Catalog, pipeline: &Pipeline, blocks: &mut Blocks) {
    let steps: Vec<_> = pipeline.steps.iter().zip(1_u32..).collect();
    if steps.iter().any(|(step, _)| !step.when.is_empty() || step.pass.is_none()) {
        blocks.push("A dashed step runs only under its condition. A rounded one is a checkpoint.");
    }
    let graphs = steps.chunks(STEPS_PER_GRAPH).map(|steps| {
        let nodes = steps.iter().map(|&(step, number)| {
            let (open, close) = if step.pass.is_some() { ("[", "]") } else { ("([", "])") };
            let class = if !step.when.is_empty() { ":::conditional" } else { "" };
            format!("s{number}{open}{}{close}{class}", label(step_lines(catalog, step)))
        });
        let edges = steps.windows(2).map(|pair| format!("s{} --> s{}", pair[0].1, pair[1].1));
        let style = "classDef conditional stroke-dasharray: 6 4".to_owned();
        flowchart("TD", nodes.chain(edges).chain([style]))
    });
    numbered(graphs.collect(), blocks);
}

/// Its name, its condition, and what a pass does or a checkpoint asks.
fn step_lines(catalog: &Catalog, step: &Step) -> Vec<String> {
    let [_, _, when, requires, forbids] = catalog.step_facts(step);
    let effects = step
        .pass
        .into_iter()
        .flat_map(|pass| catalog.contract_facts(&catalog.passes[pass].contract));
    let effects = effects.filter(|fact| matches!(fact.key, Key::Removes | Key::Adds | Key::MayAdd));
    let facts = [when, requires, forbids].into_iter().chain(effects);
    let facts = facts.filter(|fact| !fact.terms.is_empty());
    let lines = facts.map(|fact| format!("{} {}", fact.label, fact.text(catalog)));
    [step.id.as_deref().unwrap_or("checkpoint").into()].into_iter().chain(lines).collect()
}

fn numbered(graphs: Vec<String>, blocks: &mut Blocks) {
    let count = graphs.len();
    for (graph, number) in graphs.into_iter().zip(1..) {
        if count > 1 {
            blocks.push(format!("Part {number} of {count}:"));
        }
        blocks.push(graph);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn implying(pairs: impl Iterator<Item = (u16, u16)>) -> Vec<Edge> {
        pairs.map(|(from, to)| Edge { from, to, arrow: IMPLIES }).collect()
    }

    #[test]
    fn every_edge_is_in_one_small_part() {
        let tree = implying((1..300).map(|member| (member, member / 40)));
        let parts = parts(300, &tree);
        assert!(parts.iter().all(|part| part.len() <= EDGES_PER_GRAPH));
        let mut sources: Vec<_> = parts.concat().iter().map(|edge| edge.from).collect();
        sources.sort_unstable();
        assert!(sources.into_iter().eq(1..300));
    }

    #[test]
    fn a_chain_runs_down_the_page_and_a_fan_across_it() {
        assert_eq!(direction(&implying((0..20).map(|member| (member + 1, member)))), "TD");
        assert_eq!(direction(&implying((1..20).map(|member| (member, 0)))), "LR");
    }
}
