fn f() { /* a /* nested */ comment */ let δ = 0x1.8p1 + 1.e1 + .5f + 0X10 + 1f; _ = δ; }

fn f() { let a = 1; let b = a < 2 || a > 3; let c = array<vec2<u32>, (4 >> 1)>(); }

fn f() { var a: array<vec2<i32>, 2>= array(vec2(1, 2,), vec2(3),); a[0].x >>= 1; }

fn f() { var a = 1; a = a - -1; a--; (a)++; *&a = 2; ;;; }

fn f() { for (;;) { break; } for (f2(); false; f2()) {} while false {} }
fn f2() {}

fn f() { switch 1 { case 1, 2, { } case default, 3: { } } }

fn f() { let x = 01; } // error: zero

fn f() { let x = 1 & 2 | 3; } // error: parentheses

fn f() { let x = true && false || true; } // error: parentheses

fn f() { let x = 1 << 2 + 3; } // error: parentheses

fn f() { let x = 1 < 2 < 3; } // error: parentheses

fn f() { let class = 1; } // error: reserved

fn f() { let __x = 1; } // error: reserved

fn f() { let x = 4294967296u; } // error: too large

fn f() { let x = 1e39f; } // error: too large

fn f() { let x = 1; let x = 2; } // error: declared twice

fn f() { let x = 1; { let x = x + 1; } }

fn f() { g(1); }
fn g(x: i32) { let x = 2; } // error: declared twice

fn f() { let x = 1 } // error: expected `;`

struct Empty {} // error: at least one member

fn f() {}
enable f16; // error: before

enable everything; // error: everything

requires readonly_and_readwrite_storage_textures, packed_4x8_integer_dot_product,
  unrestricted_pointer_parameters, pointer_composite_access;

requires everything; // error: everything

diagnostic(off, derivative_uniformity);
diagnostic(info, derivative_uniformity); // error: already

@diagnostic(off, derivative_uniformity)
fn f() @diagnostic(warning, other.rule) { @diagnostic(off, derivative_uniformity) if true {} }

@compute @compute @workgroup_size(1) fn main() {} // error: twice

@compute @workgroup_size(1)
fn local_invocation_index(@builtin(local_invocation_index) index: u32) {}

fn f() { var vec3 = 1; let min = vec3 + 1; }

alias f32 = u32;
fn f() { let x: f32 = 1u; }

diagnostic(off, derivative_uniformity);
diagnostic(off, derivative_uniformity);

@diagnostic(off, a.b) @diagnostic(off, a.b) fn f() {} // error: already

@compute() @workgroup_size(1) fn main() {} // error: parentheses
