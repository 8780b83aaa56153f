//! Chooses `SimdSize` and `NumGRF` from the kernel's register pressure and its workgroup's size.

use std::cmp::Reverse;

use attrium_defs::{Attr, Config, Opcode, device, kernel, var};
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
    #[attrium(key = device::MAX_WORKGROUP_SIZE)]
    max_invocations: u32,
    #[attrium(key = device::MAX_WORKGROUP_DEPTH)]
    max_depth: u32,
    #[attrium(key = device::MAX_WORKGROUP_THREADS)]
    max_threads: u16,
    #[attrium(key = device::WORKGROUP_REGISTERS)]
    workgroup_registers: u32,
}

pub(super) fn run(module: &mut Module) -> Result<(), Error> {
    let Some(entry) = module.entry_points().next() else { return Ok(()) };
    let functions = module.reachable(entry);
    take_demands_of_callees(module, entry, &functions)?;
    let options = Options::from(&module.config_for(entry)?);
    let invocations = invocations(module, entry, &options)?;
    let bytes = pressure(module, entry)?;
    let Some((width, count)) = options.choose(bytes, invocations) else { return Ok(()) };
    let (threads, allowed) = (invocations.div_ceil(width as u32), options.allowed_threads(count));
    if threads > allowed {
        let fault = format!(
            "a workgroup of {invocations} invocations takes {threads} threads at SimdSize={width}, \
             but with NumGRF={count} the device allows {allowed}"
        );
        let settings = options.settings_for(threads, count);
        return Err(Diagnostic::error(fault).at(module[entry].span).allowed_by(&settings).into());
    }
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
    for function in functions {
        if module[function].attrs.get(kernel::SIMD_SIZE) == 0 {
            module[function].attrs.set(kernel::SIMD_SIZE, width)?;
        }
    }
    Ok(())
}

/// A function that was not inlined still runs on the kernel's thread. So the kernel takes its width
/// and its registers, as inlining would have made it do.
fn take_demands_of_callees(
    module: &mut Module,
    entry: FunctionId,
    functions: &[FunctionId],
) -> Result<(), attrium::Error> {
    let stores = functions.iter().map(|&it| &module[it].attrs);
    // The entry point is the first, so a width of its own stands.
    let width = stores.clone().map(|it| it.get(kernel::SIMD_SIZE)).find(|&width| width != 0);
    let count = stores.map(|it| it.get(kernel::NUM_GRF)).max().filter(|&count| count != 0);
    if let Some(width) = width {
        module[entry].attrs.set(kernel::SIMD_SIZE, width)?;
    }
    if let Some(count) = count {
        module[entry].attrs.set(kernel::NUM_GRF, count)?;
    }
    Ok(())
}

/// The invocations in a workgroup, if it is within the limits.
fn invocations(module: &Module, entry: FunctionId, options: &Options) -> Result<u32, Diagnostic> {
    let Some(size) = module[entry].workgroup_size() else { return Ok(1) };
    let [x, y, z] = size.map(|side| u128::from(module.constant_index(side).unwrap_or(1)));
    let limits = [
        (x * y * z, options.max_invocations, Attr::MaxWorkgroupSize, ""),
        (z, options.max_depth, Attr::MaxWorkgroupDepth, " along the third axis"),
    ];
    let passed =
        Vec::from_iter(limits.into_iter().filter(|&(count, limit, ..)| count > limit.into()));
    let Some((count, limit, attr, axis)) = passed.first() else { return Ok((x * y * z) as u32) };
    let fault = format!("a workgroup of {count} invocations{axis} passes the limit of {limit}");
    let detail = format!("its size is {x} by {y} by {z}, and the limit is `{attr}`");
    let settings =
        Vec::from_iter(passed.iter().map(|(count, _, attr, _)| format!("{attr}={count}")));
    Err(Diagnostic::error(fault).at(module[entry].span).note(detail).allowed_by(&settings))
}

impl Options {
    /// The most threads in a workgroup, if each has `count` registers.
    fn allowed_threads(&self, count: i32) -> u32 {
        (self.workgroup_registers / count as u32).min(self.max_threads.into())
    }

    /// What a device would need to run so many threads, if each has `count` registers.
    fn settings_for(&self, threads: u32, count: i32) -> Vec<String> {
        let (registers, mut settings) = (u64::from(threads) * count as u64, Vec::new());
        if threads > self.max_threads.into() {
            settings.push(format!("{}={threads}", Attr::MaxWorkgroupThreads));
        }
        if registers > self.workgroup_registers.into() {
            settings.push(format!("{}={registers}", Attr::WorkgroupRegisters));
        }
        settings
    }

    fn registers(&self, bytes: u64, width: i32) -> u64 {
        bytes.saturating_mul(width as u64).div_ceil(self.register_bytes.into())
    }

    /// Of the choices that can run the workgroup: the fewest registers that do, since more of them
    /// means fewer threads, and then the widest dispatch. If nothing fits, what spills least.
    fn choose(&self, bytes: u64, invocations: u32) -> Option<(i32, i32)> {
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
            let threads = invocations.div_ceil(width as u32);
            let extra_threads = threads.saturating_sub(self.allowed_threads(count));
            (count < self.max_reg_thread_dispatch, extra_threads, spilled, count, Reverse(width))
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
