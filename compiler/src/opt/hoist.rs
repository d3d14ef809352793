//! Loads before an innermost loop the attributes and the members that do not change in it.
//!
//! ```text
//!                                      %3 = .x[%0]
//! while ... { ... .x[%0] ... }    =>   while ... { ... %3 ... }
//! ```
//!
//! Cranelift moves arithmetic out of loops, but no load, and so none of what depends on one.

use gpl_abi::value::Type;

use crate::ir::effects::Scope;
use crate::ir::{self, Expression, Function, Operation, Place, Program, Statement};

/// The most values that one loop keeps in locals. More would not fit in the registers.
const MAX_HOISTED: usize = 4;

pub fn run(program: &mut Program) {
    let end_of_columns = 1 + program.manifest.columns().count();
    super::with_scopes(program, |function, scope| hoist_loads(function, scope, end_of_columns));
}

fn hoist_loads(function: &mut Function, scope: &Scope, end_of_columns: usize) {
    let mut body = std::mem::take(&mut function.body);
    ir::replace_statements(&mut body, &mut |statement, output| {
        let loads = if statement.is_innermost_loop() {
            steady_loads(&statement, scope, end_of_columns)
        } else {
            Vec::new()
        };
        let span = statement.span();
        let mut code = vec![statement];
        for load in loads {
            let local = Expression::local(function.add_local(load.ty), load.ty);
            ir::replace_expression(&mut code, &load, &local);
            output.push(Statement::store(local, load).with_span(span));
        }
        output.extend(code);
    });
    function.body = body;
}

/// An object is always in range, so these are safe even if the loop would not have reached them.
fn steady_loads(statement: &Statement, scope: &Scope, end_of_columns: usize) -> Vec<Expression> {
    let code = std::slice::from_ref(statement);
    let mut loads = Vec::new();
    let writes = scope.writes(code);
    let mut may_clear_none = false;
    ir::visit_expressions(code, &mut |expression| {
        may_clear_none |=
            matches!(expression.operation, Operation::Dereference(_) | Operation::CheckAlive(..));
        if let (Operation::Load(Place::Element(column)), [object]) =
            (&expression.operation, &expression.operands[..])
            && column.index() < end_of_columns
            && expression.ty != Type::String
            && is_plain(object)
            && !writes.may_change(expression)
            && loads.len() < MAX_HOISTED
            && !loads.contains(expression)
        {
            loads.push(expression.clone());
        }
    });
    // A use of `none` clears object 0, which a local may be.
    loads.retain(|load| !may_clear_none || load.operands[0].as_local().is_none());
    loads
}

fn is_plain(object: &Expression) -> bool {
    match object.operation {
        Operation::Referent => object.operands[0].as_local().is_some(),
        _ => object.as_int().is_some() || object.as_local().is_some(),
    }
}
