//! The callbacks through which a driver watches the passes.

use attrium_defs::Pass;

use super::Module;
use crate::Error;

pub(super) type DumpHook = Box<dyn Fn(Pass, &Module) + Send + Sync>;
pub(super) type InternalErrorHook = Box<dyn Fn(&Error) + Send + Sync>;

impl Module {
    /// Has `dump` called with the module after each pass.
    pub fn dump_after_each_pass(&mut self, dump: impl Fn(Pass, &Module) + Send + Sync + 'static) {
        self.dump = Some(Box::new(dump));
    }

    /// Has `report` called with each internal compiler error, before the error is returned.
    pub fn on_internal_error(&mut self, report: impl Fn(&Error) + Send + Sync + 'static) {
        self.internal_error = Some(Box::new(report));
    }
}
