//! A JSON Schema of the definition format, made from the table of keys.

use attrium_codegen::ident::MAX_NAME_BYTES;
use attrium_codegen::keys::{Key, Shape, TableKind};
use attrium_engine::tables::{IntType, Merge};
use serde_json::{Map, Value, json};

/// The schema as a file's text.
pub fn json() -> String {
    format!("{:#}\n", schema())
}

fn schema() -> Value {
    let mut definitions = Map::new();
    let mut schema = table(TableKind::File, &mut definitions);
    let name = json!({ "type": "string", "pattern": "^[A-Za-z0-9_][A-Za-z0-9_.+-]*$", "maxLength": MAX_NAME_BYTES });
    definitions.insert("name".into(), name);
    let item = json!({
        "description": "A name. In `extend`, `+name` adds it to the earlier list and `-name` removes it.",
        "type": "string",
        "pattern": "^([+-] *)?[A-Za-z0-9_][A-Za-z0-9_.+-]*$",
    });
    definitions.insert("list_item".into(), item);
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("attrium definitions");
    schema["description"] = json!("A compiler's attributes, targets and pipelines.");
    schema["definitions"] = definitions.into();
    // Another crate in the build may have turned on serde_json's `preserve_order`.
    schema.sort_all_objects();
    schema
}

