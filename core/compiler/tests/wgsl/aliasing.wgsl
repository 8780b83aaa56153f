fn g(a: ptr<function, u32>, b: ptr<function, u32>) { *a = *b; }
fn f() { var x = 1u; g(&x, &x); } // error: two arguments

fn g(a: ptr<function, u32>, b: ptr<function, u32>) -> u32 { return *a + *b; }
fn f() { var x = 1u; out[0] = g(&x, &x); }

fn g(a: ptr<function, u32>, b: ptr<function, u32>) { *a = 1; }
fn f() { var x = 1u; g(&x, &x); }

fn g(a: ptr<function, u32>, b: ptr<function, u32>) { *a = *b; }
fn f() { var x: array<u32, 2>; let p = &x[1]; g(&x[0], p); } // error: two arguments

fn g(a: ptr<function, u32>, b: ptr<function, u32>) { *a = *b; }
fn h(a: ptr<function, u32>, b: ptr<function, u32>) { g(b, a); }
fn f() { var x = 1u; h(&x, &x); } // error: two arguments

var<private> x: u32;
fn read() -> u32 { return x; }
fn g(a: ptr<private, u32>) { *a = read(); }
fn f() { g(&x); } // error: `x`

var<private> x: u32;
fn g(a: ptr<private, u32>) -> u32 { return *a + x; }
fn f() { x = g(&x); }

var<workgroup> x: atomic<u32>;
fn g(a: ptr<workgroup, atomic<u32>>) { atomicStore(a, atomicLoad(&x)); }
fn f() { g(&x); } // error: `x`

var<private> x: u32;
var<private> y: u32;
fn put(a: ptr<private, u32>) { *a = 1; }
fn g(a: ptr<private, u32>) -> u32 { put(&y); return *a; }
fn f() {
  out[0] = g(&x);
  out[1] = g(&y); // error: `y`
}
