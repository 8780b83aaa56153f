//! Builds the graph of a function from its IR, by the specification's rules.

use std::collections::BTreeSet;

use attrium_defs::{Builtin, Opcode, SubgroupUse, TextureAccess, op};
use rustc_hash::FxHashMap;

use super::graph::{Graph, Node, ROOM, Summary};
use super::variables::{Join, Variables};
use super::{Among, Need};
use crate::ir::{AddressSpace, BlockId, FunctionId, InstructionId, Module, Operand, ValueId};
use crate::nesting::descend;
use crate::wgsl::lower::{Behaviors, Lowered};
use crate::{Diagnostic, Severity, Span};

struct Walk<'w> {
    module: &'w Module,
    among: Among,
    summaries: &'w FxHashMap<FunctionId, Summary>,
    lowered: &'w Lowered<'w>,
    severity: &'w dyn Fn(Option<Span>) -> Option<Severity>,
    graph: Graph,
    values: FxHashMap<ValueId, Node>,
    variables: Variables,
    /// For each open statement: the place after it, and a loop's continuing block.
    joins: FxHashMap<InstructionId, [Join; 2]>,
    result: Node,
    /// Each parameter that has contents, and those when the function returns.
    left_behind: Vec<(usize, ValueId, Node)>,
}

pub(super) fn analyze(
    module: &Module,
    function: FunctionId,
    among: Among,
    summaries: &FxHashMap<FunctionId, Summary>,
    lowered: &Lowered<'_>,
    severity: &dyn Fn(Option<Span>) -> Option<Severity>,
) -> (Summary, Vec<Diagnostic>) {
    let parameters = module[module[function].body].parameters();
    let mut graph = Graph::new(parameters.len());
    let result = graph.node([], None);
    let mut walk = Walk {
        module,
        among,
        summaries,
        lowered,
        severity,
        graph,
        values: FxHashMap::with_capacity_and_hasher(ROOM, Default::default()),
        variables: Variables::default(),
        joins: FxHashMap::default(),
        result,
        left_behind: Vec::new(),
    };
    for (number, &parameter) in parameters.iter().enumerate() {
        walk.parameter(number, parameter);
    }
    walk.block(module[function].body, Node::START);

    let (needs, faults) = walk.graph.judge(among);
    let contents =
        walk.left_behind.iter().map(|&(number, _, node)| (number, walk.graph.sources(node)));
    (Summary { needs, result: walk.graph.sources(result), contents: contents.collect() }, faults)
}

