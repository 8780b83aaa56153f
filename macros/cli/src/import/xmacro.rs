//! The flags of `attrium import xmacro`.

use attrium_engine::tables::Type;
use attrium_import::xmacro::{self, ColumnPosition, EnumType, Options, Position};

use super::Files;

const POSITION: &str = "[MACRO=]N";

/// Import a C .def or .h file of macro calls
///
/// Each call becomes an attribute, or with --enum a member. So does a call within a #define.
/// Arguments count from 1, and `last` is each call's last.
/// `MACRO=N` gives one macro a position of its own, and `MACRO=none` says that it has no such
/// argument. Every branch of an undecided `#if` is read, and `#include` is not followed.
#[derive(clap::Args)]
#[command(verbatim_doc_comment, after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    pub(super) files: Files,
    /// A macro whose calls to import, and the type that it gives, such as bool, i32 or string
    #[arg(long = "macro", value_name = "MACRO[=TYPE]", required = true, value_parser = xmacro::parse_macro)]
    macros: Vec<(String, Option<Type>)>,
    /// The argument that is the name [default: 1]
    #[arg(long, value_name = POSITION)]
    name_arg: Vec<Position>,
    /// The argument that is the scope, or several joined by `|`
    #[arg(long, value_name = POSITION)]
    scope_arg: Vec<Position>,
    /// The argument that is the default
    #[arg(long, value_name = POSITION)]
    default_arg: Vec<Position>,
    /// The argument that is the doc
    #[arg(long, value_name = POSITION)]
    doc_arg: Vec<Position>,
    /// The argument that is the `ident`, from which identifiers are made
    #[arg(long, value_name = POSITION)]
    ident_arg: Vec<Position>,
    /// An argument that is an alias
    #[arg(long, value_name = POSITION)]
    alias_arg: Vec<Position>,
    /// An argument that is a command-line flag; a bool's gives the opposite of its default
    #[arg(long, value_name = POSITION, conflicts_with = "enumeration")]
    flag_arg: Vec<Position>,
    /// A macro whose bools' flags give true, whatever the default
    #[arg(long, value_name = "MACRO", requires = "flag_arg")]
    flags_give_true: Vec<String>,
    /// An argument that is a column, with the column's name and type
    #[arg(long, value_name = "[MACRO=]N:NAME:TYPE")]
    column_arg: Vec<ColumnPosition>,
    /// The argument that is the C type, for a macro that is given no TYPE
    #[arg(long, value_name = POSITION)]
    type_arg: Vec<Position>,
    /// The type for a C type; bool, int, uint32_t, DWORD, const char * and the like are known
    #[arg(long = "type", value_name = "C_TYPE=TYPE", requires = "type_arg", value_parser = xmacro::parse_mapping)]
    types: Vec<(String, Type)>,
    /// Write an enum of these members, and give it to the attributes of this C type
    #[arg(long = "enum-type", value_name = "C_TYPE=MEMBER,...", requires = "type_arg")]
    enum_types: Vec<EnumType>,
    /// Take the comment that follows a call on its last line as the doc
    #[arg(long)]
    doc_comments: bool,
    /// A macro whose first argument is the `group` of the attributes that follow
    #[arg(long, value_name = "MACRO")]
    group_macro: Option<String>,
    /// Define a name for arguments and conditions, whatever the file says; TEXT is 1 if left out
    #[arg(long, value_name = "NAME[=TEXT]", value_parser = xmacro::parse_definition)]
    define: Vec<(String, String)>,
    /// Take a name as not defined where the file starts
    #[arg(long, value_name = "NAME", value_parser = xmacro::parse_macro_name)]
    undefine: Vec<String>,
    /// Write one enum of this name instead of attributes
    #[arg(long = "enum", value_name = "NAME")]
    #[arg(conflicts_with_all = ["scope_arg", "default_arg", "type_arg", "group_macro"])]
    enumeration: Option<String>,
    /// The argument that is a member's code; one that repeats a code becomes an alias
    #[arg(long, value_name = POSITION, requires = "enumeration")]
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

impl Args {
    pub(super) fn options(&self) -> Options {
        Options {
            macros: self.macros.clone(),
            name_arg: self.name_arg.clone(),
            scope_arg: self.scope_arg.clone(),
            default_arg: self.default_arg.clone(),
            doc_arg: self.doc_arg.clone(),
            ident_arg: self.ident_arg.clone(),
            alias_arg: self.alias_arg.clone(),
            flag_arg: self.flag_arg.clone(),
            flags_give_true: self.flags_give_true.clone(),
            column_arg: self.column_arg.clone(),
            type_arg: self.type_arg.clone(),
            code_arg: self.code_arg.clone(),
            types: self.types.clone(),
            enum_types: self.enum_types.clone(),
            doc_comments: self.doc_comments,
            group_macro: self.group_macro.clone(),
            define: self.define.clone(),
            undefine: self.undefine.clone(),
            enumeration: self.enumeration.clone(),
        }
    }
}
