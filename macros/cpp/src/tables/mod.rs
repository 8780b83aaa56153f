//! The lowered tables that the engine reads, in the shapes of `engine/tables.hpp`.
//!
//! This only prints. Every slot, word, mask, order and hash is the one that lowering made for Rust,
//! so the two engines can't disagree about them. Where a row of the tables holds the position of
//! another, C++ gets a pointer, so each array is defined before those that point into it.

mod array;
mod attributes;
mod enums;
mod flags;
mod pipelines;
mod scopes;
mod texts;
mod values;

use std::collections::HashMap;
use std::ops::Range;

use attrium_codegen::functions::{Language, ResultKind};
use attrium_engine::tables::{Expression, List, Str, Tables, root};

use crate::names::{Enum, Names};
use crate::text::{self, braces, row};
pub(crate) use array::Array;
pub(crate) use scopes::slots;
pub(crate) use texts::define_texts;

/// Each gets a using-declaration. After a using-directive, a user's `Type` or `Read` would hide it.
const SHAPES: &str = "Attribute Batch Constant Contract ContractMasks Difference Edit Enum Expression Fill FlagRow FlagTables \
    FormulaRow Force Frame Group HeadNode Ids Input Limits LineRow ListRow MaskFunction Merge Move Patch PipelineRow \
    PresetRow Read Registry Relations ResponseFiles Rule Scope ScopedBatch Slot Span StepRow TargetRow Text Texts Transfer Type \
    Update Watch Words";

struct Writer<'w> {
    names: &'w Names<'w>,
    tables: &'w Tables,
    /// The position of each slot among those of its scope, by that scope and its attribute.
    positions: HashMap<(u8, u16), usize>,
    /// What the function of each expression returns.
    result_kinds: Vec<ResultKind>,
    /// The expressions that have a function. Only a batch evaluates the others.
    with_function: Range<usize>,
    /// The definitions so far. Each follows those that it points to.
    out: String,
    shared: Shared,
}

/// The arrays that many tables point into, and that so come first.
struct Shared {
    named_texts: Vec<String>,
    ids: Array,
    id_lists: Array,
    numbers: Array,
    integers: Array,
    texts: Array,
    reads: Array,
}

pub(crate) fn write(names: &Names<'_>) -> String {
    let shared = Shared {
        named_texts: Vec::new(),
        ids: Array::new("std::uint16_t", "kIds"),
        id_lists: Array::new("Ids", "kIdLists"),
        numbers: Array::new("std::uint64_t", "kNumbers"),
        integers: Array::new("Integer", "kIntegers"),
        texts: Array::new("Text", "kTexts"),
        reads: Array::new("Read", "kReads"),
    };
    let tables = &names.analysis.tables;
    let positions = scopes::slot_positions(tables);
    let functions = &names.analysis.functions;
    let mut writer = Writer {
        names,
        tables,
        positions,
        result_kinds: functions.result_kinds().collect(),
        with_function: functions.printed_alone(),
        out: String::new(),
        shared,
    };
    writer.roots();

    let mut out = String::new();
    for shape in SHAPES.split(' ') {
        out += &format!("using attrium::detail::{shape};\n");
    }
    out += "using attrium::Integer;\n\n";
    out += &functions.print_batched(Language::Cpp, tables);
    out += &functions.print_masks(Language::Cpp);
    out += "\n";
    let Shared { named_texts, ids, id_lists, numbers, integers, texts, reads } = &writer.shared;
    out += &named_texts.concat();
    for array in [ids, id_lists, numbers, integers, texts, reads] {
        out += &array.definition();
    }
    crate::declarations::private(&(out + &writer.out))
}

