//! Running passes under their contracts.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use attrium_engine::group::Group;
use attrium_engine::pipeline;
use attrium_engine::stores::ConfigStores;
use attrium_engine::tables::{ContractRow, StepRow, root};

use super::enums::{self, Enum};
use super::reflection::set_of;
use super::set::{self, Bits, Member, Set};
use crate::Error;

/// A registry's `Pass`.
pub trait Passes: Enum {
    /// The property group that contracts speak of.
    type Group;
}

/// Stands for that group in a registry that has none. Any type is then a module.
pub enum NoGroup {}

/// A module, whose properties are of the group `G`.
pub trait Module<G> {
    fn check(
        &mut self,
        check: impl FnOnce(Group<'_>, &mut [u64]) -> Result<(), Error>,
    ) -> Result<(), Error>;
}

impl<G: Member, M: AsMut<Set<G>> + ?Sized> Module<G> for M {
    fn check(
        &mut self,
        check: impl FnOnce(Group<'_>, &mut [u64]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut result = Ok(());
        self.as_mut().bits.edit(|properties| result = check(set::group::<G>(), properties));
        result
    }
}

impl<M: ?Sized> Module<NoGroup> for M {
    fn check(
        &mut self,
        _: impl FnOnce(Group<'_>, &mut [u64]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        Ok(())
    }
}

/// A step of a pipeline that runs under some configuration. `P` is the registry's `Pass`.
///
/// ```
/// use attrium_defs::{Config, Pass, Pipeline, Property, Target};
///
/// // A bare set can stand for a module.
/// let mut module = Property::set_of(&[Property::AllowOverrides]);
/// let mut passes = Vec::new();
/// for step in Pipeline::Spirv.steps(&Config::for_target(Target::Dg2))? {
///     step.run(&mut module, |pass, _module| {
///         passes.push(pass);
///         Ok::<_, attrium::Error>(())
///     })?;
/// }
/// assert!(!passes.contains(&Pass::WidenInt8));
/// assert!(!module.contains(Property::AllowOverrides));
/// # Ok::<(), attrium::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Step<P> {
    pipeline: u16,
    position: u16,
    is_first: bool,
    passes: PhantomData<P>,
}

pub fn steps<P: Passes>(pipeline: u16, config: &impl ConfigStores) -> Result<Vec<Step<P>>, Error> {
    let running = pipeline::running_steps(P::TABLES, pipeline, config.views().as_ref())?;
    let step = |&position| Step {
        pipeline,
        position,
        is_first: position == running[0],
        passes: PhantomData,
    };
    Ok(running.iter().map(step).collect())
}

impl<P: Passes> Step<P> {
    fn row(&self) -> StepRow {
        P::TABLES.step(self.pipeline, self.position)
    }

    /// Its pass, or `None` for a checkpoint.
    pub fn pass(&self) -> Option<P> {
        self.row().pass.map(enums::widen)
    }

    /// Its `id`, which is its pass's name unless given. A checkpoint may have none.
    pub fn id(&self) -> Option<&'static str> {
        self.row().id.map(|id| P::TABLES.str(id))
    }

    /// Checks the contract, applies `removes` and `adds`, and calls `body` unless this is a
    /// checkpoint. `M` is `AsMut<Set<G>>`, for the group `G` that contracts speak of.
    ///
    /// # Errors
    ///
    /// The module breaks the contract or, at the first step, the pipeline's `has` and `may_have`;
    /// `body` fails; or it changes a property that its contract doesn't let it.
    pub fn run<M, E>(
        &self,
        module: &mut M,
        body: impl FnOnce(P, &mut M) -> Result<(), E>,
    ) -> Result<(), E>
    where
        M: Module<P::Group> + ?Sized,
        E: From<Error>,
    {
        if self.is_first {
            module.check(|group, properties| {
                pipeline::check_entry(group, self.pipeline, properties)
            })?;
        }
        let who = || format!("in pipeline `{}`, {self:?}", P::TABLES.pipeline_name(self.pipeline));
        under_contract(self.row().contract, who, module, |module| {
            self.pass().map_or(Ok(()), |pass| body(pass, module))
        })
    }
}

impl<P: Passes> fmt::Debug for Step<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&P::TABLES.describe_step(self.row(), self.position))
    }
}

pub fn run<P: Passes, M: Module<P::Group> + ?Sized, E: From<Error>>(
    pass: P,
    module: &mut M,
    body: impl FnOnce(&mut M) -> Result<(), E>,
) -> Result<(), E> {
    under_contract(contract(pass).row, || format!("pass `{}`", enums::name(pass)), module, body)
}

fn under_contract<G, M: Module<G> + ?Sized, E: From<Error>>(
    contract: ContractRow,
    who: impl Fn() -> String,
    module: &mut M,
    body: impl FnOnce(&mut M) -> Result<(), E>,
) -> Result<(), E> {
    let mut before = Vec::new();
    module.check(|group, properties| {
        pipeline::enter(group, contract, &who, properties)?;
        before.extend_from_slice(properties);
        Ok(())
    })?;
    body(module)?;
    Ok(module.check(|group, after| pipeline::leave(group, contract, &who, &before, after))?)
}

/// What a pass needs of a module's properties and does to them, as the definitions list it.
#[derive(Clone, Copy)]
pub struct Contract<G> {
    row: ContractRow,
    group: PhantomData<G>,
}

pub fn contract<P: Passes>(pass: P) -> Contract<P::Group> {
    Contract { row: P::TABLES.row(root::PASSES, pass.index()), group: PhantomData }
}

impl<G: Member> Contract<G> {
    /// What a module must have on entry.
    pub fn requires(&self) -> Set<G> {
        set_of(self.row.requires)
    }

    /// What a module must not have on entry.
    pub fn forbids(&self) -> Set<G> {
        set_of(self.row.forbids)
    }

    /// What is disabled before the body runs.
    pub fn removes(&self) -> Set<G> {
        set_of(self.row.removes)
    }

    /// What is enabled after that.
    pub fn adds(&self) -> Set<G> {
        set_of(self.row.adds)
    }

    /// What the body may enable.
    pub fn may_add(&self) -> Set<G> {
        set_of(self.row.may_add)
    }
}

impl<G: Member> fmt::Debug for Contract<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Contract")
            .field("requires", &self.requires())
            .field("forbids", &self.forbids())
            .field("removes", &self.removes())
            .field("adds", &self.adds())
            .field("may_add", &self.may_add())
            .finish()
    }
}
