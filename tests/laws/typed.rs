//! The calls that name a registry's own types, behind one trait.

use attrium::{Configuration, Error, Store};
use attrium_tests::mixed::Val;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The attributes that are written through their keys.
pub(crate) const KEYS: [&str; 8] =
    ["Features", "Threads", "Name", "Opt", "Regs", "FastMath", "Unroll", "Label"];

#[derive(Clone, Copy, Debug)]
pub(crate) enum KeyCall {
    Set,
    SetDefault,
    Unset,
}

/// The fields of each registry's view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fields {
    pub(crate) atomics: bool,
    pub(crate) int64: bool,
    pub(crate) opt: u8,
    pub(crate) regs: Option<u8>,
    pub(crate) fast_math: bool,
    pub(crate) unroll: u8,
    /// It shows a `formula`.
    pub(crate) total: u8,
}

/// Shows a `u8` as a `u64`.
pub(crate) mod wide {
    pub(crate) fn read(value: u8) -> u64 {
        value.into()
    }

    pub(crate) fn write(&field: &u64) -> Result<u8, std::num::TryFromIntError> {
        field.try_into()
    }
}

pub(crate) trait Typed: Configuration + Store + Serialize + DeserializeOwned {
    fn start(has_target: bool) -> Self;
    fn call_key(&mut self, call: KeyCall, name: &str, value: &Val) -> Result<(), Error>;
    /// `set` with an array of two members.
    fn set_members(&mut self, members: [usize; 2]) -> Result<(), Error>;
    fn preset(&mut self, position: usize) -> Result<(), Error>;
    /// Applies `text` to the store of one scope, through `edit`.
    fn edit_store(&mut self, scope: usize, text: &str) -> Result<(), Error>;
    /// Replaces the kernel's store with that of `other`, through `edit`.
    fn take_kernel(&mut self, other: &Self) -> Result<(), Error>;
    /// Whether its kernel's store, once it has adopted the device's of `other`, is `expected`'s.
    fn adopts_as(&self, other: &Self, expected: &Self) -> Result<bool, Error>;
    fn write_view(&mut self, fields: Fields) -> Result<(), Error>;
    fn edit_view(&mut self, fields: Fields) -> Result<(), Error>;
    /// The text of each store's values, with whether each is set.
    fn contents(&self) -> Vec<(String, bool)>;
    fn check(&self) -> Result<(), Error>;
    /// Whether the pipeline's one step runs.
    fn spills(&self) -> Result<bool, Error>;
    /// Asserts that each lone store reads back equal from each format.
    fn assert_stores_read_back(&self);
}

