//! Turns branches into nested blocks, by the method of Norman Ramsey's "Beyond Relooper".
//!
//! A block that only one branch leads to is written in place of that branch. One that several lead to follows a `block`
//! around the code of its dominator, and one that is branched back to is inside a `loop`.

use cranelift_codegen::dominator_tree::DominatorTree;
use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::flowgraph::ControlFlowGraph;
use cranelift_codegen::ir::{Block, BlockCall, Function, Inst, Opcode};
use rustc_hash::FxHashMap;
use wasm_encoder::{BlockType, BranchHint, InstructionSink, ValType};

use super::values::{Source, Values, edges, passed};
use super::{CALLS, STACK, STILL_RUNNING};
use crate::backend::cranelift::{Callee, Draft};

/// A page cannot be interrupted, so the code looks at the clock once in so many rounds of a loop, or calls of a recursion.
const ROUNDS_BETWEEN_LOOKS: i32 = 1 << 13;

/// What a `br` can lead to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Label {
    Before(Block),
    Again(Block),
}

#[derive(Clone, Default)]
struct Place {
    /// Its position in reverse postorder.
    rank: u32,
    forward_edges: u32,
    is_loop: bool,
    /// The blocks that it dominates and that several edges lead to, in the order of their ranks.
    joins: Vec<Block>,
}

pub struct Writer<'a> {
    pub draft: &'a Draft,
    pub function: &'a Function,
    pub indices: &'a FxHashMap<Callee, u32>,
    pub values: Values<'a>,
    /// The local with the address of its stack slots, and how many bytes they take, if it has any.
    pub frame: Option<(u32, u32)>,
    bytes: Vec<u8>,
    places: SecondaryMap<Block, Place>,
    /// How many constructs are open, and how many were outside each label's.
    depth: u32,
    labels: FxHashMap<Label, u32>,
    /// The local that counts the rounds of loops.
    rounds: u32,
    hints: Vec<BranchHint>,
}

pub fn translate(
    draft: &Draft,
    indices: &FxHashMap<Callee, u32>,
    may_recurse: bool,
) -> (wasm_encoder::Function, Vec<BranchHint>) {
    let function = &draft.function;
    let mut values = Values::new(function);
    let frame = Some(draft.frame_bytes())
        .filter(|bytes| *bytes > 0)
        .map(|bytes| (values.add_local(ValType::I32), bytes));
    let (rounds, places) = (values.add_local(ValType::I32), survey(function));
    let (bytes, depth, labels, hints) = Default::default();
    let mut writer = Writer {
        draft,
        function,
        indices,
        values,
        frame,
        bytes,
        places,
        depth,
        labels,
        rounds,
        hints,
    };
    writer.begin(may_recurse);
    writer.tree(function.layout.entry_block().expect("a function has a block"));
    writer.code().unreachable().end();
    let own_locals = writer.values.locals.drain(function.signature.params.len()..);
    let mut body = wasm_encoder::Function::new_with_locals_types(own_locals);
    writer.hints.iter_mut().for_each(|hint| hint.branch_func_offset += body.byte_len() as u32);
    body.raw(writer.bytes);
    (body, writer.hints)
}

fn survey(function: &Function) -> SecondaryMap<Block, Place> {
    let dominators =
        DominatorTree::with_function(function, &ControlFlowGraph::with_function(function));
    let mut places = SecondaryMap::<Block, Place>::new();
    (0..).zip(dominators.cfg_rpo()).for_each(|(rank, block)| places[*block].rank = rank);
    for &block in dominators.cfg_rpo() {
        if let (2.., Some(dominator)) = (places[block].forward_edges, dominators.idom(block)) {
            places[dominator].joins.push(block);
        }
        for target in
            edges(function, block).iter().map(|edge| edge.block(&function.dfg.value_lists))
        {
            let is_backward = places[target].rank <= places[block].rank;
            places[target].is_loop |= is_backward;
            places[target].forward_edges += u32::from(!is_backward);
        }
    }
    places
}

