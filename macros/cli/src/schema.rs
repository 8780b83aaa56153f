//! `attrium schema`.

use attrium_codegen::ident::MAX_NAME_BYTES;
use attrium_runtime::tables::{IntType, Merge};
use serde_json::{Map, Value, json};

use crate::console::Outcome;
use crate::output::Committed;

/// Print a JSON Schema of the format, so that editors complete and check definitions
///
/// With taplo or tombi, save it beside the definitions, and start each file with the line
/// `#:schema ./schema.json`.
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    output: Committed,
}

pub(crate) fn run(args: &Args) -> Outcome {
    args.output.deliver(&format!("{:#}\n", schema()), &[])
}

/// A key, its description and the schema of its value.
type Key = (&'static str, &'static str, Value);

fn schema() -> Value {
    let mut schema = file();
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("attrium definitions");
    schema["description"] = json!("A compiler's attributes, targets and pipelines.");
    schema["definitions"] = json!({
        "name": name(),
        "scope": scope(),
        "attribute": attribute(),
        "enum": enumeration(),
        "enum-member": enum_member(),
        "subset": subset(),
        "group": group(),
        "group-member": group_member(),
        "target": target(),
        "rule": rule(),
        "pass": pass(),
        "pipeline": pipeline(),
        "step": step(),
        "checkpoint": checkpoint(),
    });
    // Another crate in the build may have turned on serde_json's `preserve_order`.
    schema.sort_all_objects();
    schema
}

fn file() -> Value {
    table([
        ("format", "The version of the format.", json!({ "type": "integer", "const": 1 })),
        ("include", "Files to read first, relative to this one. No globs.", list(of("string"))),
        ("scopes", "What has attributes. Without any, there is one: `attr`.", each("scope")),
        ("attributes", "Named, typed values with defaults.", each("attribute")),
        ("enums", "Closed lists of members.", each("enum")),
        ("properties", "Property groups, whose members are held in sets.", each("group")),
        ("targets", "Named values, with inheritance.", each("target")),
        ("rules", "Conditions that values must meet.", each("rule")),
        ("passes", "What each pass needs of the IR's properties, and does to them.", each("pass")),
        (
            "pipelines",
            "Orders of passes, which are proved against the contracts.",
            each("pipeline"),
        ),
    ])
}

fn scope() -> Value {
    named([("within", "The scope whose attributes this one's rules may also read.", name())])
}

fn attribute() -> Value {
    let items = || IntType::ALL.into_iter().map(IntType::name).chain(["string"]);
    let lists = items().map(|item| format!("{item}[]"));
    let built_in: Vec<_> = items().chain(["bool"]).map(String::from).chain(lists).collect();
    let ty = json!({ "type": "string", "anyOf": [{ "enum": built_in }, definition("name")] });
    let merge = json!({ "type": "string", "enum": Merge::ALL.map(Merge::name) });
    let mut attribute = aliased([
        ("scope", "Its scope, or several. It may be left out if there is only one.", one_or_more()),
        (
            "type",
            "A built-in type, an enum or subset (one member), or a property group (a set).",
            ty,
        ),
        ("default", "When left out: false, 0, empty, or the first member.", value()),
        ("min", "The least that an integer, or each item of a list, may be.", of("integer")),
        ("max", "The most that an integer, or each item of a list, may be.", of("integer")),
        ("one_of", "All that an integer, a string or a list's item may be.", filled(list(item()))),
        ("merge", "What happens to it when a callee is inlined. The default is `keep`.", merge),
        ("tracked", "`false` leaves it out of the fingerprint.", of("boolean")),
        ("group", "A heading in listings.", of("string")),
    ]);
    attribute["required"] = json!(["type"]);
    attribute
}

fn enumeration() -> Value {
    let mut enumeration = named([
        ("scope", "Makes it a table, whose columns are the attributes of this scope.", name()),
        ("members", "Its members, in order.", members("enum-member")),
        ("subsets", "Narrower enums of the same members.", each("subset")),
    ]);
    enumeration["required"] = json!(["members"]);
    enumeration
}

