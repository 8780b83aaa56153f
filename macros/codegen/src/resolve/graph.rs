//! Ordering what refers to its own kind, and refusing cycles.

use attrium_engine::wording::abridged;

use crate::diagnostic::{Code, Log};
use crate::model::Id;
use crate::read::Table;
use crate::source::Located;

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    New,
    /// It is at this position of the path that the search is on.
    OnPath(usize),
    Done,
}

/// Orders the definitions in `tables` so that each follows all that its `edges` lead to.
/// An edge that closes a cycle is reported and removed.
pub(super) fn order<I: Id>(
    relation: &str,
    edges: &mut [Vec<Located<I>>],
    tables: &[Table<'_>],
    log: &mut Log,
) -> Vec<I> {
    let (mut visits, mut order) = (vec![Visit::New; edges.len()], Vec::with_capacity(edges.len()));
    // Each node of the path, and how many of its edges have been followed.
    let mut path: Vec<(usize, usize)> = Vec::new();
    // Cycles that overlap are one mistake, so the path up to here is not reported again.
    let mut reported = 0;
    for root in 0..edges.len() {
        if visits[root] == Visit::New {
            visits[root] = Visit::OnPath(0);
            path.push((root, 0));
        }
        while let Some((node, followed)) = path.last_mut() {
            let node = *node;
            let Some(&edge) = edges[node].get(*followed) else {
                visits[node] = Visit::Done;
                order.push(I::new(node));
                path.pop();
                reported = reported.min(path.len());
                continue;
            };
            let next = edge.value.index();
            if let Visit::OnPath(start) = visits[next] {
                edges[node].remove(*followed);
                log.mark_faulty(tables[node].subject);
                if start >= reported {
                    let cycle = path[start..].iter().map(|&(node, _)| node).chain([next]);
                    let names = cycle.map(|node| format!("`{}`", tables[node].name().value));
                    let message = format!("{relation} has a cycle: {}", abridged(names, " -> "));
                    log.error(Code::Cycle, tables[node].subject, Some(edge.place), message);
                    reported = path.len();
                }
                continue;
            }
            *followed += 1;
            if visits[next] == Visit::New {
                visits[next] = Visit::OnPath(path.len());
                path.push((next, 0));
            }
        }
    }
    order
}
