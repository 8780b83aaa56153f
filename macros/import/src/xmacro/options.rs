//! Which macros to read, and which of their arguments is which.

use attrium_engine::tables::Type;

use super::positions::{self, ColumnPosition, Flag, Position};
use super::types::{self, EnumType};
use crate::columns::Column;

/// Each field holds the uses of the command's flag of that name.
#[derive(Default)]
pub struct Options {
    pub macros: Vec<(String, Option<Type>)>,
    pub name_arg: Vec<Position>,
    pub scope_arg: Vec<Position>,
    pub default_arg: Vec<Position>,
    pub doc_arg: Vec<Position>,
    pub ident_arg: Vec<Position>,
    pub alias_arg: Vec<Position>,
    pub flag_arg: Vec<Position>,
    pub flags_give_true: Vec<String>,
    pub column_arg: Vec<ColumnPosition>,
    pub type_arg: Vec<Position>,
    pub code_arg: Vec<Position>,
    pub types: Vec<(String, Type)>,
    pub enum_types: Vec<EnumType>,
    pub doc_comments: bool,
    pub group_macro: Option<String>,
    pub define: Vec<(String, String)>,
    pub undefine: Vec<String>,
    pub enumeration: Option<String>,
}

/// What is wrong with the value of one flag.
#[derive(Debug, thiserror::Error)]
pub enum BadFlag {
    #[error("NAME must be an identifier of C, or several joined by `::`")]
    MacroName,
    #[error("N must be a number from 1, `last` or `none`")]
    Position,
    #[error("expected [MACRO=]N:NAME:TYPE, such as 5:Public:bool")]
    Column,
    #[error("NAME is not a name: {0}")]
    ColumnName(String),
    #[error("expected C_TYPE=TYPE")]
    Mapping,
    #[error("expected C_TYPE=MEMBER,MEMBER..., with each member once")]
    EnumType,
    #[error("TYPE must be bool, u8 to u64, i8 to i64, or string")]
    Type,
}

/// What is wrong with the flags together.
#[derive(Debug, thiserror::Error)]
pub enum Misuse {
    #[error("`{0}` is given to both --define and --undefine")]
    DefinedAndUndefined(String),
    #[error("--column-arg gives `{0}` two types")]
    TwoColumnTypes(String),
    #[error("the C type `{0}` is given two types")]
    TwoTypes(String),
    #[error("{0} is given twice for the same macro")]
    RepeatedFlag(&'static str),
    #[error("{flag} names `{name}`, which no --macro does")]
    UnknownMacro { flag: &'static str, name: String },
    #[error("`{0}` needs a name, so its --name-arg can't be `none`")]
    NoName(String),
    #[error("`{0}` has no --code-arg: all members have codes, or none")]
    NoCode(String),
    #[error("members have no type: write `--macro {0}`")]
    TypedMember(String),
    #[error("`{0}` has no type: write `--macro {0}=TYPE`, or add --type-arg or --enum")]
    NoType(String),
}

/// Reads `MACRO[=TYPE]`.
pub fn parse_macro(text: &str) -> Result<(String, Option<Type>), BadFlag> {
    if text.contains('=') {
        return types::parse_mapping(text).map(|(name, ty)| (name, Some(ty)));
    }
    Ok((text.into(), None))
}

/// Reads `NAME[=TEXT]`.
pub fn parse_definition(text: &str) -> Result<(String, String), BadFlag> {
    let (name, text) = text.split_once('=').unwrap_or((text, "1"));
    Ok((parse_macro_name(name)?, text.into()))
}

pub fn parse_macro_name(text: &str) -> Result<String, BadFlag> {
    let name = text.trim();
    let is_word = |it: &str| !it.is_empty() && it.chars().all(|c| c.is_alphanumeric() || c == '_');
    if !name.strip_prefix("::").unwrap_or(name).split("::").all(is_word) {
        return Err(BadFlag::MacroName);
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
    pub(super) flag: Flag<'a>,
    pub(super) ty: Flag<'a>,
    pub(super) code: Flag<'a>,
    pub(super) columns: Vec<(Column<'a>, Flag<'a>)>,
}

impl Options {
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
            flag: Flag::new("--flag-arg", &self.flag_arg),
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

    pub fn misuse(&self) -> Option<Misuse> {
        let flags = self.flags();
        if let Some((name, _)) = self.define.iter().find(|(name, _)| self.undefine.contains(name)) {
            return Some(Misuse::DefinedAndUndefined(name.clone()));
        }
        for ColumnPosition { name, ty, .. } in &self.column_arg {
            if flags.columns.iter().any(|(column, _)| column.name == name && column.ty != *ty) {
                return Some(Misuse::TwoColumnTypes(name.clone()));
            }
        }
        for (at, EnumType { c_type, .. }) in self.enum_types.iter().enumerate() {
            let earlier = self.enum_types[..at].iter().map(|it| &it.c_type);
            if earlier.chain(self.types.iter().map(|(name, _)| name)).any(|other| other == c_type) {
                return Some(Misuse::TwoTypes(c_type.clone()));
            }
        }
        self.misplaced(&flags).or_else(|| self.lacking(&flags))
    }

    fn misplaced(&self, flags: &Flags<'_>) -> Option<Misuse> {
        let Flags { name, scope, default, doc, ident, alias, flag, ty, code, columns } = flags;
        let mut single = vec![name, scope, default, doc, ident, ty, code];
        single.extend(columns.iter().map(|(_, flag)| flag));
        if let Some(flag) = single.iter().find(|flag| flag.is_repeated()) {
            return Some(Misuse::RepeatedFlag(flag.name));
        }
        let is_unknown = |called: &&String| self.macros.iter().all(|(name, _)| name != *called);
        if let Some(name) = self.flags_give_true.iter().find(is_unknown) {
            return Some(Misuse::UnknownMacro { flag: "--flags-give-true", name: name.clone() });
        }
        for flag in single.into_iter().chain([alias, flag]) {
            for called in flag.positions.iter().filter_map(|it| it.only_for.as_ref()) {
                if is_unknown(&called) {
                    return Some(Misuse::UnknownMacro { flag: flag.name, name: called.clone() });
                }
            }
        }
        None
    }

    fn lacking(&self, flags: &Flags<'_>) -> Option<Misuse> {
        for (name, ty) in &self.macros {
            let lacks = |flag: &Flag<'_>| flag.numbers(name).is_empty();
            if lacks(&flags.name) {
                return Some(Misuse::NoName(name.clone()));
            }
            if !self.code_arg.is_empty() && lacks(&flags.code) {
                return Some(Misuse::NoCode(name.clone()));
            }
            if self.enumeration.is_some() && ty.is_some() {
                return Some(Misuse::TypedMember(name.clone()));
            }
            if self.enumeration.is_none() && ty.is_none() && lacks(&flags.ty) {
                return Some(Misuse::NoType(name.clone()));
            }
        }
        None
    }
}
