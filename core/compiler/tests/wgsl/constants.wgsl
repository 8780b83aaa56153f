const_assert mix(0.0, 10.0, 0.5) == 5 && (1lu << 40u) == 1099511627776lu;
const_assert (1 << 40) >> 38 == 4 && -7 / 2 == -3 && -7 % 2 == -1 && 7.5 % 2 == 1.5;
const_assert 4294967295u + 1u == 0u && 2147483647i + 1i == -2147483648;
const_assert u32(-1i) == 4294967295 && i32(3.9) == 3 && u32(-1.0f) == 0 && f32(true) == 1;
const_assert bool(2) && !bool(0.0) && all(vec2u(vec2(1.5, 2.5)) == vec2(1, 2));
const_assert bitcast<u32>(1.0) == 0x3f800000 && bitcast<i32>(4294967295u) == -1;
const_assert frexp(8.0).exp == 4 && modf(vec2(1.25)).fract.y == 0.25 && ldexp(1, 3) == 8;
const_assert determinant(mat2x2(1, 2, 3, 4)) == -2 && (mat2x2(1, 2, 3, 4) * vec2(1, 1)).y == 6;
const_assert array(1, 2.5)[0] / 2 == 0.5 && select(1, 2.5, true) == 2.5;
const_assert dot4I8Packed(0xff, 2) == -2 && unpack4xI8(0xff).x == -1;

struct S { a: u32, b: vec2f }
const s = array(S(), S(1, vec2(2)));
const_assert s[1].b.yx.x == 2 && s[0].a == 0;

const_assert 1 > 2; // error: false

fn f() { let x = true; const_assert x; } // error: constant

const a = 1 / 0; // error: divides by zero

fn f() { out[0] = out[1] % 0; } // error: divides by zero

fn f() { let zero = 0u; if zero != 0 { out[0] = out[1] / zero; } }

fn f() { let far = 40u; let a = array(1u, 2u); out[0] = (1u << far) + a[far]; }

const a = 9223372036854775807 + 1; // error: `AbstractInt` can't hold

const a = (-2147483647i - 1i) / -1i; // error: -1

const a: u32 = -1; // error: can't hold

fn f() { let a = 2147483648; } // error: can't hold

const a = 1e38f * 10; // error: too large for `f32`

const a = sqrt(-1.0); // error: finite

const a = 1u << 32; // error: 32 bits

fn f() { out[0] <<= 32; } // error: 32 bits

const a = 3i << 30; // error: shifts bits

fn f() { out[0] = clamp(out[1], 2, 1); } // error: lower bound

fn f() { out[0] = extractBits(out[1], 30, 3); } // error: bit field

fn f() { var a: array<u32, 2>; a[2] = 1; } // error: index 2

fn f() { out[-1] = 1; } // error: negative

const_assert !(false && 1 / 0 == 1) && (true || sqrt(-1) == 0);

const a = false && 1; // error: `bool`

fn f() { var x = 1; const c = x; } // error: constant

fn g() -> u32 { return 1; }
const c = g(); // error: only a function

const a = b;
const b = a; // error: itself

fn f() { const table = array(1, 2, 3); out[0] = u32(table[out[1]]); out[1] = u32(1 << out[0]); }

fn f() { _ = 1 << 40; _ = 1e300; }

const_assert asinh(-1e308) < -709 && acosh(1e308) > 709;

enable f16;
const_assert bitcast<u32>(vec2(1.0, 0.0)) == 0x3c00 && bitcast<f16>(2) == 2;

const way = normalize(vec2(1e200, 0.0)); // error: has a step that is not

const way = normalize(vec2(1e-30f, 0)); // error: has a step that is not

enable f16;
const long = length(vec2(300h, 0h)); // error: has a step that is not

const way = faceForward(vec2(1f), vec2(1e30f), vec2(1e30f)); // error: has a step that is not

const zero = dot(vec2(1e30f, 1e30f), vec2(1e30f, -1e30f)); // error: has a step that is not

const zero = dot(vec2(1 << 40, 1 << 40), vec2(1 << 40, -(1 << 40))); // error: can't hold

const zero = cross(vec3(1e30f), vec3(1e30f)); // error: has a step that is not

const zero = determinant(mat2x2(1e30f, 1e30f, 1e30f, 1e30f)); // error: has a step that is not

const fits = fma(3e38f, 2f, -3e38f); // error: has a step that is not

const half = smoothstep(-3e38f, 3e38f, 0f); // error: has a step that is not

const_assert length(-3e38f) == 3e38f && all(normalize(vec2(3e18f, 0)) == vec2(1, 0));
