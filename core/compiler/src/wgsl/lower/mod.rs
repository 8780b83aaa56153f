//! Checks the syntax tree by WGSL's rules, and lowers it to the IR as it goes.
//!
//! An expression's operand tells when it is known. A constant expression is an IR constant, what
//! follows from overrides is a value of the root block, and the rest are values of the function.

mod attributes;
mod builtins;
mod calls;
mod constructors;
mod control;
mod conversion;
mod declarations;
mod entry_points;
mod expressions;
mod misfits;
mod operators;
mod order;
mod settings;
mod statements;
mod textures;
mod types;
mod unknown;

use attrium_defs::Opcode;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::ast::{Symbol, Tree};
use super::{Outcome, Stop, invalid};
use crate::Span;
use crate::fold::{Rules, check_operands, fold};
use crate::ir::{
    BlockId, Builder, ConstantId, FunctionId, InstructionId, Module, Operand, Position, TypeId,
};
pub(super) use control::Behaviors;
use control::Surroundings;
pub(super) use entry_points::keep_chosen;
use entry_points::{Entry, Input};

/// What the lowering knows of a module that the module itself does not say.
#[derive(Default)]
pub(super) struct Lowered<'s> {
    /// Each comes after those that it calls.
    pub(super) functions: Vec<FunctionId>,
    /// Each caller and callee, in the order of the callers.
    calls: Vec<(FunctionId, FunctionId)>,
    entries: Vec<Entry<'s>>,
    /// The overrides that have no default, by their names.
    required: Vec<(Symbol, Operand)>,
    /// Why the first function that was left out was.
    left_out: Option<Box<Stop>>,
    /// The loads of `workgroupUniformLoad`.
    pub(super) uniform_loads: FxHashSet<InstructionId>,
    /// The shuffles of `subgroupBroadcast`.
    pub(super) broadcasts: FxHashSet<InstructionId>,
}

#[derive(Clone, Copy)]
struct Value {
    operand: Operand,
    /// If so, it is a constant whose `i64` and `f64` stand for numbers of no fixed type.
    is_abstract: bool,
}

impl From<Operand> for Value {
    fn from(operand: Operand) -> Self {
        Self { operand, is_abstract: false }
    }
}

/// What an expression gives, before any load.
#[derive(Clone, Copy)]
enum Evaluated {
    Value(Value),
    /// The memory that this pointer points to.
    Reference(Operand),
    /// Some elements of the vector that this pointer points to.
    Swizzle(Operand, Lanes),
}

#[derive(Clone, Copy)]
struct Lanes {
    lanes: [u8; 4],
    len: u8,
}

/// What the module declares under one name.
#[derive(Clone)]
enum Global {
    Type(TypeId),
    Value(Evaluated),
    Function { id: FunctionId, must_use: bool },
    EntryPoint,
    LeftOut(Box<Stop>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Known {
    Now,
    WithOverrides,
    AtRunTime,
}

struct Lowerer<'l, 's> {
    tree: &'l Tree<'s>,
    b: Builder<'l>,
    lowered: Lowered<'s>,
    /// By symbol.
    globals: Vec<Option<Global>>,
    /// By their numbers.
    locals: Vec<Evaluated>,
    function: Option<FunctionId>,
    surroundings: Surroundings,
    /// Code that is checked but never runs goes here, and is dropped at the end.
    scratch: BlockId,
    is_unreached: bool,
    /// On the side of a constant `&&` or `||` that is skipped, nothing is evaluated.
    is_skipped: bool,
    has_overrides: bool,
    override_ids: FxHashMap<u32, Span>,
    /// The alignment of each struct, which `@align` may raise above the IR's own.
    alignments: FxHashMap<TypeId, u64>,
    /// The number of each member of each struct that the module declares.
    members: FxHashMap<(TypeId, Symbol), u32>,
    /// What each member of a struct is as an entry point's input, if any is one.
    inputs: FxHashMap<TypeId, Vec<Option<Input>>>,
    /// What each abstract composite has been converted to, since it may be large and used often.
    converted: FxHashMap<(ConstantId, TypeId), ConstantId>,
}

/// Lowers every declaration, but for those that need what is not supported.
pub(super) fn lower<'s>(tree: &Tree<'s>, module: &mut Module) -> Outcome<Lowered<'s>> {
    let scratch_function = module.add_function("", None);
    let scratch = module[scratch_function].body;
    let mut lowerer = Lowerer {
        tree,
        b: Builder::new(module, Position::End(scratch)),
        lowered: Lowered::default(),
        globals: vec![None; tree.symbols.len()],
        locals: Vec::new(),
        function: None,
        surroundings: Surroundings::default(),
        scratch,
        is_unreached: false,
        is_skipped: false,
        has_overrides: false,
        override_ids: FxHashMap::default(),
        alignments: FxHashMap::default(),
        members: FxHashMap::default(),
        inputs: FxHashMap::default(),
        converted: FxHashMap::default(),
    };
    for declaration in order::of_declarations(tree)? {
        lowerer.declaration(&tree.declarations[declaration])?;
    }
    lowerer.b.module.destroy_function(scratch_function);
    Ok(lowerer.lowered)
}

