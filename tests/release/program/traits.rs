//! The standard traits that each type has. These are checked when the test is built.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::iter::FusedIterator;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use attrium::{
    ConfigArgs, Configuration, Contract, Error, Explanation, Fault, FaultKind, Key, Loaded, Loader,
    Set, SetIter, Step, Value, Warning,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::dsp::{Attr, Config, MemoryOp, Op, Pass, Pipeline, Shape, Target, Unit, func, op};

macro_rules! implement {
    ($($ty:ty),*: $($bounds:tt)*) => {{
        fn check<T: $($bounds)*>() {}
        $(check::<$ty>();)*
    }};
}

#[test]
fn types_keep_their_traits() {
    implement!(
        Attr, Target, Pass, Pipeline, Op, MemoryOp, Unit, Set<Unit>, SetIter<Unit>, Config,
        func::Attrs, op::Attrs, Key<func::Attrs, String>, Step<Pass>, Contract<Shape>, Error, Fault,
        FaultKind, Warning, Value, Explanation, Loaded<Config>, ConfigArgs<Config>:
        Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static
    );
    implement!(
        Attr, Target, Pass, Pipeline, Op, MemoryOp, Unit:
        Copy + Ord + Hash + Display + FromStr<Err = Error> + Serialize + DeserializeOwned
    );
    implement!(
        Config, func::Attrs, op::Attrs, Set<Unit>:
        Default + Eq + Hash + Serialize + DeserializeOwned
    );
    implement!(Set<Unit>, Key<func::Attrs, String>, Step<Pass>, Contract<Shape>, FaultKind: Copy);
    implement!(Error, Fault, Warning, Value, Explanation: Eq + Display);
    implement!(FaultKind, Value: Eq + Hash);
    implement!(Step<Pass>: Eq);
    implement!(SetIter<Unit>: ExactSizeIterator<Item = Unit> + FusedIterator);
    implement!(Loader<'_, Config>: Debug + Default);
    implement!(ConfigArgs<Config>: clap::Args + Default);
    implement!(Config: Configuration);
}

#[test]
fn configuration_brings_its_traits_with_it() {
    fn check<C: Configuration>() {
        fn needs<T: Clone + Default + Eq + Hash + Debug + Send + Sync + 'static>(_: T) {}
        needs(ConfigArgs::<C>::default().loader().load().unwrap().into_config());
    }
    check::<Config>();
}
