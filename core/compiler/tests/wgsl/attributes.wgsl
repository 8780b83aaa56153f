@attr(NoBarrier) fn f() {} // error: needs `enable attrium_attributes;`

enable attrium_attributes;
@attr(NoBarier) // error: did you mean `NoBarrier`?
fn f() {}

enable attrium_attributes;
@attr(Extern)
@attr(SimdSize, 12) // error: must be one of
fn f() {}

enable attrium_attributes;
@attr(SimdSize, 8) // error: simd-width-offered
@attr(NoBarrier)
@compute @workgroup_size(1) fn main() {}

enable attrium_attributes;
@attr(SimdSize) fn f() {} // error: write `@attr(SimdSize, VALUE)`

enable attrium_attributes;
@attr(SimdSize, 16.0) fn f() {} // error: a constant integer or bool

enable attrium_attributes;
override width = 16;
@attr(SimdSize, width) fn f() {} // error: uses no override

enable attrium_attributes;
@attr(Target, gl) fn f() {} // error: `gl`

enable attrium_attributes;
@attr(SimdSize, 16)
@attr(SimdSize, 32) fn f() {} // error: given twice

enable attrium_attributes;
@attr(ForceSpill) fn f() {} // error: ForceSpill

enable attrium_attributes;
@attr(MaxSlmKb, 999) fn f() {} // error: MaxSlmKb

enable attrium_attributes;
@attr(debug) fn f() {} // error: debug

enable attrium_attributes;
@attr(SimdSize, 16) var<private> x: u32; // error: SimdSize

enable attrium_attributes;
fn f() {
  @attr(DoNotSpill)
  @attr(ForceSpill) // error: one-spill-choice
  var x = 1;
}

enable attrium_attributes;
fn f() { @attr(ForceSpill) let x = 1; } // error: only to a `var`

enable attrium_attributes;
fn f() { @attr(ForceSpill) @align(4) var x = 1; } // error: does not apply

enable attrium_attributes;
struct S { @attr(Input) x: u32 } // error: does not apply

enable attrium_attributes;
@attr(Input) const x = 1; // error: does not apply

fn f() { _ = "text"; } // error: expected

@compute @workgroup_size(16) @subgroup_size(16) fn main() {} // error: needs `enable subgroup_size_control;`

enable subgroups, subgroup_size_control;
const LANES = 16u;
@compute @workgroup_size(32) @subgroup_size(LANES) fn main() { out[0] = subgroupAdd(1u); }

enable subgroup_size_control;
@subgroup_size(16) fn f() {} // error: does not apply

enable subgroup_size_control;
@compute @workgroup_size(24)
@subgroup_size(16) // error: a multiple of the subgroup size
fn main() {}

enable subgroup_size_control;
@compute @workgroup_size(24) @subgroup_size(12) fn main() {} // error: a power of 2

enable subgroup_size_control;
@compute @workgroup_size(16) @subgroup_size(16.0) fn main() {} // error: an `i32` or a `u32`

enable subgroup_size_control, attrium_attributes;
@compute @workgroup_size(32) @attr(SimdSize, 32) @subgroup_size(16) fn main() {} // error: and so does

struct In { @builtin(local_invocation_index) @invariant at: u32 } // error: only `@builtin(position)`

struct In { @builtin(workgroup_id) @interpolate(flat) at: vec3u } // error: has no `@interpolate`

struct Out { @location(0) @invariant at: vec4f } // error: only `@builtin(position)`

struct Out { @builtin(position) @invariant at: vec4f }