impl Writer<'_> {
    pub fn code(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.bytes)
    }

    fn begin(&mut self, may_recurse: bool) {
        if let Some((frame, bytes)) = self.frame {
            self.code()
                .global_get(STACK)
                .i32_const(bytes as i32)
                .i32_sub()
                .local_tee(frame)
                .global_set(STACK);
        }
        if may_recurse {
            self.code()
                .global_get(CALLS)
                .i32_const(1)
                .i32_add()
                .global_set(CALLS)
                .global_get(CALLS);
            self.look_at_clock_now_and_then();
        }
    }

    /// It takes a count from the stack.
    fn look_at_clock_now_and_then(&mut self) {
        self.code().i32_const(ROUNDS_BETWEEN_LOOKS - 1).i32_and().i32_eqz();
        self.hint(false);
        self.code().if_(BlockType::Empty).call(STILL_RUNNING).end();
    }

    /// Says whether the branch that is written next is usually taken.
    fn hint(&mut self, is_usual: bool) {
        self.hints.push(BranchHint {
            branch_func_offset: self.bytes.len() as u32,
            branch_hint_value: is_usual.into(),
        });
    }

    fn open(&mut self, label: Option<Label>) {
        self.labels.extend(label.map(|label| (label, self.depth)));
        self.depth += 1;
    }

    fn close(&mut self) {
        self.code().end();
        self.depth -= 1;
    }

    /// Writes a block and all that it dominates.
    fn tree(&mut self, block: Block) {
        let Place { is_loop, joins, .. } = self.places[block].clone();
        if is_loop {
            let rounds = self.rounds;
            self.open(Some(Label::Again(block)));
            self.code()
                .loop_(BlockType::Empty)
                .local_get(rounds)
                .i32_const(1)
                .i32_add()
                .local_tee(rounds);
            self.look_at_clock_now_and_then();
        }
        for join in joins.iter().rev() {
            self.open(Some(Label::Before(*join)));
            self.code().block(BlockType::Empty);
        }
        for instruction in self.function.layout.block_insts(block) {
            match self.function.dfg.insts[instruction].opcode().is_terminator() {
                true => self.leave(block, instruction),
                false => self.statement(instruction),
            }
        }
        for join in joins {
            self.close();
            self.tree(join);
        }
        if is_loop {
            self.close();
        }
    }

    fn leave(&mut self, block: Block, instruction: Inst) {
        let (dfg, edges) = (&self.function.dfg, edges(self.function, block));
        match (dfg.insts[instruction].opcode(), dfg.inst_args(instruction)) {
            (Opcode::Jump, _) => self.follow(block, edges[0]),
            (Opcode::Brif, &[condition]) => self.choose(block, condition, [edges[0], edges[1]]),
            (Opcode::BrTable, &[position]) => {
                // The first edge is the default.
                for _ in edges {
                    self.open(None);
                    self.code().block(BlockType::Empty);
                }
                self.push(position);
                self.code().br_table(1..edges.len() as u32, 0);
                for edge in edges {
                    self.close();
                    self.follow(block, *edge);
                }
            }
            (Opcode::Return, results) => {
                results.iter().for_each(|result| self.push(*result));
                if let Some((frame, bytes)) = self.frame {
                    self.code()
                        .local_get(frame)
                        .i32_const(bytes as i32)
                        .i32_add()
                        .global_set(STACK);
                }
                self.code().return_();
            }
            (other, _) => unreachable!("no block ends with {other}"),
        }
    }

    /// Neither edge comes back, so the second simply follows an `if` that holds the first.
    fn choose(
        &mut self,
        block: Block,
        condition: cranelift_codegen::ir::Value,
        mut edges: [BlockCall; 2],
    ) {
        let is_cold = |edge: &BlockCall| {
            self.function.layout.is_cold(edge.block(&self.function.dfg.value_lists))
        };
        let is_jump = |edge: &BlockCall| self.label_for(block, *edge).is_some();
        let is_reversed = is_jump(&edges[1]) && !is_jump(&edges[0]);
        edges.rotate_left(is_reversed.into());
        let coldness = edges.each_ref().map(is_cold);
        self.push_truth(condition);
        if is_reversed {
            self.code().i32_eqz();
        }
        if coldness[0] != coldness[1] {
            self.hint(coldness[1]);
        }
        self.open(None);
        self.code().if_(BlockType::Empty);
        self.follow(block, edges[0]);
        self.close();
        self.follow(block, edges[1]);
    }

    /// There is none if the block is to be written in place of the branch.
    fn label_for(&self, from: Block, edge: BlockCall) -> Option<Label> {
        let target = edge.block(&self.function.dfg.value_lists);
        match &self.places[target] {
            Place { rank, .. } if *rank <= self.places[from].rank => Some(Label::Again(target)),
            Place { forward_edges, .. } => (*forward_edges > 1).then_some(Label::Before(target)),
        }
    }

    fn follow(&mut self, from: Block, edge: BlockCall) {
        let is_needed = |(_, parameter): &(_, _)| self.values.source(*parameter) != Source::Nowhere;
        let moves: Vec<_> =
            passed(self.function, edge).filter(is_needed).filter(|(from, to)| from != to).collect();
        // All are read before any is written, since one parameter may be passed to another.
        moves.iter().for_each(|(argument, _)| self.push(*argument));
        moves.iter().rev().for_each(|(_, parameter)| self.keep(*parameter));
        match self.label_for(from, edge) {
            Some(label) => {
                let distance = self.depth - 1 - self.labels[&label];
                self.code().br(distance);
            }
            None => self.tree(edge.block(&self.function.dfg.value_lists)),
        }
    }
}
