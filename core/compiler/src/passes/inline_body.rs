//! Puts a callee's body, as a `scope`, in the place of a call.
//!
//! A body with an early return is wrapped in a `switch` of one case, which each return leaves. One
//! from within a loop or a switch of the callee also sets a flag, which is tested after each.

use attrium_defs::Opcode;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::ir::{
    AddressSpace, BlockId, Builder, Case, FunctionId, InstructionId, Module, Operand, Position,
    Scalar, TypeId, ValueId,
};
use crate::nesting::descend;

/// The last call of a function takes the body itself, and destroys the function; any other takes a
/// copy. Returns the calls that came with the body, each with its callee.
pub(super) fn replace_with_body(
    module: &mut Module,
    call: InstructionId,
    callee: FunctionId,
    is_last: bool,
) -> Vec<(InstructionId, FunctionId)> {
    let (body, result) = (module[callee].body, module[callee].result);
    let scope = Builder::before(module, call).instruction(Opcode::Scope, &[], result.as_slice());
    let block = module.add_block(scope);
    let arguments = module[body].parameters.clone().into_iter().zip(module[call].operands.clone());
    if is_last {
        arguments.for_each(|(parameter, argument)| module.replace_all_uses(parameter, argument));
        module.move_tail(module[body].first, block);
        module.destroy_function(callee);
    } else {
        Copier(arguments.collect()).copy(module, body, block);
    }

    let (mut calls, mut exits) = (Vec::new(), Vec::new());
    for id in module.nested_instructions(block) {
        calls.extend(module[id].callee().map(|callee| (id, callee)));
        if matches!(module[id].opcode, Opcode::Return | Opcode::Unreachable) {
            exits.push(id);
        }
    }
    let mut b = Builder { span: module[call].span, position: Position::End(block), module };
    let value = match exits[..] {
        [only]
            if b.module[only].parent == Some(block) && b.module[only].opcode == Opcode::Return =>
        {
            let value = b.module[only].operands.first().copied();
            b.module.destroy(only);
            value
        }
        _ => leave_by_switch(&mut b, block, result, &exits),
    };
    b.effect(Opcode::ExitScope, value.as_slice());
    module.replace(call, module.result(scope).map(Operand::from).as_slice());
    calls
}

/// What each value of the callee is in the copy.
struct Copier(FxHashMap<ValueId, Operand>);

impl Copier {
    fn define(&mut self, module: &mut Module, original: ValueId, copy: ValueId) {
        module.copy_notes(original, copy);
        self.0.insert(original, copy.into());
    }

    fn copy(&mut self, module: &mut Module, from: BlockId, to: BlockId) {
        let mut next = module[from].first;
        while let Some(original) = next {
            let source = module[original].clone();
            next = source.next;
            let copied = |&it: &Operand| *it.value().and_then(|it| self.0.get(&it)).unwrap_or(&it);
            let operands: SmallVec<[_; 4]> = source.operands.iter().map(copied).collect();
            let types: SmallVec<[_; 2]> = source.results.iter().map(|&it| module[it].ty).collect();
            let mut b = Builder { module, position: Position::End(to), span: source.span };
            let copy = b.instruction(source.opcode, &operands, &types);
            module.set_detail(copy, source.detail);
            for (original, copy) in source.results.into_iter().zip(module[copy].results.clone()) {
                self.define(module, original, copy);
            }
            for original in source.blocks {
                let block = module.add_block(copy);
                for parameter in module[original].parameters.clone() {
                    let copy = module.add_parameter(block, module[parameter].ty);
                    self.define(module, parameter, copy);
                }
                descend(|| self.copy(module, original, block));
            }
        }
    }
}

/// Wraps all of `block` in a `switch`, which each of `exits` then leaves, and gives the result.
fn leave_by_switch(
    b: &mut Builder<'_>,
    block: BlockId,
    result: Option<TypeId>,
    exits: &[InstructionId],
) -> Option<Operand> {
    let mut start = Builder::at_start(b.module, block);
    start.span = b.span;
    let (result, selector) = (result.map(|ty| start.scratch(ty)), start.u32(0));
    let wrapper = start.effect(Opcode::Switch, [selector]);
    let case = b.module.add_case(wrapper, vec![Case::Default]);
    b.module.move_tail(b.module[wrapper].next, case);

    let (mut flag, mut tested) = (None, FxHashSet::default());
    for &exit in exits {
        let is_breakable =
            |it: &InstructionId| matches!(b.module[*it].opcode, Opcode::Loop | Opcode::Switch);
        let mut way_out: Vec<_> =
            b.module.ancestors(exit).take_while(|&it| it != wrapper).filter(is_breakable).collect();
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
