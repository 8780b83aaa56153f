//! An attribute for each call, and the scopes that they name.

use std::collections::HashMap;

use attrium_engine::Value;
use attrium_engine::tables::Type;
use attrium_engine::wording::Quoted;

use super::c::{Argument, Call};
use super::enum_types::{self, WrittenEnum};
use super::patterns::{Effect, Patterns};
use super::reader::{Entry, Reader};
use super::types;
use crate::Error;
use crate::columns::PLAIN_SCOPE;
use crate::document::{Document, Fields};
use crate::naming::Names;
use crate::notes::Notes;

const COLUMN_SCOPE: &str = "attribute_info";

enum AttributeType<'e> {
    BuiltIn(Type),
    Enum(&'e WrittenEnum<'e>),
}

struct Attribute<'a> {
    entry: Entry<'a>,
    type_name: String,
    scopes: Vec<String>,
    default: Option<Value>,
    flags: Vec<String>,
    group: Option<&'a str>,
}

pub(super) fn write<'a>(reader: &mut Reader<'a>, calls: &'a [Call]) -> Result<(), Error> {
    let mut attributes = read(reader, calls)?;
    if attributes.is_empty() {
        return Err(reader.all_left_out());
    }
    let mut names = Names::of_attributes().expecting(attributes.iter().map(|it| it.entry.name));
    let mut own = Vec::new();
    for Attribute { entry, .. } in &mut attributes {
        own.push(names.name(entry.name, &mut entry.notes));
    }
    for (attribute, name) in attributes.into_iter().zip(own) {
        let Attribute { entry, type_name, scopes, mut default, flags, group } = attribute;
        let Entry { ident, aliases, doc, columns, mut notes, .. } = entry;
        default.take_if(|value| *value == Value::String(String::new()));
        let fields = Fields::default()
            .string("doc", Some(doc))
            .string("ident", names.wanted_ident(&name, ident, &mut notes))
            .strings("aliases", &names.aliases(&name, &aliases, &mut notes));
        let fields = match &scopes[..] {
            [only] => fields.string("scope", Some(only)),
            several => fields.strings("scope", several),
        };
        let fields = fields
            .string("type", Some(type_name))
            .value("default", default.as_ref())
            .string("group", group)
            .list("flags", flags)
            .columns(&columns);
        reader.document.table(&["attributes", &name], fields.noting(notes));
    }
    if !reader.flags.columns.is_empty() {
        let fields = Fields::default().string("attributes", Some(COLUMN_SCOPE));
        reader.document.table(&["columns"], fields);
        reader.write_columns(COLUMN_SCOPE, &mut names)?;
    }
    Ok(())
}

fn read<'a>(reader: &mut Reader<'a>, calls: &'a [Call]) -> Result<Vec<Attribute<'a>>, Error> {
    let has_columns = !reader.flags.columns.is_empty();
    let declares_scopes = has_columns || !reader.flags.scope.positions.is_empty();
    let (mut attributes, mut scopes, mut group) = (Vec::new(), Scopes::new(has_columns), None);
    let enums = enum_types::write(&mut reader.document, &reader.options.enum_types)?;
    let mut patterns = Patterns::default();
    for call in calls {
        if reader.options.group_macro.as_ref() == Some(&call.name) {
            group = call.arguments.first().map(Argument::label);
            reader.wrappers.extend(call.arguments.iter().take(1).flat_map(|it| &it.wrappers));
            continue;
        }
        let Some(mut entry) = reader.entry(call)? else { continue };
        let Some(ty) = read_type(reader, &enums, &mut entry)? else { continue };
        let foreign = match entry.argument(&reader.flags.scope, "scope")? {
            Some(scope) if scope.joined_names.is_empty() => vec![scope.label()],
            Some(scope) => scope.joined_names.iter().map(String::as_str).collect(),
            None if declares_scopes => vec![PLAIN_SCOPE],
            None => Vec::new(),
        };
        let scopes = scopes.define(&foreign, &mut reader.document);
        let what = format!("the default of {}", Quoted(entry.name));
        let argument = entry.argument(&reader.flags.default, "default")?;
        let (type_name, default) = match ty {
            AttributeType::BuiltIn(ty) => {
                (ty.name(&|_| ""), argument.and_then(|it| it.value(ty, &what, &mut entry.notes)))
            }
            AttributeType::Enum(ty) => {
                (ty.name.clone(), argument.and_then(|it| ty.member(it, &what, &mut entry.notes)))
            }
        };
        let is_off = argument.is_none() || default == Some(Value::Bool(false));
        if matches!(ty, AttributeType::BuiltIn(Type::Bool)) && !is_off {
            leave_out_opposite_flags(&mut entry, default.is_some());
        }
        let effect = match ty {
            AttributeType::BuiltIn(Type::Bool) => {
                if is_off || reader.options.flags_give_true.contains(&call.name) {
                    Effect::Gives(true)
                } else if default.is_some() {
                    Effect::Gives(false)
                } else {
                    Effect::Unknown
                }
            }
            _ => Effect::TakesValue,
        };
        let flags = patterns.of(&mut entry, effect);
        reader.wrappers.append(&mut entry.wrappers);
        attributes.push(Attribute { entry, type_name, scopes, default, flags, group });
    }
    Ok(attributes)
}

