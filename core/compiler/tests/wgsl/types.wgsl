struct S { a: bool, b: vec3<bool>, c: array<bool, 3> }
var<workgroup> shared_one: S;
var<private> private_one: S;
fn f() { var s = S(true, vec3(false), array(true, false, true)); shared_one = s; private_one = s; }

struct S { a: bool }
@group(0) @binding(1) var<storage> s: S; // error: host-shareable

struct S { @align(3) a: u32 } // error: power of 2

struct S { @size(2) a: u32 } // error: at least 4

struct S { a: array<u32>, b: u32 } // error: last

struct S { a: S } // error: itself

var<private> a: array<u32, 0>; // error: 0 elements

var<private> a: array<u32, 1.0>; // error: integer

var<private> a: array<array<u32>, 2>; // error: array

var<private> a: atomic<u32>; // error: atomic

var<workgroup> a: atomic<bool>; // error: atomic

var<private> m: mat2x2<i32>; // error: matrix

var<workgroup> a = 1; // error: initializer

var a: u32; // error: address space

var<storage> a: u32; // error: @group

@group(0) @binding(1) var<storage> first: u32;
@group(0) @binding(1) var<storage> again: u32; // error: two variables at group 0, binding 1
fn f() { out[0] = first + again; }

@group(0) @binding(0) var<storage> unused: u32;
fn f() { out[0] = 1; }

@group(0) @binding(1) var<uniform> u: array<f32, 4>; // error: not supported
fn f() { out[0] = u32(u[0]); }

struct Inner { a: u32 }
struct Outer { a: u32, inner: Inner }
@group(0) @binding(1) var<uniform> u: Outer; // error: the layout of `Outer`
fn f() { out[0] = u.a; }

@group(0) @binding(1) var<uniform> u: u32;
fn f() { u = 1; } // error: read-only

fn f() { let x = 1h; } // error: enable f16

fn f() { let x: u32 = 1i; } // error: `u32`

fn f() { let x: i32 = 1.0; } // error: AbstractFloat

fn f() { let x = 1u + 1i; } // error: `+`

fn f() { let x = -1u; } // error: `-`

fn f() { let x = vec3(1, 2); } // error: vec3

fn f() { let x = vec2(1, 2).z; } // error: no member

fn f() { let x = vec4(1).xg; } // error: no member

fn f() { let x = 1; x = 2; } // error: `var`

fn f() { var v = vec2(1); let p = &v.x; } // error: element of a vector

fn f() { var v = vec4(1); let p = &v; p.x = p[1]; p.zw = p.xy; }

fn f() { var x = 1.0; x++; } // error: integer

fn f() { let a = out; } // error: as a whole

fn f() { _ = &out; _ = arrayLength(&out); }

fn f() { var m = mat2x3(1, 2, 3, 4, 5, 6); m *= 2; m -= m; let v = vec3(1) * m + transpose(m) * vec3(1); }

fn f() { var m = mat2x2f(); let n = m / 2; } // error: `/`

enable f16;
fn f() { var m = mat2x2f(); let h = mat2x2h(m); let b = bitcast<vec2h>(out[0]); out[1] = bitcast<u32>(b); }

fn f() { let b = bitcast<vec2u>(1u); } // error: bits

@group(1) @binding(0) var t: texture_2d<f32>;
@fragment fn shade() -> @location(0) vec4f { return textureLoad(t, vec2(0), 0); }

alias A = array<ptr<function, u32>, 2>; // error: can't hold `ptr<function, u32>`

struct Inner { a: array<u32> }
struct Outer {
  inner: Inner, // error: can't hold `Inner`
}

fn f() { _ = mat2x2(1i, 2i, 3i, 4i); } // error: `mat2x2` can't take

var<immediate> a: u32;
var<immediate> b: u32; // error: only one `immediate`
fn f() { out[0] = a + b; }

struct Inner { each: array<u32, 4> }
struct Outer { inner: Inner }
var<immediate> unread: Outer; // error: an `immediate` variable can't hold an array

var<workgroup> total: atomic<u64>; // error: `int64-workgroup-atomics`
fn f() { atomicAdd(&total, 1); }
