//! The value of an attribute as C++: a constant that a freeze made, or the default of a field.

use attrium_codegen::model::{Item, MemberId, Ty};
use attrium_engine::bits;
use attrium_engine::data::Data;
use attrium_engine::tables::Heap;

use crate::names::Names;
use crate::tables::Array;
use crate::text::{self, row};

/// Defines `name` as what `get` gives for a constant.
pub(super) fn constant(names: &Names<'_>, name: &str, ty: Ty, data: &Data) -> String {
    let (mut out, items) = (String::new(), format!("{name}_items"));
    let sized = |text: &str| format!("{{{}, {}}}", text::string_literal(text), text.len());
    let value = match data {
        Data::Heap(Heap::String(text)) => sized(text),
        Data::Heap(Heap::Strings(texts)) => {
            let rows = texts.iter().map(|text| sized(text));
            let rows = Array::define("attrium::detail::Text", &items, rows, &mut out);
            format!("{{attrium::detail::Items{}}}", row![texts.len(), "nullptr", rows.pointer(0)])
        }
        Data::Heap(list) => {
            let numbers = numbers(list).into_iter().map(|number| text::bits(number as u64));
            let numbers = Array::define("std::uint64_t", &items, numbers, &mut out);
            format!("{{attrium::detail::Items{}}}", row![list.size(), numbers.pointer(0)])
        }
        _ => format!(" = {}", initializer(names, ty, data)),
    };
    out + &format!("inline constexpr {} {name}{value};\n\n", names.value_type(ty))
}

/// What follows `=` in a field of a plain struct.
pub(super) fn initializer(names: &Names<'_>, ty: Ty, data: &Data) -> String {
    let list = |items: Vec<String>| format!("{{{}}}", items.join(", "));
    let number = |number: i128| match ty {
        Ty::Member(ty) | Ty::Members(ty) | Ty::Set(ty) => {
            let member = Item::Member(names.definer(ty), MemberId(number as u16));
            format!("{}::{}", names.type_path(ty), names.constant(member))
        }
        Ty::Bool => (number != 0).to_string(),
        _ => text::integer(number),
    };
    match (data, ty) {
        (&Data::Field(bits), Ty::Int(int)) => number(int.widen(bits)),
        (&Data::Field(bits), _) => number(bits.into()),
        (Data::Set(set), _) => list(bits::ones(set).map(|member| number(member as i128)).collect()),
        (Data::Heap(Heap::String(text)), _) => string(text),
        (Data::Heap(Heap::Strings(texts)), _) => list(texts.iter().map(|it| string(it)).collect()),
        (Data::Heap(items), _) => list(numbers(items).into_iter().map(number).collect()),
        (Data::Members { .. }, _) => unreachable!("a default is a whole set"),
    }
}

fn numbers(list: &Heap) -> Vec<i128> {
    list.ints().map(|(_, items)| items).unwrap_or_default()
}

/// What makes a `std::string`.
fn string(text: &str) -> String {
    match text.contains('\0') {
        true => format!("::std::string({}, {})", text::string_literal(text), text.len()),
        false => text::string_literal(text),
    }
}