impl Walk<'_> {
    fn parameter(&mut self, number: usize, parameter: ValueId) {
        let node = match self.module[parameter].annotations().iter().find_map(|it| it.builtin()) {
            None => Node::parameter(number),
            Some(
                Builtin::WorkgroupId
                | Builtin::NumWorkgroups
                | Builtin::SubgroupSize
                | Builtin::NumSubgroups,
            ) => Node::START,
            Some(Builtin::SubgroupId) if self.among == Among::Subgroup => Node::START,
            Some(_) => self.graph.node([Node::MAY_DIFFER], self.module.span(parameter)),
        };
        self.values.insert(parameter, node);
        if self.space(parameter.into()) == Some(AddressSpace::Function) {
            self.variables.set(parameter, Node::contents(number));
            self.left_behind.push((number, parameter, self.graph.node([], None)));
        }
    }

    fn space(&self, pointer: Operand) -> Option<AddressSpace> {
        self.module.types.pointee(self.module.type_of(pointer)).map(|(space, _)| space)
    }

    /// The variable or parameter of the function space that an operand points into, if it does.
    fn local_root(&self, pointer: Operand) -> Option<ValueId> {
        match self.space(pointer)? {
            AddressSpace::Function => self.module.pointer_root(pointer).value(),
            _ => None,
        }
    }

    /// A node for some operands as they are used under the control flow `flow`.
    fn used(&mut self, flow: Node, operands: &[Operand], span: Option<Span>) -> Node {
        let values = operands.iter().filter_map(|it| self.values.get(&it.value()?).copied());
        self.graph.node(values.chain([flow]), span)
    }

    /// What a load through `pointer` depends on, beside the pointer.
    fn contents(&self, pointer: Operand) -> Option<Node> {
        match self.local_root(pointer) {
            Some(root) => self.variables.get(root),
            None => {
                self.space(pointer).filter(|space| space.is_writable()).map(|_| Node::MAY_DIFFER)
            }
        }
    }

    fn write(&mut self, pointer: Operand, node: Node) {
        if let Some(root) = self.local_root(pointer) {
            // What a write to a part leaves of the variable still counts.
            if let Some(before) = self.variables.get(root).filter(|_| pointer != root.into()) {
                self.graph.add_edge(node, before);
            }
            self.variables.set(root, node);
        }
    }

    fn require(&mut self, node: Node, span: Option<Span>, is_of_argument: bool) {
        if let Some(severity) = (self.severity)(span) {
            self.graph.require(node, Need { severity, span, is_of_argument }, span);
        }
    }

    /// The control flow at the end of a block, and the ways in which it ends.
    fn block(&mut self, block: BlockId, mut flow: Node) -> (Node, Behaviors) {
        let module = self.module;
        let mut behaviors = Behaviors::NEXT;
        for id in module.block_instructions(block) {
            let (next, own) = match module[id].opcode() {
                Opcode::If | Opcode::Switch | Opcode::Scope => descend(|| self.branches(id, flow)),
                Opcode::Loop => descend(|| self.repeat(id, flow)),
                _ if module[id].is_exit() => self.exit(id, flow),
                _ => {
                    self.instruction(id, flow);
                    continue;
                }
            };
            flow = next;
            behaviors = (behaviors - Behaviors::NEXT) | own;
            if !own.contains(Behaviors::NEXT) {
                break;
            }
        }
        (flow, behaviors)
    }

    fn instruction(&mut self, id: InstructionId, flow: Node) {
        let source = &self.module[id];
        let (opcode, operands, span) = (source.opcode(), source.operands(), source.span());
        let mut node = self.used(flow, operands, span);
        match opcode {
            _ if self.lowered.uniform_loads.contains(&id) => {
                if self.among == Among::Workgroup {
                    self.require(node, span, true);
                }
            }
            Opcode::Var => {
                self.variables.set(source.results()[0], node);
                node = flow;
            }
            Opcode::Load => {
                if let Some(contents) = self.contents(operands[0]) {
                    self.graph.add_edge(node, contents);
                }
            }
            Opcode::TextureLoad => {
                let access = self.module.texture_among(operands).and_then(|(_, it)| it.access());
                if access == Some(TextureAccess::ReadWrite) {
                    self.graph.add_edge(node, Node::MAY_DIFFER);
                }
            }
            Opcode::Store => self.write(operands[0], node),
            Opcode::Call => node = self.call(id, flow),
            _ if opcode.attrs().get(op::PURE) => {}
            _ => {
                if self.among.is_needed_by(opcode) {
                    self.require(flow, span, false);
                    if matches!(
                        opcode,
                        Opcode::SubgroupShuffleUp
                            | Opcode::SubgroupShuffleDown
                            | Opcode::SubgroupShuffleXor
                    ) {
                        let distance = self.used(flow, &operands[1..], span);
                        self.require(distance, span, true);
                    }
                }
                let is_shared = self.among == Among::Subgroup
                    && (is_same_in_each_lane(opcode) || self.lowered.broadcasts.contains(&id));
                node = self.graph.node([if is_shared { flow } else { Node::MAY_DIFFER }], span);
            }
        }
        self.values.extend(source.results().iter().map(|&result| (result, node)));
    }

    fn call(&mut self, id: InstructionId, flow: Node) -> Node {
        let (arguments, span) = (self.module[id].operands(), self.module[id].span());
        let summary = &self.summaries[&self.module[id].callee().expect("a call has a callee")];
        // What each of the callee's first nodes is here.
        let mut nodes = vec![Node::MAY_DIFFER, flow];
        for &argument in arguments {
            let value = self.used(flow, &[argument], span);
            let contents = self.contents(argument).into_iter().chain([value]);
            nodes.push(value);
            nodes.push(self.graph.node(contents, span));
        }
        for &(node, need) in &summary.needs {
            self.graph.require(nodes[node.position()], need, span);
        }
        for (number, sources) in &summary.contents {
            let pointer = nodes[Node::parameter(*number).position()];
            let sources = sources.iter().map(|it| nodes[it.position()]);
            let contents = self.graph.node(sources.chain([pointer]), span);
            self.write(arguments[*number], contents);
        }
        self.graph.node(summary.result.iter().map(|it| nodes[it.position()]).chain([flow]), span)
    }

    fn open(&mut self, id: InstructionId) {
        self.joins.insert(id, [(); 2].map(|()| self.variables.join_from_here()));
    }

    fn branches(&mut self, id: InstructionId, flow: Node) -> (Node, Behaviors) {
        let source = &self.module[id];
        let chosen = self.used(flow, source.operands(), None);
        for &result in source.results() {
            self.values.insert(result, self.graph.node([chosen], None));
        }
        self.open(id);
        let end = self.graph.node([], None);
        let mut behaviors = Behaviors::empty();
        for &block in source.blocks() {
            let (last, own) = self.block(block, chosen);
            self.graph.add_edge(end, last);
            self.variables.undo(&self.joins[&id][0]);
            behaviors |= own;
        }
        let [after, _] = self.joins.remove(&id).expect("it was opened");
        self.variables.enter(after, &mut self.graph);
        if source.opcode() == Opcode::Switch {
            behaviors = behaviors.of_switch();
        }
        // Paths that can only go on to the next statement have met again there.
        (if behaviors == Behaviors::NEXT { flow } else { end }, behaviors)
    }

    /// The variables of the function that a statement may write.
    fn written_in(&self, id: InstructionId) -> BTreeSet<ValueId> {
        let module = self.module;
        let mut written = BTreeSet::new();
        for &block in module[id].blocks() {
            for inner in module.nested_instructions(block) {
                if matches!(module[inner].opcode(), Opcode::Store | Opcode::Call) {
                    written.extend(
                        module[inner].operands().iter().filter_map(|&it| self.local_root(it)),
                    );
                }
            }
        }
        written
    }

    fn repeat(&mut self, id: InstructionId, flow: Node) -> (Node, Behaviors) {
        let blocks = self.module[id].blocks();
        let mut carried = Vec::new();
        for variable in self.written_in(id) {
            if let Some(before) = self.variables.get(variable) {
                let at_start = self.graph.node([before], None);
                self.variables.set(variable, at_start);
                carried.push((variable, at_start));
            }
        }

        self.open(id);
        let start = self.graph.node([flow], None);
        let (mut end, mut behaviors) = self.block(blocks[0], start);
        if behaviors.contains(Behaviors::CONTINUE) {
            let fresh = self.variables.join_from_here();
            let continuing =
                std::mem::replace(&mut self.joins.get_mut(&id).expect("it was opened")[1], fresh);
            self.variables.enter(continuing, &mut self.graph);
            let (last, own) = self.block(blocks[1], end);
            end = last;
            behaviors |= own;
            self.graph.add_edge(start, end);
            for (variable, at_start) in carried {
                if let Some(at_end) = self.variables.get(variable) {
                    self.graph.add_edge(at_start, at_end);
                }
            }
        }
        let [after, _] = self.joins.remove(&id).expect("it was opened");
        self.variables.enter(after, &mut self.graph);
        (if behaviors.contains(Behaviors::RETURN) { end } else { flow }, behaviors.of_loop())
    }

    fn exit(&mut self, id: InstructionId, flow: Node) -> (Node, Behaviors) {
        let module = self.module;
        let opcode = module[id].opcode();
        let carried = self.used(flow, module[id].operands(), None);
        if let Some(target) = module.exit_target(id).filter(|_| opcode != Opcode::NextIteration) {
            let joins = self.joins.get_mut(&target).expect("an exit is within its statement");
            self.variables.arrive(&mut joins[usize::from(opcode == Opcode::Continue)]);
            for result in module[target].results() {
                self.graph.add_edge(self.values[result], carried);
            }
        }
        match opcode {
            Opcode::ExitIf | Opcode::ExitScope => (flow, Behaviors::NEXT),
            Opcode::ExitSwitch | Opcode::ExitLoop => (flow, Behaviors::BREAK),
            Opcode::BreakIf => (carried, Behaviors::BREAK),
            Opcode::Continue | Opcode::NextIteration => (flow, Behaviors::CONTINUE),
            _ => {
                self.graph.add_edge(self.result, carried);
                for &(_, parameter, node) in &self.left_behind {
                    if let Some(contents) = self.variables.get(parameter) {
                        self.graph.add_edge(node, contents);
                    }
                }
                (flow, Behaviors::RETURN)
            }
        }
    }
}

fn is_same_in_each_lane(opcode: Opcode) -> bool {
    match opcode {
        Opcode::SubgroupAll
        | Opcode::SubgroupAny
        | Opcode::SubgroupBallot
        | Opcode::SubgroupBroadcastFirst => true,
        _ => opcode.attrs().get(op::SUBGROUP) == SubgroupUse::Reduce,
    }
}
