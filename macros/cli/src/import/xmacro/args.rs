//! The flags of `attrium import xmacro`.

use attrium_engine::tables::Type;

use super::positions::{self, ColumnPosition, Flag, Position, position};
use super::types;
use crate::import::Files;
use crate::import::columns::Column;

const POSITION: &str = "[MACRO=]N";

/// Import a C .def or .h file of macro calls
///
/// Each call becomes an attribute, or with --enum a member. Arguments count from 1.
/// `MACRO=N` gives one macro a position of its own, and `MACRO=none` says that it has no such
/// argument. Every branch of an undecided `#if` is read, and `#include` is not followed.
#[derive(clap::Args)]
#[command(verbatim_doc_comment, after_help = EXAMPLES)]
pub(in crate::import) struct Args {
    #[command(flatten)]
    pub(in crate::import) files: Files,
    /// A macro whose calls to import, and the type that it gives, such as bool, i32 or string
    #[arg(long = "macro", value_name = "MACRO[=TYPE]", required = true, value_parser = typed_macro)]
    pub(super) macros: Vec<(String, Option<Type>)>,
    /// The argument that is the name [default: 1]
    #[arg(long, value_name = POSITION, value_parser = position)]
    name_arg: Vec<Position>,
    /// The argument that is the scope, or several joined by `|`
    #[arg(long, value_name = POSITION, value_parser = position)]
    scope_arg: Vec<Position>,
    /// The argument that is the default
    #[arg(long, value_name = POSITION, value_parser = position)]
    default_arg: Vec<Position>,
    /// The argument that is the doc
    #[arg(long, value_name = POSITION, value_parser = position)]
    doc_arg: Vec<Position>,
    /// The argument that is the `ident`, from which identifiers are made
    #[arg(long, value_name = POSITION, value_parser = position)]
    ident_arg: Vec<Position>,
    /// An argument that is an alias
    #[arg(long, value_name = POSITION, value_parser = position)]
    alias_arg: Vec<Position>,
    /// An argument that is a column, with the column's name and type
    #[arg(long, value_name = "[MACRO=]N:NAME:TYPE", value_parser = positions::column)]
    column_arg: Vec<ColumnPosition>,
    /// The argument that is the C type, for a macro that is given no TYPE
    #[arg(long, value_name = POSITION, value_parser = position)]
    type_arg: Vec<Position>,
    /// The type for a C type; bool, int, uint32_t, DWORD, const char * and the like are known
    #[arg(long = "type", value_name = "C_TYPE=TYPE", requires = "type_arg", value_parser = types::mapping)]
    pub(super) types: Vec<(String, Type)>,
    /// A macro whose first argument is the `group` of the attributes that follow
    #[arg(long, value_name = "MACRO")]
    pub(super) group_macro: Option<String>,
    /// Define a name for arguments and conditions, whatever the file says; TEXT is 1 if left out
    #[arg(long, value_name = "NAME[=TEXT]", value_parser = definition)]
    define: Vec<(String, String)>,
    /// Take a name as not defined where the file starts
    #[arg(long, value_name = "NAME", value_parser = macro_name)]
    undefine: Vec<String>,
    /// Write one enum of this name instead of attributes
    #[arg(long = "enum", value_name = "NAME")]
    #[arg(conflicts_with_all = ["scope_arg", "default_arg", "type_arg", "group_macro"])]
    pub(super) enumeration: Option<String>,
    /// The argument that is a member's code; one that repeats a code becomes an alias
    #[arg(long, value_name = POSITION, requires = "enumeration", value_parser = position)]
    code_arg: Vec<Position>,
}

const EXAMPLES: &str = r#"Examples:
  DEF_BOOL(ATTR_Extern, "Extern", AK_KERNEL, false, "text")
      --macro DEF_BOOL=bool --name-arg 2 --scope-arg 3 --default-arg 4 --doc-arg 5
      --define AK_KERNEL=kernel
  REGKEY(DWORD, Name, 0, "text", true) and MASK(Name, 0)
      --macro REGKEY --type-arg 1 --name-arg 2 --default-arg 3 --doc-arg 4
      --column-arg 5:Public:bool
      --macro MASK=u32 --name-arg MASK=1 --default-arg MASK=2 --doc-arg MASK=none
      --column-arg MASK=none:Public:bool
  RELOC(R_NONE, 0)
      --macro RELOC --enum Relocation --code-arg 2"#;

fn typed_macro(text: &str) -> Result<(String, Option<Type>), String> {
    if text.contains('=') {
        return types::mapping(text).map(|(name, ty)| (name, Some(ty)));
    }
    Ok((text.into(), None))
}

fn definition(text: &str) -> Result<(String, String), &'static str> {
    let (name, text) = text.split_once('=').unwrap_or((text, "1"));
    Ok((macro_name(name)?, text.into()))
}

