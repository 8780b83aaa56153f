//! The types that a macro call can give.

use attrium_engine::tables::{IntType, Type};

use super::BadFlag;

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
