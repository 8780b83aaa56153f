//! The types that a macro call can give.

use std::collections::HashSet;
use std::str::FromStr;

use attrium_engine::tables::{IntType, Type};

use super::BadFlag;

/// An enum of C, as `--enum-type` gives it: `C_TYPE=MEMBER,MEMBER...`.
#[derive(Clone)]
pub struct EnumType {
    pub(super) c_type: String,
    pub(super) members: Vec<String>,
}

impl FromStr for EnumType {
    type Err = BadFlag;

    fn from_str(text: &str) -> Result<Self, BadFlag> {
        let (c_type, members) = text.split_once('=').ok_or(BadFlag::EnumType)?;
        let members = Vec::from_iter(members.split(',').map(|it| last_part(it.trim()).to_owned()));
        let (c_type, mut seen) = (without_keyword(c_type).to_owned(), HashSet::from([""]));
        if c_type.is_empty() || !members.iter().all(|member| seen.insert(member)) {
            return Err(BadFlag::EnumType);
        }
        Ok(Self { c_type, members })
    }
}

impl EnumType {
    pub(super) fn is(&self, c_type: &str) -> bool {
        without_keyword(c_type) == self.c_type
    }
}

fn without_keyword(c_type: &str) -> &str {
    c_type.trim().trim_start_matches("enum ").trim_start()
}

/// A name of C++ without its namespaces and classes.
pub(super) fn last_part(name: &str) -> &str {
    name.rsplit_once("::").map_or(name, |(_, last)| last.trim_start())
}

/// Reads a flag's `NAME=TYPE`.
pub fn parse_mapping(text: &str) -> Result<(String, Type), BadFlag> {
    let (name, ty) = text.split_once('=').ok_or(BadFlag::Mapping)?;
    Ok((name.trim().into(), parse(ty)?))
}

pub(super) fn parse(name: &str) -> Result<Type, BadFlag> {
    own(name.trim()).ok_or(BadFlag::Type)
}

fn own(name: &str) -> Option<Type> {
    match name {
        "bool" => Some(Type::Bool),
        "string" => Some(Type::String),
        _ => IntType::ALL.into_iter().find(|int| int.name() == name).map(Type::Int),
    }
}

/// The type for a C type, from the user's `mappings` or else if its width is the same everywhere.
pub(super) fn of_c(c_type: &str, mappings: &[(String, Type)]) -> Option<Type> {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let c_type = squeezed(c_type);
    if let Some((_, ty)) = mappings.iter().rfind(|(name, _)| squeezed(name) == c_type) {
        return Some(*ty);
    }
    own(match c_type.trim_start_matches("std::") {
        "_Bool" | "BOOL" => "bool",
        "int8_t" | "signedchar" => "i8",
        "int16_t" | "short" => "i16",
        "int32_t" | "int" => "i32",
        "int64_t" | "longlong" => "i64",
        "uint8_t" | "unsignedchar" | "BYTE" => "u8",
        "uint16_t" | "unsignedshort" | "WORD" => "u16",
        "uint32_t" | "unsigned" | "unsignedint" | "DWORD" | "UINT" => "u32",
        "uint64_t" | "unsignedlonglong" | "QWORD" => "u64",
        "char*" | "constchar*" | "charconst*" => "string",
        other => other,
    })
}
