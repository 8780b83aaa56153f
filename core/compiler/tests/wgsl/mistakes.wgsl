fn f() { let total = 1u; out[0] = totl; } // error: unknown value `totl`; did you mean `total`?

fn f(lane: u32) { out[0] = lame; } // error: did you mean `lane`?

fn f() { { let counter = 1u; } out[0] = countr; } // error: did you mean `county`?
const county = 1;

fn f() { out[0] = smoothstepp(0, 1, 2); } // error: did you mean `smoothstep`?

fn f() { halve(); } // error: did you mean `halves`?
fn halves() {}

var<private> v: vec3ff; // error: did you mean `vec3f`?

struct Ray { origin: vec3f }
fn f() { var r: Rai; } // error: did you mean `Ray`?

struct Ray { origin: vec3f }
fn f() { _ = Ray().orgin; } // error: did you mean `origin`?

fn f() { _ = min(1, 2, 3); } // error: `min` takes 2 arguments, not 3

fn f() { _ = clamp(1, out[0], 2i); } // error: argument 3 of `clamp` needs `u32`, but this is `i32`

fn f() {
  _ = mix(vec2f(),
          vec3f(), // error: argument 2 of `mix` needs `vec2<f32>`
          0.5);
}

fn f() { _ = sqrt(out[0]); } // error: argument 1 of `sqrt` needs a scalar or a vector of floats

fn f() { _ = select(1, 2, 3); } // error: argument 3 of `select` needs `bool`

fn f() { _ = max(1, 2.5) + max(1.5, 2u); } // error: argument 1 of `max` needs `u32`

fn f() { atomicAdd(&out[0], 1); } // error: argument 1 of `atomicAdd` needs a pointer to an atomic

fn f() { _ = arrayLength(&out[0]); } // error: argument 1 of `arrayLength` needs a pointer to an array

fn f() { _ = vec3f(1, out[0], 2); } // error: argument 2 of `vec3f` needs `f32`

fn f() { _ = vec3(1, 2u, 3i); } // error: argument 3 of `vec3` needs the same element as `u32`

struct Pair { a: f32, b: u32 }
fn f() { _ = Pair(1, 2.5); } // error: argument 2 of `Pair` needs `u32`

struct Pair { a: f32, b: u32 }
fn f() { _ = Pair(1); } // error: takes 2 arguments, not 1

fn f() { _ = countOneBits(1.5); } // error: needs a scalar or a vector of integers, but

@compute @workgroup_sise(1) fn main() {} // error: did you mean `workgroup_size`?

enable attrium_attribute; // error: did you mean `attrium_attributes`?

var<push_constant> size: u32; // error: calls push constants `immediate`

requires texel_buffers; // error: not supported
