//! The namespace `attrium_tables`, in the shapes of `cpp/tables.hpp`.

mod array;
mod enums;
mod expressions;
mod pipelines;
mod scopes;
mod values;

use std::collections::HashMap;

use attrium_codegen::model::{Id, Item};
use attrium_engine::tables::Heap;

use super::layout::Layouts;
use super::names::{Enum, Names};
use super::text::{self, braces, row};
use array::Array;

/// Each gets a using-declaration. After a using-directive, a user's `Type` or `Node` would hide it.
const SHAPES: &str = "Attribute Constant Contract Edit Enum Expression FormulaRow Group Ids Input \
    Limits Merge Names Node Op Patch PipelineRow PresetRow Registry Relations Rule Scope Slot \
    Spelling StepRow TargetRow Text Type";

struct Writer<'w> {
    names: &'w Names<'w>,
    layouts: &'w Layouts,
    /// The definitions so far. Each follows those that it points to.
    out: String,
    shared: Shared,
    /// The position of each string and list in `shared.constants`.
    constants: HashMap<Heap, usize>,
}

/// The arrays that many tables point into, and that so come first.
struct Shared {
    long_texts: Vec<Array>,
    ids: Array,
    id_lists: Array,
    numbers: Array,
    integers: Array,
    texts: Array,
    constants: Array,
    nodes: Array,
}

pub(super) fn write(names: &Names<'_>, layouts: &Layouts) -> String {
    let shared = Shared {
        long_texts: Vec::new(),
        ids: Array::new("std::uint16_t", "kIds"),
        id_lists: Array::new("Ids", "kIdLists"),
        numbers: Array::new("std::uint64_t", "kNumbers"),
        integers: Array::new("attrium::Integer", "kIntegers"),
        texts: Array::new("Text", "kTexts"),
        constants: Array::new("Constant", "kConstants"),
        nodes: Array::new("Node", "kNodes"),
    };
    let mut writer =
        Writer { names, layouts, out: String::new(), shared, constants: HashMap::new() };
    let enums = names.enums();
    for it in &enums {
        writer.enumeration(it);
    }
    let built_in = enums.last_chunk().expect("every registry has five enums of its own");
    writer.registry(built_in);
    writer.traits(built_in);

    let mut out = String::from(
        "/// What the fixed part reads. Any release may change it.\n\
         namespace attrium_tables {\n\n",
    );
    for shape in SHAPES.split(' ') {
        out += &format!("using attrium::detail::{shape};\n");
    }
    out += "\n";
    for (id, layout) in layouts.entries() {
        out += &(layout.declaration(names, &names.scope_table(id, "fields")) + "\n");
    }
    let Shared { long_texts, ids, id_lists, numbers, integers, texts, constants, nodes } =
        &writer.shared;
    for array in
        long_texts.iter().chain([ids, id_lists, numbers, integers, texts, constants, nodes])
    {
        out += &array.definition();
    }
    out + &writer.out + "}  // namespace attrium_tables\n"
}

impl Writer<'_> {
    fn registry(&mut self, [attr, target, preset, pass, pipeline]: &[Enum; 5]) {
        let names = self.names;
        let names_of = |it: &Enum| format!("&{}_names", it.prefix);
        let type_of = |ty| format!("&{}_type", names.constant(Item::Type(ty)));
        let mut by_name = Vec::from_iter(names.scopes.ids());
        by_name.sort_by_key(|&id| names.name(Item::Scope(id)));
        let (attributes, scopes, rules) = (self.attributes(), self.scopes(), self.rules());
        let (targets, presets) = (self.targets(), self.presets());
        let ([passes, pipelines], conditions) = (self.pipelines(), self.conditions());
        let types = self.array("const Enum*", "kTypes", names.types.ids().map(type_of));
        let fields = [
            names_of(attr),
            attributes,
            scopes,
            self.ids(by_name),
            types.pointer(0),
            self.shared.constants.pointer(0),
            self.shared.nodes.pointer(0),
            self.shared.integers.pointer(0),
            rules,
            names_of(target),
            targets,
            names_of(preset),
            presets,
            names_of(pass),
            passes,
            names_of(pipeline),
            pipelines,
            conditions,
            names.ir_group.map_or("nullptr".into(), type_of),
            names.requires_target.to_string(),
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
    static constexpr bool kHasFormulas = {has_formulas};
}};\n\n"
        );
        for (id, layout) in self.layouts.entries() {
            let [traits, fields, scope, defaults] =
                ["traits", "fields", "scope", "defaults"].map(|it| names.scope_table(id, it));
            let has_items = layout.has_items();
            let is_remembered = names.analysis.tables.scope(id.0).adopters != 0;
            self.out += &format!(
                "struct {traits} {{
    using Types = attrium_tables::Types;
    using Fields = {fields};
    static constexpr const Scope& kScope = {scope};
    static constexpr const Fields& kDefaults = {defaults};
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

    fn ids(&mut self, ids: impl IntoIterator<Item = impl Id>) -> String {
        self.shared.ids.add_span(ids.into_iter().map(Id::index))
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
