override n = 0u;
override is_large = n != 0 && 10 / n > 1;
fn f() { out[0] = u32(is_large); }

override n = 0u;
fn f() { out[0] = out[1] / n; } // error: divides by zero

override n = 32u;
fn f() { out[0] = out[1] << n; } // error: 32 bits

override n = 2;
fn f() { var a: array<u32, 2>; a[n] = 1; } // error: index 2

override x = 1e38;
fn f() { out[0] = u32(x * 10); } // error: too large for `f32`

override n = 0;
override unused = 1 / n;

override n: u32;
fn unused() -> u32 { return n; }

override n = 4;
var<workgroup> a: array<u32, n>;
fn g(p: ptr<workgroup, array<u32, n>>) { p[0] = 1; }
fn f() { g(&a); }

override n = 4;
var<private> a: array<u32, n>; // error: `workgroup`

override n = 4;
const c = n; // error: constant

override v = vec2(1); // error: scalar

@id(1) override a = 1;
@id(1) override b = 1; // error: `@id`

@compute @workgroup_size(0) fn main() {} // error: at least 1

@compute @workgroup_size(1u, 1i) fn main() {} // error: all `i32`

override n = 4;
struct S { a: array<u32, n> } // error: can't hold `array<u32, n>`

override rows = 0;
override is_wide = select(false, 64 / rows > 2, rows != 0); // error: divides by zero
fn f() { out[0] = u32(is_wide); }

override gain: u32; // error: was given no value
fn g() -> u32 { return gain; }
fn f() { return; out[0] = g(); }

override gain: u32; // error: was given no value
override twice = 2 * gain;
fn f() { if false && twice > 1 { out[0] = 1; } }

override gain: u32;
fn never_called() -> u32 { return gain; }
