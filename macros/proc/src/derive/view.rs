//! `derive(View)`. It reads the struct, and leaves the code to `__view!`, in the crate `attrium`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Field, GenericParam, Generics, Path, Type};

use super::options::Options;

pub(super) fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let Data::Struct(data) = &input.data else {
        return Err(Error::new(input.ident.span(), "a view is a struct"));
    };
    let options = Options::read(&input.attrs, &["config", "scope", "crate"], &["exhaustive"])?;
    let (attrium, config) = (options.attrium(), options.require("config", "Config", &input.ident)?);
    let scope = options.get("scope").map(Path::to_token_stream).or_else(|| module_of_store(config));
    let scope = scope.as_ref();
    let view = quote!(#attrium::__private::call::view);

    let (mut fields, mut skipped, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for (field, member) in data.fields.iter().zip(data.fields.members()) {
        let ty = &field.ty;
        match binding(field, scope) {
            Ok(Some((kind, binding))) => {
                let constant = format_ident!("__ATTRIUM_{}", fields.len());
                let attributes = input.attrs.iter().chain(&field.attrs);
                let allowed = attributes.filter(|one| one.path().is_ident("allow"));
                fields.push(quote!(#(#allowed)* #constant #member: #kind<#ty> = #binding;));
            }
            Ok(None) => skipped.push(quote!(#member = #view::skipped::<#ty>();)),
            Err(error) => errors.push(error),
        }
    }
    let exhaustive = options.get("exhaustive");
    if let (Some(exhaustive), None) = (exhaustive, scope) {
        let message = "`exhaustive` needs a `scope`, whose attributes the struct must have";
        errors.push(Error::new_spanned(exhaustive, message));
    }
    super::combined(errors)?;

    let name = &input.ident;
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    // A view of a store can also be read from a `Config` that has the store, and written to one.
    let (source_generics, source, sink) = if is_store(config) {
        let holder = quote!(#attrium::Holds<#config>);
        (with_parameter(&input.generics, &quote!(__H: #holder)), quote!(__H), quote!(impl #holder))
    } else {
        (quote!(#generics), quote!(#config), quote!(#config))
    };

    let (mut check_now, mut check_on_use) = (None, None);
    if let (Some(exhaustive), Some(scope)) = (exhaustive, scope) {
        let check = |ty: TokenStream| {
            quote_spanned! {at(exhaustive)=> {
                use #view as __view;
                __view::require_every_attribute::<#scope::Attrs>(<#ty as __view::View>::SHOWN)
            }}
        };
        // A free constant can't name a struct's parameters, so there the check waits for a use.
        if input.generics.params.iter().all(|it| matches!(it, GenericParam::Lifetime(_))) {
            let lifetimes = input.generics.lifetimes().map(|_| quote!('static));
            let check = check(quote!(#name<#(#lifetimes),*>));
            check_now = Some(quote!(const _: () = #check;));
        } else {
            let check = check(quote!(Self));
            check_on_use = Some(quote!(check #check));
        }
    }
    Ok(quote! {
        #attrium::__private::view! {
            impl [#generics] #name #arguments [#bounds] over #config,
            from [#source_generics] #source, to #sink;
            fields { #(#fields)* }
            skipped { #(#skipped)* }
            #check_on_use
        }
        #check_now
    })
}

/// Where an error about generated code should point.
fn at(tokens: &impl Spanned) -> Span {
    Span::call_site().located_at(tokens.span())
}

fn is_store(config: &Path) -> bool {
    config.segments.last().is_some_and(|last| last.ident == "Attrs")
}

/// `kernel`, if `config` is `kernel::Attrs`.
fn module_of_store(config: &Path) -> Option<TokenStream> {
    let len = config.segments.len().checked_sub(1).filter(|&len| len > 0 && is_store(config))?;
    let (root, segments) = (&config.leading_colon, config.segments.iter().take(len));
    Some(quote!(#root #(#segments)::*))
}

/// The parameters of an `impl` for a type with these generics, and one more.
fn with_parameter(generics: &Generics, parameter: &TokenStream) -> TokenStream {
    let mut own = Vec::from_iter(generics.split_for_impl().0.into_token_stream());
    // That takes off the closing bracket.
    match own.pop() {
        None => quote!(<#parameter>),
        Some(_) if generics.params.trailing_punct() => quote!(#(#own)* #parameter>),
        Some(_) => quote!(#(#own)*, #parameter>),
    }
}

/// The type and the value of the constant that ties a field to its attribute, or `None` if the
/// field is skipped.
fn binding(
    field: &Field,
    scope: Option<&TokenStream>,
) -> syn::Result<Option<(TokenStream, TokenStream)>> {
    let options = Options::read(&field.attrs, &["key", "has", "with"], &["skip", "flatten"])?;
    options.refuse_beside("skip", &["key", "has", "with", "flatten"], "is skipped")?;
    options.refuse_beside("flatten", &["key", "has", "with"], "is flattened")?;
    options.refuse_beside("has", &["with"], "shows one member")?;
    if options.get("skip").is_some() || is_phantom(&field.ty) {
        return Ok(None);
    }
    let (ty, at_type) = (&field.ty, at(&field.ty));
    if options.get("flatten").is_some() {
        return Ok(Some((
            quote!(Flattened),
            quote_spanned!(at_type=> __view::flatten::<_, #ty>()),
        )));
    }
    let key = key(field, options.get("key"), scope)?;
    let binding = match (options.get("has"), options.get("with")) {
        (Some(member), _) => quote_spanned!(at_type=> __view::bind_member(&(#key, #member))),
        (_, Some(module)) => {
            let functions = quote_spanned! {at(module)=>
                |__store, __key| #module::read(__view::argument(__store, __key)),
                |__field| __view::written(#module::write(__field))
            };
            quote_spanned!(at_type=> __view::bind_with(&__view::Converted::new(#key, #functions)))
        }
        (None, None) => quote_spanned!(at_type=> __view::bind(&#key)),
    };
    Ok(Some((quote!(Binding), binding)))
}

fn key(
    field: &Field,
    given: Option<&Path>,
    scope: Option<&TokenStream>,
) -> syn::Result<TokenStream> {
    match (given, scope, &field.ident) {
        (Some(key), ..) => Ok(key.to_token_stream()),
        (None, Some(scope), Some(name)) => {
            let key = attrium_codegen::ident::key(&name.unraw().to_string());
            if key.is_empty() {
                let message = "this name gives no key: add `#[attrium(key = ..)]`";
                return Err(Error::new(name.span(), message));
            }
            let key = Ident::new(&key, name.span());
            Ok(quote!(#scope::#key))
        }
        (None, None, Some(name)) => {
            let message = "this field needs `#[attrium(key = ..)]`, or its struct needs a `scope`";
            Err(Error::new(name.span(), message))
        }
        (None, _, None) => {
            Err(Error::new_spanned(&field.ty, "a field with no name needs `#[attrium(key = ..)]`"))
        }
    }
}

/// A marker for the struct's generic parameters is no attribute.
fn is_phantom(ty: &Type) -> bool {
    matches!(ty, Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == "PhantomData"))
}
