//! Definitions from a C file of macro calls.

mod attributes;
mod c;
mod enumeration;
mod types;

use std::collections::HashMap;
use std::num::NonZeroUsize;

use attrium_engine::tables::Type;
use attrium_engine::wording::{Quoted, abridged};

use self::c::{Argument, Call, Constant};
use super::Files;
use super::document::Document;
use crate::console::count;

/// Import a C .def or .h file of macro calls
///
/// Each call becomes an attribute, or with --enum a member. Arguments count from 1.
/// `#if 0` is obeyed, every branch of another condition is read, and `#include` is not followed.
#[derive(clap::Args)]
#[command(verbatim_doc_comment, after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    pub(super) files: Files,
    /// A macro whose calls to import, and the type that it gives, such as bool, i32 or string
    #[arg(long = "macro", value_name = "MACRO[=TYPE]", required = true, value_parser = typed_macro)]
    macros: Vec<(String, Option<Type>)>,
    /// The argument that is the name
    #[arg(long, value_name = "N", default_value = "1")]
    name_arg: NonZeroUsize,
    /// The argument that is the scope
    #[arg(long, value_name = "N")]
    scope_arg: Option<NonZeroUsize>,
    /// The argument that is the default
    #[arg(long, value_name = "N")]
    default_arg: Option<NonZeroUsize>,
    /// The argument that is the doc
    #[arg(long, value_name = "N")]
    doc_arg: Option<NonZeroUsize>,
    /// The argument that is the C type, for a macro that is given no TYPE
    #[arg(long, value_name = "N")]
    type_arg: Option<NonZeroUsize>,
    /// The type for a C type; bool, int, uint32_t, DWORD, const char * and the like are known
    #[arg(long = "type", value_name = "C_TYPE=TYPE", requires = "type_arg", value_parser = types::mapping)]
    types: Vec<(String, Type)>,
    /// A macro whose first argument is the `group` of the attributes that follow
    #[arg(long, value_name = "MACRO")]
    group_macro: Option<String>,
    /// Replace a name in the arguments, as `#define NAME TEXT` does
    #[arg(long, value_name = "NAME=TEXT", value_parser = definition)]
    define: Vec<(String, String)>,
    /// Write one enum of this name instead of attributes
    #[arg(long = "enum", value_name = "NAME")]
    #[arg(conflicts_with_all = ["scope_arg", "default_arg", "type_arg", "group_macro"])]
    enumeration: Option<String>,
    /// The argument that is a member's code; one that repeats a code becomes an alias
    #[arg(long, value_name = "N", requires = "enumeration")]
    code_arg: Option<NonZeroUsize>,
}

const EXAMPLES: &str = r#"Examples:
  DEF_BOOL(ATTR_Extern, "Extern", AK_KERNEL, false, "text")
      --macro DEF_BOOL=bool --name-arg 2 --scope-arg 3 --default-arg 4 --doc-arg 5
      --define AK_KERNEL=kernel
  REGKEY(DWORD, Name, 0, "text", true)
      --macro REGKEY --type-arg 1 --name-arg 2 --default-arg 3 --doc-arg 4
  RELOC(R_NONE, 0)
      --macro RELOC --enum Relocation --code-arg 2"#;

fn typed_macro(text: &str) -> Result<(String, Option<Type>), String> {
    if text.contains('=') {
        return types::mapping(text).map(|(name, ty)| (name, Some(ty)));
    }
    Ok((text.into(), None))
}

fn definition(text: &str) -> Result<(String, String), &'static str> {
    let (name, text) = text.split_once('=').ok_or("expected NAME=TEXT")?;
    Ok((name.trim().into(), text.into()))
}

impl Args {
    /// What is wrong with the flags together, which clap can't tell.
    pub(super) fn misuse(&self) -> Option<String> {
        self.macros.iter().find_map(|(name, ty)| match (ty, &self.enumeration, self.type_arg) {
            (None, None, None) => Some(format!(
                "`{name}` has no type: write `--macro {name}=TYPE`, or add --type-arg or --enum"
            )),
            (Some(_), Some(_), _) => Some(format!("members have no type: write `--macro {name}`")),
            _ => None,
        })
    }
}

