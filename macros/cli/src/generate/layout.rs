//! Laying generated code out for people, who commit and review it.

use proc_macro2::{Literal, TokenStream};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, ExprLit, Item, Lit, Meta, MetaNameValue, parse_quote};

/// The bytes of a long literal that go on one line.
const LITERAL_WIDTH: usize = 84;

pub(super) fn formatted(items: TokenStream) -> String {
    let mut file: syn::File = syn::parse2(items).expect("the emitter writes items");
    Layout.visit_file_mut(&mut file);
    for item in &mut file.items {
        // `cargo fmt` would otherwise make the file stale for `--check`, in each project's own way.
        if let Item::Use(syn::ItemUse { attrs, .. }) | Item::Mod(syn::ItemMod { attrs, .. }) = item
        {
            // rustfmt reads through `cfg_attr`, and rustc then never looks for a scope's module here.
            attrs.insert(0, parse_quote!(#[cfg_attr(any(), rustfmt::skip)]));
        }
    }
    spaced(&prettyplease::unparse(&file))
}

struct Layout;

impl VisitMut for Layout {
    /// Gives each line of a doc its own `///`.
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        for attribute in std::mem::take(attributes) {
            match &attribute.meta {
                Meta::NameValue(MetaNameValue {
                    path,
                    value: Expr::Lit(ExprLit { lit: Lit::Str(doc), .. }),
                    ..
                }) if path.is_ident("doc") => attributes.extend(doc.value().lines().map(|line| {
                    let line = format!(" {}", line.trim_start());
                    parse_quote!(#[doc = #line])
                })),
                _ => attributes.push(attribute),
            }
        }
    }

    fn visit_lit_mut(&mut self, literal: &mut Lit) {
        match literal {
            Lit::Str(text) => *literal = Lit::new(wrapped(&text.token())),
            Lit::ByteStr(bytes) => *literal = Lit::new(wrapped(&bytes.token())),
            _ => visit_mut::visit_lit_mut(self, literal),
        }
    }
}

/// The same string or byte string, continued over as many lines as it needs.
fn wrapped(literal: &Literal) -> Literal {
    const BREAK: &str = "\\\n            ";
    let source = literal.to_string();
    if source.len() <= LITERAL_WIDTH {
        return literal.clone();
    }
    let (opening, mut rest) = source.split_at(source.find('"').map_or(0, |quote| quote + 1));
    let (mut wrapped, mut width) = (opening.to_owned(), LITERAL_WIDTH);
    while let Some(first) = rest.chars().next() {
        let len = match rest.as_bytes() {
            [b'\\', b'x', ..] => 4,
            [b'\\', b'u', ..] => rest.find('}').map_or(rest.len(), |end| end + 1),
            [b'\\', ..] => 2,
            _ => first.len_utf8(),
        };
        // A continued line loses the white space that it starts with.
        if width >= LITERAL_WIDTH && !first.is_whitespace() {
            wrapped += BREAK;
            width = 0;
        }
        wrapped += &rest[..len];
        (rest, width) = (&rest[len..], width + len);
    }
    wrapped.parse().expect("a break between two characters keeps a literal whole")
}

/// Puts a blank line between items, but for a run of macro calls.
fn spaced(code: &str) -> String {
    let mut spaced = String::with_capacity(code.len());
    let mut previous = "";
    for line in code.lines() {
        let text = line.trim_start();
        let ends_item = previous.ends_with([';', '}']) && !previous.starts_with("///");
        let starts_item = ["///", "#[", "const ", "impl ", "static "];
        if ends_item && starts_item.iter().any(|start| text.starts_with(start)) {
            spaced.push('\n');
        }
        spaced.extend([line, "\n"]);
        previous = text;
    }
    spaced
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrapped_string_keeps_its_value_wherever_the_break_falls() {
        for padding in 0..LITERAL_WIDTH {
            let text = "x".repeat(padding) + &"é\\ \"\n  \u{202e}\0\u{7f}\u{a0}\\u{\\x".repeat(9);
            let literal = wrapped(&Literal::string(&text));
            assert!(literal.to_string().lines().count() > 2);
            assert!(matches!(Lit::new(literal), Lit::Str(read) if read.value() == text));
        }
    }

    #[test]
    fn a_wrapped_byte_string_keeps_every_byte() {
        let bytes: Vec<u8> = (0..=255).flat_map(|byte| [0, byte, b' ']).collect();
        let literal = wrapped(&Literal::byte_string(&bytes));
        assert!(literal.to_string().lines().all(|line| line.len() < 104));
        assert!(matches!(Lit::new(literal), Lit::ByteStr(read) if read.value() == bytes));
    }
}
