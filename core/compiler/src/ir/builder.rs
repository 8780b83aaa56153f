//! Writes instructions at a place in a module.

use attrium_defs::Opcode;
use smallvec::SmallVec;

use super::{
    AddressSpace, Annotation, BlockId, Detail, FunctionId, InstructionId, Module, Number, Operand,
    Scalar, Type, TypeId, ValueId, signature,
};
use crate::Span;

/// Where a [`Builder`] puts its next instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Position {
    /// At the end of a block.
    End(BlockId),
    /// Just before a live instruction.
    Before(InstructionId),
}

/// Writes instructions, and works out the types of their results. It checks nothing: what is
/// ill-typed is written as asked, for [`validate`](crate::validate) to report.
///
/// ```
/// use attrium_compiler::defs::{Config, Opcode};
/// use attrium_compiler::ir::{Builder, Module, Position, Scalar};
///
/// let mut module = Module::new(&Config::default());
/// let uint = module.types().scalar(Scalar::U32);
/// let function = module.add_function("successor", Some(uint));
/// let body = module[function].body();
/// let x = module.add_parameter(body, uint);
///
/// let mut b = Builder::new(&mut module, Position::End(body));
/// let one = b.u32(1);
/// let sum = b.op(Opcode::Add, [x.into(), one]);
/// b.effect(Opcode::Return, [sum]);
///
/// attrium_compiler::validate(&module)?;
/// # Ok::<(), attrium_compiler::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Builder<'m> {
    /// The module that is written to.
    pub module: &'m mut Module,
    /// Where the next instruction goes.
    pub position: Position,
    /// The span that new instructions get.
    pub span: Option<Span>,
}

impl<'m> Builder<'m> {
    /// A builder at `position`. Before an instruction, it starts with that instruction's span.
    ///
    /// # Panics
    /// When it writes before an instruction that has been destroyed.
    pub fn new(module: &'m mut Module, position: Position) -> Self {
        let span = match position {
            Position::Before(instruction) => module[instruction].span,
            Position::End(_) => None,
        };
        Self { module, position, span }
    }

    pub(crate) fn before(module: &'m mut Module, instruction: InstructionId) -> Self {
        Self::new(module, Position::Before(instruction))
    }

    pub(crate) fn at_start(module: &'m mut Module, block: BlockId) -> Self {
        let position = module[block].first.map_or(Position::End(block), Position::Before);
        Self::new(module, position)
    }

    /// A builder just after a live instruction.
    pub(crate) fn after(module: &'m mut Module, instruction: InstructionId) -> Self {
        let (span, block) =
            (module[instruction].span, module[instruction].parent.unwrap_or(module.root));
        let position = module[instruction].next.map_or(Position::End(block), Position::Before);
        Self { module, position, span }
    }

