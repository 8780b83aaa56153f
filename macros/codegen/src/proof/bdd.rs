//! Boolean functions as reduced, ordered decision diagrams.

use std::collections::HashMap;

/// A function of some atoms. Equal functions are equal handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Function(u32);

impl Function {
    pub(super) const FALSE: Self = Self(0);
    pub(super) const TRUE: Self = Self(1);
}

impl From<bool> for Function {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    atom: u32,
    low: Function,
    high: Function,
}

pub(super) struct Diagrams {
    nodes: Vec<Node>,
    handles: HashMap<Node, Function>,
    choices: HashMap<[Function; 3], Function>,
}

impl Diagrams {
    pub(super) fn new() -> Self {
        let leaf = |value| Node { atom: u32::MAX, low: value, high: value };
        Self {
            nodes: vec![leaf(Function::FALSE), leaf(Function::TRUE)],
            handles: HashMap::new(),
            choices: HashMap::new(),
        }
    }

    /// How many nodes and results it remembers.
    pub(super) fn size(&self) -> usize {
        self.nodes.len() + self.choices.len()
    }

    fn node(&self, function: Function) -> Node {
        self.nodes[function.0 as usize]
    }

    fn intern(&mut self, node: Node) -> Function {
        if node.low == node.high {
            return node.low;
        }
        *self.handles.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            Function(self.nodes.len() as u32 - 1)
        })
    }

    pub(super) fn atom(&mut self, atom: u32) -> Function {
        self.intern(Node { atom, low: Function::FALSE, high: Function::TRUE })
    }

    /// `then` where `condition` holds, and `otherwise` elsewhere. It recurses once for each atom.
    pub(super) fn choose(
        &mut self,
        condition: Function,
        then: Function,
        otherwise: Function,
    ) -> Function {
        match condition {
            Function::TRUE => return then,
            Function::FALSE => return otherwise,
            _ if then == otherwise => return then,
            _ => {}
        }
        let key = [condition, then, otherwise];
        if let Some(&known) = self.choices.get(&key) {
            return known;
        }
        let atom =
            key.map(|function| self.node(function).atom).into_iter().fold(u32::MAX, u32::min);
        let [low, high] = [false, true].map(|value| {
            let [condition, then, otherwise] =
                key.map(|function| self.given(function, atom, value));
            self.choose(condition, then, otherwise)
        });
        let result = self.intern(Node { atom, low, high });
        self.choices.insert(key, result);
        result
    }

    fn given(&self, function: Function, atom: u32, value: bool) -> Function {
        match self.node(function) {
            node if node.atom != atom => function,
            node if value => node.high,
            node => node.low,
        }
    }

    pub(super) fn not(&mut self, function: Function) -> Function {
        self.choose(function, Function::FALSE, Function::TRUE)
    }

    pub(super) fn and(&mut self, left: Function, right: Function) -> Function {
        self.choose(left, right, Function::FALSE)
    }

    /// Atoms that make `function` hold when they are true and all others false.
    pub(super) fn witness(&self, mut function: Function) -> Option<Vec<u32>> {
        let mut atoms = Vec::new();
        while function.0 > 1 {
            let node = self.node(function);
            atoms.extend((node.low == Function::FALSE).then_some(node.atom));
            function = self.given(function, node.atom, node.low == Function::FALSE);
        }
        (function == Function::TRUE).then_some(atoms)
    }

    pub(super) fn holds(&self, mut function: Function, true_atoms: &[u32]) -> bool {
        while function.0 > 1 {
            let atom = self.node(function).atom;
            function = self.given(function, atom, true_atoms.contains(&atom));
        }
        function == Function::TRUE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_contradiction_has_no_witness_and_anything_else_has_one_that_holds() {
        let mut diagrams = Diagrams::new();
        let [a, b] = [0, 1].map(|atom| diagrams.atom(atom));
        let not_a = diagrams.not(a);
        assert_eq!(diagrams.and(a, not_a), Function::FALSE);
        assert_eq!(diagrams.witness(Function::FALSE), None);
        let only_b = diagrams.and(b, not_a);
        assert_eq!(diagrams.witness(only_b), Some(vec![1]));
        assert!(diagrams.holds(only_b, &[1]) && !diagrams.holds(only_b, &[0, 1]));
    }
}
