//! `derive(View)`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Field, Member, Path, Type};

use super::options::Options;

pub(super) fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let Data::Struct(data) = &input.data else {
        return Err(Error::new(input.ident.span(), "a view is a struct"));
    };
    let options = Options::read(&input.attrs, &["config", "scope", "crate"], &[])?;
    let (attrium, config) = (options.attrium(), options.require("config", "Config", &input.ident)?);

    let (mut bound, mut skipped, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for (field, member) in data.fields.iter().zip(data.fields.members()) {
        match binding(field, options.get("scope")) {
            Ok(Some(binding)) => bound.push((member, field, binding)),
            Ok(None) => skipped.push(member),
            Err(error) => errors.push(error),
        }
    }
    super::combined(errors)?;

    let members: Vec<&Member> = bound.iter().map(|field| &field.0).collect();
    let constants: Vec<_> = (0..bound.len()).map(|at| format_ident!("__ATTRIUM_{at}")).collect();
    let bindings = bound.iter().zip(&constants).map(|((_, field, binding), constant)| {
        let attributes = input.attrs.iter().chain(&field.attrs);
        let (allowances, ty) = (attributes.filter(|one| one.path().is_ident("allow")), &field.ty);
        quote!(#(#allowances)* const #constant: __view::Binding<#config, #ty> = #binding;)
    });
    let field_names = members.iter().map(|member| match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(position) => position.index.to_string(),
    });
    let (name, len) = (&input.ident, bound.len());
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    let attr = quote!(<#config as #attrium::__private::Generated>::Attr);
    Ok(quote! {
        const _: () = {
            use #attrium::__private::call::view as __view;

            #[automatically_derived]
            impl #generics ::core::convert::From<&#config> for #name #arguments #bounds {
                #[inline]
                fn from(__config: &#config) -> Self {
                    Self {
                        #(#members: Self::#constants.read(__config),)*
                        #(#skipped: ::core::default::Default::default(),)*
                    }
                }
            }

            #[automatically_derived]
            impl #generics __view::Fields<#config> for #name #arguments #bounds {
                #[inline]
                fn visit(&self, __visitor: &mut impl __view::Visitor<#config>) {
                    #(__visitor.field(#field_names, &Self::#constants, &self.#members);)*
                }
            }

            #[automatically_derived]
            impl #generics #attrium::__private::Editable<#config> for #name #arguments #bounds {
                #[inline]
                fn lend(__config: &#config) -> Self {
                    <Self as ::core::convert::From<&#config>>::from(__config)
                }

                #[inline]
                fn give_back(self, __config: &mut #config) -> ::core::result::Result<(), #attrium::Error> {
                    __view::write(&self, __config, __view::Checked::Written)
                }
            }

            impl #generics #name #arguments #bounds {
                #(#bindings)*

                const __ATTRIUM_READS: &'static __view::Reads<#attr, #len> =
                    &__view::Reads::new([#(Self::#constants.attr()),*], [#(Self::#constants.id()),*]);

                /// The attributes that it reads, each once.
                pub const READS: &'static [#attr] = Self::__ATTRIUM_READS.as_slice();

                /// Writes, in order, the fields that differ from the configuration.
                ///
                /// # Errors
                ///
                /// A field is outside its attribute's limits or would not read back as it is
                /// written, or a formula would fail. Nothing changes.
                pub fn write_to(&self, config: &mut #config) -> ::core::result::Result<(), #attrium::Error> {
                    __view::write(self, config, __view::Checked::All)
                }
            }
        };
    })
}

/// The expression that ties a field to its attribute, or `None` if the field is skipped.
fn binding(field: &Field, scope: Option<&Path>) -> syn::Result<Option<TokenStream>> {
    let options = Options::read(&field.attrs, &["key", "has"], &["skip"])?;
    if let (Some(skip), Some(_)) = (options.get("skip"), options.get("key").or(options.get("has")))
    {
        return Err(Error::new_spanned(skip, "a field that is skipped has no `key` or `has`"));
    }
    if options.get("skip").is_some() || is_phantom(&field.ty) {
        return Ok(None);
    }
    let key = match (options.get("key"), scope, &field.ident) {
        (Some(key), ..) => key.to_token_stream(),
        (None, Some(scope), Some(name)) => {
            let key = attrium_codegen::ident::key(&name.unraw().to_string());
            if key.is_empty() {
                return Err(Error::new(
                    name.span(),
                    "this name gives no key: add `#[attrium(key = ..)]`",
                ));
            }
            let key = Ident::new(&key, name.span());
            quote!(#scope::#key)
        }
        (None, None, Some(name)) => {
            let message = "this field needs `#[attrium(key = ..)]`, or its struct needs a `scope`";
            return Err(Error::new(name.span(), message));
        }
        (None, _, None) => {
            return Err(Error::new_spanned(
                &field.ty,
                "a field with no name needs `#[attrium(key = ..)]`",
            ));
        }
    };
    let at_type = Span::call_site().located_at(field.ty.span());
    Ok(Some(match options.get("has") {
        Some(member) => quote_spanned!(at_type=> __view::bind_member(#key, &#member)),
        None => quote_spanned!(at_type=> __view::bind(#key)),
    }))
}

/// A marker for the struct's generic parameters is no attribute.
fn is_phantom(ty: &Type) -> bool {
    matches!(ty, Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == "PhantomData"))
}