fn enum_member() -> Value {
    aliased([code(), ("values", "Its columns, if the enum has a `scope`.", values())])
}

fn subset() -> Value {
    let mut subset =
        named([("members", "Members, or other subsets of this enum.", filled(names()))]);
    subset["required"] = json!(["members"]);
    subset
}

fn group() -> Value {
    let mut group = named([
        ("ir", "Marks the group that contracts speak of.", of("boolean")),
        ("members", "Its members, in order.", members("group-member")),
    ]);
    group["required"] = json!(["members"]);
    group
}

fn group_member() -> Value {
    aliased([
        code(),
        ("implies", "Members that are enabled with it.", names()),
        ("conflicts", "Members that no valid set holds together with it.", names()),
        ("implied_by_all", "It is enabled when the last of these is.", filled(names())),
    ])
}

fn target() -> Value {
    aliased([
        ("inherits", "Targets whose values apply first, from left to right.", one_or_more()),
        ("abstract", "Marks a base that can't be selected.", of("boolean")),
        ("values", "Values by attribute. In a set, `+name` and `-name` edit it.", values()),
    ])
}

fn rule() -> Value {
    let mut rule = named([
        ("check", "A condition on attributes, in Rust syntax: `Size % 4 == 0`.", of("string")),
        ("message", "What users are told when the rule is broken.", of("string")),
    ]);
    rule["required"] = json!(["check"]);
    rule
}

fn pass() -> Value {
    let effects = [
        ("removes", "Properties that are disabled before its body runs.", names()),
        ("adds", "Properties that are enabled before its body runs.", names()),
        ("may_add", "Properties that its body may enable.", names()),
    ];
    named(conditions().into_iter().chain(effects))
}

fn pipeline() -> Value {
    let step =
        json!({ "anyOf": [definition("name"), definition("step"), definition("checkpoint")] });
    named([
        ("has", "Properties that a module certainly has on entry.", names()),
        ("may_have", "Properties that it may have on entry. All others are absent.", names()),
        ("steps", "Passes by name, steps with a `pass`, and checkpoints without.", list(step)),
    ])
}

fn step() -> Value {
    let own = [
        ("pass", "The pass to run.", name()),
        ("after", "Ids of steps that must be listed earlier. It reorders nothing.", names()),
        ("before", "Ids of steps that must be listed later. It reorders nothing.", names()),
    ];
    let mut step = table(own.into_iter().chain(scheduling()));
    step["required"] = json!(["pass"]);
    step
}

fn checkpoint() -> Value {
    table(conditions().into_iter().chain(scheduling()))
}

fn conditions() -> [Key; 2] {
    [
        ("requires", "Properties that the module must have at this point.", names()),
        ("forbids", "Properties that the module must not have at this point.", names()),
    ]
}

fn scheduling() -> [Key; 2] {
    [
        ("id", "The step's name. It defaults to that of its pass.", name()),
        ("when", "A condition on the configuration, without which it is skipped.", of("string")),
    ]
}

fn code() -> Key {
    ("code", "Its number in the outside world. All members have one, or none.", of("integer"))
}

