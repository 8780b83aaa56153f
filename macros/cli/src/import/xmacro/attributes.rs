//! An attribute for each call, and the scopes that they name.

use std::collections::{BTreeMap, HashMap};

use attrium_engine::tables::Type;
use attrium_engine::wording::Quoted;

use super::c::{Argument, Call, Constant};
use super::{Reader, argument, types};
use crate::console::count;
use crate::import::document::Fields;
use crate::import::naming::Names;

pub(super) fn write<'a>(reader: &mut Reader<'a>, calls: &'a [Call]) -> Result<(), String> {
    let args = reader.args;
    let labels = calls.iter().filter_map(|call| call.arguments.get(args.name_arg.get() - 1));
    let mut names = Names::of_attributes().expecting(labels.map(Argument::label));
    let mut scopes = Scopes::new();
    let (mut attributes, mut group, mut untyped) = (Vec::new(), None, BTreeMap::<_, usize>::new());
    for call in calls {
        if args.group_macro.as_ref() == Some(&call.name) {
            group = call.arguments.first().map(Argument::label);
            continue;
        }
        let Some(foreign) = reader.name(call)? else { continue };
        let given = args.macros.iter().rfind(|(name, _)| *name == call.name).and_then(|it| it.1);
        let ty = match (given, args.type_arg) {
            (None, Some(position)) => {
                let c_type = &argument(call, position, "--type-arg")?.text;
                let ty = types::of_c(c_type, &args.types);
                ty.is_none().then(|| *untyped.entry(c_type).or_default() += 1);
                ty
            }
            _ => given,
        };
        let Some(ty) = ty else { continue };

        let name = names.name(foreign, &mut reader.document);
        let scope = args.scope_arg.map(|it| argument(call, it, "--scope-arg")).transpose()?;
        let fields = Fields::default()
            .string("doc", Some(reader.doc(call, &name)?))
            .string("ident", names.ident(&name))
            .string("scope", scope.map(|scope| scopes.define(scope.label(), reader)))
            .string("type", Some(ty.name(&|_| "")));
        let fields = match args.default_arg.map(|it| argument(call, it, "--default-arg")) {
            Some(default) => with_default(fields, ty, default?, |note| {
                reader.note(call, &format!("the default of `{name}` {note}"));
            }),
            None => fields,
        };
        attributes.push((name, fields.string("group", group)));
    }

    for (c_type, calls) in untyped {
        reader.document.note(format!(
            "left out {} of the type {}: `--type '{c_type}=TYPE'` can give one",
            count(calls, "call"),
            Quoted(c_type)
        ));
    }
    if attributes.is_empty() {
        return Err(reader.all_left_out());
    }
    for (name, fields) in attributes {
        reader.document.table(&["attributes", &name], fields);
    }
    Ok(())
}

struct Scopes<'a> {
    names: Names,
    defined: HashMap<&'a str, String>,
}

impl<'a> Scopes<'a> {
    fn new() -> Self {
        Self { names: Names::of_scopes(), defined: HashMap::new() }
    }

    /// The name of a scope, which is written when it is first met.
    fn define(&mut self, foreign: &'a str, reader: &mut Reader<'_>) -> &str {
        self.defined.entry(foreign).or_insert_with(|| {
            let name = self.names.name(foreign, &mut reader.document);
            let fields = Fields::default().string("ident", self.names.ident(&name));
            reader.document.table(&["scopes", &name], fields);
            name
        })
    }
}

fn with_default(
    fields: Fields,
    ty: Type,
    default: &Argument,
    mut note: impl FnMut(String),
) -> Fields {
    match (ty, &default.constant, default.string()) {
        (Type::String, _, text @ Some(_)) => return fields.string("default", text),
        (Type::Bool, &Some(Constant::Integer(value)), _) => {
            if !matches!(value, 0 | 1) {
                note(format!("is {value}, which C stores as true"));
            }
            return fields.literal("default", Some(value != 0));
        }
        // This lets in `-1` for all ones, and the reverse. Any other value would lose bits.
        (Type::Int(int), &Some(Constant::Integer(value)), _)
            if (-1 << (int.bits() - 1)..1 << int.bits()).contains(&value) =>
        {
            let stored = int.widen(value as u64);
            if stored != value {
                note(format!("is {value}, which C stores as {stored}"));
            }
            return fields.literal("default", Some(stored));
        }
        _ => {}
    }
    note(format!("is left out: {}", default.is_no(&ty.name(&|_| ""))));
    fields
}
