//! Definitions from Khronos's grammar of SPIR-V.

use attrium_engine::wording::{Quoted, joined};
use serde::Deserialize;

use super::document::{Document, Fields};
use super::json;
use super::members::{self, Member};
use super::naming::Names;
use super::notes::Notes;
use crate::Error;

#[derive(Deserialize)]
#[serde(expecting = "an object with `operand_kinds` or `instructions`")]
struct Grammar {
    #[serde(default)]
    operand_kinds: Vec<Kind>,
    #[serde(default)]
    instructions: Vec<Enumerant>,
}

#[derive(Deserialize)]
#[serde(expecting = "an operand kind")]
struct Kind {
    kind: String,
    #[serde(default)]
    category: String,
    #[serde(default)]
    enumerants: Vec<Enumerant>,
}

#[derive(Deserialize)]
#[serde(expecting = "an enumerant or an instruction")]
struct Enumerant {
    #[serde(alias = "opname")]
    enumerant: String,
    /// A number, or for a bit a string in hexadecimal.
    #[serde(alias = "opcode")]
    value: serde_json::Value,
    /// Older grammars repeat the value under each name instead.
    #[serde(default)]
    aliases: Vec<String>,
    #[serde(default)]
    capabilities: Vec<String>,
}

pub(crate) const EXPECTED: &str = "a SPIR-V grammar, such as spirv.core.grammar.json";
const CAPABILITY: &str = "Capability";

pub(super) fn import(bytes: &[u8]) -> Result<Document, Error> {
    let Grammar { operand_kinds, instructions } = json::parse(bytes, EXPECTED)?;
    let (mut kinds, empty): (Vec<_>, Vec<_>) =
        operand_kinds.into_iter().partition(|kind| !kind.enumerants.is_empty());
    if !instructions.is_empty() {
        kinds.push(Kind { kind: "Op".into(), category: String::new(), enumerants: instructions });
    }
    if kinds.is_empty() {
        return Err(Error::EmptyGrammar);
    }

    let mut document = Document::new("spirv");
    let mut types = Names::of_types().expecting(kinds.iter().map(|kind| kind.kind.as_str()));
    if kinds.iter().any(|kind| kind.kind == CAPABILITY) {
        let fields = Fields::default()
            .string("doc", Some("The capabilities that a module declares."))
            .string("type", Some(CAPABILITY));
        document.table(&["attributes", "Capabilities"], fields);
    }
    for kind in &kinds {
        let is_group = kind.kind == CAPABILITY;
        let mut notes = Notes::default();
        let name = types.name(&kind.kind, &mut notes);
        let path = [if is_group { "properties" } else { "enums" }, &name];
        let doc =
            (kind.category == "BitEnum").then_some("The bits of a mask. Each code is one's value.");
        let ident = types.ident(&name);
        if doc.is_some() || ident.is_some() || !notes.is_empty() {
            let fields = Fields::default().string("doc", doc).string("ident", ident);
            document.table(&path, fields.noting(notes));
        }
        let members = kind.enumerants.iter().map(|enumerant| member(enumerant, is_group));
        members::write(&mut document, path, members.collect::<Result<_, _>>()?)?;
    }

    if !empty.is_empty() {
        let names = joined(empty.iter().map(|kind| Quoted(&kind.kind)), ", ");
        document.note(format!("left out the operand kinds that have no enumerants: {names}"));
    }
    document.note("left out all operands, parameters, classes, versions and extensions".into());
    let others = kinds.iter().filter(|kind| kind.kind != CAPABILITY);
    if others.flat_map(|kind| &kind.enumerants).any(|it| !it.capabilities.is_empty()) {
        document.note(
            "outside `Capability`, `capabilities` means \"any one of these\", so only the docs keep it"
                .into(),
        );
    }
    Ok(document)
}

fn member(enumerant: &Enumerant, is_capability: bool) -> Result<Member<'_>, Error> {
    let Enumerant { enumerant: name, value, aliases, capabilities } = enumerant;
    let code = value.as_i64().or_else(|| match value.as_str()?.strip_prefix("0x") {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None => value.as_str()?.parse().ok(),
    });
    let code =
        code.ok_or_else(|| Error::NotAnInteger { name: name.clone(), value: value.to_string() })?;
    let aliases = aliases.iter().map(String::as_str).collect();
    let mut member = Member { id: name, name, aliases, code: Some(code), ..Member::default() };
    match &capabilities[..] {
        [] => {}
        all if is_capability => member.implies = all.iter().map(String::as_str).collect(),
        [one] => member.doc = format!("Needs {one}."),
        several => member.doc = format!("Needs any one of {}.", several.join(", ")),
    }
    Ok(member)
}