/// The schema of one kind of table. Those of the tables within it go into `definitions`.
fn table(kind: TableKind, definitions: &mut Map<String, Value>) -> Value {
    let mut properties = Map::new();
    for key in kind.keys() {
        let mut schema = value_of(key, definitions);
        schema["description"] = key.doc().into();
        properties.insert(key.name().into(), schema);
    }
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

/// As [`table`], where each definition may lack its required key.
fn extension(kind: TableKind, definitions: &mut Map<String, Value>) -> Value {
    let mut schema = table(kind, definitions);
    for key in kind.keys() {
        if let Shape::Definitions(kind) = key.shape() {
            schema["properties"][key.name()]["additionalProperties"] = reference(kind, definitions);
        }
    }
    schema
}

/// A reference to the schema of a whole definition or step, which has its required key.
fn definition(kind: TableKind, definitions: &mut Map<String, Value>) -> Value {
    let mut schema = reference(kind, definitions);
    let required = match kind {
        TableKind::Enum | TableKind::Group => Some(Key::EnumMembers),
        TableKind::Step => Some(Key::Pass),
        TableKind::Splice => Some(Key::Splice),
        _ => kind.required_key(),
    };
    if let Some(key) = required {
        schema = json!({ "allOf": [schema], "required": [key.name()] });
    }
    schema
}

fn reference(kind: TableKind, definitions: &mut Map<String, Value>) -> Value {
    let name = format!("{kind:?}");
    if !definitions.contains_key(&name) {
        let schema = table(kind, definitions);
        definitions.insert(name.clone(), schema);
    }
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn value_of(key: Key, definitions: &mut Map<String, Value>) -> Value {
    let name = json!({ "$ref": "#/definitions/name" });
    let listed = json!({ "$ref": "#/definitions/list_item" });
    let item = json!({ "type": ["integer", "string"] });
    let value = json!({ "type": ["boolean", "integer", "string", "array"], "items": item });
    let by_name =
        |entry| json!({ "type": "object", "propertyNames": name, "additionalProperties": entry });
    match key.shape() {
        Shape::Integer if key == Key::Format => json!({ "type": "integer", "const": 1 }),
        Shape::Bool => json!({ "type": "boolean" }),
        Shape::Integer | Shape::Bound => json!({ "type": "integer" }),
        Shape::Text | Shape::Note | Shape::Expression => json!({ "type": "string" }),
        Shape::Paths => json!({ "type": "array", "items": { "type": "string" } }),
        Shape::Name => json!({ "type": "string", "allOf": [name] }),
        Shape::Names => json!({ "type": "array", "items": listed }),
        Shape::NameLists => {
            let list = |items| json!({ "type": "array", "items": items, "minItems": 1 });
            json!({ "type": "array", "anyOf": [list(listed.clone()), list(list(listed))] })
        }
        Shape::Word(words) => json!({ "type": "string", "enum": words }),
        Shape::Words(words) => {
            let signed = |sign| words.iter().map(move |word| format!("{sign}{word}"));
            let items = Vec::from_iter(["", "+", "-"].into_iter().flat_map(signed));
            json!({ "type": "array", "items": { "enum": items } })
        }
        Shape::Table(TableKind::Extend) => extension(TableKind::Extend, definitions),
        Shape::Table(kind) => table(kind, definitions),
        Shape::NameOrNames => json!({ "type": ["string", "array"], "items": listed }),
        Shape::TypeName => {
            let items = IntType::ALL.into_iter().map(IntType::name).chain(["string"]);
            let lists = items.clone().map(|item| format!("{item}[]"));
            let built_in: Vec<_> = items.chain(["bool"]).map(String::from).chain(lists).collect();
            json!({ "type": "string", "anyOf": [{ "enum": built_in }, { "pattern": r"^[A-Za-z0-9_][A-Za-z0-9_.+-]*(\[\])?$" }] })
        }
        Shape::Policy => json!({ "type": "string", "enum": Merge::ALL.map(Merge::name) }),
        Shape::Choices => json!({ "type": "array", "items": item, "minItems": 1 }),
        Shape::Value => value,
        Shape::Values => by_name(value),
        Shape::Definitions(kind) if kind.is_member() => {
            let doc = json!({ "type": "string", "description": "Short for `{ doc = \"...\" }`." });
            let mut members = by_name(json!({ "anyOf": [doc, definition(kind, definitions)] }));
            members["minProperties"] = json!(1);
            members
        }
        Shape::Definitions(kind) => by_name(definition(kind, definitions)),
        Shape::Patterns => patterns(definitions),
        Shape::PatternGroups => {
            json!({ "type": "object", "additionalProperties": patterns(definitions) })
        }
        Shape::Steps => {
            let tables = [TableKind::Step, TableKind::Checkpoint, TableKind::Splice]
                .map(|kind| definition(kind, definitions));
            json!({ "type": "array", "items": { "anyOf": ([&[name][..], &tables].concat()) } })
        }
    }
}

fn patterns(definitions: &mut Map<String, Value>) -> Value {
    let table = definition(TableKind::Pattern, definitions);
    json!({ "type": "array", "items": { "anyOf": [{ "type": "string" }, table] } })
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use attrium_codegen::OneFile;
    use attrium_codegen::diagnostic::Code;

    use super::*;

    /// Each kind of table, and a file with a key of it at `@`.
    const KINDS: &[(TableKind, &str)] = &[
        (TableKind::File, "@"),
        (TableKind::Scope, "scopes.a = { @ }"),
        (TableKind::Attribute, "attributes.a = { @ }"),
        (TableKind::Enum, "enums.A = { @ }"),
        (TableKind::EnumMember, "enums.A.members.a = { @ }"),
        (TableKind::Subset, "enums.A.subsets.B = { @ }"),
        (TableKind::Group, "properties.A = { @ }"),
        (TableKind::GroupMember, "properties.A.members.a = { @ }"),
        (TableKind::Target, "targets.a = { @ }"),
        (TableKind::Preset, "presets.a = { @ }"),
        (TableKind::Extend, "extend = { @ }"),
        (TableKind::Columns, "columns = { @ }"),
        (TableKind::Flags, "flags = { @ }"),
        (TableKind::Pattern, "flags.help = [{ @ }]"),
        (TableKind::Rule, "rules.a = { @ }"),
        (TableKind::Force, "forces.a = { @ }"),
        (TableKind::Pass, "passes.a = { @ }"),
        (TableKind::Pipeline, "pipelines.a = { @ }"),
        (TableKind::Step, "pipelines.a.steps = [{ @ }]"),
        (TableKind::Checkpoint, "pipelines.a.steps = [{ @ }]"),
    ];

    #[test]
    fn each_key_takes_the_types_that_the_reader_does() {
        let samples = [
            ("string", "'a'"),
            ("boolean", "true"),
            ("integer", "1"),
            ("array", "[]"),
            ("object", "{}"),
        ];
        for (kind, file) in KINDS {
            // What these take depends on the attribute's type, or on the word.
            for key in kind.keys().filter(|key| {
                !matches!(
                    key.shape(),
                    Shape::Value | Shape::Bound | Shape::Choices | Shape::Word(_)
                )
            }) {
                let types = value_of(key, &mut Map::new())["type"].to_string();
                for (ty, sample) in samples {
                    let text = file.replace('@', &format!("{} = {sample}", key.name()));
                    let diagnostics =
                        attrium_solve::analyze(Path::new("a.toml"), &OneFile(&text)).diagnostics;
                    let is_refused = diagnostics
                        .iter()
                        .any(|it| it.code == Code::WrongShape && it.message.contains("must be"));
                    assert_eq!(types.contains(ty), !is_refused, "{text}");
                }
            }
        }
    }

    #[test]
    fn every_reference_has_its_definition() {
        let (schema, mut references) = (schema(), 0);
        for rest in schema.to_string().split("\"$ref\":\"#").skip(1) {
            assert!(schema.pointer(rest.split('"').next().unwrap()).is_some(), "{rest}");
            references += 1;
        }
        assert!(references > 0);
    }
}
