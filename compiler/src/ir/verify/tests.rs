//! Each kind of bad IR is rejected, and for the right reason.

use gpl_abi::attribute::Attribute;
use gpl_abi::builtins::Builtin;
use gpl_abi::memory::TableId;
use gpl_abi::value::Value;

use super::*;
use crate::ir::Operation;
use crate::source::Span;

const INT_LOCAL: LocalId = LocalId(0);
const DOUBLE_LOCAL: LocalId = LocalId(1);
/// This function takes a double and returns an int.
const CALLEE: u32 = 1;

/// A program whose last function has this body, two locals and one label, and returns an int.
fn program(body: Vec<Statement>) -> Program {
    let purpose = Purpose::Function { result: Some(Type::Int) };
    let mut callee = Function::new("callee".into(), purpose);
    callee.add_parameter(Type::Double);
    let locals = vec![Type::Int, Type::Double];
    let subject =
        Function { locals, label_count: 1, body, ..Function::new("subject".into(), purpose) };
    let mut program = Program::empty();
    program.functions.extend([callee, subject]);
    program
}

#[track_caller]
fn rejects(statement: Statement, words: &str) {
    let program = program(vec![statement]);
    let Violation { function, problem } = check(&program).unwrap_err();
    assert!(problem.contains(words), "{problem}");
    assert!(program.display_function(function).to_string().contains("subject"));
}

#[track_caller]
fn rejects_value(ty: Type, operation: Operation, operands: &[Expression], words: &str) {
    rejects(Statement::Evaluate(Expression::new(ty, operation, operands)), words);
}

fn int() -> Expression {
    Expression::int(1)
}

fn double() -> Expression {
    Expression::constant(Value::Double(1.0))
}

fn call(function: u32, arguments: &[Expression], result: Option<LocalId>) -> Statement {
    Statement::Call {
        function: FunctionId(function),
        arguments: arguments.into(),
        result,
        span: Span::default(),
    }
}

#[test]
fn accepts_valid_code() {
    let body = vec![
        call(CALLEE, &[double()], Some(INT_LOCAL)),
        Statement::Labelled(Label(0), vec![Statement::when(int(), [Statement::Break(Label(0))])]),
        Statement::Return(Some(int().plus(2))),
    ];
    check(&program(body)).unwrap();
}

#[test]
fn rejects_bad_operations() {
    rejects_value(Type::Int, Operation::Add, &[int()], "does not take");
    rejects_value(Type::Int, Operation::Add, &[int(), double()], "does not take");
    rejects_value(Type::Double, Operation::Add, &[int(), int()], "gives Int");
    rejects_value(Type::Int, Operation::Select, &[int(), int(), double()], "does not take");
    rejects_value(Type::Int, Operation::OrSpare, &[], "does not take");
    rejects(Statement::when(double(), []), "an int is needed");
}

#[test]
fn rejects_bad_places() {
    let load = Operation::Load;
    rejects(Statement::set_local(LocalId(2), int()), "no local %2");
    rejects(Statement::set_local(DOUBLE_LOCAL, int()), "holds Double");
    rejects(Statement::set_attribute(Attribute::X, double(), int()), "does not take");
    rejects(Statement::Assign(Place::Capacity.into(), int()), "only the runtime");
    rejects_value(Type::Int, load(Place::Global(TableId(9999))), &[], "no table");
    rejects_value(Type::Int, load(Place::Indirect), &[int()], "does not take");
}

#[test]
fn rejects_bad_calls() {
    rejects(call(CALLEE, &[], None), "takes [Double]");
    rejects(call(CALLEE, &[int()], None), "takes [Double]");
    rejects(call(CALLEE, &[double()], Some(DOUBLE_LOCAL)), "result is kept");
    rejects(call(FunctionId::DECLARATIONS.0, &[], None), "cannot be called");
    rejects(call(9, &[], None), "cannot be called");
}

#[test]
fn rejects_bad_builtins() {
    rejects(Statement::call(Builtin::Sin, [int()]), "does not take");
    rejects(
        Statement::set_local(INT_LOCAL, Expression::call(Builtin::Reorder, [int()])),
        "no result",
    );
    rejects(
        Statement::Evaluate(Expression::call(Builtin::RenewTable, []).plus(1)),
        "writes memory",
    );
}

#[test]
fn rejects_bad_control_flow() {
    let labelled = |label, body| Statement::Labelled(Label(label), body);
    rejects(Statement::when(int(), [labelled(0, vec![]), Statement::Break(Label(0))]), "outside");
    rejects(labelled(1, vec![]), "no label1");
    rejects(labelled(0, vec![labelled(0, vec![])]), "inside itself");
    rejects(Statement::Return(None), "a return gives None");
    rejects(Statement::Return(Some(double())), "a return gives Some(Double)");
    let cases = vec![(vec![3], vec![]); 2];
    rejects(Statement::Switch { value: int(), cases, otherwise: vec![] }, "two cases");
}

#[test]
fn rejects_a_sweep_that_uses_a_later_node() {
    let sweep = Sweep {
        counter: Place::Local(INT_LOCAL),
        stride: 1,
        lanes: 8,
        rounds: int(),
        nodes: vec![Node::Apply(Type::Int, Operation::Negate, vec![1]), Node::Counter],
        stop: None,
        stores: vec![],
        sums: vec![],
        sum_conditions: Vec::new(),
        finals: vec![],
    };
    rejects(Statement::Sweep(Box::new(sweep)), "before it is made");
}

#[test]
#[should_panic(expected = "after `fold`: there is no local %7\nsubject() {\n    %7 = 1")]
fn a_failure_names_the_pass_and_prints_the_function() {
    assert_valid(&program(vec![Statement::set_local(LocalId(7), int())]), "fold");
}