impl Lowerer<'_, '_> {
    /// Gives `span` to what is written or refused next.
    fn at(&mut self, span: Span) {
        self.b.span = Some(span);
    }

    fn here(&self) -> Span {
        self.b.span.expect("each declaration sets the place")
    }

    #[cold]
    fn refuse<T>(&self, message: impl std::fmt::Display) -> Outcome<T> {
        invalid(self.here(), message)
    }

    fn type_of(&self, value: Value) -> TypeId {
        self.b.module.type_of(value.operand)
    }

    fn known(&self, operand: Operand) -> Known {
        let module = &*self.b.module;
        let is_in_root = |it: InstructionId| {
            module[it].parent == Some(module.root) && module[it].opcode != Opcode::Var
        };
        match operand {
            Operand::Constant(_) => Known::Now,
            _ if self.has_overrides && module.producer(operand).is_some_and(is_in_root) => {
                Known::WithOverrides
            }
            _ => Known::AtRunTime,
        }
    }

    /// Runs `lower` for code that never runs.
    fn unreached<T>(&mut self, lower: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let position = std::mem::replace(&mut self.b.position, Position::End(self.scratch));
        let was_unreached = std::mem::replace(&mut self.is_unreached, true);
        let outcome = lower(self);
        self.b.position = position;
        self.is_unreached = was_unreached;
        outcome
    }

    /// A pure instruction with one result, which is evaluated as early as its operands allow.
    fn apply(
        &mut self,
        opcode: Opcode,
        operands: &[Operand],
        ty: TypeId,
        is_abstract: bool,
    ) -> Outcome<Operand> {
        self.apply_all(opcode, operands, &[ty], is_abstract).map(|results| results[0])
    }

    fn apply_all(
        &mut self,
        opcode: Opcode,
        operands: &[Operand],
        results: &[TypeId],
        is_abstract: bool,
    ) -> Outcome<SmallVec<[Operand; 2]>> {
        let latest = operands.iter().map(|&it| self.known(it)).max().unwrap_or(Known::Now);
        if latest == Known::Now {
            let rules = if is_abstract { Rules::Abstract } else { Rules::Wgsl };
            let mut constants = SmallVec::new();
            for (number, &ty) in results.iter().enumerate() {
                let constant = match fold(self.b.module, opcode, operands, number, ty, rules) {
                    Ok(constant) => constant,
                    Err(_) if self.is_skipped => self.b.module.zero(ty),
                    Err(why) => return self.refuse(format!("this constant expression {why}")),
                };
                constants.push(constant.into());
            }
            return Ok(constants);
        }
        self.check_operands(opcode, operands)?;
        let instruction = if latest == Known::WithOverrides {
            self.b.within(self.b.module.root, |b| b.instruction(opcode, operands, results))
        } else {
            self.b.instruction(opcode, operands, results)
        };
        Ok(self.b.module[instruction].results.iter().map(|&it| it.into()).collect())
    }

    fn check_operands(&self, opcode: Opcode, operands: &[Operand]) -> Outcome {
        match check_operands(self.b.module, opcode, operands) {
            Err(why) if !self.is_skipped => self.refuse(format!("this {why}")),
            _ => Ok(()),
        }
    }
}
