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
///
/// It gives `From<&Config>`, `write_to`, and `READS`, the attributes that the struct depends on.
/// A field has its attribute's type, or `Option` of it, which is `None` unless the attribute is set.
///
/// | `#[attrium(..)]` | On | Means |
/// |---|---|---|
/// | `config = Config` | the struct | the registry's `Config` |
/// | `scope = kernel` | the struct | a field `num_grf` is `kernel::NUM_GRF` |
/// | `crate = path` | the struct | where `attrium` is, if it is renamed |
/// | `key = device::GRF_SIZE` | a field | its attribute |
/// | `has = Feature::Fp64` | a `bool` field | whether its attribute, a set, has this member |
/// | `skip` | a field | it is no attribute, and starts as its `Default` |
///
/// ```
/// use attrium_defs::{Config, Feature, Target, device, kernel};
///
/// #[derive(attrium::View)]
/// #[attrium(config = Config, scope = kernel)]
/// struct Options {
///     num_grf: i32,
///     simd_size: Option<i32>,
///     #[attrium(key = device::FEATURES, has = Feature::Fp64)]
///     doubles: bool,
/// }
///
/// let mut config = Config::for_target(Target::Pvc);
/// let mut options = Options::from(&config);
/// assert!(options.doubles && options.simd_size.is_none());
/// options.num_grf = 256;
/// options.write_to(&mut config)?;
/// # Ok::<(), attrium::Error>(())
/// ```
#[proc_macro_derive(View, attributes(attrium))]
pub fn view(input: TokenStream) -> TokenStream {
    view::expand(&parse_macro_input!(input as DeriveInput))
        .unwrap_or_else(Error::into_compile_error)
        .into()
}

/// Gives an enum with one variant for each kind `kind`, `isa`, `dyn_cast` and `cast`.
///
/// `#[attrium(kind = ..)]` names a generated enum, and `crate = path` says where `attrium` is if it
/// is renamed. Each variant is named after its kind, and holds one type that no other holds.
/// `isa` takes such a type or a subset of the kinds.
///
/// ```
/// use attrium_defs::{MLValueKind, ValueKind};
///
/// struct BlockArgument;
/// struct Parameter(usize);
/// # struct InstResult; struct StmtResult; struct Carried;
///
/// #[derive(attrium::Kinded)]
/// #[attrium(kind = ValueKind)]
/// enum Value {
///     BBArgument(BlockArgument),
///     InstResult(InstResult),
///     MLFuncArgument(Parameter),
///     StmtResult(StmtResult),
///     ForStmt(Carried),
/// }
///
/// let value = Value::MLFuncArgument(Parameter(2));
/// assert!(value.isa::<MLValueKind>() && !value.isa::<BlockArgument>());
/// assert_eq!(value.cast::<Parameter>().0, 2);
/// ```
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