    /// Writes at the end of `block`, and then comes back.
    pub fn within<R>(&mut self, block: BlockId, write: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.position, Position::End(block));
        let result = write(self);
        self.position = outer;
        result
    }

    /// Any instruction, with results of the given types.
    pub fn instruction(
        &mut self,
        opcode: Opcode,
        operands: &[Operand],
        results: &[TypeId],
    ) -> InstructionId {
        self.module.add_instruction(self.position, opcode, operands, results, self.span)
    }

    /// An instruction with no result, such as a store or an exit.
    pub fn effect(&mut self, opcode: Opcode, operands: impl AsRef<[Operand]>) -> InstructionId {
        self.instruction(opcode, operands.as_ref(), &[])
    }

    /// An instruction with one result, of the given type.
    pub fn typed(
        &mut self,
        opcode: Opcode,
        operands: impl AsRef<[Operand]>,
        ty: TypeId,
    ) -> Operand {
        let instruction = self.instruction(opcode, operands.as_ref(), &[ty]);
        self.module[instruction].results[0].into()
    }

    /// An instruction with one result, whose type the opcode table gives.
    pub fn op(&mut self, opcode: Opcode, operands: impl AsRef<[Operand]>) -> Operand {
        let operands = operands.as_ref();
        let given =
            signature::result_types(self.module, opcode, operands).and_then(|mut it| it.next());
        let ty = given.or_else(|| operands.first().map(|&first| self.module.type_of(first)));
        self.typed(opcode, operands, ty.unwrap_or(self.module.types.scalar(Scalar::Bool)))
    }

    /// A `u32` constant.
    pub fn u32(&mut self, value: u32) -> Operand {
        self.module.scalar_constant(Scalar::U32, value.into()).into()
    }

    /// A `bool` constant.
    pub fn bool(&mut self, value: bool) -> Operand {
        self.module.scalar_constant(Scalar::Bool, value.into()).into()
    }

    /// A variable that stores a `ty`.
    pub fn var(
        &mut self,
        space: AddressSpace,
        ty: TypeId,
        initializer: Option<Operand>,
    ) -> ValueId {
        let pointer = self.module.types.pointer(space, ty);
        let variable = self.instruction(Opcode::Var, initializer.as_slice(), &[pointer]);
        self.module[variable].results[0]
    }

    /// Reads through a pointer.
    pub fn load(&mut self, pointer: impl Into<Operand>) -> Operand {
        let pointer = pointer.into();
        self.typed(Opcode::Load, [pointer], self.module.types.stored(self.module.type_of(pointer)))
    }

    /// Writes through a pointer.
    pub fn store(&mut self, pointer: impl Into<Operand>, value: Operand) {
        self.effect(Opcode::Store, [pointer.into(), value]);
    }

    /// A part of a composite, or a pointer to a part. With no indices it is `base` itself.
    pub fn access(&mut self, base: impl Into<Operand>, indices: &[Operand]) -> Operand {
        let base = base.into();
        if indices.is_empty() {
            return base;
        }
        let (module, whole) = (&*self.module, self.module.type_of(base));
        let step = |ty, &index| module.types.part(ty, module.constant_index(index)).unwrap_or(ty);
        let mut ty = indices.iter().fold(module.types.stored(whole), step);
        if let Some((space, _)) = module.types.pointee(whole) {
            ty = self.module.types.pointer(space, ty);
        }
        let operands: SmallVec<[_; 4]> =
            std::iter::once(base).chain(indices.iter().copied()).collect();
        self.typed(Opcode::Access, operands, ty)
    }

    /// Calls a function, and gives its result if it has one.
    pub fn call(&mut self, callee: FunctionId, arguments: &[Operand]) -> Option<Operand> {
        let result = self.module[callee].result;
        let call = self.instruction(Opcode::Call, arguments, result.as_slice());
        self.module.set_detail(call, Detail::Callee(callee));
        self.module.result(call).map(Operand::from)
    }

    /// An `if` with no results and nothing in its `else`. `then` writes its own exit.
    pub fn if_then(&mut self, condition: Operand, then: impl FnOnce(&mut Self)) {
        let statement = self.effect(Opcode::If, [condition]);
        let (accept, reject) = (self.module.add_block(statement), self.module.add_block(statement));
        self.within(accept, then);
        self.within(reject, |b| b.effect(Opcode::ExitIf, []));
    }

    /// A loop that runs `body` with `start`, `start + step` and so on, while that is below `end`.
    pub(crate) fn count(
        &mut self,
        start: Operand,
        end: u32,
        step: u32,
        body: impl FnOnce(&mut Self, Operand),
    ) {
        let (end, step) = (self.u32(end), self.u32(step));
        let statement = self.effect(Opcode::Loop, [start]);
        let (head, continuing) =
            (self.module.add_block(statement), self.module.add_block(statement));
        let counter = self.module.add_parameter(head, self.module.type_of(start)).into();
        self.within(head, |b| {
            let done = b.op(Opcode::Ge, [counter, end]);
            b.if_then(done, |b| _ = b.effect(Opcode::ExitLoop, []));
            body(b, counter);
            b.effect(Opcode::Continue, []);
        });
        self.within(continuing, |b| {
            let next = b.op(Opcode::Add, [counter, step]);
            b.effect(Opcode::NextIteration, [next]);
        });
    }
}

