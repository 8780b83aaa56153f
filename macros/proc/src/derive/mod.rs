//! The derives, which are all that needs syn.

mod kinded;
mod options;
mod view;

use proc_macro2::TokenStream;
use syn::Error;

pub(crate) fn view(input: TokenStream) -> TokenStream {
    syn::parse2(input).and_then(|it| view::expand(&it)).unwrap_or_else(Error::into_compile_error)
}

pub(crate) fn kinded(input: TokenStream) -> TokenStream {
    syn::parse2(input).and_then(|it| kinded::expand(&it)).unwrap_or_else(Error::into_compile_error)
}

/// Fails with all of `errors`, if there are any.
fn combined(errors: impl IntoIterator<Item = Error>) -> syn::Result<()> {
    let all = errors.into_iter().reduce(|mut all, next| {
        all.combine(next);
        all
    });
    all.map_or(Ok(()), Err)
}
