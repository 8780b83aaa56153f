//! Which function calls which. Nothing here recurses.

use attrium_defs::Opcode;
use la_arena::ArenaMap;
use rustc_hash::FxHashSet;

use super::{FunctionId, InstructionId, Module};

struct Call {
    caller: FunctionId,
    callee: FunctionId,
    instruction: InstructionId,
}

/// A module's calls, sorted by caller.
pub(crate) struct CallGraph(Vec<Call>);

impl CallGraph {
    pub(crate) fn of(module: &Module) -> Self {
        let mut calls = Vec::new();
        for instruction in module.instructions_where(|opcode| opcode == Opcode::Call) {
            if let Some(caller) = module.function_of(instruction)
                && let Some(callee) = module[instruction].callee()
            {
                calls.push(Call { caller, callee, instruction });
            }
        }
        calls.sort_by_key(|call| call.caller);
        Self(calls)
    }

    fn calls(&self, caller: FunctionId) -> impl Iterator<Item = &Call> {
        let first = self.0.partition_point(|call| call.caller < caller);
        self.0[first..].iter().take_while(move |call| call.caller == caller)
    }

    pub(crate) fn callees(&self, caller: FunctionId) -> impl Iterator<Item = FunctionId> {
        self.calls(caller).map(|call| call.callee)
    }

    /// A function, and then all that it calls, directly or not.
    pub(crate) fn reachable(&self, function: FunctionId) -> Vec<FunctionId> {
        let (mut found, mut seen) = (vec![function], FxHashSet::default());
        let mut next = 0;
        while let Some(&caller) = found.get(next) {
            for call in self.calls(caller) {
                if call.callee != function && seen.insert(call.callee) {
                    found.push(call.callee);
                }
            }
            next += 1;
        }
        found
    }
}

impl Module {
    /// The live functions, each after all that it calls.
    ///
    /// # Errors
    /// A call that closes a cycle, if the module has recursion.
    pub fn dependency_order(&self) -> Result<Vec<FunctionId>, InstructionId> {
        let graph = CallGraph::of(self);
        let (mut order, mut finished, mut path) = (Vec::new(), ArenaMap::new(), Vec::new());
        for root in self.functions() {
            if finished.contains_idx(root) {
                continue;
            }
            finished.insert(root, false);
            path.push((root, graph.calls(root)));
            while let Some((function, calls)) = path.last_mut() {
                let Some(&Call { callee, instruction, .. }) = calls.next() else {
                    finished.insert(*function, true);
                    order.push(*function);
                    path.pop();
                    continue;
                };
                match finished.get(callee) {
                    Some(false) => return Err(instruction),
                    None if self[callee].alive => {
                        finished.insert(callee, false);
                        path.push((callee, graph.calls(callee)));
                    }
                    _ => {}
                }
            }
        }
        Ok(order)
    }

    /// A function, and then all that it calls, directly or not.
    pub(crate) fn reachable(&self, function: FunctionId) -> Vec<FunctionId> {
        CallGraph::of(self).reachable(function)
    }
}
