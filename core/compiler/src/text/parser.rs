//! Reads a module's declarations, functions and instructions.

use std::collections::hash_map::Entry;

use attrium_defs::{Config, Opcode, Property};
use rustc_hash::FxHashMap;

use super::VERSION;
use super::lexer::{Kind, Token};
use super::tokens::Tokens;
use crate::diagnostic::check_source_size;
use crate::ir::{
    Annotation, BlockId, Builder, Case, Detail, FunctionId, InstructionId, Module, Operand,
    Position, Stage, TypeId, ValueId,
};
use crate::nesting::{blocks_too_deep, descend};
use crate::{Diagnostic, Error, MAX_BLOCK_DEPTH, Span};

/// Reads IR text. Functions and variables start with `config`'s attributes, and those in the text
/// apply on top. The module is not yet [validated](crate::validate).
///
/// ```
/// use attrium_compiler::defs::{Config, kernel};
/// use attrium_compiler::text;
///
/// let module = text::parse("fn f() [SimdSize=16] { return }", &Config::default())?;
/// let function = module.functions().next().unwrap();
/// assert_eq!(module[function].attrs.get(kernel::SIMD_SIZE), 16);
/// # Ok::<(), attrium_compiler::Error>(())
/// ```
///
/// # Errors
/// At the first fault of syntax, unknown name, malformed type or refused attribute.
pub fn parse(source: &str, config: &Config) -> Result<Module, Error> {
    check_source_size(source)?;
    let (tokens, mut module) = (Tokens::new(source)?, Module::new(config));
    let functions = declare_functions(tokens.clone(), &mut module)?;
    let mut parser = Parser {
        tokens,
        module,
        functions,
        structs: Defined::default(),
        globals: Defined::default(),
        locals: None,
        depth: 0,
    };
    parser.file()?;
    Ok(parser.module)
}

/// A call may come before its callee, so the lines that start with `fn` are read first.
fn declare_functions<'s>(
    mut tokens: Tokens<'s>,
    module: &mut Module,
) -> Result<Defined<'s, FunctionId>, Diagnostic> {
    let mut functions = Defined::default();
    while tokens.peek().kind != Kind::End {
        if tokens.eat("fn")
            && let Some(name) = tokens.eat_kind(Kind::Word)
        {
            define(&mut functions, name, module.add_function(&name.name()?, None))?;
        }
        while !matches!(tokens.advance().kind, Kind::LineEnd | Kind::End) {}
    }
    Ok(functions)
}

/// Things by their spelling, each with the place of its definition.
pub(super) type Defined<'s, T> = FxHashMap<&'s str, (T, Span)>;

pub(super) fn define<'s, T>(
    defined: &mut Defined<'s, T>,
    name: Token<'s>,
    thing: T,
) -> Result<(), Diagnostic> {
    match defined.entry(name.text) {
        Entry::Occupied(first) => {
            Err(Diagnostic::error(format!("`{}` is defined twice", name.text))
                .at(name.span())
                .label(first.get().1, "first defined here"))
        }
        Entry::Vacant(entry) => {
            entry.insert((thing, name.span()));
            Ok(())
        }
    }
}

pub(super) fn look_up<T: Copy>(defined: &Defined<'_, T>, name: Token<'_>) -> Result<T, Diagnostic> {
    let unknown = || {
        Diagnostic::error(format!("`{}` is used before any definition", name.text)).at(name.span())
    };
    defined.get(name.text).map(|(thing, _)| *thing).ok_or_else(unknown)
}

pub(super) struct Parser<'s> {
    pub(super) tokens: Tokens<'s>,
    pub(super) module: Module,
    functions: Defined<'s, FunctionId>,
    pub(super) structs: Defined<'s, TypeId>,
    pub(super) globals: Defined<'s, ValueId>,
    /// The values of the function that is being read.
    locals: Option<Defined<'s, ValueId>>,
    depth: usize,
}

/// `%name: type @annotation`
struct Declaration<'s> {
    name: Token<'s>,
    ty: TypeId,
    annotations: Vec<Annotation>,
}

impl<'s> Parser<'s> {
    fn file(&mut self) -> Result<(), Error> {
        self.tokens.skip_line_ends();
        if self.tokens.eat("version") {
            let at = self.tokens.peek().span();
            let version = self.tokens.count()?;
            if !(1..=VERSION).contains(&version) {
                let fault = Diagnostic::error(format!(
                    "this compiler reads IR text up to version {VERSION}, not version {version}"
                ));
                return Err(fault.at(at).into());
            }
            self.tokens.end_line()?;
        }
        while self.tokens.peek().kind != Kind::End {
            if self.tokens.eat("properties") {
                self.separated(Self::property)?;
            } else if self.tokens.eat("struct") {
                self.structure()?;
            } else if self.tokens.eat("fn") {
                self.function()?;
            } else {
                self.instruction(self.module.root)?;
            }
            self.tokens.end_line()?;
        }
        Ok(())
    }

