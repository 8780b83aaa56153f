var t: texture_2d<f32>; // error: needs `@group` and `@binding`

@group(1) @binding(0) var t: texture_2d; // error: `texture_2d<T>`

@group(1) @binding(0) var t: texture_2d<bool>; // error: `f32`, `i32` or `u32`

enable f16;
@group(1) @binding(0) var t: texture_2d<f16>; // error: `f32`, `i32` or `u32`

@group(1) @binding(0) var t: texture_2d<vec4f>; // error: is a scalar

@group(1) @binding(0) var t: texture_depth_2d<f32>; // error: no template list

@group(1) @binding(0) var t: sampler<f32>; // error: no template list

@group(1) @binding(0) var t: texture_storage_2d<rgba8unorm>; // error: `texture_storage_2d<FORMAT, ACCESS>`

@group(1) @binding(0) var t: texture_storage_2d<rgba8norm, write>; // error: did you mean `rgba8unorm`?

@group(1) @binding(0) var t: texture_storage_2d<r32uint, storage>; // error: `read`, `write` or `read_write`

const r32uint = 1;
@group(1) @binding(0) var t: texture_storage_2d<r32uint, write>; // error: must be a texel format

@group(1) @binding(0) var t: texture_storage_cube<r32uint, write>; // error: unknown type

var<private> t: texture_2d<f32>; // error: with no address space

@group(1) @binding(0) var<uniform> s: sampler; // error: with no address space

@group(1) @binding(0) var<handle> s: sampler; // error: an address space is

struct S { t: texture_2d<f32> } // error: a struct can't hold

alias A = array<sampler, 2>; // error: an array can't hold

fn g(p: ptr<function, sampler>) {} // error: with no address space

fn g(s: sampler) -> sampler { return s; } // error: can't return

fn f() { _ = sampler(); } // error: can't be constructed

override s: sampler; // error: is a scalar

@group(1) @binding(0) var t: texture_2d<f32>;
fn f() { var copy = t; } // error: with no address space

@group(1) @binding(0) var t: texture_2d<f32>;
fn f() { const same = t; } // error: a constant expression

@group(1) @binding(0) var t: texture_2d<f32>;
fn f() { _ = &t; } // error: can't take the address

@group(1) @binding(0) var t: texture_2d<f32>;
fn f() { t = t; } // error: read-only

@group(1) @binding(0) var t: texture_2d<f32>;
fn f() { _ = t == t; } // error: `==` can't take

@group(1) @binding(0) var t: texture_2d<f32>;
fn f() { _ = select(t, t, true); } // error: argument 1 of `select`

@group(1) @binding(0) var t: texture_2d<f32>;
fn f() { _ = array(t, t); } // error: an array can't hold

@group(1) @binding(0) var t: texture_2d<f32>;
fn f() { _ = t[0]; } // error: can't be indexed

@group(1) @binding(0) var t: texture_2d<f32>;
@group(1) @binding(1) var u = t; // error: only a function can use

@group(1) @binding(0) var t: texture_2d<f32>;
fn f() { _ = t; let same = t; out[0] = textureNumLevels(same); }

@group(1) @binding(0) var t: Image;
alias Texel = u32;
alias Image = texture_2d<Texel>;
fn g(image: texture_2d<Texel>) -> u32 { return textureLoad(image, vec2(0), 0).x; }
fn f() { out[0] = g(t); }

@group(1) @binding(0) var t: texture_storage_1d<r32uint, read_write>;
fn g(image: texture_storage_1d<r32uint, read>) {}
fn f() { g(t); } // error: argument 1 of `g` needs `texture_storage_1d<r32uint, read>`

@group(1) @binding(0) var t: texture_2d<f32>;
fn f() { textureDimensions(t); } // error: must be used

@group(1) @binding(0) var t: texture_2d<f32>;
fn f() { _ = textureDimensions<u32>(t); } // error: no template list

@group(1) @binding(0) var t: texture_2d<f32>;
fn f() { _ = textureLoad(t, vec2(0)); } // error: takes 3 arguments, not 2

@group(1) @binding(0) var t: texture_2d<f32>;
fn f() { _ = textureLoad(t, vec2(0.0), 0); } // error: argument 2 of `textureLoad` needs `vec2<i32>` or `vec2<u32>`

@group(1) @binding(0) var t: texture_2d<f32>;
fn f() { _ = textureLoad(t, vec2(0), 0lu); } // error: argument 3

@group(1) @binding(0) var t: texture_2d<f32>;
fn f() { _ = textureLoad(t, vec2(0), 3000000000); } // error: `i32` can't hold

fn f() { _ = textureLoad(1, vec2(0), 0); } // error: argument 1 of `textureLoad` needs a texture

@group(1) @binding(0) var t: texture_storage_1d<r32uint, write>;
fn f() { _ = textureLoad(t, 0); } // error: can only be written

@group(1) @binding(0) var t: texture_storage_1d<r32uint, read>;
fn f() { textureStore(t, 0, vec4(0)); } // error: can only be read

@group(1) @binding(0) var t: texture_storage_1d<r32uint, write>;
fn f() { textureStore(t, 0, vec4(0i)); } // error: needs `vec4<u32>`