pub(super) fn import(args: &Args, text: &str) -> Result<Document, String> {
    let macros = args.macros.iter().map(|(name, _)| name).chain(&args.group_macro);
    let macros: Vec<_> = macros.map(String::as_str).collect();
    let calls = c::calls(text, &macros, &args.define)?;
    let others =
        calls.others.iter().map(|(name, &calls)| format!("`{name}` ({})", count(calls, "call")));
    let others = abridged(others, ", ");
    if calls.wanted.iter().all(|call| args.group_macro.as_ref() == Some(&call.name)) {
        let wanted = abridged(args.macros.iter().map(|(name, _)| Quoted(name)), " or ");
        let found = if others.is_empty() { "none of any macro" } else { &format!("only {others}") };
        return Err(format!("expected a C file with calls of {wanted}, but it has {found}"));
    }

    let mut reader = Reader { args, document: Document::new("xmacro"), lines: HashMap::new() };
    for name in macros.iter().filter(|&name| calls.wanted.iter().all(|call| call.name != *name)) {
        reader.document.note(format!("there is no call of {}", Quoted(name)));
    }
    if !others.is_empty() {
        reader.document.note(format!("left out the macros that no --macro names: {others}"));
    }
    for line in &calls.includes {
        reader.document.note(format!("line {line}: left out what the `#include` brings in"));
    }
    match &args.enumeration {
        Some(name) => enumeration::write(&mut reader, name, &calls.wanted)?,
        None => attributes::write(&mut reader, &calls.wanted)?,
    }
    Ok(reader.document)
}

/// Reads what attributes and members have in common.
struct Reader<'a> {
    args: &'a Args,
    document: Document,
    /// Where each name was first taken.
    lines: HashMap<&'a str, usize>,
}

impl<'a> Reader<'a> {
    fn note(&mut self, call: &Call, note: &str) {
        self.document.note(format!("line {}: {note}", call.line));
    }

    /// The error for a file of which nothing is left.
    fn all_left_out(&self) -> String {
        format!("every call was left out:\n{}", abridged(self.document.notes(), "\n"))
    }

    /// The name that a call defines, or `None` if the call is left out.
    fn name(&mut self, call: &'a Call) -> Result<Option<&'a str>, String> {
        let why = if call.is_conditional {
            "an `#if` among its arguments leaves them in doubt".into()
        } else {
            let name = argument(call, self.args.name_arg, "--name-arg")?.label();
            match self.lines.get(name) {
                _ if name.is_empty() => "its name is empty".into(),
                Some(line) => format!("line {line} has already defined {}", Quoted(name)),
                None => {
                    self.lines.insert(name, call.line);
                    return Ok(Some(name));
                }
            }
        };
        self.note(call, &format!("left out a call of `{}`: {why}", call.name));
        Ok(None)
    }

    fn doc(&mut self, call: &'a Call, name: &str) -> Result<&'a str, String> {
        let Some(position) = self.args.doc_arg else { return Ok("") };
        let doc = argument(call, position, "--doc-arg")?;
        Ok(doc.string().map(str::trim).unwrap_or_else(|| {
            self.note(
                call,
                &format!("left out the doc of {}: {}", Quoted(name), doc.is_no("string")),
            );
            ""
        }))
    }
}

fn argument<'a>(
    call: &'a Call,
    position: NonZeroUsize,
    flag: &str,
) -> Result<&'a Argument, String> {
    call.arguments.get(position.get() - 1).ok_or_else(|| {
        let has = count(call.arguments.len(), "argument");
        format!("line {}: `{}` has {has}, but {flag} is {position}", call.line, call.name)
    })
}

impl Argument {
    /// As a name: the text of a string, or else the argument itself.
    fn label(&self) -> &str {
        self.constant.as_ref().and_then(Constant::text).unwrap_or(&self.text)
    }

    /// A null pointer and an empty argument are empty strings.
    fn string(&self) -> Option<&str> {
        match &self.constant {
            Some(Constant::String(text)) => Some(text),
            Some(Constant::Integer(0)) => Some(""),
            _ => self.text.is_empty().then_some(""),
        }
    }

    /// Why it can't be used as a `what`.
    fn is_no(&self, what: &str) -> String {
        match &self.constant {
            Some(Constant::Word(word)) => {
                format!("`{word}` is unknown; --define can give it a value")
            }
            Some(_) => format!("{} is no {what}", Quoted(&self.text)),
            None => format!("{} can't be evaluated", Quoted(&self.text)),
        }
    }
}
