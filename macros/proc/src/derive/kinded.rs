//! `derive(Kinded)`.
//!
//! A struct is treated as an enum with one variant. Each variant has its kind by its name, or from
//! the field that is marked `kind`. One that holds a single unnamed field can be cast to.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{
    Data, DeriveInput, Error, Fields, GenericArgument, Generics, Member, PathArguments, Type,
};

use super::options::Options;

/// A variant, or the struct itself.
struct Case<'a> {
    name: &'a Ident,
    /// What names it in a pattern.
    path: TokenStream,
    /// The field that is marked `kind`.
    marked: Option<(Member, &'a Type)>,
    /// The type that it can be cast to.
    payload: Option<&'a Type>,
}

pub(super) fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let options = Options::read(&input.attrs, &["kind", "crate"], &[])?;
    let (attrium, cases) = (options.attrium(), cases(input)?);
    let first_marked = cases.iter().find_map(|case| case.marked.as_ref());
    let kind = match first_marked {
        Some((_, ty)) if options.get("kind").is_none() => ty.to_token_stream(),
        _ => options.require("kind", "ValueKind", &input.ident)?.to_token_stream(),
    };

    // Each kind is named once, so a variant with no kind is one error.
    let (mut constants, mut named, mut arms) = (Vec::new(), Vec::new(), Vec::new());
    for Case { name, path, marked, .. } in &cases {
        if let Some((member, ty)) = marked {
            let kind = quote_spanned! {Span::call_site().located_at(ty.span())=>
                <#ty as __kinded::GivesKind<__Kind>>::kind(__field)
            };
            arms.push(quote!(#path { #member: ref __field, .. } => #kind));
        } else {
            let constant = format_ident!("KIND_{}", constants.len());
            constants.push(quote!(const #constant: __Kind = __Kind::#name;));
            arms.push(quote!(#path { .. } => __Kinds::#constant));
            named.push(constant);
        }
    }
    let name = &input.ident;
    // A kind with no variant is a missing arm here. A marked field could give any kind.
    let every_kind = first_marked.is_none().then(|| {
        quote_spanned! {name.span()=>
            const _: fn(__Kind) = |every_kind_needs_a_variant| match every_kind_needs_a_variant {
                #(__Kinds::#named => (),)*
            };
        }
    });
    let casts = casts(input, &cases);
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    Ok(quote! {
        #[allow(deprecated)]
        const _: () = {
            use ::core::option::Option as __Option;
            use #attrium::__private::{Checked as __Checked, call::kinded as __kinded};

            type __Kind = __Checked<#kind, { __kinded::is_kind::<#kind>() }>;
            struct __Kinds;
            impl __Kinds {
                #(#constants)*
            }
            #every_kind
            #casts

            #[doc(hidden)]
            impl #generics __kinded::Kinded for #name #arguments #bounds {
                type Kind = __Kind;

                #[inline]
                fn kind(&self) -> __Kind {
                    match *self {
                        #(#arms,)*
                    }
                }
            }

            impl #generics #name #arguments #bounds {
                /// Its kind.
                #[inline]
                #[must_use]
                pub fn kind(&self) -> #kind {
                    __kinded::Kinded::kind(self)
                }

                /// Whether it holds this type, or its kind is in this subset.
                #[inline]
                #[must_use]
                pub fn isa<__T: __kinded::ClassOf<Self>>(&self) -> bool {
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

fn cases(input: &DeriveInput) -> syn::Result<Vec<Case<'_>>> {
    let name = &input.ident;
    let data = match &input.data {
        Data::Enum(data) => data,
        Data::Struct(data) => {
            let Some(marked) = marked_field(&data.fields)? else {
                let message = format!("`{name}` needs a field that is marked `#[attrium(kind)]`");
                return Err(Error::new(name.span(), message));
            };
            return Ok(vec![Case {
                name,
                path: quote!(#name),
                marked: Some(marked),
                payload: None,
            }]);
        }
        Data::Union(_) => {
            return Err(Error::new(name.span(), "`Kinded` is for an enum or a struct"));
        }
    };
    let (mut cases, mut errors) = (Vec::new(), Vec::new());
    for variant in &data.variants {
        match case(input, variant) {
            Ok(case) => cases.push(case),
            Err(error) => errors.push(error),
        }
    }
    super::combined(errors).map(|()| cases)
}

fn case<'a>(input: &DeriveInput, variant: &'a syn::Variant) -> syn::Result<Case<'a>> {
    Options::read(&variant.attrs, &[], &[])?;
    let marked = marked_field(&variant.fields)?;
    let payload = match &variant.fields {
        Fields::Unnamed(fields) if fields.unnamed.len() == 1 && marked.is_none() => {
            Some(&fields.unnamed[0].ty)
        }
        _ => None,
    };
    if let Some(ty) = payload.filter(|ty| is_bare(ty, &input.generics)) {
        return Err(Error::new_spanned(
            ty,
            "a bare type parameter, or a pointer to one, could be another variant's type: wrap it in a type of its own",
        ));
    }
    let (owner, name) = (&input.ident, &variant.ident);
    Ok(Case { name, path: quote!(#owner::#name), marked, payload })
}

fn marked_field(fields: &Fields) -> syn::Result<Option<(Member, &Type)>> {
    let mut marked = None;
    for (field, member) in fields.iter().zip(fields.members()) {
        if let Some(mark) = Options::read(&field.attrs, &[], &["kind"])?.get("kind")
            && marked.replace((member, &field.ty)).is_some()
        {
            return Err(Error::new_spanned(mark, "an earlier field gives the kind: mark only one"));
        }
    }
    Ok(marked)
}

/// For each type that some variants hold, the casts to it. Types are the same if they are spelt alike.
fn casts(input: &DeriveInput, cases: &[Case<'_>]) -> TokenStream {
    let name = &input.ident;
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    let (mut payloads, mut positions) = (Vec::new(), std::collections::HashMap::new());
    for case in cases {
        let Some(written) = case.payload else { continue };
        let ty = without_self(written.to_token_stream(), &quote!(#name #arguments));
        let position = *positions.entry(ty.to_string()).or_insert_with(|| {
            payloads.push((ty, written.span(), Vec::new()));
            payloads.len() - 1
        });
        payloads[position].2.push(&case.path);
    }
    let casts = payloads.into_iter().map(|(ty, span, holders)| {
        let body = quote! {
            match __value {
                #(#holders(__held))|* => __Option::Some(__held),
                _ => __Option::None,
            }
        };
        quote_spanned! {Span::call_site().located_at(span)=>
            #[doc(hidden)]
            impl #generics __kinded::ClassOf<#name #arguments> for #ty #bounds {
                type Sort = __kinded::Held;

                #[inline]
                fn admits(__value: &#name #arguments) -> bool {
                    ::core::matches!(__value, #(#holders(_))|*)
                }

                #[inline]
                fn get<'__v>(__value: &'__v #name #arguments) -> __Option<&'__v Self> {
                    #body
                }

                #[inline]
                fn get_mut<'__v>(__value: &'__v mut #name #arguments) -> __Option<&'__v mut Self> {
                    #body
                }
            }
        }
    });
    casts.collect()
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
