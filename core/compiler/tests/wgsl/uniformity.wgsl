fn f(lane: u32) { if lane == 0 { workgroupBarrier(); } } // error: uniform

fn f(lane: u32) { if lane == 0 { out[0] = 1; } workgroupBarrier(); }

fn f(lane: u32) { if lane == 0 { return; } storageBarrier(); } // error: uniform

fn f(lane: u32) { if out[0] == 0 { workgroupBarrier(); } } // error: uniform

@group(0) @binding(1) var<storage> input: u32;
fn f(lane: u32) { if input == 0 && arrayLength(&out) > 1 { workgroupBarrier(); } }

var<private> flag: bool;
fn f(lane: u32) { if flag { workgroupBarrier(); } } // error: uniform

var<workgroup> count: u32;
fn f(lane: u32) { if workgroupUniformLoad(&count) == 0 { workgroupBarrier(); } }

var<workgroup> counts: array<u32, 4>;
fn f(lane: u32) { _ = workgroupUniformLoad(&counts[lane]); } // error: uniform

fn f(lane: u32) { var x = lane; x = 0; if x == 0 { workgroupBarrier(); } }

fn f(lane: u32) { var x = vec2(lane); x.x = 0; if x.x == 0 { workgroupBarrier(); } } // error: uniform

fn f(lane: u32) { var x = 0; if lane == 0 { x = 1; } if x == 0 { workgroupBarrier(); } } // error: uniform

fn f(lane: u32) { for (var i = 0; i < 4; i++) { workgroupBarrier(); } }

fn f(lane: u32) { for (var i = 0u; i < lane; i++) { out[i] = 1; } workgroupBarrier(); }

fn f(lane: u32) { loop { workgroupBarrier(); if lane == 0 { break; } } } // error: uniform

fn f(lane: u32) {
  var x = 0u;
  for (var i = 0; i < 4; i++) {
    if x == 0 { workgroupBarrier(); } // error: uniform
    x = lane;
  }
}

fn f(lane: u32) { switch lane { case 0 { break; } default {} } workgroupBarrier(); }

fn wait() -> bool { workgroupBarrier(); return true; } // error: uniform
fn f(lane: u32) { _ = lane == 0 && wait(); }

fn wait_if(condition: bool) { if condition { workgroupBarrier(); } } // error: uniform
fn f(lane: u32) { wait_if(lane == 0); }

fn wait_if(condition: bool) { if condition { workgroupBarrier(); } }
fn f(lane: u32) { wait_if(true); }

fn first(a: u32, b: u32) -> u32 { return a; }
fn f(lane: u32) { if first(1, lane) == 1 { workgroupBarrier(); } }

fn put(p: ptr<function, u32>, value: u32) { *p = value; }
fn f(lane: u32) { var x = lane; put(&x, 1); if x == 0 { workgroupBarrier(); } }

fn put(p: ptr<function, u32>, value: u32) { *p = value; }
fn f(lane: u32) { var x = 0u; put(&x, lane); if x == 0 { workgroupBarrier(); } } // error: uniform

@compute @workgroup_size(4) fn main(@builtin(workgroup_id) id: vec3u) { if id.x == 0 { workgroupBarrier(); } }

enable subgroups;
fn f(lane: u32) { if lane == 0 { out[0] = subgroupAdd(1u); } } // error: uniform

enable subgroups;
diagnostic(off, subgroup_uniformity);
fn f(lane: u32) { if lane == 0 { out[0] = subgroupAdd(1u); } }

enable subgroups;
fn f(lane: u32) { if lane == 0 @diagnostic(warning, subgroup_uniformity) { out[0] = subgroupAdd(1u); } }

diagnostic(off, derivative_uniformity);
fn f(lane: u32) { if lane == 0 { workgroupBarrier(); } } // error: uniform

fn f(lane: u32) {
  var x = lane;
  for (var i = 0; ; i++) { if i == 1 { break; } x = 0; if i == 2 { break; } }
  if x == 0 { workgroupBarrier(); } // error: uniform
}

fn f(lane: u32) {
  var x = 0u;
  for (var i = 0; ; i++) { x = lane; if i == 1 { x = 0; break; } if i == 2 { break; } x = 0; }
  if x == 0 { workgroupBarrier(); } // error: uniform
}

fn f(lane: u32) {
  var x = lane;
  for (var i = 0; ; i++) { x = 0; if i == 1 { break; } if i == 2 { break; } x = lane; }
  if x == 0 { workgroupBarrier(); }
}

enable subgroups;
fn f(lane: u32) { if subgroupBroadcast(lane, 0) == 0 { out[0] = subgroupAdd(1u); } }

enable subgroups;
fn f(lane: u32) { if subgroupShuffle(lane, 0) == 0 { out[0] = subgroupAdd(1u); } } // error: uniform

enable subgroups;
@diagnostic(off, subgroup_uniformity) fn f(lane: u32) {
  @diagnostic(error, subgroup_uniformity) { out[0] = subgroupAdd(1u); }
  if lane == 0 { out[0] = subgroupAdd(1u); }
}

enable subgroups;
fn f(lane: u32) {
  @diagnostic(off, subgroup_uniformity) if lane == 0 { out[0] = subgroupAdd(1u); }
  if lane == 0 { out[0] = subgroupAdd(1u); } // error: uniform
}
