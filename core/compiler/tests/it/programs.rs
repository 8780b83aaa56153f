//! Random WGSL programs, each written together with a closure that does the same.
//!
//! No function calls itself, so every name can have a fixed place in the model's memory.

use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::support::{compile, pvc};
use crate::vulkan::{Buffer, run};

/// The model's memory starts with these two.
const TRACE: usize = 0;
const FUEL: usize = 1;

const PRELUDE: &str = "
@group(0) @binding(0) var<storage, read_write> out: u32;
var<private> fuel = 150u;
fn trace(x: u32) { out = out * 31 + x; }
fn tick() -> bool { fuel = max(fuel, 1) - 1; return fuel > 0; }
fn id(x: u32) -> u32 { return x; }
";

type Action<T> = Rc<dyn Fn(&mut [u32]) -> T>;

/// WGSL text, and what it does.
type Code<T> = (String, Action<T>);

fn code<T>(text: impl ToString, action: impl Fn(&mut [u32]) -> T + 'static) -> Code<T> {
    (text.to_string(), Rc::new(action))
}

fn tick(memory: &mut [u32]) -> bool {
    memory[FUEL] = memory[FUEL].saturating_sub(1);
    memory[FUEL] > 0
}

#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Next,
    Break,
    Continue,
    Return(u32),
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Let,
    Var,
    Array,
    Pointer,
}

/// The jumps that may stand here.
#[derive(Clone, Copy, Default)]
struct Jumps {
    breaks: bool,
    continues: bool,
    returns: bool,
}

