//! `registry!`. It reads its strings itself, so that a crate with no derives builds no syn.

use std::path::Path;

use attrium_codegen::Disk;
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

/// `input` is the `$crate` of the wrapper, and then what the user wrote.
pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let mut tokens = input.into_iter();
    let attrium = tokens.next();
    let Arguments { path, freeze, span } = match Arguments::parse(tokens) {
        Ok(arguments) => arguments,
        Err((span, message)) => return error(span, message),
    };
    let Some(root) = std::env::var_os("CARGO_MANIFEST_DIR") else {
        let message = "`CARGO_MANIFEST_DIR` is not set: build with Cargo, set it to the folder that this \
            path starts from, or use `attrium generate` instead of the macro";
        return error(span, message);
    };
    let analysis =
        attrium_solve::analyze_frozen(Path::new(&path), &Disk(Path::new(&root)), freeze.as_deref());
    if !analysis.is_valid() {
        return analysis.diagnostics.for_rustc().iter().map(|it| error(span, it)).collect();
    }
    // Including each file tells Cargo to rebuild when it changes.
    let files = analysis.diagnostics.paths().into_iter().map(|path| match path.to_string_lossy() {
        text if path.is_absolute() => quote!(#text),
        text => quote!(::core::concat!(::core::env!("CARGO_MANIFEST_DIR"), "/", #text)),
    });
    let items = attrium_codegen::emit(&analysis, &quote!(#attrium));
    quote! {
        #(const _: &[u8] = ::core::include_bytes!(#files);)*
        #items
    }
}

/// What the user wrote: a path, and then perhaps `freeze = "..."`.
struct Arguments {
    path: String,
    freeze: Option<String>,
    /// Where the path is.
    span: Span,
}

impl Arguments {
    fn parse(tokens: impl Iterator<Item = TokenTree>) -> Result<Self, (Span, &'static str)> {
        const PATH: &str =
            "expected the path of a TOML file, as in `registry!(\"defs/registry.toml\")`";
        const FREEZE: &str =
            "expected a condition on the columns of attributes, as in `freeze = \"!Public\"`";

        let mut tokens = tokens.peekable();
        let span = tokens.peek().map_or_else(Span::call_site, TokenTree::span);
        let path = tokens.next().and_then(string_value).ok_or((span, PATH))?;
        let is = |text: &'static str| move |token: &TokenTree| token.to_string() == text;
        let mut freeze = None;
        if tokens.next_if(is(",")).is_some()
            && let Some(word) = tokens.next_if(is("freeze"))
        {
            let condition = tokens.next_if(is("=")).and_then(|_| tokens.next());
            freeze = Some(condition.and_then(string_value).ok_or((word.span(), FREEZE))?);
            tokens.next_if(is(","));
        }
        match tokens.next() {
            Some(extra) => {
                Err((extra.span(), "expected only a path, and perhaps `freeze = \"...\"`"))
            }
            None => Ok(Self { path, freeze, span }),
        }
    }
}

fn error(span: Span, message: &str) -> TokenStream {
    quote_spanned!(span=> ::core::compile_error! { #message })
}

/// The text of a string literal, raw or not.
fn string_value(token: TokenTree) -> Option<String> {
    match token {
        // A `macro_rules!` that passes a literal on wraps it so.
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            let [inner] = Vec::from_iter(group.stream()).try_into().ok()?;
            string_value(inner)
        }
        TokenTree::Literal(literal) => {
            let written = literal.to_string();
            if let Some(raw) = written.strip_prefix('r') {
                return Some(raw.trim_matches('#').strip_prefix('"')?.strip_suffix('"')?.into());
            }
            let mut text = String::new();
            let escaped = written.strip_prefix('"')?.strip_suffix('"')?;
            rustc_literal_escaper::unescape_str(escaped, |_, char| text.extend(char));
            Some(text)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value_of(written: &str) -> Option<String> {
        string_value(written.parse::<TokenStream>().unwrap().into_iter().next().unwrap())
    }

    #[test]
    fn a_path_is_any_kind_of_string_and_nothing_else() {
        assert_eq!(value_of(r#""d\u{e9}fs\\a.toml""#).unwrap(), "défs\\a.toml");
        assert_eq!(value_of(r##"r#"a"\b"#"##).unwrap(), "a\"\\b");
        for other in ["b\"a\"", "c\"a\"", "'a'", "1", "path"] {
            assert_eq!(value_of(other), None);
        }
    }
}