fn table(keys: impl IntoIterator<Item = Key>) -> Value {
    let properties = keys.into_iter().map(|(key, description, mut schema)| {
        schema["description"] = json!(description);
        (key.to_owned(), schema)
    });
    let properties: Map<_, _> = properties.collect();
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn named(keys: impl IntoIterator<Item = Key>) -> Value {
    table(keys.into_iter().chain([
        ("doc", "What it is for, in listings and rustdoc.", of("string")),
        ("ident", "Replaces the name as the source of its Rust identifiers.", name()),
    ]))
}

fn aliased(keys: impl IntoIterator<Item = Key>) -> Value {
    named(keys.into_iter().chain([
        ("aliases", "Other names that are accepted, and never printed.", names()),
        ("deprecated_aliases", "Other names that are accepted with a warning.", names()),
        ("deprecated", "Why not to use it. Naming it gives a warning.", of("string")),
    ]))
}

fn of(ty: &str) -> Value {
    json!({ "type": ty })
}

fn definition(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn list(item: Value) -> Value {
    json!({ "type": "array", "items": item })
}

fn filled(mut list: Value) -> Value {
    list["minItems"] = json!(1);
    list
}

fn name() -> Value {
    let pattern = "^[A-Za-z0-9_][A-Za-z0-9_.-]*$";
    json!({ "type": "string", "pattern": pattern, "maxLength": MAX_NAME_BYTES })
}

fn names() -> Value {
    list(definition("name"))
}

fn one_or_more() -> Value {
    json!({ "type": ["string", "array"], "items": definition("name") })
}

fn item() -> Value {
    json!({ "type": ["integer", "string"] })
}

fn value() -> Value {
    json!({ "type": ["boolean", "integer", "string", "array"], "items": item() })
}

fn by_name(entry: Value) -> Value {
    json!({ "type": "object", "propertyNames": definition("name"), "additionalProperties": entry })
}

fn values() -> Value {
    by_name(value())
}

fn each(kind: &str) -> Value {
    by_name(definition(kind))
}

fn members(kind: &str) -> Value {
    let doc = json!({ "type": "string", "description": "Short for `{ doc = \"...\" }`." });
    let mut members = by_name(json!({ "anyOf": [doc, definition(kind)] }));
    members["minProperties"] = json!(1);
    members
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::Path;

    use attrium_codegen::{OneFile, keys};

    use super::*;

    /// Each kind of table: its schema, the reader's keys, and a file with a key of it at `@`.
    fn kinds() -> [(Value, &'static [&'static str], &'static str); 14] {
        [
            (file(), keys::FILE, "@"),
            (scope(), keys::SCOPE, "scopes.a = { @ }"),
            (attribute(), keys::ATTRIBUTE, "attributes.a = { @ }"),
            (enumeration(), keys::ENUM, "enums.A = { @ }"),
            (enum_member(), keys::ENUM_MEMBER, "enums.A.members.a = { @ }"),
            (subset(), keys::SUBSET, "enums.A.subsets.B = { @ }"),
            (group(), keys::GROUP, "properties.A = { @ }"),
            (group_member(), keys::GROUP_MEMBER, "properties.A.members.a = { @ }"),
            (target(), keys::TARGET, "targets.a = { @ }"),
            (rule(), keys::RULE, "rules.a = { @ }"),
            (pass(), keys::PASS, "passes.a = { @ }"),
            (pipeline(), keys::PIPELINE, "pipelines.a = { @ }"),
            (step(), keys::STEP, "pipelines.a.steps = [{ @ }]"),
            (checkpoint(), keys::CHECKPOINT, "pipelines.a.steps = [{ @ }]"),
        ]
    }

    #[test]
    fn each_table_has_the_keys_of_the_reader_with_a_description() {
        for (schema, keys, _) in kinds() {
            let properties = schema["properties"].as_object().unwrap();
            let described: BTreeSet<_> = properties.keys().map(String::as_str).collect();
            assert_eq!(described, keys.iter().copied().collect());
            assert!(properties.values().all(|key| key["description"].as_str().unwrap().len() > 10));
        }
    }

    #[test]
    fn each_key_takes_the_types_that_the_reader_does() {
        let samples = [
            ("string", "'a'"),
            ("boolean", "true"),
            ("integer", "1"),
            ("array", "[]"),
            ("object", "{}"),
        ];
        for (schema, keys, file) in kinds() {
            // What these take depends on the attribute's type.
            for key in keys.iter().filter(|key| !["default", "min", "max", "one_of"].contains(key))
            {
                let types = schema["properties"][key]["type"].to_string();
                for (ty, sample) in samples {
                    let text = file.replace('@', &format!("{key} = {sample}"));
                    let outcome = attrium_codegen::load(Path::new("a.toml"), &OneFile(&text));
                    let errors = outcome.diagnostics.for_rustc().concat();
                    let is_refused = errors.contains(&format!("`{key}` must be"));
                    assert_eq!(types.contains(ty), !is_refused, "{text}\n{errors}");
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
