//! Passes and pipelines.

use attrium_engine::pipeline::describe_step;

use super::{ConditionId, Definitions, Group, Header, MemberId, PassId, PipelineId};
use crate::source::{Located, Place};

#[derive(Debug)]
pub struct Pass {
    pub header: Header,
    pub contract: Contract,
    pub after: Vec<Located<PassId>>,
    pub before: Vec<Located<PassId>>,
}

/// Members of the IR's group.
#[derive(Clone, Debug, Default)]
pub struct Contract {
    pub requires: Vec<MemberId>,
    pub forbids: Vec<MemberId>,
    pub removes: Vec<MemberId>,
    pub adds: Vec<MemberId>,
    pub may_add: Vec<MemberId>,
}

#[derive(Debug)]
pub struct Pipeline {
    pub header: Header,
    pub has: Vec<Located<MemberId>>,
    pub may_have: Vec<Located<MemberId>>,
    pub is_abstract: bool,
    /// The pipelines that it splices in.
    pub splices: Vec<PipelineId>,
    /// With the steps of each splice in its place.
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub place: Place,
    /// It is its pass's name unless given. A checkpoint may have none.
    pub id: Option<String>,
    /// `None` for a checkpoint.
    pub pass: Option<PassId>,
    /// It runs if all of these hold.
    pub when: Vec<ConditionId>,
    /// What a checkpoint asks for.
    pub checkpoint: Option<Box<Contract>>,
    /// The codes of the findings of `lint` that are meant.
    pub allows: Vec<String>,
}

impl Pipeline {
    /// `pipeline::id` for the step at `position`, from 0. A checkpoint with no id counts from 1.
    pub fn qualified_step(&self, position: usize) -> String {
        let id = self.steps[position].id.clone().unwrap_or_else(|| (position + 1).to_string());
        format!("{}::{id}", self.header.name)
    }

    /// What a module always has on entry, as a row of bits.
    pub fn certain_on_entry(&self, ir: &Group) -> Vec<u64> {
        ir.closure(self.has.iter().map(|member| member.value))
    }

    /// What a module may have on entry, as a row of bits.
    pub fn possible_on_entry(&self, ir: &Group) -> Vec<u64> {
        ir.closure(self.has.iter().chain(&self.may_have).map(|member| member.value))
    }
}

static NO_CONTRACT: Contract = Contract {
    requires: Vec::new(),
    forbids: Vec::new(),
    removes: Vec::new(),
    adds: Vec::new(),
    may_add: Vec::new(),
};

impl Definitions {
    /// The contract of a step's pass, or a checkpoint's own.
    pub fn contract<'a>(&'a self, step: &'a Step) -> &'a Contract {
        match step.pass {
            Some(pass) => &self.passes[pass].contract,
            None => step.checkpoint.as_deref().unwrap_or(&NO_CONTRACT),
        }
    }

    /// What a message calls the step at `position`, from 0.
    pub fn describe_step(&self, step: &Step, position: usize) -> String {
        let pass = step.pass.map(|pass| self.passes[pass].header.name.as_str());
        describe_step(pass, step.id.as_deref(), position)
    }
}
