//! The procedural macros of attrium.
//!
//! This crate is internal, and any release may change it. Depend on `attrium`.

#![forbid(unsafe_code)]

#[cfg(feature = "derive")]
mod derive;
mod registry;

use proc_macro::TokenStream;

/// What `attrium::registry!` calls, with the path of that crate and then its own input.
#[proc_macro]
pub fn registry(input: TokenStream) -> TokenStream {
    registry::expand(input.into()).into()
}

/// Reads a struct of options from a `Config` or a store, and writes it back.
///
/// It gives `From<&Config>`, `write_to`, and `READS`, the attributes that the struct depends on.
/// A field has its attribute's type, or `Option` of it, which is `None` unless the attribute is set.
///
/// | `#[attrium(..)]` | On | Means |
/// |---|---|---|
/// | `config = Config` | the struct | what it shows: the registry's `Config`, or a store such as `kernel::Attrs` |
/// | `scope = kernel` | the struct | a field `num_grf` is `kernel::NUM_GRF`; a view of a store needs none |
/// | `exhaustive` | the struct | it doesn't compile unless it has every attribute of its scope |
/// | `crate = path` | the struct | where `attrium` is, if it is renamed |
/// | `key = device::GRF_SIZE` | a field | its attribute |
/// | `has = Feature::Fp64` | a `bool` field | whether its attribute, a set, has this member |
/// | `with = module` | a field | it has a type of its own, through `module::read(value)` and the fallible `module::write(&field)` |
/// | `flatten` | a field | it is another view, of the same `config` or of a store in that |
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
#[cfg(feature = "derive")]
#[proc_macro_derive(View, attributes(attrium))]
pub fn view(input: TokenStream) -> TokenStream {
    derive::view(input.into()).into()
}

/// Gives an enum or a struct the methods `kind`, `isa`, `dyn_cast` and `cast`.
///
/// `#[attrium(kind = ..)]` names a generated enum, and `crate = path` says where `attrium` is if it
/// is renamed. Each variant is named after its kind, or has a field marked `#[attrium(kind)]` that
/// gives it. A struct needs such a field.
///
/// A variant that holds one unnamed field can be cast to that field's type, which several may share.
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
#[cfg(feature = "derive")]
#[proc_macro_derive(Kinded, attributes(attrium))]
pub fn kinded(input: TokenStream) -> TokenStream {
    derive::kinded(input.into()).into()
}
