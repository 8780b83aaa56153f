//! All that ties the code generator to attrium. It names no attribute.

use std::any::Any;

use attrium::{Error, Setting, Settings};

attrium::registry!("examples/codegen/settings.toml");

pub(crate) use {riscv::Attrs as RiscvFlags, shared::Attrs as Flags, x86::Attrs as X86Flags};

/// Changes the flags of any back end, by name.
pub(crate) struct Builder(Box<dyn Settings>);

impl Builder {
    pub(crate) fn new(flags: impl Settings) -> Self {
        Self(Box::new(flags))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &'static Setting> {
        self.0.attributes().iter().chain(self.0.presets())
    }

    pub(crate) fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        self.0.set_by_name(name, value).map(drop)
    }

    pub(crate) fn enable(&mut self, name: &str) -> Result<(), Error> {
        self.0.enable_by_name(name).map(drop)
    }

    pub(crate) fn finish<F: Settings>(self) -> F {
        *(self.0 as Box<dyn Any>).downcast().expect("a back end finishes its own builder")
    }
}