/// Shorthands for code that rewrites valid IR.
impl Builder<'_> {
    /// The number and type of the elements of a scalar or a vector.
    pub(crate) fn shape(&self, operand: Operand) -> (u8, Scalar) {
        self.module.shape_of(operand).unwrap_or((1, Scalar::Bool))
    }

    /// A constant of the same type as `like`, with `value` in each element.
    pub(crate) fn int_like(&mut self, like: Operand, value: impl Into<i128>) -> Operand {
        let (lanes, scalar) = self.shape(like);
        self.module.splat_constant(lanes, scalar, Number::Int(value.into())).into()
    }

    /// An instruction on `left` and a constant of its type.
    pub(crate) fn op_int(
        &mut self,
        opcode: Opcode,
        left: Operand,
        right: impl Into<i128>,
    ) -> Operand {
        let right = self.int_like(left, right);
        self.op(opcode, [left, right])
    }

    /// A shift of each element by a constant that is below its width.
    pub(crate) fn shift(&mut self, opcode: Opcode, value: Operand, count: u32) -> Operand {
        if count == 0 {
            return value;
        }
        let count =
            self.module.splat_constant(self.shape(value).0, Scalar::U32, Number::Int(count.into()));
        self.op(opcode, [value, count.into()])
    }

    /// Converts each element to a `scalar`, if it isn't one.
    pub(crate) fn convert(&mut self, value: Operand, scalar: Scalar) -> Operand {
        match self.shape(value) {
            (_, from) if from == scalar => value,
            (lanes, _) => {
                self.typed(Opcode::Convert, [value], self.module.types.shaped(lanes, scalar))
            }
        }
    }

    /// The same bits as a `ty`, if it isn't one.
    pub(crate) fn bitcast(&mut self, value: Operand, ty: TypeId) -> Operand {
        if self.module.type_of(value) == ty {
            value
        } else {
            self.typed(Opcode::Bitcast, [value], ty)
        }
    }

    pub(crate) fn array_length(&mut self, array: Operand) -> Operand {
        self.typed(Opcode::ArrayLength, [array], self.module.types.scalar(Scalar::U32))
    }

    /// A variable of the function that is written before it is read.
    pub(crate) fn scratch(&mut self, ty: TypeId) -> ValueId {
        let variable = self.var(AddressSpace::Function, ty, None);
        self.module.annotate(variable, Annotation::Uninitialized);
        variable
    }

    /// A `scope`, whose result is what `body` gives.
    pub(crate) fn scope(
        &mut self,
        result: Option<TypeId>,
        body: impl FnOnce(&mut Self) -> Option<Operand>,
    ) -> Option<Operand> {
        let scope = self.instruction(Opcode::Scope, &[], result.as_slice());
        let block = self.module.add_block(scope);
        self.within(block, |b| {
            let value = body(b);
            b.effect(Opcode::ExitScope, value.as_slice());
        });
        self.module.result(scope).map(Operand::from)
    }

    /// Reads a part of what a pointer points to, with no pointer into a vector.
    pub(crate) fn load_part(&mut self, base: Operand, indices: &[Operand]) -> Operand {
        let Some((&last, outer)) = indices.split_last() else { return self.load(base) };
        let whole = self.access(base, outer);
        if let Type::Vector(_, scalar) =
            self.module[self.module.types.stored(self.module.type_of(whole))]
        {
            return self.typed(
                Opcode::LoadElement,
                [whole, last],
                self.module.types.scalar(scalar),
            );
        }
        let part = self.access(whole, &[last]);
        self.load(part)
    }

    /// A composite of these parts: a constant, if they all are.
    pub(crate) fn construct(&mut self, ty: TypeId, parts: &[Operand]) -> Operand {
        let mut flat = SmallVec::<[_; 4]>::from_slice(parts);
        if self.module.types.shape(ty).is_some()
            && parts.iter().all(|part| part.constant().is_some())
        {
            flat = parts.iter().flat_map(|&part| self.elements(part)).collect();
        }
        let constants: Option<SmallVec<[_; 4]>> = flat.iter().map(|part| part.constant()).collect();
        match constants.and_then(|parts| self.module.composite_constant(ty, &parts)) {
            Some(constant) => constant.into(),
            None => self.typed(Opcode::Construct, parts, ty),
        }
    }

    /// A vector of these one to four scalars, or the only one.
    pub(crate) fn gather(&mut self, elements: &[Operand]) -> Operand {
        match *elements {
            [only] => only,
            _ => self.construct(
                self.module.types.shaped(elements.len() as u8, self.shape(elements[0]).1),
                elements,
            ),
        }
    }

    /// Repeats a scalar in `lanes` elements. A vector is left as it is.
    pub(crate) fn splat(&mut self, value: Operand, lanes: u8) -> Operand {
        if self.shape(value).0 > 1 { value } else { self.gather(&[value; 4][..lanes.into()]) }
    }

    /// The part at a constant index.
    pub(crate) fn part(&mut self, base: impl Into<Operand>, index: u32) -> Operand {
        let base = base.into();
        if let Some(part) =
            base.constant().and_then(|constant| self.module.constant_part(constant, index))
        {
            return part.into();
        }
        let index = self.u32(index);
        self.access(base, &[index])
    }

    /// The elements of a vector, or a scalar alone.
    pub(crate) fn elements(&mut self, value: Operand) -> Vec<Operand> {
        match self.shape(value).0 {
            1 => vec![value],
            lanes => (0..lanes).map(|lane| self.part(value, lane.into())).collect(),
        }
    }
}
