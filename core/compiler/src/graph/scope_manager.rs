//! rocRoller's `ScopeManager`: which scope releases which register.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// A register was added, or a frame popped, with no frame on the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the scope manager has no frame")]
#[non_exhaustive]
pub struct EmptyStack;

/// A stack of frames, each holding the registers that one scope will release.
///
/// ```
/// use attrium_compiler::graph::ScopeManager;
///
/// let mut scopes = ScopeManager::new();
/// scopes.push();
/// scopes.add("outer")?;
/// scopes.push();
/// scopes.add("outer")?; // A frame has it already, so nothing happens.
/// scopes.add("inner")?;
/// assert_eq!(scopes.pop()?, ["inner"]);
/// assert_eq!(scopes.pop()?, ["outer"]);
/// assert!(scopes.pop().is_err() && scopes.add("late").is_err());
/// # Ok::<(), attrium_compiler::graph::EmptyStack>(())
/// ```
#[derive(Clone, Debug)]
pub struct ScopeManager<R> {
    /// The registers of all frames, the top frame's last.
    live: IndexSet<R, FxBuildHasher>,
    /// Where each frame starts in `live`.
    frames: Vec<usize>,
}

impl<R> Default for ScopeManager<R> {
    fn default() -> Self {
        Self { live: IndexSet::default(), frames: Vec::new() }
    }
}

impl<R: Hash + Eq> ScopeManager<R> {
    /// A stack with no frames.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts a frame.
    pub fn push(&mut self) {
        self.frames.push(self.live.len());
    }

    /// Puts a register in the top frame, unless a frame has it. Says whether it is new.
    ///
    /// # Errors
    /// If there is no frame.
    pub fn add(&mut self, register: R) -> Result<bool, EmptyStack> {
        self.frames.last().ok_or(EmptyStack)?;
        Ok(self.live.insert(register))
    }

    /// Ends the top frame, and returns the registers that it releases, oldest first.
    ///
    /// # Errors
    /// If there is no frame.
    pub fn pop(&mut self) -> Result<Vec<R>, EmptyStack> {
        let start = self.frames.pop().ok_or(EmptyStack)?;
        Ok(self.live.drain(start..).collect())
    }

    /// The registers of all frames, oldest first.
    pub fn live(&self) -> impl Iterator<Item = &R> {
        self.live.iter()
    }
}
