//! The loop of a sweep: its addresses, its stores, and what it carries from group to group.

use super::prelude::*;
use gpl_abi::builtins::Builtin;
use gpl_abi::value::Type;
use rustc_hash::FxHashMap;

use super::function::FunctionTranslator;
use super::lanes::{Lanes, Vectors, vector_type};
use super::memory::{Address, Index};
use super::{POINTER, machine_type};
use crate::ir::sweep::{Cell, Half, Node, Sweep};
use crate::ir::{Destination, Expression, Operation, Place};

/// What is worked out before the first group.
struct Preparation<'a> {
    /// The value of each node that is the same in every round, indexed by the node's position.
    steady: Vec<Option<Value>>,
    /// The counter in the group's lowest lane.
    counter: Value,
    /// For each run of elements, one of its cells and where that is in the first group.
    addresses: Vec<(&'a Cell, Address)>,
}

impl FunctionTranslator<'_, '_, '_> {
    pub fn sweep(&mut self, sweep: &Sweep) {
        let prepared = self.prepare(sweep);
        let rounds = self.value(&sweep.rounds);
        let whole = self.builder.ins().band_imm_s(rounds, -i64::from(sweep.lanes));
        let whole = self.builder.ins().uextend(POINTER, whole);
        let end = self.builder.ins().imul_imm_s(whole, i64::from(sweep.stride));
        let zero = self.builder.ins().iconst(POINTER, 0);
        // How far the counter has moved, and a variable for each sum and final value.
        let moved = self.variable(zero);
        let sums: Vec<_> = sweep
            .sums
            .iter()
            .map(|(target, node)| self.begin_sum(target, sweep.nodes[*node].ty()))
            .collect();
        let finals: Vec<_> = sweep
            .finals
            .iter()
            .map(|(target, node)| self.begin_final(target.place, sweep.nodes[*node].ty()))
            .collect();

        let [group, done, after] = [(); 3].map(|()| self.builder.create_block());
        self.builder.ins().jump(group, &[]);
        self.builder.switch_to_block(group);
        let distance = self.builder.use_var(moved);
        let values = self.evaluate_nodes(sweep, &prepared, distance);
        if let Some(stop) = sweep.stop {
            self.leave_if_any(&values[stop], after);
        }
        self.commit(sweep, &prepared, &values, distance, [&sums, &finals]);
        let next = self.builder.ins().iadd_imm_s(distance, i64::from(sweep.stride * sweep.lanes));
        self.builder.def_var(moved, next);
        let has_more = self.builder.ins().icmp(IntCC::NotEqual, next, end);
        self.builder.ins().brif(has_more, group, &[], done, &[]);
        self.builder.seal_block(group);
        // The same value, but one that does not keep the loop's own alive in a second register.
        self.enter(done);
        self.builder.def_var(moved, end);
        self.builder.ins().jump(after, &[]);
        self.enter(after);
        self.finish_sweep(sweep, moved, [&sums, &finals]);
    }

    fn variable(&mut self, value: Value) -> Variable {
        let variable = self.builder.declare_var(self.builder.func.dfg.value_type(value));
        self.builder.def_var(variable, value);
        variable
    }

    fn prepare<'s>(&mut self, sweep: &'s Sweep) -> Preparation<'s> {
        let lowest = Expression::load(sweep.counter, Type::Int).plus(if sweep.stride == 1 {
            0
        } else {
            1 - sweep.lanes
        });
        let steady = sweep
            .nodes
            .iter()
            .map(|node| if let Node::Steady(value) = node { Some(self.value(value)) } else { None })
            .collect();
        let loads = sweep.nodes.iter().filter_map(|node| {
            if let Node::Load(cell) | Node::Half(cell, _) = node { Some(cell) } else { None }
        });
        let mut addresses: Vec<(&Cell, Address)> = Vec::new();
        for cell in loads.chain(sweep.stores.iter().map(|(cell, _)| cell)) {
            if addresses.iter().all(|(known, _)| !are_in_one_run(known, cell)) {
                let index =
                    cell.base.clone().plus(cell.offset).combine(Operation::Add, lowest.clone());
                let Expression { operation: Operation::Load(place), operands, .. } =
                    Expression::element(cell.ty, cell.table.clone(), index)
                else {
                    unreachable!("an element is a load")
                };
                addresses.push((cell, self.locate(place, &operands, cell.ty)));
            }
        }
        Preparation { steady, counter: self.value(&lowest), addresses }
    }

    /// The addresses of a cell's vectors, once the counter has moved by `distance`.
    fn addresses_of(
        &mut self,
        cell: &Cell,
        prepared: &Preparation,
        distance: Value,
        lanes: i32,
    ) -> Vec<Address> {
        let (known, start) = prepared
            .addresses
            .iter()
            .find(|(known, _)| are_in_one_run(known, cell))
            .expect("it was prepared");
        let index =
            Index { computed: Some(distance), constant: cell.offset.wrapping_sub(known.offset) };
        let first = self.advance(*start, index, cell.ty.size());
        (0..lanes)
            .step_by(vector_type(cell.ty).lane_count() as usize)
            .map(|lane| first.plus(lane * cell.ty.size() as i32))
            .collect()
    }

    fn evaluate_nodes(
        &mut self,
        sweep: &Sweep,
        prepared: &Preparation,
        distance: Value,
    ) -> Vec<Lanes> {
        let mut values = Vec::<Lanes>::new();
        let mut pairs = FxHashMap::default();
        for (node, steady) in sweep.nodes.iter().zip(&prepared.steady) {
            values.push(match node {
                Node::Steady(value) => {
                    self.spread(steady.expect("it was prepared"), value, sweep.lanes)
                }
                Node::Counter => {
                    let moved = self.builder.ins().ireduce(types::I32, distance);
                    let lowest = self.builder.ins().iadd(prepared.counter, moved);
                    self.ramp(lowest, sweep.lanes)
                }
                Node::Load(cell) => {
                    let addresses = self.addresses_of(cell, prepared, distance, sweep.lanes);
                    Lanes::of(
                        addresses
                            .into_iter()
                            .map(|address| self.load(address, vector_type(cell.ty)))
                            .collect(),
                    )
                }
                Node::Half(cell, half) => {
                    let addresses = self.addresses_of(cell, prepared, distance, sweep.lanes);
                    let lanes = if *half == Half::Object { [0, 2, 4, 6] } else { [1, 3, 5, 7] };
                    let pick = |pair: &[Address]| {
                        let [low, high] =
                            [pair[0], pair[1]].map(|address| self.load(address, types::I32X4));
                        self.pick(low, high, lanes)
                    };
                    Lanes::of(addresses.chunks(2).map(pick).collect())
                }
                Node::Apply(_, Operation::Call(function), angle) => {
                    let pair = pairs
                        .entry(angle[0])
                        .or_insert_with(|| self.sines_and_cosines(&values[angle[0]]));
                    pair[usize::from(*function == Builtin::Cos)].clone()
                }
                Node::Apply(ty, operation, operands) => {
                    let operands: Vec<_> =
                        operands.iter().map(|operand| &values[*operand]).collect();
                    self.apply_to_lanes(*ty, operation, &operands)
                }
            });
        }
        values
    }

    /// An int that is 0 unless the condition holds in some lane.
    fn any_lane(&mut self, condition: &Lanes) -> Value {
        let masks = self.masks(condition);
        let any = masks
            .into_iter()
            .reduce(|one, other| self.builder.ins().bor(one, other))
            .expect("there are lanes");
        self.builder.ins().vhigh_bits(types::I32, any)
    }

    fn leave_if_any(&mut self, condition: &Lanes, after: Block) {
        let bits = self.any_lane(condition);
        let go_on = self.builder.create_block();
        self.builder.ins().brif(bits, after, &[], go_on, &[]);
        self.enter(go_on);
    }

    fn commit(
        &mut self,
        sweep: &Sweep,
        prepared: &Preparation,
        values: &[Lanes],
        distance: Value,
        [sums, finals]: [&[Variable]; 2],
    ) {
        for (cell, node) in &sweep.stores {
            let addresses = self.addresses_of(cell, prepared, distance, sweep.lanes);
            let vectors = self.numbers(&values[*node]);
            addresses
                .into_iter()
                .zip(vectors)
                .for_each(|(address, vector)| self.store(address, vector));
        }
        for ((_, node), sum) in sweep.sums.iter().zip(sums) {
            let ty = sweep.nodes[*node].ty();
            let Some((_, condition)) =
                sweep.sum_conditions.iter().find(|(summed, _)| summed == node)
            else {
                let (operation, term) = sweep.term(*node);
                self.add_lanes(*sum, &operation, &values[term], ty, sweep.stride);
                continue;
            };
            // Doubles are added one after another, which is worth a branch if most add nothing.
            let [add, after] = [(); 2].map(|()| self.builder.create_block());
            let has_something = self.any_lane(&values[*condition]);
            self.builder.ins().brif(has_something, add, &[], after, &[]);
            self.enter(add);
            self.add_lanes(*sum, &Operation::Add, &values[*node], ty, sweep.stride);
            self.builder.ins().jump(after, &[]);
            self.enter(after);
        }
        for ((_, node), variable) in sweep.finals.iter().zip(finals) {
            let vectors = self.numbers(&values[*node]);
            self.builder
                .def_var(*variable, vectors[if sweep.stride == 1 { vectors.len() - 1 } else { 0 }]);
        }
    }

    fn add_lanes(
        &mut self,
        sum: Variable,
        operation: &Operation,
        lanes: &Lanes,
        ty: Type,
        stride: i32,
    ) {
        let vectors = self.numbers(lanes);
        let terms =
            if ty == Type::Int { vectors } else { self.in_order_of_rounds(vectors, stride) };
        let total = terms
            .into_iter()
            .fold(self.builder.use_var(sum), |total, term| self.binary(operation, ty, total, term));
        self.builder.def_var(sum, total);
    }

    fn in_order_of_rounds(&mut self, vectors: Vectors, stride: i32) -> Vec<Value> {
        let lane_count = self.builder.func.dfg.value_type(vectors[0]).lane_count() as u8;
        let lanes =
            vectors.into_iter().flat_map(|vector| (0..lane_count).map(move |lane| (vector, lane)));
        let mut values: Vec<_> =
            lanes.map(|(vector, lane)| self.builder.ins().extractlane(vector, lane)).collect();
        if stride < 0 {
            values.reverse();
        }
        values
    }

    /// Ints are summed lane by lane, and doubles one after another.
    fn begin_sum(&mut self, target: &Destination, ty: Type) -> Variable {
        let start = self.read(target.place, &target.operands, ty);
        let start = if ty == Type::Int {
            self.builder.ins().scalar_to_vector(types::I32X4, start)
        } else {
            start
        };
        self.variable(start)
    }

    fn begin_final(&mut self, place: Place, ty: Type) -> Variable {
        let value = self.read(place, &[], ty);
        let vector = self.builder.ins().splat(vector_type(ty), value);
        self.variable(vector)
    }

    fn finish_sweep(&mut self, sweep: &Sweep, moved: Variable, [sums, finals]: [&[Variable]; 2]) {
        for ((target, node), sum) in sweep.sums.iter().zip(sums) {
            let ty = sweep.nodes[*node].ty();
            let mut total = self.builder.use_var(*sum);
            if ty == Type::Int {
                let lanes = self.in_order_of_rounds(vec![total], 1).into_iter();
                total = lanes
                    .reduce(|one, other| self.builder.ins().iadd(one, other))
                    .expect("there are lanes");
            }
            self.write(target, ty, total);
        }
        for ((target, node), variable) in sweep.finals.iter().zip(finals) {
            let vector = self.builder.use_var(*variable);
            let last =
                self.in_order_of_rounds(vec![vector], sweep.stride).pop().expect("there are lanes");
            self.write(target, sweep.nodes[*node].ty(), last);
        }
        let counter = self.read(sweep.counter, &[], Type::Int);
        let moved = self.builder.use_var(moved);
        let moved = self.builder.ins().ireduce(machine_type(Type::Int), moved);
        let counter = self.builder.ins().iadd(counter, moved);
        self.write(&sweep.counter.into(), Type::Int, counter);
    }

    fn write(&mut self, target: &Destination, ty: Type, value: Value) {
        match target.place {
            Place::Local(local) => self.set_local(local, value),
            _ => {
                let address = self.locate(target.place, &target.operands, ty);
                self.store(address, value);
            }
        }
    }
}

/// Whether the distance between them is known, and fits into an instruction.
fn are_in_one_run(one: &Cell, other: &Cell) -> bool {
    one.table == other.table
        && one.base == other.base
        && one.offset.abs_diff(other.offset) < 1 << 24
}
