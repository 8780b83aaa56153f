fn g() -> u32 { loop { if out[0] > 1 { return 1; } out[0]++; } }
fn f() { out[1] = g(); }

fn g() -> u32 { switch out[0] { case 1 { return 1; } default { return 2; } } }
fn f() { out[1] = g(); }

fn g() -> u32 { { var x = 1u; return x; } out[0] = 1; }
fn f() { out[1] = g(); }

fn g() -> u32 { while true { return 1; } } // error: reach its end

fn f() { loop { out[0]++; } } // error: no way out

fn f() { loop { continuing { break; } } } // error: break if

fn f() { loop { if out[0] == 1 { break; } continuing { return; } } } // error: `continuing`

fn f() { loop { break if true; } } // error: at the end of `continuing`

fn f() { for (;;) { continuing {} } } // error: at the end of a `loop`

fn f() { continue; } // error: loop

fn f() {
  loop {
    if out[0] == 1 { continue; } // error: skip
    let x = true;
    continuing { break if x; }
  }
}

fn f() { loop { let x = true; break; continuing { break if x; } } }

fn f() { loop { break; let x = true; continuing { break if x; } } }

fn f() { switch 1 { case 1 {} } } // error: `default`

fn f() { switch 1 { case 1, 1 {} default {} } } // error: twice

fn f() { switch 1u { case 1i {} default {} } } // error: `u32`

fn f() { f(); } // error: recursion

fn f() { min(1, 2); } // error: must be used

@must_use fn g() -> u32 { return 1; }
fn f() { g(); } // error: must be used

fn g(x: u32) {}
fn f() { g(); } // error: 1 argument

fn f() { main(); } // error: entry point
@compute @workgroup_size(1) fn main() {}

fn f() { out[0] = min(1u, 1i); } // error: `min`

fn f() { nothing(); } // error: `nothing`

struct Inputs { @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32 }
@compute @workgroup_size(2) fn main(inputs: Inputs) { out[inputs.lane] = inputs.group.x; }

@compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: u32) {} // error: vec3<u32>

@compute @workgroup_size(1) fn main(x: u32) {} // error: built-in

var<workgroup> w: array<atomic<u32>, 2>;
fn count(p: ptr<workgroup, atomic<u32>>) { atomicAdd(p, 1); }
fn last(p: ptr<storage, array<u32>, read_write>) -> u32 { return p[arrayLength(p) - 1]; }
fn f() { count(&w[last(&out)]); }

enable subgroups;
fn f() {
  out[0] = subgroupBroadcast(out[0], 0) + subgroupShuffle(out[1], 1i) + quadBroadcast(out[2], 3)
    + u32(subgroupElect()) + u32(subgroupAdd(1.5)) + quadSwapDiagonal(out[3]);
}

enable subgroups;
fn f() { out[0] = subgroupBroadcast(out[0], out[1]); } // error: constant

enable subgroups;
fn f() { out[0] = quadBroadcast(out[0], 4); } // error: lane 4

fn f() { subgroupAdd(1u); } // error: must be used

var<workgroup> w: atomic<u32>;
fn f() { atomicLoad(&w); atomicAdd(w, 1); } // error: pass its address

fn f() { discard; } // error: only a fragment shader

fn f() { _ = fwidthFine(1.0); } // error: only a fragment shader

fn unused() { var ray: Ray; } // error: unknown type `Ray`

fn unused() { _ = texture_size; } // error: unknown value

fn f() { _ = u32; } // error: `u32` is a type

struct Inputs { @builtin(workgroup_id) @location(0) group: vec3u } // error: `@location`

@compute @workgroup_size(1) fn main(@builtin(workgroup_id<u32>) id: vec3u) {} // error: a name
