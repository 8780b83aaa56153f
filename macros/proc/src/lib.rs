//! The procedural macros of attrium.
//!
//! This crate is internal, and any release may change it. Depend on `attrium`.

#![forbid(unsafe_code)]

mod kinded;
mod options;
mod registry;
mod view;

use proc_macro::TokenStream;
use syn::{DeriveInput, Error, parse_macro_input};

/// What `attrium::registry!` calls, with the path of that crate and then its own input.
#[proc_macro]
pub fn registry(input: TokenStream) -> TokenStream {
    registry::expand(&parse_macro_input!(input)).unwrap_or_else(Error::into_compile_error).into()
}

/// Reads a struct of options from a `Config`, and writes it back.
#[proc_macro_derive(View, attributes(attrium))]
pub fn view(input: TokenStream) -> TokenStream {
    view::expand(&parse_macro_input!(input as DeriveInput))
        .unwrap_or_else(Error::into_compile_error)
        .into()
}

/// Gives an enum with one variant for each kind `kind`, `isa`, `dyn_cast` and `cast`.
#[proc_macro_derive(Kinded, attributes(attrium))]
pub fn kinded(input: TokenStream) -> TokenStream {
    kinded::expand(&parse_macro_input!(input as DeriveInput))
        .unwrap_or_else(Error::into_compile_error)
        .into()
}

/// Fails with all of `errors`, if there are any.
fn combined(errors: impl IntoIterator<Item = Error>) -> syn::Result<()> {
    let all = errors.into_iter().reduce(|mut all, next| {
        all.combine(next);
        all
    });
    all.map_or(Ok(()), Err)
}
