//! Where each part of a buffer's type is, in bytes.

use serde::Serialize;

use crate::ir::{ArrayLength, Module, Type, TypeId};
use crate::nesting::descend;
use crate::{Diagnostic, text};

/// A struct is spelt out wherever it is used, so a few nested ones can have very many parts.
const MAX_PARTS: usize = 1 << 16;

#[derive(Serialize)]
pub(super) struct Layout {
    r#type: String,
    size: u64,
    #[serde(flatten)]
    parts: Option<Parts>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Parts {
    /// A matrix's, from one column to the next.
    Columns {
        stride: u64,
    },
    /// An array has no `length` if it fills its buffer.
    Elements {
        length: Option<u32>,
        stride: u64,
        element: Box<Layout>,
    },
    Members {
        members: Vec<Member>,
    },
}

#[derive(Serialize)]
struct Member {
    name: String,
    offset: u32,
    #[serde(flatten)]
    layout: Layout,
}

pub(super) struct Describer<'m> {
    module: &'m Module,
    parts: usize,
}

impl<'m> Describer<'m> {
    pub(super) fn new(module: &'m Module) -> Self {
        Self { module, parts: 0 }
    }

    pub(super) fn layout(&mut self, ty: TypeId) -> Result<Layout, Diagnostic> {
        let (module, types) = (self.module, &self.module.types);
        self.parts += 1;
        if self.parts > MAX_PARTS {
            let fault =
                format!("the buffers have more parts to describe than the limit of {MAX_PARTS}");
            return Err(Diagnostic::error(fault));
        }
        let (name, parts) = match types[ty] {
            Type::Array(element, length) => {
                let length =
                    if let ArrayLength::Fixed(count) = length { Some(count) } else { None };
                let (stride, element) = (types.stride(element), descend(|| self.layout(element))?);
                (
                    "array".to_owned(),
                    Some(Parts::Elements { length, stride, element: element.into() }),
                )
            }
            Type::Struct(ref source) => {
                let mut members = Vec::new();
                for member in &source.members {
                    let layout = descend(|| self.layout(member.ty))?;
                    members.push(Member {
                        name: member.name.clone(),
                        offset: member.offset,
                        layout,
                    });
                }
                (source.name.clone(), Some(Parts::Members { members }))
            }
            Type::Matrix(_, rows, scalar) => {
                let stride = types.stride(types.shaped(rows, scalar));
                (text::type_name(module, ty), Some(Parts::Columns { stride }))
            }
            _ => (text::type_name(module, ty), None),
        };
        Ok(Layout { r#type: name, size: types.size(ty), parts })
    }
}
