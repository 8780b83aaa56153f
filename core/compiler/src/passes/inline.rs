//! Chooses the calls to inline. Callers go first, so a chain of calls is copied once.

use attrium_defs::Config;
use rustc_hash::FxHashMap;

use super::inline_body::replace_with_body;
use crate::ir::{FunctionId, InstructionId, Module};
use crate::{Diagnostic, MAX_BLOCK_DEPTH, spirv};

/// The most instructions that inlining may write in one module.
const MAX_COPIED: usize = 1_000_000;

/// Inlining stays this far short of the limit on nesting, for the blocks that later passes add.
const DEPTH_IN_RESERVE: usize = 32;

#[derive(attrium::View)]
#[attrium(config = Config, scope = attrium_defs::compiler)]
struct Options {
    inline_below: u32,
    inline_single_calls: bool,
}

#[derive(Clone, Copy, Default)]
struct Summary {
    instructions: usize,
    /// The instructions that there would be with every call inlined.
    expanded: usize,
    depth: usize,
    callers: usize,
}

struct Inliner<'m> {
    module: &'m mut Module,
    functions: FxHashMap<FunctionId, Summary>,
    copied: usize,
}

pub(super) fn run(module: &mut Module) -> Result<(), Diagnostic> {
    let order = module.dependency_order().unwrap_or_default();
    let mut inliner = Inliner { module, functions: FxHashMap::default(), copied: 0 };
    order.iter().for_each(|&function| inliner.summarize(function));
    order.into_iter().rev().try_for_each(|function| inliner.inline_into(function))
}

impl Inliner<'_> {
    fn summarize(&mut self, function: FunctionId) {
        let body = self.module[function].body;
        let instructions = self.module.nested_instructions(body).count();
        let depth = self.module.nested_blocks(body).map(|(_, depth)| depth).max().unwrap_or(1);
        let mut expanded = instructions;
        for (_, callee) in self.module.calls(function) {
            let callee = self.functions.entry(callee).or_default();
            callee.callers += 1;
            expanded = expanded.saturating_add(callee.expanded);
        }
        self.functions.insert(function, Summary { instructions, expanded, depth, callers: 0 });
    }

    fn inline_into(&mut self, caller: FunctionId) -> Result<(), Diagnostic> {
        let options = Options::from(&self.module.config_for(caller));
        let mut calls: Vec<_> = self.module.calls(caller).collect();
        calls.reverse();
        while let Some((call, callee)) = calls.pop() {
            if self.admit(&options, caller, call, callee)? {
                let inner = replace_with_body(self.module, call, callee);
                self.count_copy(callee, &inner);
                calls.extend(inner.into_iter().rev());
            }
        }
        Ok(())
    }

    /// Decides on one call. If it is to be inlined, the caller has taken the callee's attributes.
    fn admit(
        &mut self,
        options: &Options,
        caller: FunctionId,
        call: InstructionId,
        callee: FunctionId,
    ) -> Result<bool, Diagnostic> {
        let (module, summary) = (&mut *self.module, self.functions[&callee]);
        let must =
            module[call].operands.iter().any(|&argument| !spirv::can_be_passed(module, argument));
        let pays = summary.expanded < options.inline_below as usize
            || (options.inline_single_calls && summary.callers == 1);
        if !must && !pays {
            return Ok(false);
        }
        let (name, span) = (module[callee].name.clone(), module[call].span);
        let impossible = |why: &dyn std::fmt::Display| {
            let fault = Diagnostic::error(format!("`{name}` can't be inlined: {why}"));
            Err(fault.at(span).note("the call can't stay, since SPIR-V can't pass a pointer into a buffer or to part of a variable"))
        };
        let limit = if module.ancestors(call).count() + summary.depth
            > MAX_BLOCK_DEPTH - DEPTH_IN_RESERVE
        {
            Some(format!(
                "blocks would nest deeper than the limit of {}",
                MAX_BLOCK_DEPTH - DEPTH_IN_RESERVE
            ))
        } else {
            (self.copied + summary.instructions > MAX_COPIED)
                .then(|| format!("inlining would pass its limit of {MAX_COPIED} instructions"))
        };
        if let Some(limit) = limit {
            return if must { impossible(&limit) } else { Ok(false) };
        }
        let theirs = module[callee].attrs.clone();
        match module[caller].attrs.merge(&theirs) {
            Ok(()) => Ok(true),
            Err(refusal) if must => impossible(&refusal),
            Err(refusal) => {
                module.warnings.push(
                    Diagnostic::warning(format!("`{name}` is not inlined: {refusal}")).at(span),
                );
                Ok(false)
            }
        }
    }

    fn count_copy(&mut self, callee: FunctionId, inner_calls: &[(InstructionId, FunctionId)]) {
        let summary = self.functions.entry(callee).or_default();
        self.copied += summary.instructions;
        summary.callers -= 1;
        if summary.callers == 0 {
            // The copies of its calls take the place of the originals.
            self.module.destroy_function(callee);
        } else {
            inner_calls
                .iter()
                .for_each(|&(_, inner)| self.functions.entry(inner).or_default().callers += 1);
        }
    }
}
