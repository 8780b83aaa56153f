//! Chooses `SimdSize` and `NumGRF` from the kernel's register pressure.

use std::cmp::Reverse;

use attrium_defs::{Config, Opcode, device, kernel, var};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::walk::{Event, walk};
use crate::ir::{AddressSpace, FunctionId, Module, ValueId};
use crate::{Diagnostic, Error};

#[derive(attrium::View)]
#[attrium(config = Config, scope = kernel)]
struct Options {
    simd_size: i32,
    num_grf: i32,
    max_reg_thread_dispatch: i32,
    #[attrium(key = device::GRF_SIZE)]
    register_bytes: u32,
    #[attrium(key = device::GRF_COUNTS)]
    register_counts: Vec<u16>,
    #[attrium(key = device::SIMD_WIDTHS)]
    widths: Vec<u8>,
}

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let Some(entry) = module.entry_points().next() else { return Ok(()) };
    let options = Options::from(&module.config_for(entry));
    let bytes = pressure(module, entry)?;
    let Some((width, count)) = options.choose(bytes) else { return Ok(()) };
    let needed = options.registers(bytes, width);
    if needed > count as u64 {
        let warning = format!(
            "the kernel needs about {needed} registers at SimdSize={width}, \
             but NumGRF={count}, so it will spill"
        );
        let detail = format!("its variables take up to {bytes} bytes in each lane");
        module.warnings.push(Diagnostic::warning(warning).at(module[entry].span).note(detail));
    }
    module[entry].attrs.set(kernel::NUM_GRF, count)?;
    for function in module.reachable(entry) {
        if module[function].attrs.get(kernel::SIMD_SIZE) == 0 {
            module[function].attrs.set(kernel::SIMD_SIZE, width)?;
        }
    }
    Ok(())
}

impl Options {
    fn registers(&self, bytes: u64, width: i32) -> u64 {
        bytes.saturating_mul(width as u64).div_ceil(self.register_bytes.into())
    }

    /// The fewest registers that do, since more of them means fewer threads, and then the widest
    /// dispatch. If nothing fits, what spills least.
    fn choose(&self, bytes: u64) -> Option<(i32, i32)> {
        let given_or = |given, offered: Vec<i32>| if given == 0 { offered } else { vec![given] };
        let widths =
            given_or(self.simd_size, self.widths.iter().map(|&width| width.into()).collect());
        let counts = given_or(
            self.num_grf,
            self.register_counts.iter().map(|&count| count.into()).collect(),
        );
        let choices =
            widths.iter().flat_map(|&width| counts.iter().map(move |&count| (width, count)));
        choices.min_by_key(|&(width, count)| {
            let spilled = self.registers(bytes, width).saturating_sub(count as u64);
            (count < self.max_reg_thread_dispatch, spilled, count, Reverse(width))
        })
    }
}

/// The most bytes of variables that one lane has live at once, with those of its callers.
fn pressure(module: &Module, entry: FunctionId) -> Result<u64, Diagnostic> {
    let variables = module.instructions_where(|opcode| opcode == Opcode::Var);
    if variables.into_iter().all(|it| module[it].parent == Some(module.root)) {
        return Ok(private_bytes(module));
    }
    let mut peaks = FxHashMap::default();
    for function in module.dependency_order().unwrap_or_default() {
        let (mut live, mut peak) = (0, 0);
        walk(module, function, |event| {
            match event {
                Event::Instruction(it) if module[it].opcode == Opcode::Var => {
                    live += register_bytes(module, module[it].results[0])
                }
                Event::Instruction(it) => {
                    peak = peak.max(live + module[it].callee().map_or(0, |callee| peaks[&callee]))
                }
                Event::Release(variable) => live -= register_bytes(module, variable),
                Event::Block(..) | Event::Leave(_) => {}
            }
            Ok(())
        })?;
        peaks.insert(function, peak);
    }
    Ok(peaks[&entry] + private_bytes(module))
}

/// A private variable is always live. One that nothing can write is a table, and needs no register.
fn private_bytes(module: &Module) -> u64 {
    if module.module_variables().all(|(_, space, _)| space != AddressSpace::Private) {
        return 0;
    }
    let writers = module.instructions_where(|opcode| {
        matches!(opcode, Opcode::Store | Opcode::StoreElement | Opcode::Call)
    });
    let written: FxHashSet<_> = writers
        .iter()
        .flat_map(|&it| &module[it].operands)
        .map(|&it| module.pointer_root(it))
        .collect();
    let private = module.module_variables().filter(|&(pointer, space, _)| {
        space == AddressSpace::Private && written.contains(&pointer.into())
    });
    private.map(|(pointer, ..)| register_bytes(module, pointer)).sum()
}

fn register_bytes(module: &Module, variable: ValueId) -> u64 {
    let attrs = module.producer(variable.into()).and_then(|it| module[it].variable_attrs());
    if attrs.is_some_and(|attrs| attrs.get(var::FORCE_SPILL)) {
        0
    } else {
        module.types.size(module.types.stored(module[variable].ty))
    }
}
