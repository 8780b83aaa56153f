//! Questions about every configuration, which a SAT solver answers.
//!
//! A [`Space`] encodes some attributes, and all that constrains them, as a [`Circuit`]. A [`Solver`]
//! finds inputs of the circuit that make some of its bits true. A [`Start`] turns such inputs into
//! text, which the engine replays before anyone is shown it.

mod circuit;
mod components;
mod example;
mod expression;
mod held;
mod integer;
mod solver;
mod space;
mod start;

pub use circuit::{Bit, Circuit, Model};
pub use components::{Component, Components};
pub use example::Reach;
pub use expression::{Outcome, StepBits};
pub use held::{Held, Reader, Scalar};
pub use integer::Integer;
pub use solver::{Answer, Effort, Solver, Undecided};
pub use space::{Constraint, Space, State};
pub use start::{Initial, Start, Writable};
