//! Puts a copy of a callee's body, as a `scope`, in the place of a call.
//!
//! A body with an early return is wrapped in a `switch` of one case, which each return leaves. One
//! from within a loop or a switch of the callee also sets a flag, which is tested after each.

use attrium_defs::Opcode;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::ir::{
    AddressSpace, BlockId, Builder, Case, FunctionId, InstructionId, Module, Operand, Scalar,
    ValueId,
};
use crate::nesting::descend;

/// Returns the calls in the copy, each with its callee.
pub(super) fn replace_with_body(
    module: &mut Module,
    call: InstructionId,
    callee: FunctionId,
) -> Vec<(InstructionId, FunctionId)> {
    let (body, result) = (module[callee].body, module[callee].result);
    let arguments =
        module[body].parameters.iter().copied().zip(module[call].operands.iter().copied());
    let mut copier = Copier { values: arguments.collect(), calls: Vec::new(), returns: Vec::new() };
    let mut b = Builder::before(module, call);
    let value = b.scope(result, |b| {
        let leaves = |it: &InstructionId| {
            matches!(b.module[*it].opcode, Opcode::Return | Opcode::Unreachable)
        };
        let first_exit = b.module.nested_instructions(body).find(leaves);
        let Some(last) = first_exit
            .filter(|&it| Some(it) == b.module[body].last && b.module[it].opcode == Opcode::Return)
        else {
            return copier.with_early_returns(b, callee);
        };
        copier.instructions(b, body);
        let value = b.module[last].operands.first().map(|&value| copier.operand(value));
        copier.returns.drain(..).for_each(|copy| b.module.destroy(copy));
        value
    });
    module.replace(call, value.as_slice());
    copier.calls
}

struct Copier {
    values: FxHashMap<ValueId, Operand>,
    calls: Vec<(InstructionId, FunctionId)>,
    /// The copies of each `return` and `unreachable`.
    returns: Vec<InstructionId>,
}

impl Copier {
    fn operand(&self, operand: Operand) -> Operand {
        operand.value().and_then(|value| self.values.get(&value)).copied().unwrap_or(operand)
    }

    fn define(&mut self, module: &mut Module, original: ValueId, copy: ValueId) {
        module.copy_notes(original, copy);
        self.values.insert(original, copy.into());
    }

    fn instructions(&mut self, b: &mut Builder<'_>, block: BlockId) {
        let call_span = b.span;
        for original in b.module.block_instructions(block).collect::<Vec<_>>() {
            let source = b.module[original].clone();
            let operands: SmallVec<[_; 4]> =
                source.operands.iter().map(|&operand| self.operand(operand)).collect();
            let types: SmallVec<[_; 2]> =
                source.results.iter().map(|&result| b.module[result].ty).collect();
            b.span = source.span;
            let copy = b.instruction(source.opcode, &operands, &types);
            self.calls.extend(source.callee().map(|callee| (copy, callee)));
            if matches!(source.opcode, Opcode::Return | Opcode::Unreachable) {
                self.returns.push(copy);
            }
            b.module.set_detail(copy, source.detail);
            for (original, copy) in source.results.into_iter().zip(b.module[copy].results.clone()) {
                self.define(b.module, original, copy);
            }
            for original in source.blocks {
                let block = b.module.add_block(copy);
                for parameter in b.module[original].parameters.clone() {
                    let copy = b.module.add_parameter(block, b.module[parameter].ty);
                    self.define(b.module, parameter, copy);
                }
                descend(|| b.within(block, |b| self.instructions(b, original)));
            }
        }
        b.span = call_span;
    }

    fn with_early_returns(&mut self, b: &mut Builder<'_>, callee: FunctionId) -> Option<Operand> {
        let result = b.module[callee].result.map(|ty| b.scratch(ty));
        let selector = b.u32(0);
        let wrapper = b.effect(Opcode::Switch, [selector]);
        let block = b.module.add_case(wrapper, vec![Case::Default]);
        b.within(block, |b| self.instructions(b, b.module[callee].body));

        let (mut flag, mut tested) = (None, FxHashSet::default());
        for exit in self.returns.drain(..) {
            let is_breakable =
                |it: &InstructionId| matches!(b.module[*it].opcode, Opcode::Loop | Opcode::Switch);
            let mut way_out: Vec<_> = b
                .module
                .ancestors(exit)
                .take_while(|&it| it != wrapper)
                .filter(is_breakable)
                .collect();
            way_out.push(wrapper);
            let mut here = Builder::before(b.module, exit);
            if let Some((result, &value)) = result.zip(here.module[exit].operands.first()) {
                here.store(result, value);
            }
            if way_out.len() > 1 {
                let flag = *flag.get_or_insert_with(|| returned_flag(here.module, wrapper));
                let yes = here.bool(true);
                here.store(flag, yes);
                for pair in way_out.windows(2).filter(|pair| tested.insert(pair[0])) {
                    let mut after = Builder::after(here.module, pair[0]);
                    let returned = after.load(flag);
                    after.if_then(returned, |b| leave(b, pair[1]));
                }
            }
            leave(&mut here, way_out[0]);
            b.module.destroy(exit);
        }
        result.map(|result| b.load(result))
    }
}

fn returned_flag(module: &mut Module, wrapper: InstructionId) -> ValueId {
    let mut b = Builder::before(module, wrapper);
    let no = b.bool(false);
    let flag = b.var(AddressSpace::Function, b.module.types.scalar(Scalar::Bool), Some(no));
    b.module.set_name(flag, Some("returned"));
    flag
}

/// Leaves a loop or a switch on the way out of the callee, where nothing reads its results.
fn leave(b: &mut Builder<'_>, statement: InstructionId) {
    let results = b.module[statement].results.clone();
    let zeros: Vec<Operand> =
        results.into_iter().map(|result| b.module.zero(b.module[result].ty).into()).collect();
    b.effect(
        if b.module[statement].opcode == Opcode::Loop {
            Opcode::ExitLoop
        } else {
            Opcode::ExitSwitch
        },
        zeros,
    );
}
