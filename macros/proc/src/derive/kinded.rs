//! `derive(Kinded)`.

use std::collections::HashMap;

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{
    Data, DeriveInput, Error, Fields, GenericArgument, Generics, PathArguments, Type, Variant,
};

use super::options::Options;

pub(super) fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let Data::Enum(data) = &input.data else {
        return Err(Error::new(
            input.ident.span(),
            "`Kinded` is for an enum with one variant for each kind",
        ));
    };
    let options = Options::read(&input.attrs, &["kind", "crate"], &[])?;
    let (attrium, kind) = (options.attrium(), options.require("kind", "ValueKind", &input.ident)?);

    let mut holders = HashMap::new();
    let payloads: Vec<_> = data
        .variants
        .iter()
        .map(|variant| {
            let ty = payload(variant, &input.generics)?;
            match holders.insert(ty.to_token_stream().to_string(), &variant.ident) {
                Some(first) => Err(Error::new_spanned(
                    ty,
                    format!("`{first}` holds this type too, so a cast to it could mean either"),
                )),
                None => Ok(ty),
            }
        })
        .collect();
    super::combined(payloads.iter().filter_map(|payload| payload.as_ref().err().cloned()))?;

    let name = &input.ident;
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    let variants: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let classes = variants.iter().zip(payloads.into_iter().flatten()).map(|(variant, ty)| {
        let ty = without_self(ty.to_token_stream(), &quote!(#name #arguments));
        quote_spanned! {Span::call_site().located_at(ty.span())=>
            #[doc(hidden)]
            impl #generics __kinded::Class<#name #arguments> for #ty #bounds {
                #[inline]
                fn admits(__value: &#name #arguments) -> bool {
                    ::core::matches!(__value, #name::#variant(_))
                }
            }

            #[doc(hidden)]
            impl #generics __kinded::Payload<#name #arguments> for #ty #bounds {
                #[inline]
                fn get<'__v>(__value: &'__v #name #arguments) -> __Option<&'__v Self> {
                    if let #name::#variant(__held) = __value { __Option::Some(__held) } else { __Option::None }
                }

                #[inline]
                fn get_mut<'__v>(__value: &'__v mut #name #arguments) -> __Option<&'__v mut Self> {
                    if let #name::#variant(__held) = __value { __Option::Some(__held) } else { __Option::None }
                }
            }
        }
    });
    // Each kind is named once, so a variant with no kind is one error.
    let kinds: Vec<_> = (0..variants.len()).map(|at| format_ident!("__KIND_{at}")).collect();
    // A kind with no variant is a missing arm here.
    let every_kind = quote_spanned! {name.span()=>
        const _: fn(__Kind) = |every_kind_needs_a_variant| match every_kind_needs_a_variant {
            #(#kinds => (),)*
        };
    };
    Ok(quote! {
        #[allow(deprecated, irrefutable_let_patterns)]
        const _: () = {
            use ::core::option::Option as __Option;
            use #attrium::__private::call::kinded as __kinded;

            type __Kind = #kind;
            #(const #kinds: __Kind = __Kind::#variants;)*
            #every_kind
            #(#classes)*

            #[doc(hidden)]
            impl #generics __kinded::Kinded for #name #arguments #bounds {
                type Kind = __Kind;

                #[inline]
                fn kind(&self) -> __Kind {
                    match *self {
                        #(#name::#variants(_) => #kinds,)*
                    }
                }
            }

            impl #generics #name #arguments #bounds {
                /// Its kind.
                #[inline]
                #[must_use]
                pub fn kind(&self) -> __Kind {
                    __kinded::Kinded::kind(self)
                }

                /// Whether it holds this type, or its kind is in this subset.
                #[inline]
                #[must_use]
                pub fn isa<__T: __kinded::Class<Self>>(&self) -> bool {
                    __T::admits(self)
                }

                /// What it holds, if that is of this type.
                #[inline]
                #[must_use]
                pub fn dyn_cast<__T: __kinded::Payload<Self>>(&self) -> __Option<&__T> {
                    __T::get(self)
                }

                /// As `dyn_cast`, to change it.
                #[inline]
                #[must_use]
                pub fn dyn_cast_mut<__T: __kinded::Payload<Self>>(&mut self) -> __Option<&mut __T> {
                    __T::get_mut(self)
                }

                /// What it holds, which is of this type.
                ///
                /// # Panics
                ///
                /// It is of another kind.
                #[inline]
                #[must_use]
                #[track_caller]
                pub fn cast<__T: __kinded::Payload<Self>>(&self) -> &__T {
                    __kinded::cast(self)
                }
            }
        };
    })
}

/// The type that a variant holds.
fn payload<'a>(variant: &'a Variant, generics: &Generics) -> syn::Result<&'a Type> {
    Options::read(&variant.attrs, &[], &[])?;
    let name = &variant.ident;
    let ty = match &variant.fields {
        Fields::Unnamed(fields) if fields.unnamed.len() == 1 => &fields.unnamed[0].ty,
        _ => {
            return Err(Error::new(
                name.span(),
                format!("`{name}` must hold one unnamed field, as in `{name}({name})`"),
            ));
        }
    };
    if is_bare(ty, generics) {
        return Err(Error::new_spanned(
            ty,
            "a bare type parameter, or a pointer to one, could be another variant's type: wrap it in a type of its own",
        ));
    }
    Ok(ty)
}

/// Whether it is a type parameter, or a pointer to one that Rust's orphan rule sees through.
fn is_bare(ty: &Type, generics: &Generics) -> bool {
    let path = match ty {
        Type::Reference(reference) => return is_bare(&reference.elem, generics),
        Type::Path(ty) => &ty.path,
        _ => return false,
    };
    let pointer = path.segments.last().filter(|last| last.ident == "Box" || last.ident == "Pin");
    match pointer.map(|pointer| &pointer.arguments) {
        Some(PathArguments::AngleBracketed(list)) => {
            matches!(list.args.first(), Some(GenericArgument::Type(inner)) if is_bare(inner, generics))
        }
        _ => generics.type_params().any(|parameter| path.is_ident(&parameter.ident)),
    }
}

/// A type with the enum's name for `Self`, which means something else in an `impl` for that type.
fn without_self(ty: TokenStream, name: &TokenStream) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(ident) if ident == "Self" => name.clone(),
        TokenTree::Group(group) => {
            Group::new(group.delimiter(), without_self(group.stream(), name)).into_token_stream()
        }
        other => other.into(),
    };
    ty.into_iter().map(replace).collect()
}
