//! Generated types belong to the user's crate, so it may give them methods and impls of its own.
//!
//! A registry that uses only the keys of this release must never gain an item that clashes with one
//! of these, or that is chosen in its place.

/// What each of the user's own items gives, so that a call to any other fails to build.
#[derive(Debug, PartialEq)]
struct Mine;

/// Gives a type one item of each name, as inherent items or through a trait, and calls each.
macro_rules! own_items {
    (inherent $ty:ty = $value:expr; $($method:ident)*) => {{
        #[allow(non_local_definitions)]
        impl $ty {
            const SET: Mine = Mine;
            $(fn $method(&self) -> Mine { Mine })*
        }
        own_items!(call $ty = $value; $($method)*);
    }};
    (by_trait $ty:ty = $value:expr; $($method:ident)*) => {{
        trait Extension {
            const SET: Mine = Mine;
            $(fn $method(&self) -> Mine { Mine })*
        }
        impl Extension for $ty {}
        own_items!(call $ty = $value; $($method)*);
    }};
    (call $ty:ty = $value:expr; $($method:ident)*) => {
        let value: $ty = $value;
        assert_eq!(<$ty>::SET, Mine);
        $(assert_eq!(value.$method(), Mine);)*
    };
}

macro_rules! on_every_type {
    ($how:ident) => {
        own_items!($how Config = Config::default();
            adopt apply_preset warnings covers values_eq values_fingerprint
            merge iter iter_set value set_value to_text to_toml);
        own_items!($how func::Attrs = func::Attrs::default();
            adopt apply_preset warnings covers values_eq values_fingerprint to_text to_toml);
        own_items!($how chip::Attrs = chip::Attrs::default();
            adopt apply_preset warnings covers values_eq values_fingerprint);
        own_items!($how op::Attrs = op::Attrs::default();
            adopt apply_preset warnings covers values_eq values_fingerprint);
        own_items!($how Attr = Attr::Width; attrs members merge merge_policy formula code index);
        own_items!($how Target = Target::Audio; attrs presets code index);
        own_items!($how Pass = Pass::Emit; attrs after before);
        own_items!($how Pipeline = Pipeline::Compile; attrs);
        own_items!($how Unit = Unit::Mul; attrs implies conflicts implied_by_all merge all index);
        own_items!($how Rounding = Rounding::Zero; attrs is_in implies);
        own_items!($how Op = Op::Add; column is_in code);
        own_items!($how MemoryOp = MemoryOp::Load; set_of is_in);
    };
}

mod inherent {
    use std::fmt::{self, Display};
    use std::ops::{BitOr, Index, Not};
    use std::str::FromStr;

    use attrium::{Error, Set, Value};

    use super::Mine;

    attrium::registry!("registries/dsp/registry.toml");

    /// These stand in the same module as the generated items.
    struct Preset;
    struct Store;
    struct Formula;

    #[test]
    fn methods_and_types() {
        on_every_type!(inherent);
        let _ = (Preset, Store, Formula);
    }

    impl Display for Config {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "mine: {}", self.func)
        }
    }

    impl FromStr for Config {
        type Err = Error;

        fn from_str(text: &str) -> Result<Self, Error> {
            let mut config = Self::default();
            config.apply(text)?;
            Ok(config)
        }
    }

    impl FromStr for func::Attrs {
        type Err = Error;

        fn from_str(text: &str) -> Result<Self, Error> {
            Ok(Config::from_str(text)?.func)
        }
    }

    impl From<Target> for Config {
        fn from(target: Target) -> Self {
            Self::for_target(target)
        }
    }

    impl AsRef<func::Attrs> for Config {
        fn as_ref(&self) -> &func::Attrs {
            &self.func
        }
    }

    impl Index<Attr> for Config {
        type Output = bool;

        fn index(&self, _: Attr) -> &bool {
            &true
        }
    }

    impl IntoIterator for &Config {
        type Item = (Attr, Value);
        type IntoIter = std::vec::IntoIter<Self::Item>;

        fn into_iter(self) -> Self::IntoIter {
            self.func.iter_set().collect::<Vec<_>>().into_iter()
        }
    }

    impl IntoIterator for &func::Attrs {
        type Item = (Attr, Value);
        type IntoIter = std::vec::IntoIter<Self::Item>;

        fn into_iter(self) -> Self::IntoIter {
            self.iter_set().collect::<Vec<_>>().into_iter()
        }
    }

    #[allow(clippy::derivable_impls)]
    impl Default for Target {
        fn default() -> Self {
            Self::Radar
        }
    }

    impl BitOr for Unit {
        type Output = Set<Self>;

        fn bitor(self, other: Self) -> Set<Self> {
            Self::set_of(&[self, other])
        }
    }

    impl Not for Unit {
        type Output = bool;

        fn not(self) -> bool {
            false
        }
    }

    #[test]
    fn standard_traits() {
        let config: Config = "Traps".parse().unwrap();
        assert_eq!(config.to_string(), "mine: Traps");
        assert_eq!(config.as_ref(), &func::Attrs::from_str("Traps").unwrap());
        assert!(config.into_iter().eq(&config.func));
        assert_eq!((config[Attr::Traps], !Unit::Mul), (true, false));
        assert_eq!(Config::from(Target::default()).target(), Some(Target::Radar));
        assert_eq!((Unit::Mul | Unit::Fpu).len(), 2);
    }
}

/// A new inherent method would be chosen over a trait's without any clash.
mod by_trait {
    use super::Mine;
    use crate::dsp::*;

    #[test]
    fn methods() {
        on_every_type!(by_trait);
    }
}

mod in_definitions {
    attrium::registry!("registries/plain.toml");

    #[test]
    fn names() {
        let mut config = Config::default();
        config.apply("Preset=SET, presets={where}, formula=3, columns, extend=x").unwrap();
        assert_eq!(config.get(attr::PRESET), Preset::from(Only::SET));
        assert_eq!(config.get(attr::PRESETS), Store::set_of(&[Store::Where]));
        assert_eq!((config.attr.get(attr::FORMULA), Store::SET.name()), (3, "SET"));
        assert!(Target::ALL.is_empty() && Pass::ALL.is_empty() && Pipeline::ALL.is_empty());
    }
}