    /// One or more items, with commas between them.
    pub(super) fn separated<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        let mut items = vec![item(self)?];
        while self.tokens.eat(",") {
            self.tokens.skip_line_ends();
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items, in parentheses.
    pub(super) fn parenthesized<T>(
        &mut self,
        item: impl FnMut(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        self.tokens.expect("(")?;
        let items = if self.tokens.peek().text == ")" { Vec::new() } else { self.separated(item)? };
        self.tokens.expect(")")?;
        Ok(items)
    }

    /// A member of one of the registry's enums, whose own message suggests a near name.
    pub(super) fn member<T: std::str::FromStr<Err: std::fmt::Display>>(
        &mut self,
        what: &str,
    ) -> Result<T, Diagnostic> {
        let name = self.tokens.expect_kind(Kind::Word, what)?;
        name.text.parse().map_err(|error| Diagnostic::error(error).at(name.span()))
    }

    fn property(&mut self) -> Result<(), Diagnostic> {
        let property: Property = self.member("a property")?;
        self.module.properties.enable(property);
        Ok(())
    }

    fn function(&mut self) -> Result<(), Error> {
        let name = self.tokens.expect_kind(Kind::Word, "the function's name")?;
        let function = look_up(&self.functions, name)?;
        let body = self.module[function].body;
        self.module[function].span = Some(name.span());
        self.locals = Some(Defined::default());
        self.parameters(body)?;
        if self.tokens.eat("->") {
            self.module[function].result = Some(self.ty()?);
            self.module[function].result_annotations = self.annotations()?;
        }
        self.module[function].stage = self.stage()?;
        let first = self.tokens.peek();
        if self.tokens.eat("subgroup_size") {
            self.tokens.expect("(")?;
            let size = self.root_operand()?;
            self.tokens.expect(")")?;
            self.module[function].subgroup_size = Some((size, self.tokens.span_from(first)));
        }
        self.attributes(|module, text| module[function].attrs.apply(text))?;
        self.block(body)?;
        self.locals = None;
        Ok(())
    }

    fn stage(&mut self) -> Result<Option<Stage>, Diagnostic> {
        let first = self.tokens.peek();
        Ok(if self.tokens.eat("compute") {
            let size = self.parenthesized(Self::root_operand)?.try_into();
            let fault = |_| {
                Diagnostic::error("a workgroup has three sizes").at(self.tokens.span_from(first))
            };
            Some(Stage::Compute(size.map_err(fault)?))
        } else if self.tokens.eat("vertex") {
            Some(Stage::Vertex)
        } else {
            self.tokens.eat("fragment").then_some(Stage::Fragment)
        })
    }

    fn attributes(
        &mut self,
        apply: impl FnOnce(&mut Module, &str) -> Result<Vec<attrium::Warning>, attrium::Error>,
    ) -> Result<(), Error> {
        let Some(list) = self.tokens.eat_kind(Kind::Attributes) else { return Ok(()) };
        let (text, start) = (&list.text[1..list.text.len() - 1], list.start + 1);
        match apply(&mut self.module, text) {
            Ok(warnings) => {
                self.module.warnings.extend(
                    warnings.iter().map(|warning| Diagnostic::warning(warning).at(list.span())),
                );
                Ok(())
            }
            Err(error) => {
                let place = |range: std::ops::Range<usize>| {
                    Span::from(start + range.start..start + range.end)
                };
                let located = |fault: &attrium::Fault| {
                    Diagnostic::error(fault.message()).at(fault.span().map_or(list.span(), place))
                };
                Error::check(error.faults().iter().map(located).collect())
            }
        }
    }

    fn declaration(&mut self) -> Result<Declaration<'s>, Diagnostic> {
        let name = self.tokens.expect_kind(Kind::Value, "a name such as `%x`")?;
        self.tokens.expect(":")?;
        Ok(Declaration { name, ty: self.ty()?, annotations: self.annotations()? })
    }

    fn bind(&mut self, declaration: Declaration<'s>, value: ValueId) -> Result<(), Diagnostic> {
        let name = declaration.name.name()?;
        self.module.set_name(value, Some(&*name).filter(|name| !name.is_empty()));
        self.module.set_span(value, Some(declaration.name.span()));
        for annotation in declaration.annotations {
            self.module.annotate(value, annotation);
        }
        let is_global = self.locals.is_none() || self.globals.contains_key(declaration.name.text);
        match &mut self.locals {
            Some(locals) if !is_global => define(locals, declaration.name, value),
            _ => define(&mut self.globals, declaration.name, value),
        }
    }

    fn parameters(&mut self, block: BlockId) -> Result<(), Diagnostic> {
        self.parenthesized(Self::declaration)?.into_iter().try_for_each(|declaration| {
            let parameter = self.module.add_parameter(block, declaration.ty);
            self.bind(declaration, parameter)
        })
    }

    fn block(&mut self, block: BlockId) -> Result<(), Error> {
        let open = self.tokens.peek();
        self.tokens.expect("{")?;
        self.depth += 1;
        if self.depth > MAX_BLOCK_DEPTH {
            return Err(blocks_too_deep(Some(open.span())).into());
        }
        self.tokens.skip_line_ends();
        while !self.tokens.eat("}") {
            if self.tokens.peek().kind == Kind::End {
                return Err(Diagnostic::error("this block has no closing `}`")
                    .at(open.span())
                    .into());
            }
            descend(|| self.instruction(block))?;
            self.tokens.end_line()?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn instruction(&mut self, block: BlockId) -> Result<(), Error> {
        let first = self.tokens.peek();
        let mut results = Vec::new();
        if first.kind == Kind::Value {
            results = self.separated(Self::declaration)?;
            self.tokens.expect("=")?;
        }
        let opcode: Opcode = self.member("an instruction")?;
        let (mut callee, mut operands) = (None, Vec::new());
        let next = self.tokens.peek();
        if opcode == Opcode::Call {
            callee = Some(look_up(
                &self.functions,
                self.tokens.expect_kind(Kind::Word, "a function's name")?,
            )?);
            operands = self.parenthesized(Self::operand)?;
        } else if !(self.tokens.at_line_end()
            || next.kind == Kind::Attributes
            || matches!(next.text, "{" | "body" | "case"))
        {
            operands = self.separated(Self::operand)?;
        }

        let types: Vec<_> = results.iter().map(|result| result.ty).collect();
        let mut builder = Builder::new(&mut self.module, Position::End(block));
        builder.span = Some(self.tokens.span_from(first));
        let instruction = builder.instruction(opcode, &operands, &types);
        if let Some(callee) = callee {
            self.module.set_detail(instruction, Detail::Callee(callee));
        }
        self.rest_of(instruction)?;
        for (result, value) in results.into_iter().zip(self.module[instruction].results.clone()) {
            self.bind(result, value)?;
        }
        Ok(())
    }

    /// What follows the operands: a variable's attributes, or a statement's blocks.
    fn rest_of(&mut self, instruction: InstructionId) -> Result<(), Error> {
        match self.module[instruction].opcode {
            Opcode::Var => {
                self.attributes(|module, text| match module.variable_attrs_mut(instruction) {
                    Some(attrs) => attrs.apply(text),
                    None => Ok(Vec::new()),
                })
            }
            Opcode::Scope => self.owned_block(instruction),
            Opcode::If => {
                self.owned_block(instruction)?;
                self.tokens.expect("else")?;
                self.owned_block(instruction)
            }
            Opcode::Loop => ["body", "continuing"].into_iter().try_for_each(|keyword| {
                self.tokens.expect(keyword)?;
                self.owned_block(instruction)
            }),
            Opcode::Switch => {
                while self.tokens.eat("case") {
                    let case = |parser: &mut Self| {
                        if parser.tokens.eat("default") {
                            Ok(Case::Default)
                        } else {
                            parser.constant().map(Case::Value)
                        }
                    };
                    let cases = self.separated(case)?;
                    let block = self.module.add_case(instruction, cases);
                    self.block(block)?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn owned_block(&mut self, statement: InstructionId) -> Result<(), Error> {
        let block = self.module.add_block(statement);
        if self.module[statement].opcode == Opcode::Loop && self.tokens.peek().text == "(" {
            self.parameters(block)?;
        }
        self.block(block)
    }

    fn operand(&mut self) -> Result<Operand, Diagnostic> {
        match self.locals.as_ref().and_then(|locals| locals.get(self.tokens.peek().text)) {
            Some(&(local, _)) => {
                self.tokens.advance();
                Ok(local.into())
            }
            None => self.root_operand(),
        }
    }

    fn root_operand(&mut self) -> Result<Operand, Diagnostic> {
        match self.tokens.eat_kind(Kind::Value) {
            Some(name) => look_up(&self.globals, name).map(Operand::from),
            None => self.constant().map(Operand::from),
        }
    }
}
