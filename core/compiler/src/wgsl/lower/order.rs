//! The order in which a module's declarations are lowered, and which of them name which.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::wgsl::ast::{Symbol, Tree};
use crate::wgsl::parser::declared_twice;
use crate::wgsl::{Outcome, invalid};

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    Open,
    Done,
}

/// The position of each declaration, after those of all that it names.
pub(super) fn of_declarations(tree: &Tree<'_>) -> Outcome<Vec<usize>> {
    let mut declared = vec![None; tree.symbols.len()];
    for (at, declaration) in tree.declarations.iter().enumerate() {
        let Some(name) = declaration.name else { continue };
        if let Some((_, first)) = declared[name.symbol.0 as usize].replace((at, name.span)) {
            return Err(declared_twice(&tree[name.symbol], name.span, first).into());
        }
    }
    let mut order = Vec::new();
    let mut states = vec![State::Unseen; tree.declarations.len()];
    let mut path = Vec::new();
    for start in 0..tree.declarations.len() {
        if states[start] == State::Unseen {
            states[start] = State::Open;
            path.push((start, tree.declarations[start].uses.clone()));
        }
        while let Some((current, uses)) = path.last_mut() {
            let Some(name) = uses.next().map(|at| tree.uses[at]) else {
                states[*current] = State::Done;
                order.push(*current);
                path.pop();
                continue;
            };
            let Some((used, _)) = declared[name.symbol.0 as usize] else { continue };
            match states[used] {
                State::Unseen => {
                    states[used] = State::Open;
                    path.push((used, tree.declarations[used].uses.clone()));
                }
                State::Open => {
                    return invalid(
                        name.span,
                        format!(
                            "this makes `{}` depend on itself, and WGSL has no recursion",
                            &tree[name.symbol]
                        ),
                    );
                }
                State::Done => {}
            }
        }
    }
    Ok(order)
}

/// All that a declaration names, directly or through the declarations that it names.
pub(super) fn named_from(tree: &Tree<'_>, start: Symbol) -> FxHashSet<Symbol> {
    let declarations = tree.declarations.iter();
    let uses: FxHashMap<_, _> =
        declarations.filter_map(|it| Some((it.name?.symbol, it.uses.clone()))).collect();
    let (mut named, mut pending) = (FxHashSet::default(), vec![start]);
    while let Some(symbol) = pending.pop() {
        if named.insert(symbol)
            && let Some(range) = uses.get(&symbol)
        {
            pending.extend(tree.uses[range.clone()].iter().map(|name| name.symbol));
        }
    }
    named
}
