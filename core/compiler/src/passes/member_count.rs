//! A limit for passes that write code for each member of a type. Nested structs multiply members,
//! so a few lines could ask for more code than memory holds.

use crate::Diagnostic;
use crate::ir::{InstructionId, Module, TypeId};

const MAX_MEMBERS: u32 = 1 << 18;

/// The members that one pass has written code for.
#[derive(Default)]
pub(super) struct MemberCount(u32);

impl MemberCount {
    pub(super) fn add(
        &mut self,
        module: &Module,
        ty: TypeId,
        cause: InstructionId,
    ) -> Result<(), Diagnostic> {
        self.0 = self.0.saturating_add(module.types.facts(ty).leaves);
        if self.0 > MAX_MEMBERS {
            let fault =
                format!("more members are copied or zeroed than the limit of {MAX_MEMBERS}");
            return Err(Diagnostic::error(fault).at(module[cause].span));
        }
        Ok(())
    }
}
