//! `registry!`.

use std::path::Path;

use attrium_codegen::Disk;
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Error, LitStr, Token};

pub(crate) struct Input {
    /// The `$crate` of the wrapper.
    attrium: TokenTree,
    path: LitStr,
}

impl Parse for Input {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let attrium = input.parse()?;
        let path = input.parse().map_err(|error| {
            Error::new(
                error.span(),
                "expected the path of a TOML file, as in `registry!(\"defs/registry.toml\")`",
            )
        })?;
        input.parse::<Option<Token![,]>>()?;
        Ok(Self { attrium, path })
    }
}

pub(crate) fn expand(Input { attrium, path }: &Input) -> syn::Result<TokenStream> {
    let root = std::env::var_os("CARGO_MANIFEST_DIR").ok_or_else(|| {
        let message = "`CARGO_MANIFEST_DIR` is not set: build with Cargo, set it to the folder that this \
                       path starts from, or use `attrium generate` instead of the macro";
        Error::new(path.span(), message)
    })?;
    let analysis = attrium_codegen::analyze(Path::new(&path.value()), &Disk(Path::new(&root)));
    if !analysis.is_valid() {
        let errors = analysis
            .diagnostics
            .for_rustc()
            .into_iter()
            .map(|error| Error::new(path.span(), error));
        return crate::combined(errors).map(|()| TokenStream::new());
    }

    // Including each file tells Cargo to rebuild when it changes.
    let files = analysis.diagnostics.paths().into_iter().map(|path| match path.to_string_lossy() {
        text if path.is_absolute() => quote!(#text),
        text => quote!(::core::concat!(::core::env!("CARGO_MANIFEST_DIR"), "/", #text)),
    });
    let items = attrium_codegen::emit(&analysis, &quote!(#attrium));
    Ok(quote! {
        #(const _: &[u8] = ::core::include_bytes!(#files);)*
        #items
    })
}