/// Implements [`Typed`] for the `Config` beside it, and tests that.
macro_rules! laws {
    ($seed:literal) => {
        use attrium::{Error, Store};
        use attrium_tests::mixed::Val;

        use $crate::typed::{Fields, KeyCall};

        #[test]
        fn every_operation_keeps_every_law() {
            $crate::run::<Config>($seed);
        }

        #[derive(attrium::View)]
        #[attrium(config = Config, scope = kernel)]
        struct Options {
            #[attrium(key = device::FEATURES, has = Feature::Atomics)]
            atomics: bool,
            #[attrium(key = device::FEATURES, has = Feature::Int64)]
            int64: bool,
            opt: u8,
            regs: Option<u8>,
            fast_math: bool,
            unroll: u8,
            total: u8,
        }

        /// The same fields, with some in a view of the lone store, and one of a type of its own.
        #[derive(attrium::View)]
        #[attrium(config = Config)]
        struct Nested {
            #[attrium(key = device::FEATURES, has = Feature::Atomics)]
            atomics: bool,
            #[attrium(key = device::FEATURES, has = Feature::Int64)]
            int64: bool,
            #[attrium(flatten)]
            kernel: KernelOptions,
        }

        #[derive(attrium::View)]
        #[attrium(config = kernel::Attrs)]
        struct KernelOptions {
            opt: u8,
            #[attrium(with = crate::typed::wide)]
            regs: Option<u64>,
            fast_math: bool,
            #[attrium(with = crate::typed::wide)]
            unroll: u64,
            #[attrium(with = crate::typed::wide)]
            total: u64,
        }

        fn nested(fields: Fields) -> Nested {
            let Fields { atomics, int64, opt, regs, fast_math, unroll, total } = fields;
            let (regs, unroll, total) = (regs.map(u64::from), unroll.into(), total.into());
            Nested { atomics, int64, kernel: KernelOptions { opt, regs, fast_math, unroll, total } }
        }

        fn options(fields: Fields) -> Options {
            let Fields { atomics, int64, opt, regs, fast_math, unroll, total } = fields;
            Options { atomics, int64, opt, regs, fast_math, unroll, total }
        }

        impl $crate::typed::Typed for Config {
            fn start(has_target: bool) -> Self {
                if has_target { Self::for_target(Target::Chip) } else { Self::default() }
            }

            fn call_key(&mut self, call: KeyCall, name: &str, value: &Val) -> Result<(), Error> {
                macro_rules! call {
                    ($key:expr, $value:expr) => {
                        match call {
                            KeyCall::Set => self.set($key, $value),
                            KeyCall::SetDefault => self.set_default($key, $value),
                            KeyCall::Unset => self.unset($key),
                        }
                    };
                }
                match (name, value) {
                    ("Features", &Val::Int(bits)) => {
                        let members = Feature::ALL.iter().filter(|&&it| bits >> it as u8 & 1 != 0);
                        call!(device::FEATURES, attrium::Set::from_iter(members.copied()))
                    }
                    ("Threads", &Val::Int(number)) => call!(device::THREADS, number as u8),
                    ("Name", Val::Text(text)) => call!(device::NAME, text),
                    ("Opt", &Val::Int(number)) => call!(kernel::OPT, number as u8),
                    ("Regs", &Val::Int(number)) => call!(kernel::REGS, number as u8),
                    ("FastMath", &Val::Int(truth)) => call!(kernel::FAST_MATH, truth != 0),
                    ("Unroll", &Val::Int(number)) => call!(kernel::UNROLL, number as u8),
                    ("Label", Val::Text(text)) => call!(kernel::LABEL, text),
                    _ => panic!("{name} has no key here"),
                }
            }

            fn set_members(&mut self, members: [usize; 2]) -> Result<(), Error> {
                self.set(device::FEATURES, members.map(|at| Feature::ALL[at]))
            }

            fn preset(&mut self, position: usize) -> Result<(), Error> {
                self.apply_preset([Preset::Base, Preset::Tuned][position])
            }

            fn edit_store(&mut self, scope: usize, text: &str) -> Result<(), Error> {
                match scope {
                    0 => self.edit(|store: &mut device::Attrs| store.apply(text).map(drop)),
                    1 => self.edit(|store: &mut kernel::Attrs| store.apply(text).map(drop)),
                    _ => self.edit(|store: &mut block::Attrs| store.apply(text).map(drop)),
                }
            }

            fn take_kernel(&mut self, other: &Self) -> Result<(), Error> {
                self.edit(|store: &mut kernel::Attrs| {
                    store.clone_from(&other.kernel);
                    Ok(())
                })
            }

            fn adopts_as(&self, other: &Self, expected: &Self) -> Result<bool, Error> {
                let mut kernel = self.kernel.clone();
                let adopted = kernel.adopt(&other.device);
                assert!(adopted.is_ok() || kernel == self.kernel);
                adopted.map(|()| kernel == expected.kernel)
            }

            fn write_view(&mut self, fields: Fields) -> Result<(), Error> {
                let mut other = self.clone();
                let written = options(fields).write_to(self);
                assert_eq!(nested(fields).write_to(&mut other).is_ok(), written.is_ok());
                assert_eq!(other, *self);
                written
            }

            fn edit_view(&mut self, fields: Fields) -> Result<(), Error> {
                let mut other = self.clone();
                let written = self.edit(|lent: &mut Options| {
                    *lent = options(fields);
                    Ok(())
                });
                let as_nested = other.edit(|lent: &mut Nested| {
                    *lent = nested(fields);
                    Ok(())
                });
                assert_eq!((as_nested.is_ok(), &other), (written.is_ok(), &*self));
                written
            }

            fn contents(&self) -> Vec<(String, bool)> {
                fn of(store: &impl Store) -> Vec<(String, bool)> {
                    let is_set = |attr| store.iter_set().any(|(set, _)| set == attr);
                    let items = store.iter();
                    items.map(|(attr, value)| (format!("{attr}={value}"), is_set(attr))).collect()
                }
                [of(&self.device), of(&self.kernel), of(&self.block)].concat()
            }

            fn check(&self) -> Result<(), Error> {
                self.validate()
            }

            fn spills(&self) -> Result<bool, Error> {
                Ok(!Pipeline::Compile.steps(self)?.is_empty())
            }

            fn assert_stores_read_back(&self) {
                $crate::assert_reads_back(&self.device);
                $crate::assert_reads_back(&self.kernel);
                $crate::assert_reads_back(&self.block);
            }
        }
    };
}
