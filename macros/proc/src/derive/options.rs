//! The `#[attrium(..)]` attributes of the derives.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Error, Path};

/// The options of one item: `name = path`, or a bare name, which stands for itself.
pub(super) struct Options(Vec<(&'static str, Path)>);

impl Options {
    pub(super) fn read(
        attributes: &[Attribute],
        paths: &[&'static str],
        flags: &[&'static str],
    ) -> syn::Result<Self> {
        let mut options = Self(Vec::new());
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("attrium"))
        {
            attribute.parse_nested_meta(|meta| {
                let known = || paths.iter().chain(flags).copied();
                let Some(name) = known().find(|name| meta.path.is_ident(name)) else {
                    let known: Vec<_> = known().collect();
                    return Err(match known[..] {
                        [] => meta.error("no option belongs here"),
                        _ => meta.error(format!(
                            "unknown option; those here are `{}`",
                            known.join("`, `")
                        )),
                    });
                };
                if options.get(name).is_some() {
                    return Err(meta.error(format!("`{name}` is given twice")));
                }
                let has_value = meta.input.peek(syn::Token![=]);
                let path = match (flags.contains(&name), has_value) {
                    (true, false) => meta.path,
                    (true, true) => return Err(meta.error(format!("`{name}` takes no value here"))),
                    (false, _) => {
                        let path = meta.value().and_then(|value| value.parse());
                        path.map_err(|_| {
                            let message =
                                format!("`{name}` takes a path, with no quotes: `{name} = ..`");
                            Error::new_spanned(&meta.path, message)
                        })?
                    }
                };
                options.0.push((name, path));
                Ok(())
            })?;
        }
        Ok(options)
    }

    pub(super) fn get(&self, name: &str) -> Option<&Path> {
        self.0.iter().find(|option| option.0 == name).map(|option| &option.1)
    }

    pub(super) fn require(
        &self,
        name: &str,
        example: &str,
        item: &syn::Ident,
    ) -> syn::Result<&Path> {
        self.get(name).ok_or_else(|| {
            Error::new(item.span(), format!("`{item}` needs `#[attrium({name} = {example})]`"))
        })
    }

    /// Fails if the option `name`, which says that a field `is` something, stands beside one of `others`.
    pub(super) fn refuse_beside(&self, name: &str, others: &[&str], is: &str) -> syn::Result<()> {
        match (self.get(name), others.iter().find(|other| self.get(other).is_some())) {
            (Some(place), Some(other)) => {
                Err(Error::new_spanned(place, format!("a field that {is} has no `{other}`")))
            }
            _ => Ok(()),
        }
    }

    /// The path of the crate `attrium`.
    pub(super) fn attrium(&self) -> TokenStream {
        self.get("crate").map_or_else(|| quote!(::attrium), ToTokens::to_token_stream)
    }
}