/// A name that starts with `-` is a flag, which gives a bool the opposite of its default. In text, a
/// bool's name or alias alone means true. So the flag of a bool that is on would change its meaning.
fn leave_out_opposite_flags(entry: &mut Entry<'_>, is_default_known: bool) {
    let name = Quoted(entry.name);
    let effect = if is_default_known { "turns it off" } else { "may turn it off" };
    for flag in entry.aliases.extract_if(.., |alias| alias.starts_with('-')) {
        let flag = Quoted(flag);
        entry.notes.add(format!(
            "left out the alias {flag} of {name}: the flag {effect}, and an alias would turn it on"
        ));
    }
    if entry.name.starts_with('-') {
        entry.notes.add(format!("the flag {name} {effect}, but as a name in text it turns it on"));
    }
}

/// The type of an attribute, or `None` if that is left out for want of one.
fn read_type<'e>(
    reader: &mut Reader<'_>,
    enums: &'e [WrittenEnum<'e>],
    entry: &mut Entry<'_>,
) -> Result<Option<AttributeType<'e>>, Error> {
    let options = reader.options;
    if let Some((_, Some(given))) =
        options.macros.iter().rfind(|(name, _)| *name == entry.call.name)
    {
        return Ok(Some(AttributeType::BuiltIn(*given)));
    }
    let c_type = entry.argument(&reader.flags.ty, "type")?.map_or("", |argument| &argument.text);
    if let Some(found) = enums.iter().find(|it| it.given.is(c_type)) {
        return Ok(Some(AttributeType::Enum(found)));
    }
    let ty = types::of_c(c_type, &options.types).map(AttributeType::BuiltIn);
    if ty.is_none() {
        let flag = format!("--type '{c_type}=TYPE'");
        reader.leave_out(
            entry,
            &format!("its type is unknown; {} can give one, or --enum-type an enum", Quoted(&flag)),
        );
    }
    Ok(ty)
}

struct Scopes<'a> {
    names: Names,
    defined: HashMap<&'a str, String>,
}

impl<'a> Scopes<'a> {
    fn new(has_columns: bool) -> Self {
        let mut names = Names::of_scopes();
        if has_columns {
            names.name(COLUMN_SCOPE, &mut Notes::default());
            names.ident(COLUMN_SCOPE);
        }
        Self { names, defined: HashMap::new() }
    }

    /// The names of some scopes, each once. A scope is written when it is first met.
    fn define(&mut self, foreign: &[&'a str], document: &mut Document) -> Vec<String> {
        let mut names = Vec::new();
        for &foreign in foreign {
            let name = self.defined.entry(foreign).or_insert_with(|| {
                let mut notes = Notes::default();
                let name = self.names.name(foreign, &mut notes);
                let fields = Fields::default().string("ident", self.names.ident(&name));
                document.table(&["scopes", &name], fields.noting(notes));
                name
            });
            if !names.contains(name) {
                names.push(name.clone());
            }
        }
        names
    }
}