impl Writer<'_> {
    /// Defines all the tables, and the struct through which the engine finds them. Its fields are
    /// apart, so that a program links only those that it uses.
    fn roots(&mut self) {
        let (names, enums) = (self.names, self.names.enums());
        let rows = Vec::from_iter(enums.iter().map(|it| self.enumeration(it)));
        let rows = self.array("const std::uint64_t*", "kRows", rows).pointer(0);
        let (strings, lists) = (self.strings(), self.lists());
        let built_in = enums.last_chunk().expect("every registry has five enums of its own");
        self.registry(built_in, &strings, &lists);
        let defaults = names.scopes.ids().map(|id| names.scope_table(id, "defaults") + ".at");
        let defaults = self.array("const std::uint64_t*", "kDefaults", defaults).pointer(0);
        let (line, variables) = (self.flags(), self.variables());
        let (help, has_formulas) = (self.help(), names.has_formulas());
        self.out += &format!(
            "inline constexpr Span<Text> kHelp{help};
inline constexpr Span<LineRow> kLine{line};
inline constexpr Texts kVariables{variables};

struct Tables {{
    static constexpr const Registry& kRegistry = attrium_tables::kRegistry;
    static constexpr const FlagTables& kFlags = attrium_tables::kFlags;
    static constexpr const Span<Text>& kHelp = attrium_tables::kHelp;
    static constexpr const Span<LineRow>& kLine = attrium_tables::kLine;
    static constexpr const Texts& kVariables = attrium_tables::kVariables;
    static constexpr const std::uint64_t* const* kDefaults = attrium_tables::{defaults};
    static constexpr const std::uint64_t* const* kRows = attrium_tables::{rows};
    static constexpr const Text* kStrings = {strings};
    static constexpr const ListRow* kLists = {lists};
    static constexpr bool kHasFormulas = {has_formulas};
}};\n\n"
        );
    }

    fn registry(&mut self, built_in: &[Enum; 5], strings: &str, lists: &str) {
        let (names, tables) = (self.names, self.tables);
        let [attr, target, preset, pass, pipeline] = built_in;
        let names_of = |it: &Enum| format!("&{}_names", it.prefix);
        let type_of = |ty| format!("&{}_type", names.type_prefix(ty));
        let (contracts, pipelines) = self.pipelines(pipeline.members.len());
        let digest = tables.get(root::CONSTANTS_DIGEST).map(|it| text::wide_integer(it as i128));
        let fields = [
            names_of(attr),
            self.attributes(),
            self.scopes(),
            self.shared.ids.add_span(tables.iter(tables.get(root::SCOPES_BY_NAME))),
            self.shared.ids.add_span(tables.iter(tables.get(root::SCOPES_OUTERMOST_FIRST))),
            self.array("const Enum*", "kTypes", names.types.ids().map(type_of)).pointer(0),
            strings.into(),
            lists.into(),
            names_of(target),
            self.targets(),
            names_of(preset),
            self.presets(),
            names_of(pass),
            contracts,
            names_of(pipeline),
            pipelines,
            names.ir_group.map_or("nullptr".into(), type_of),
            self.shared.integers.add(digest),
            tables.get(root::REQUIRES_TARGET).to_string(),
            tables.get(root::HAS_FALLIBLE_FORMULAS).to_string(),
            tables.has_forces().to_string(),
            (!tables.get(root::FROZEN_NAMES).is_empty()).to_string(),
        ];
        self.define("Registry", "kRegistry", &format!("{{\n    {},\n}}", fields.join(",\n    ")));
    }

    /// Defines an object, and gives a pointer to it.
    fn define(&mut self, ty: &str, name: &str, value: &str) -> String {
        self.out += &format!("inline constexpr {ty} {name}{value};\n\n");
        format!("&{name}")
    }

    fn array(
        &mut self,
        ty: &str,
        name: &str,
        items: impl IntoIterator<Item = impl ToString>,
    ) -> Array {
        Array::define(ty, name, items, &mut self.out)
    }

    /// Defines an array of words, and gives a pointer to it.
    fn words(&mut self, name: &str, words: List<u64>) -> String {
        self.array("std::uint64_t", name, self.tables.iter(words).map(text::bits)).pointer(0)
    }

    fn ids(&mut self, ids: List<u16>) -> String {
        self.shared.ids.add_span(self.tables.iter(ids))
    }

    fn mask_functions(&mut self, name: &str, functions: List<u32>) -> String {
        let functions = self.tables.iter(functions).map(|position| format!("m{position}"));
        self.array("MaskFunction", name, functions).span(0)
    }

    fn expression(&mut self, expression: Expression) -> String {
        let reads = self
            .tables
            .iter(expression.reads)
            .map(|read| row![read.slot.scope, self.positions[&(read.slot.scope, read.attribute)]]);
        let reads = self.shared.reads.add_span(reads);
        if !self.with_function.contains(&(expression.function as usize)) {
            return row![self.stored_text(expression.text), reads];
        }
        // C++ has a field for each type of function.
        let fields_before = match self.result_kinds[expression.function as usize] {
            ResultKind::Bool => "",
            ResultKind::Number => "nullptr, ",
            ResultKind::Text => "nullptr, nullptr, ",
        };
        let function = format!("{fields_before}f{}", expression.function);
        row![self.stored_text(expression.text), reads, function]
    }

    /// A `Text`, which is null if there is none.
    fn optional_text(&mut self, text: Option<Str>) -> String {
        text.map_or("{}".into(), |text| self.stored_text(text))
    }

    fn stored_text(&mut self, text: Str) -> String {
        self.text(self.tables.str(text))
    }

    /// A `Text`.
    fn text(&mut self, text: &str) -> String {
        if text.len() <= text::MAX_LITERAL_BYTES {
            return row![text::string_literal(text), text.len()];
        }
        self.named_text(text)
    }

    /// A `Text` whose bytes are an array of their own.
    fn named_text(&mut self, text: &str) -> String {
        let name = format!("kText{}", self.shared.named_texts.len());
        self.shared.named_texts.push(text::char_array(&name, &[text]));
        row![name, text.len()]
    }
}
