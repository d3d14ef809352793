//! Loads before an innermost loop the attributes that do not change in it.
//!
//! ```text
//!                                      %3 = .x[%0]
//! while ... { ... .x[%0] ... }    =>   while ... { ... %3 ... }
//! ```
//!
//! Cranelift moves arithmetic out of loops, but no load, and so none of what depends on one.

use gpl_abi::attribute::Attribute;
use gpl_abi::value::Type;

use super::loops::{Writes, is_innermost};
use crate::ir::{self, Expression, Function, Operation, Place, Statement};

/// The most values that one loop keeps in locals. More would not fit in the registers.
const MAX_HOISTED: usize = 4;

pub fn run(function: &mut Function) {
    let mut body = std::mem::take(&mut function.body);
    ir::replace_statements(&mut body, &mut |statement, output| {
        let loads = if is_innermost(&statement) { steady_loads(&statement) } else { Vec::new() };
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
fn steady_loads(statement: &Statement) -> Vec<Expression> {
    let code = std::slice::from_ref(statement);
    let mut loads = Vec::new();
    let writes = Writes::of(code);
    let mut may_clear_none = false;
    ir::visit_expressions(code, &mut |expression| {
        may_clear_none |=
            matches!(expression.operation, Operation::Dereference(_) | Operation::CheckAlive(..));
        if let (Operation::Load(place @ Place::Element(column)), [object]) =
            (&expression.operation, &expression.operands[..])
            && Attribute::of_column(*column).is_some()
            && expression.ty != Type::String
            && !writes.include(*place)
            && (object.as_int().is_some()
                || matches!(object.operation, Operation::Load(local @ Place::Local(_)) if !writes.include(local)))
            && loads.len() < MAX_HOISTED
            && !loads.contains(expression)
        {
            loads.push(expression.clone());
        }
    });
    // A use of `none` clears object 0, which a local may be.
    loads.retain(|load| !may_clear_none || load.operands[0].as_int().is_some());
    loads
}
