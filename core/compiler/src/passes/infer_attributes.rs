//! Works out the attributes that are facts about the code, and then checks the registry's rules.

use attrium_defs::{Attr, Config, device, kernel, op};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{AddressSpace, CallGraph, FunctionId, InstructionId, Module, TypeId};
use crate::validate::broken_rules;
use crate::{Diagnostic, Error};

#[derive(attrium::View)]
#[attrium(config = Config, scope = kernel)]
struct Options {
    slm_size: i32,
    no_barrier: bool,
    simd_size: i32,
    #[attrium(key = device::GRF_SIZE)]
    register_bytes: u32,
    #[attrium(key = device::MAX_SLM_KB)]
    max_slm_kb: u16,
}

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let (barriers, mut reported) = (barriers_reached(module), FxHashSet::default());
    for function in module.functions().collect::<Vec<_>>() {
        let options = Options::from(&module.config_for(function)?);
        let barrier = barriers.get(&function).copied();
        if let Some(barrier) = barrier.filter(|_| options.no_barrier) {
            module[function].attrs.set(kernel::NO_BARRIER, false)?;
            if reported.insert(barrier) {
                let warning = "NoBarrier is turned off, since the kernel needs a barrier for this";
                module.warnings.push(Diagnostic::warning(warning).at(module[barrier].span));
            }
        }
        if module[function].stage.is_some() {
            workgroup_memory(module, function, &options)?;
            module[function].attrs.set(kernel::NO_BARRIER, barrier.is_none())?;
        } else {
            linkage(module, function, &options)?;
        }
    }
    Error::check(broken_rules(module))
}

/// A larger size that was asked for is kept.
fn workgroup_memory(
    module: &mut Module,
    entry: FunctionId,
    options: &Options,
) -> Result<(), attrium::Error> {
    let is_shared = |&(_, space, _): &(_, AddressSpace, _)| space == AddressSpace::Workgroup;
    let has_any = module.module_variables().any(|it| is_shared(&it));
    let reached = if has_any { module.variables_reached(entry) } else { Vec::new() };
    let shared = reached.into_iter().filter(is_shared);
    let bytes = shared
        .map(|(.., ty)| module.types.facts(ty))
        .fold(0u64, |end, facts| end.next_multiple_of(facts.align) + facts.size);
    let (needed, limit) = (bytes.div_ceil(1024), u64::from(options.max_slm_kb));
    let mut kib = if needed == 0 { 0 } else { needed.next_power_of_two() };
    // The limit need not be a power of two, and rounding must not take what fits past it.
    if needed <= limit {
        kib = kib.min(limit);
    }
    module[entry]
        .attrs
        .set(kernel::SLM_SIZE, i32::try_from(kib).unwrap_or(i32::MAX).max(options.slm_size))
}

/// For each function that may wait at a barrier, one such barrier. It may be in a callee.
fn barriers_reached(module: &Module) -> FxHashMap<FunctionId, InstructionId> {
    let mut reached = FxHashMap::default();
    for barrier in module.instructions_where(|opcode| !opcode.attrs().get(op::BARRIER).is_empty()) {
        if let Some(function) = module.function_of(barrier) {
            reached.entry(function).or_insert(barrier);
        }
    }
    if reached.is_empty() {
        return reached;
    }
    let graph = CallGraph::of(module);
    for function in module.dependency_order().unwrap_or_default() {
        if let Some(&barrier) = graph.callees(function).find_map(|it| reached.get(&it)) {
            reached.entry(function).or_insert(barrier);
        }
    }
    reached
}

/// What doesn't fit in the most registers that the attribute allows is passed in memory.
fn linkage(
    module: &mut Module,
    function: FunctionId,
    options: &Options,
) -> Result<(), attrium::Error> {
    let registers = |ty: TypeId| {
        (module.types.size(ty) * options.simd_size.max(1) as u64)
            .div_ceil(options.register_bytes.into())
    };
    let capped = |registers: u64, attr: Attr| {
        i128::from(registers).min(attr.range().map_or(i32::MAX.into(), |range| *range.end())) as i32
    };
    let arguments =
        module[module[function].body].parameters.iter().map(|&it| registers(module[it].ty)).sum();
    let result = module[function].result.map_or(0, registers);
    module[function].attrs.set(kernel::ARG_SIZE, capped(arguments, Attr::ArgSize))?;
    module[function].attrs.set(kernel::RET_VAL_SIZE, capped(result, Attr::RetValSize))
}