struct Generator {
    rng: TestRng,
    words: usize,
    /// What is in scope, by its place in memory. The one at 7 is called `n7`.
    names: Vec<(usize, Kind)>,
    /// Where each function's value and pointer parameters start, and its body.
    functions: Vec<(usize, Action<Flow>)>,
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.rng.random_range(0..bound)
    }

    fn declare(&mut self, kind: Kind) -> usize {
        let at = self.words;
        self.words += if kind == Kind::Array { 3 } else { 1 };
        self.names.push((at, kind));
        at
    }

    /// One of the last few names of these kinds.
    fn pick(&mut self, kinds: &[Kind]) -> (usize, Kind) {
        let names = self.names.iter().rev().filter(|name| kinds.contains(&name.1));
        let recent: Vec<_> = names.take(5).copied().collect();
        recent[self.below(recent.len())]
    }

    fn place(&mut self, depth: usize) -> Code<usize> {
        match self.pick(&[Kind::Var, Kind::Array, Kind::Pointer]) {
            (at, Kind::Array) => {
                let (text, index) = self.value(depth);
                code(format!("n{at}[id({text}) % 4]"), move |m| at + (index(m) as usize % 4).min(2))
            }
            (at, Kind::Pointer) => code(format!("(*n{at})"), move |m| m[at] as usize),
            (at, _) => code(format!("n{at}"), move |_| at),
        }
    }

    fn value(&mut self, depth: usize) -> Code<u32> {
        match self.below(if depth == 0 { 3 } else { 9 }) {
            0 => {
                let number = self.below(9) as u32;
                code(format!("{number}u"), move |_| number)
            }
            1 | 2 => {
                let (at, _) = self.pick(&[Kind::Let, Kind::Var]);
                code(format!("n{at}"), move |m| m[at])
            }
            3 | 4 => {
                let (text, place) = self.place(depth - 1);
                code(text, move |m| m[place(m)])
            }
            5 => {
                let (text, condition) = self.condition(depth - 1);
                code(format!("u32({text})"), move |m| condition(m).into())
            }
            6 if !self.functions.is_empty() => {
                let number = self.below(self.functions.len());
                let (at, body) = self.functions[number].clone();
                let ((a, value), (b, place)) = (self.value(depth - 1), self.place(0));
                code(format!("f{number}({a}, &{b})"), move |m| {
                    (m[at], m[at + 1]) = (value(m), place(m) as u32);
                    let Flow::Return(result) = body(m) else { unreachable!() };
                    result
                })
            }
            _ => {
                let ((a, left), (b, right)) = (self.value(depth - 1), self.value(depth - 1));
                let (sign, apply): (_, fn(u32, u32) -> u32) = match self.below(4) {
                    0 => ("+", u32::wrapping_add),
                    1 => ("-", u32::wrapping_sub),
                    2 => ("<<", u32::wrapping_shl),
                    _ => ("/", |a, b| a / b.max(1)),
                };
                code(format!("({a} {sign} id({b}))"), move |m| apply(left(m), right(m)))
            }
        }
    }

    fn condition(&mut self, depth: usize) -> Code<bool> {
        match self.below(if depth == 0 { 4 } else { 7 }) {
            0 => {
                let constant = self.below(2) == 0;
                code(constant, move |_| constant)
            }
            1..4 => {
                let ((a, left), (b, right)) = (self.value(depth), self.value(0));
                code(format!("({a} <= {b})"), move |m| left(m) <= right(m))
            }
            choice => {
                let ((a, left), (b, right)) =
                    (self.condition(depth - 1), self.condition(depth - 1));
                match choice {
                    4 => code(format!("({a} && {b})"), move |m| left(m) && right(m)),
                    5 => code(format!("({a} || {b})"), move |m| left(m) || right(m)),
                    _ => code(format!("!({a} && !{b})"), move |m| !left(m) || right(m)),
                }
            }
        }
    }

    /// Leaves what it declares in scope.
    fn statements(&mut self, depth: usize, jumps: Jumps) -> Code<Flow> {
        let (texts, actions): (Vec<_>, Vec<_>) =
            (0..self.below(6)).map(|_| self.statement(depth, jumps)).unzip();
        code(texts.join("\n"), move |m| {
            actions
                .iter()
                .map(|action| action(m))
                .find(|&flow| flow != Flow::Next)
                .unwrap_or(Flow::Next)
        })
    }

    fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.names.len();
        let result = write(self);
        self.names.truncate(outer);
        result
    }

    fn block(&mut self, depth: usize, jumps: Jumps) -> Code<Flow> {
        let (text, action) = self.scoped(|this| this.statements(depth - 1, jumps));
        (format!("{{\n{text}\n}}"), action)
    }

    fn statement(&mut self, depth: usize, jumps: Jumps) -> Code<Flow> {
        match self.below(if depth == 0 { 21 } else { 34 }) {
            0..20 => {
                let (text, action) = self.simple();
                code(text + ";", move |m| {
                    action(m);
                    Flow::Next
                })
            }
            20 | 21 => match self.below(3) {
                0 if jumps.breaks => code("break;", |_| Flow::Break),
                1 if jumps.continues => code("continue;", |_| Flow::Continue),
                2 if jumps.returns => self.returning(),
                _ => code(";", |_| Flow::Next),
            },
            22 | 23 => self.block(depth, jumps),
            24..28 => {
                let ((c, condition), (a, accept), (b, reject)) =
                    (self.condition(2), self.block(depth, jumps), self.block(depth, jumps));
                code(format!("if {c} {a} else {b}"), move |m| {
                    if condition(m) { accept(m) } else { reject(m) }
                })
            }
            28 | 29 => {
                let ((s, selector), jumps) = (self.value(1), Jumps { breaks: true, ..jumps });
                let [(a, first), (b, second)] = [(); 2].map(|()| self.block(depth, jumps));
                code(format!("switch {s} % 3 {{ case 1, default {a} case 0 {b} }}"), move |m| {
                    let flow = if selector(m) % 3 == 0 { second(m) } else { first(m) };
                    if flow == Flow::Break { Flow::Next } else { flow }
                })
            }
            _ => self.scoped(|this| {
                this.repeat(depth, Jumps { breaks: true, continues: true, ..jumps })
            }),
        }
    }

    fn returning(&mut self) -> Code<Flow> {
        let (text, value) = self.value(1);
        code(format!("return {text};"), move |m| Flow::Return(value(m)))
    }

    /// A statement that may stand in the head of a `for`.
    fn simple(&mut self) -> Code<()> {
        let (text, value) = self.value(2);
        match self.below(10) {
            choice @ 0..3 => {
                let (keyword, kind) =
                    if choice == 0 { ("let", Kind::Let) } else { ("var", Kind::Var) };
                let at = self.declare(kind);
                code(format!("{keyword} n{at} = {text}"), move |m| m[at] = value(m))
            }
            3 => {
                let types = [("u32", Kind::Var, 1), ("array<u32, 3>", Kind::Array, 3)];
                let (ty, kind, words) = types[self.below(2)];
                let at = self.declare(kind);
                code(format!("var n{at}: {ty}"), move |m| m[at..at + words].fill(0))
            }
            4 => {
                let ((text, place), at) = (self.place(0), self.declare(Kind::Pointer));
                code(format!("let n{at} = &{text}"), move |m| m[at] = place(m) as u32)
            }
            5 | 6 => {
                let (target, place) = self.place(1);
                code(format!("{target} = {text}"), move |m| {
                    let at = place(m);
                    m[at] = value(m);
                })
            }
            _ => code(format!("trace({text})"), move |m| {
                let value = value(m);
                m[TRACE] = m[TRACE].wrapping_mul(31).wrapping_add(value);
            }),
        }
    }

    /// A `for`, a `while` or a `loop`.
    fn repeat(&mut self, depth: usize, jumps: Jumps) -> Code<Flow> {
        let form = self.below(3);
        let (i, start) = if form == 0 { self.simple() } else { code("", |_| ()) };
        let (c, condition) = self.condition(1);
        let (counter, _) = self.pick(&[Kind::Var]);
        // A `continue` may not skip a declaration that the continuing block uses.
        let (d, first) = if form == 2 { self.simple() } else { code("", |_| ()) };
        let (b, body) = self.scoped(|this| this.statements(depth - 1, jumps));
        let (n, next) = match form {
            2 => self.statements(depth - 1, Jumps::default()),
            _ => code(format!("n{counter}++"), move |m| {
                m[counter] = m[counter].wrapping_add((form == 0).into());
                Flow::Next
            }),
        };
        let text = match form {
            0 => format!("for ({i}; tick() && {c}; {n}) {{\n{b}\n}}"),
            1 => format!("while tick() && {c} {{\n{b}\n}}"),
            _ => format!("loop {{\n{d};\n{b}\ncontinuing {{\n{n}\nbreak if !tick();\n}}\n}}"),
        };
        code(text, move |m| {
            start(m);
            while form == 2 || (tick(m) && condition(m)) {
                first(m);
                match body(m) {
                    Flow::Break => break,
                    Flow::Return(value) => return Flow::Return(value),
                    Flow::Next | Flow::Continue => next(m),
                };
                if form == 2 && !tick(m) {
                    break;
                }
            }
            Flow::Next
        })
    }

    fn function(&mut self) -> String {
        self.names.clear();
        let [value, pointer, local] =
            [Kind::Let, Kind::Pointer, Kind::Var].map(|it| self.declare(it));
        let (b, body) = self.statements(3, Jumps { returns: true, ..Jumps::default() });
        let ((r, end), number) = (self.returning(), self.functions.len());
        let whole = move |m: &mut [u32]| {
            m[local] = 1;
            Some(body(m)).filter(|&flow| flow != Flow::Next).unwrap_or_else(|| end(m))
        };
        self.functions.push((value, Rc::new(whole)));
        let parameters = format!("n{value}: u32, n{pointer}: ptr<function, u32>");
        format!("fn f{number}({parameters}) -> u32 {{\nvar n{local} = 1u;\n{b}\n{r}\n}}\n")
    }
}

