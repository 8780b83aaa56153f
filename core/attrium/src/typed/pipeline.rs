//! Running passes under their contracts.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use attrium_engine::pipeline;
use attrium_engine::stores::ConfigStores;
use attrium_engine::tables::{At, ContractMasks, ContractRow, StepRow, root};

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
    /// Runs `body` under a contract.
    fn under_contract<E: From<Error>>(
        &mut self,
        terms: impl Terms,
        body: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<(), E>;
}

/// A step or a lone pass, as the holder of a contract. Only a breach calls for more than the masks.
pub trait Terms: Copy {
    /// The pipeline that a module enters here, if this is its first step.
    fn entered_pipeline(self) -> Option<u16>;
    fn masks(self) -> Option<ContractMasks>;
    fn contract(self) -> ContractRow;
    /// What a message calls it.
    fn describe(self) -> String;
}

impl<G: Member, M: AsMut<Set<G>> + ?Sized> Module<G> for M {
    #[inline]
    fn under_contract<E: From<Error>>(
        &mut self,
        terms: impl Terms,
        body: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let (properties, masks) = (self.as_mut(), terms.masks());
        if let Some(entered) = terms.entered_pipeline() {
            check_entry(entered, *properties)?;
        }
        let mut has_entered = false;
        properties.bits.edit(|set| has_entered = masks.is_some_and(|masks| masks.enter(set)));
        if !has_entered {
            enter(terms, properties)?;
        }
        let before = *properties;
        body(self)?;
        let after = *self.as_mut();
        if before != after {
            leave(terms, before, after)?;
        }
        Ok(())
    }
}

#[inline(never)]
fn check_entry<G: Member>(entered: u16, properties: Set<G>) -> Result<(), Error> {
    properties.bits.read(|set| pipeline::check_entry(set::group::<G>(), entered, set))
}

#[inline(never)]
fn enter<G: Member>(terms: impl Terms, properties: &mut Set<G>) -> Result<(), Error> {
    let (group, who, mut result) = (set::group::<G>(), || terms.describe(), Ok(()));
    properties.bits.edit(|set| result = pipeline::enter(group, terms.contract(), who, set));
    result
}

#[inline(never)]
fn leave<G: Member>(terms: impl Terms, before: Set<G>, after: Set<G>) -> Result<(), Error> {
    let (before, after) = (before.bits.into_words(), after.bits.into_words());
    let (before, after) = (before.as_ref(), after.as_ref());
    if terms.masks().is_some_and(|masks| masks.leave(before, after)) {
        return Ok(());
    }
    pipeline::leave(set::group::<G>(), terms.contract(), || terms.describe(), before, after)
}

impl<M: ?Sized> Module<NoGroup> for M {
    #[inline]
    fn under_contract<E: From<Error>>(
        &mut self,
        _: impl Terms,
        body: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        body(self)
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
    row: At<StepRow>,
    pipeline: u16,
    is_first: bool,
    passes: PhantomData<P>,
}

#[inline]
pub fn steps<P: Passes>(pipeline: u16, config: &impl ConfigStores) -> Result<Vec<Step<P>>, Error> {
    let rows = P::TABLES.pipeline(pipeline).steps;
    let step = |position: u16| Step {
        row: rows.at(position.into()),
        pipeline,
        is_first: false,
        passes: PhantomData,
    };
    let mut steps = pipeline::running_steps_as(P::TABLES, pipeline, config.views().as_ref(), step)?;
    if let Some(first) = steps.first_mut() {
        first.is_first = true;
    }
    Ok(steps)
}

impl<P: Passes> Step<P> {
    #[inline]
    fn row(&self) -> StepRow {
        P::TABLES.get(self.row)
    }

    /// Its pass, or `None` for a checkpoint.
    #[inline]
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
    #[inline]
    pub fn run<M, E>(
        &self,
        module: &mut M,
        body: impl FnOnce(P, &mut M) -> Result<(), E>,
    ) -> Result<(), E>
    where
        M: Module<P::Group> + ?Sized,
        E: From<Error>,
    {
        let pass = self.pass();
        module.under_contract(*self, |module| pass.map_or(Ok(()), |pass| body(pass, module)))
    }
}

impl<P: Passes> Terms for Step<P> {
    #[inline]
    fn entered_pipeline(self) -> Option<u16> {
        self.is_first.then_some(self.pipeline)
    }

    #[inline]
    fn masks(self) -> Option<ContractMasks> {
        self.row().masks
    }

    fn contract(self) -> ContractRow {
        self.row().contract
    }

    fn describe(self) -> String {
        format!("in pipeline `{}`, {self:?}", P::TABLES.pipeline_name(self.pipeline))
    }
}

impl<P: Passes> fmt::Debug for Step<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let position = P::TABLES.pipeline(self.pipeline).steps.position(self.row);
        f.write_str(&P::TABLES.describe_step(self.row(), position as u16))
    }
}

#[derive(Clone, Copy)]
struct LonePass<P>(P);

impl<P: Passes> Terms for LonePass<P> {
    #[inline]
    fn entered_pipeline(self) -> Option<u16> {
        None
    }

    #[inline]
    fn masks(self) -> Option<ContractMasks> {
        P::TABLES.row(root::PASS_MASKS, self.0.index())
    }

    fn contract(self) -> ContractRow {
        contract(self.0).row
    }

    fn describe(self) -> String {
        format!("pass `{}`", enums::name(self.0))
    }
}

#[inline]
pub fn run<P: Passes, M: Module<P::Group> + ?Sized, E: From<Error>>(
    pass: P,
    module: &mut M,
    body: impl FnOnce(&mut M) -> Result<(), E>,
) -> Result<(), E> {
    module.under_contract(LonePass(pass), body)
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
