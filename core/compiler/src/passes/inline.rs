//! Chooses the calls to inline. Callers go first, so each body goes straight to its last place.

use attrium_defs::{Config, Opcode};
use rustc_hash::FxHashMap;

use super::inline_body::replace_with_body;
use crate::ir::{FunctionId, InstructionId, Module};
use crate::{Diagnostic, MAX_BLOCK_DEPTH, spirv};

/// How far inlining may go: the instructions that it copies in one module, and the depth of blocks.
struct Limits {
    copied: usize,
    depth: usize,
}

/// For a call that can't stay. Later passes need the rest of the depth.
const WHEN_NEEDED: Limits = Limits { copied: 250_000, depth: MAX_BLOCK_DEPTH - 32 };

/// For any other call, so that a choice to inline leaves room for those.
const BY_CHOICE: Limits = Limits { copied: 50_000, depth: 64 };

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
    forward_pointers(module);
    if !module.has_any(|opcode| opcode == Opcode::Call) {
        return Ok(());
    }
    follow_entry_point(module)?;
    let options = Options::from(&module.config);
    let order = module.dependency_order().unwrap_or_default();
    let mut inliner = Inliner { module, functions: FxHashMap::default(), copied: 0 };
    order.iter().for_each(|&function| inliner.summarize(function));
    order.into_iter().rev().try_for_each(|function| inliner.inline_into(&options, function))
}

/// Every function starts with the configuration's attributes. If the entry point outranks one of
/// those, it does so for its callees too, or the merge would see a conflict that nobody wrote.
fn follow_entry_point(module: &mut Module) -> Result<(), Diagnostic> {
    let Some(entry) = module.entry_points().next() else { return Ok(()) };
    for (attr, configured) in Vec::from_iter(module.config.kernel.iter_set()) {
        let Some(own) = module[entry].attrs.value(attr).filter(|own| *own != configured) else {
            continue;
        };
        for function in Vec::from_iter(module.functions()) {
            let attrs = &mut module[function].attrs;
            if attrs.value(attr).as_ref() == Some(&configured) {
                attrs.set_value(attr, &own).map_err(Diagnostic::error)?;
            }
        }
    }
    Ok(())
}

/// Removes each `let` of a pointer, so that an argument shows what it points to.
fn forward_pointers(module: &mut Module) {
    for alias in module.instructions_where(|opcode| opcode == Opcode::Let) {
        let original = module[alias].operands[0];
        if module.types.pointee(module.type_of(original)).is_some() {
            module.replace(alias, &[original]);
        }
    }
}

impl Inliner<'_> {
    fn summarize(&mut self, function: FunctionId) {
        let body = self.module[function].body;
        let mut summary = Summary::default();
        for (block, depth) in self.module.nested_blocks(body) {
            summary.depth = summary.depth.max(depth);
            for instruction in self.module.block_instructions(block) {
                summary.instructions += 1;
                if let Some(callee) = self.module[instruction].callee() {
                    let callee = self.functions.entry(callee).or_default();
                    callee.callers += 1;
                    summary.expanded = summary.expanded.saturating_add(callee.expanded);
                }
            }
        }
        summary.expanded = summary.expanded.saturating_add(summary.instructions);
        self.functions.insert(function, summary);
    }

    fn inline_into(&mut self, options: &Options, caller: FunctionId) -> Result<(), Diagnostic> {
        let mut calls: Vec<_> = self.module.calls(caller).collect();
        calls.reverse();
        while let Some((call, callee)) = calls.pop() {
            if self.admit(options, caller, call, callee)? {
                let summary = self.functions.entry(callee).or_default();
                summary.callers -= 1;
                let (is_last, size) = (summary.callers == 0, summary.instructions);
                let inner = replace_with_body(self.module, call, callee, is_last);
                if !is_last {
                    self.copied += size;
                    inner
                        .iter()
                        .for_each(|(_, it)| self.functions.entry(*it).or_default().callers += 1);
                }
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
        let span = module[call].span;
        let impossible = |name: &str, why: &dyn std::fmt::Display| {
            let fault = Diagnostic::error(format!("`{name}` can't be inlined: {why}"));
            let reason = "the call can't stay, since SPIR-V can't pass a pointer into a buffer \
                          or to part of a variable";
            Err(fault.at(span).note(reason))
        };
        let Limits { copied, depth } = if must { WHEN_NEEDED } else { BY_CHOICE };
        let limit = if module.ancestors(call).count() + summary.depth > depth {
            Some(format!("blocks would nest deeper than the limit of {depth}"))
        } else {
            (summary.callers > 1 && self.copied + summary.instructions > copied)
                .then(|| format!("inlining would pass its limit of {copied} instructions"))
        };
        if let Some(limit) = limit {
            return if must { impossible(&module[callee].name, &limit) } else { Ok(false) };
        }
        if module[caller].attrs == module[callee].attrs {
            return Ok(true);
        }
        let (name, theirs) = (module[callee].name.clone(), module[callee].attrs.clone());
        match module[caller].attrs.merge(&theirs) {
            Ok(()) => Ok(true),
            Err(refusal) if must => impossible(&name, &refusal),
            Err(refusal) => {
                module.warnings.push(
                    Diagnostic::warning(format!("`{name}` is not inlined: {refusal}")).at(span),
                );
                Ok(false)
            }
        }
    }
}