/// A program, and what it leaves in `out`.
fn program(seed: u32) -> (String, u32) {
    let rng = TestRng::from_seed(RngAlgorithm::ChaCha, [seed.to_le_bytes(); 8].as_flattened());
    let mut generator = Generator { rng, words: 3, names: Vec::new(), functions: Vec::new() };
    let mut text = PRELUDE.to_owned();
    text.extend((0..3).map(|_| generator.function()));
    text += "@compute @workgroup_size(1) fn main() {
        var x: u32; trace(f0(1, &x)); trace(f1(2, &x)); trace(f2(3, &x)); trace(x);
    }";

    let (mut memory, x) = (vec![0; generator.words], 2);
    memory[FUEL] = 150;
    let trace = |m: &mut [u32], value| m[TRACE] = m[TRACE].wrapping_mul(31).wrapping_add(value);
    for (argument, (at, body)) in (1..).zip(generator.functions) {
        (memory[at], memory[at + 1]) = (argument, x as u32);
        let Flow::Return(result) = body(&mut memory) else { unreachable!() };
        trace(&mut memory, result);
    }
    let last = memory[x];
    trace(&mut memory, last);
    (text, memory[TRACE])
}

#[test]
#[ignore = "needs spirv-val and a Vulkan device"]
fn random_programs_agree_with_their_models() {
    for seed in 0..60 {
        let (source, expected) = program(seed);
        let mut config = pvc();
        config.apply(["", "InlineBelow=0, InlineSingleCalls=false"][seed as usize % 2]).unwrap();
        assert_eq!(
            run(&compile(&source, &config), &[Buffer::Storage(&[0])]),
            [expected],
            "{source}"
        );
    }
}