@group(1) @binding(0) var t: texture_storage_1d<r32uint, write>;
fn f() { _ = textureStore(t, 0, vec4(0)); } // error: gives no value

@group(1) @binding(0) var t: texture_2d<u32>;
@group(1) @binding(1) var s: sampler;
fn f() { _ = textureSampleLevel(t, s, vec2(0), 0); } // error: holds integers

@group(1) @binding(0) var t: texture_depth_2d;
@group(1) @binding(1) var s: sampler;
fn f() { _ = textureSampleCompareLevel(t, s, vec2(0), 0); } // error: needs `sampler_comparison`

@group(1) @binding(0) var t: texture_depth_2d;
@group(1) @binding(1) var s: sampler;
fn f() { _ = textureSampleLevel(t, s, vec2(0), 0.5); } // error: argument 4

@group(1) @binding(0) var t: texture_cube<f32>;
@group(1) @binding(1) var s: sampler;
fn f() { _ = textureSampleLevel(t, s, vec3(0), 0, vec3(0)); } // error: takes 4 arguments, not 5

@group(1) @binding(0) var t: texture_2d<f32>;
@group(1) @binding(1) var s: sampler;
fn f() { const o = vec2(-8, 7); out[0] = u32(textureGather(1 + 2, t, s, vec2(0), o).x); }

@group(1) @binding(0) var t: texture_2d<f32>;
@group(1) @binding(1) var s: sampler;
fn f() { _ = textureSampleLevel(t, s, vec2(0), 0, vec2(0, 8)); } // error: from -8 to 7

@group(1) @binding(0) var t: texture_2d<f32>;
@group(1) @binding(1) var s: sampler;
fn f() { _ = textureSampleLevel(t, s, vec2(0), 0, vec2(-9, 0)); } // error: from -8 to 7

@group(1) @binding(0) var t: texture_2d<f32>;
@group(1) @binding(1) var s: sampler;
fn f() { let o = vec2(1); _ = textureSampleLevel(t, s, vec2(0), 0, o); } // error: constants

@group(1) @binding(0) var t: texture_2d<f32>;
@group(1) @binding(1) var s: sampler;
override o = 1;
fn f() { _ = textureSampleLevel(t, s, vec2(0), 0, vec2(o)); } // error: constants

@group(1) @binding(0) var t: texture_2d<f32>;
@group(1) @binding(1) var s: sampler;
fn f() { _ = textureSampleLevel(t, s, vec2(0), 0, vec2u(1)); } // error: needs `vec2<i32>`

@group(1) @binding(0) var t: texture_2d<f32>;
@group(1) @binding(1) var s: sampler;
fn f() { _ = textureGather(4, t, s, vec2(0)); } // error: a constant from 0 to 3

@group(1) @binding(0) var t: texture_2d<f32>;
@group(1) @binding(1) var s: sampler;
fn f() { _ = textureGather(-1, t, s, vec2(0)); } // error: a constant from 0 to 3

@group(1) @binding(0) var t: texture_2d<f32>;
@group(1) @binding(1) var s: sampler;
fn f() { let c = 1; _ = textureGather(c, t, s, vec2(0)); } // error: a constant from 0 to 3

@group(1) @binding(0) var t: texture_2d<f32>;
@group(1) @binding(1) var s: sampler;
fn f() { _ = textureSample(t, s, vec2(0)); } // error: only a fragment shader

@group(1) @binding(0) var t: texture_2d<f32>;
@group(1) @binding(1) var s: sampler;
@fragment fn shade() -> @location(0) vec4f { return textureSampleBias(t, s, vec2(0), 1); }

@group(1) @binding(0) var t: texture_external; // error: not supported
fn f() { _ = textureDimensions(t); }

@group(1) @binding(0) var t: texture_2d<f32>;
fn f() { _ = t; _ = s; }
@group(1) @binding(0) var s: sampler; // error: two variables

fn f(lane: u32) { if lane == 0 { textureBarrier(); } } // error: uniform control flow

@group(1) @binding(0) var t: texture_storage_1d<r32uint, read_write>;
fn f() { if textureLoad(t, 0).x == 0 { textureBarrier(); } } // error: uniform control flow

@group(1) @binding(0) var t: texture_storage_1d<r32uint, read_write>;
fn g(p: texture_storage_1d<r32uint, read_write>) -> bool { return textureLoad(p, 0).x == 0; }
fn f() { if g(t) { workgroupBarrier(); } } // error: uniform control flow

@group(1) @binding(0) var t: texture_storage_1d<r32uint, read_write>;
fn f() { if textureDimensions(t) == 1 { textureBarrier(); } }

@group(1) @binding(0) var t: texture_storage_1d<r32uint, read>;
fn f() { if textureLoad(t, 0).x == 0 { textureBarrier(); } }

@group(1) @binding(0) var t: texture_1d<u32>;
fn f(lane: u32) { if textureLoad(t, lane, 0).x == 0 { textureBarrier(); } } // error: uniform control flow

@group(1) @binding(0) var t: texture_depth_2d;
@group(1) @binding(1) var s: sampler;
fn f() { _ = textureGather(0, t, s, vec2(0), vec2(1)); } // error: takes no component