fn macro_name(text: &str) -> Result<String, &'static str> {
    let name = text.trim();
    if name.is_empty() || name.contains(|c: char| !c.is_alphanumeric() && c != '_') {
        return Err("NAME must be an identifier of C");
    }
    Ok(name.into())
}

/// The flags that pick arguments.
pub(super) struct Flags<'a> {
    pub(super) name: Flag<'a>,
    pub(super) scope: Flag<'a>,
    pub(super) default: Flag<'a>,
    pub(super) doc: Flag<'a>,
    pub(super) ident: Flag<'a>,
    pub(super) alias: Flag<'a>,
    pub(super) ty: Flag<'a>,
    pub(super) code: Flag<'a>,
    pub(super) columns: Vec<(Column<'a>, Flag<'a>)>,
}

impl Args {
    pub(super) fn flags(&self) -> Flags<'_> {
        let mut columns = Vec::<(Column<'_>, _)>::new();
        for ColumnPosition { name, ty, .. } in &self.column_arg {
            if columns.iter().all(|(column, _)| column.name != name) {
                let uses = self.column_arg.iter().filter(|other| other.name == *name);
                let flag = Flag::new("--column-arg", uses.map(|it| &it.position));
                columns.push((Column { name, ty: *ty, doc: "" }, flag));
            }
        }
        let mut name = Flag::new("--name-arg", &self.name_arg);
        if self.name_arg.iter().all(|position| position.only_for.is_some()) {
            name.positions.push(&positions::FIRST);
        }
        Flags {
            name,
            scope: Flag::new("--scope-arg", &self.scope_arg),
            default: Flag::new("--default-arg", &self.default_arg),
            doc: Flag::new("--doc-arg", &self.doc_arg),
            ident: Flag::new("--ident-arg", &self.ident_arg),
            alias: Flag::new("--alias-arg", &self.alias_arg),
            ty: Flag::new("--type-arg", &self.type_arg),
            code: Flag::new("--code-arg", &self.code_arg),
            columns,
        }
    }

    /// Each name of --define with its text, and each of --undefine.
    pub(super) fn defines(&self) -> Vec<(String, Option<String>)> {
        let defined = self.define.iter().map(|(name, text)| (name.clone(), Some(text.clone())));
        defined.chain(self.undefine.iter().map(|name| (name.clone(), None))).collect()
    }

    /// What is wrong with the flags together, which clap can't tell.
    pub(in crate::import) fn misuse(&self) -> Option<String> {
        let flags = self.flags();
        if let Some((name, _)) = self.define.iter().find(|(name, _)| self.undefine.contains(name)) {
            return Some(format!("`{name}` is given to both --define and --undefine"));
        }
        for ColumnPosition { name, ty, .. } in &self.column_arg {
            if flags.columns.iter().any(|(column, _)| column.name == name && column.ty != *ty) {
                return Some(format!("--column-arg gives `{name}` two types"));
            }
        }
        self.misplaced(&flags).or_else(|| self.lacking(&flags))
    }

    fn misplaced(&self, flags: &Flags<'_>) -> Option<String> {
        let Flags { name, scope, default, doc, ident, alias, ty, code, columns } = flags;
        let mut single = vec![name, scope, default, doc, ident, ty, code];
        single.extend(columns.iter().map(|(_, flag)| flag));
        if let Some(flag) = single.iter().find(|flag| flag.is_repeated()) {
            return Some(format!("{} is given twice for the same macro", flag.name));
        }
        for flag in single.into_iter().chain([alias]) {
            for called in flag.positions.iter().filter_map(|it| it.only_for.as_ref()) {
                if self.macros.iter().all(|(name, _)| name != called) {
                    return Some(format!("{} names `{called}`, which no --macro does", flag.name));
                }
            }
        }
        None
    }

    fn lacking(&self, flags: &Flags<'_>) -> Option<String> {
        for (name, ty) in &self.macros {
            let lacks = |flag: &Flag<'_>| flag.numbers(name).is_empty();
            if lacks(&flags.name) {
                return Some(format!("`{name}` needs a name, so its --name-arg can't be `none`"));
            }
            if !self.code_arg.is_empty() && lacks(&flags.code) {
                return Some(format!(
                    "`{name}` has no --code-arg: all members have codes, or none"
                ));
            }
            if self.enumeration.is_some() && ty.is_some() {
                return Some(format!("members have no type: write `--macro {name}`"));
            }
            if self.enumeration.is_none() && ty.is_none() && lacks(&flags.ty) {
                return Some(format!(
                    "`{name}` has no type: write `--macro {name}=TYPE`, or add --type-arg or --enum"
                ));
            }
        }
        None
    }
}
