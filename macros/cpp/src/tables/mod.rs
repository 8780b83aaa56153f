//! The namespace `attrium_tables`: the lowered tables, in the shapes of `include/tables.hpp`.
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
mod values;

use std::collections::HashMap;

use attrium_codegen::functions::{Language, ResultKind};
use attrium_codegen::model::Item;
use attrium_engine::tables::{Expression, List, Str, Tables, root};

use crate::names::{Enum, Names};
use crate::text::{self, braces, row};
use array::Array;
pub(crate) use scopes::slots;

/// Each gets a using-declaration. After a using-directive, a user's `Type` or `Read` would hide it.
const SHAPES: &str = "Attribute Contract Edit Enum Expression Fill FlagRow FlagTables FormulaRow \
    Force Frame Group HeadNode Ids Input Limits LineRow ListRow Merge Names Patch PipelineRow PresetRow \
    Read Registry Relations ResponseFiles Rule Scope Slot Spelling StepRow TargetRow Text Type Watch Words";

struct Writer<'w> {
    names: &'w Names<'w>,
    tables: &'w Tables,
    /// The position of each slot among those of its scope, by that scope and its attribute.
    positions: HashMap<(u8, u16), usize>,
    /// What the function of each expression returns.
    result_kinds: Vec<ResultKind>,
    /// The definitions so far. Each follows those that it points to.
    out: String,
    shared: Shared,
}

/// The arrays that many tables point into, and that so come first.
struct Shared {
    long_texts: Vec<Array>,
    ids: Array,
    id_lists: Array,
    numbers: Array,
    integers: Array,
    texts: Array,
    reads: Array,
}

pub(crate) fn write(names: &Names<'_>) -> String {
    let shared = Shared {
        long_texts: Vec::new(),
        ids: Array::new("std::uint16_t", "kIds"),
        id_lists: Array::new("Ids", "kIdLists"),
        numbers: Array::new("std::uint64_t", "kNumbers"),
        integers: Array::new("Integer", "kIntegers"),
        texts: Array::new("Text", "kTexts"),
        reads: Array::new("Read", "kReads"),
    };
    let tables = &names.analysis.tables;
    let positions = scopes::slot_positions(tables);
    let result_kinds = names.analysis.functions.result_kinds().collect();
    let mut writer = Writer { names, tables, positions, result_kinds, out: String::new(), shared };
    let enums = names.enums();
    for it in &enums {
        writer.enumeration(it);
    }
    let built_in = enums.last_chunk().expect("every registry has five enums of its own");
    writer.registry(built_in);
    writer.flags();
    writer.traits(built_in);

    let mut out = String::from(
        "/// What the fixed part reads. Any release may change it.\n\
         namespace attrium_tables {\n\n",
    );
    for shape in SHAPES.split(' ') {
        out += &format!("using attrium::detail::{shape};\n");
    }
    out += "using attrium::Integer;\n\n";
    out += &names.analysis.functions.print(Language::Cpp);
    out += "\n";
    let Shared { long_texts, ids, id_lists, numbers, integers, texts, reads } = &writer.shared;
    for array in long_texts.iter().chain([ids, id_lists, numbers, integers, texts, reads]) {
        out += &array.definition();
    }
    out + &writer.out + "}  // namespace attrium_tables\n"
}

impl Writer<'_> {
    fn registry(&mut self, [attr, target, preset, pass, pipeline]: &[Enum; 5]) {
        let (names, tables) = (self.names, self.tables);
        let names_of = |it: &Enum| format!("&{}_names", it.prefix);
        let type_of = |ty| format!("&{}_type", names.constant(Item::Type(ty)));
        let fields = [
            names_of(attr),
            self.attributes(),
            self.scopes(),
            self.shared.ids.add_span(tables.iter(tables.get(root::SCOPES_BY_NAME))),
            self.shared.ids.add_span(tables.iter(tables.get(root::SCOPES_OUTERMOST_FIRST))),
            self.array("const Enum*", "kTypes", names.types.ids().map(type_of)).pointer(0),
            self.strings(),
            self.lists(),
            names_of(target),
            self.targets(),
            names_of(preset),
            self.presets(),
            names_of(pass),
            names_of(pipeline),
            self.pipelines(pipeline.members.len()),
            names.ir_group.map_or("nullptr".into(), type_of),
            tables.get(root::REQUIRES_TARGET).to_string(),
            tables.get(root::HAS_FALLIBLE_FORMULAS).to_string(),
            tables.has_forces().to_string(),
        ];
        self.define("Registry", "kRegistry", &format!("{{\n    {},\n}}", fields.join(",\n    ")));
    }

    /// The structs that the templates of the fixed part take.
    fn traits(&mut self, built_in: &[Enum; 5]) {
        let names = self.names;
        self.out += "struct Types {\n";
        for it in built_in {
            let role = it.ident.trim_start_matches("attrium_");
            self.out += &format!("    using {role} = {};\n", names.qualified(&it.ident));
        }
        let properties = names.ir_group.map_or("void".into(), |ty| names.type_path(ty));
        let has_formulas = names.has_formulas();
        self.out += &format!(
            "    using Properties = {properties};
    static constexpr const Registry& kRegistry = attrium_tables::kRegistry;
    static constexpr const FlagTables& kFlags = attrium_tables::kFlags;
    static constexpr bool kHasFormulas = {has_formulas};
}};\n\n"
        );
        for id in names.scopes.ids() {
            let [traits, scope, defaults] =
                ["traits", "scope", "defaults"].map(|it| names.scope_table(id, it));
            let has_items = scopes::slots(self.tables, id.0)
                .any(|(attribute, _)| self.tables.attribute(attribute).row.ty.is_on_heap());
            let is_remembered = self.tables.scope(id.0).adopters != 0;
            self.out += &format!(
                "struct {traits} {{
    using Types = attrium_tables::Types;
    static constexpr const Scope& kScope = {scope};
    static constexpr const auto& kDefaults = {defaults};
    static constexpr bool kHasItems = {has_items};
    static constexpr bool kIsRemembered = {is_remembered};
}};\n\n"
            );
        }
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
        let mut array = Array::new(ty, name);
        array.add(items);
        self.out += &array.definition();
        array
    }

    /// Defines an array of words, and gives a pointer to it.
    fn words(&mut self, name: &str, words: List<u64>) -> String {
        self.array("std::uint64_t", name, self.tables.iter(words).map(text::bits)).pointer(0)
    }

    fn ids(&mut self, ids: List<u16>) -> String {
        self.shared.ids.add_span(self.tables.iter(ids))
    }

    fn expression(&mut self, expression: Expression) -> String {
        let reads = self
            .tables
            .iter(expression.reads)
            .map(|read| row![read.slot.scope, self.positions[&(read.slot.scope, read.attribute)]]);
        let reads = self.shared.reads.add_span(reads);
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
        let mut array = Array::new("char", &format!("kLongText{}", self.shared.long_texts.len()));
        let pointer = array.add(text.bytes().chain([0]).map(|byte| format!("'\\{byte:o}'")));
        self.shared.long_texts.push(array);
        row![pointer, text.len()]
    }
}
