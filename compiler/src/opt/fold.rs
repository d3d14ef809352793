//! Works out at build time what does not depend on the game's state.
//!
//! gpl's own programs have no `const`, so a global that nothing writes after its declaration is treated as one.

use gpl_abi::keys::Keeping;
use gpl_abi::manifest::{FunctionId, SiteId};
use gpl_abi::memory::TableId;
use gpl_abi::settings::MOUSE_VARIABLES;
use gpl_abi::value::{Type, Value};

use rustc_hash::FxHashMap;

use crate::ir::operators;
use crate::ir::{
    Comparison, Destination, Expression, Operation, Place, Program, Statement, replace_statements,
    visit_statements,
};

/// A longer string is left to be joined by the game, or it would swell the executable.
const MAX_FOLDED_BYTES: usize = 1 << 10;

pub fn run(program: &mut Program) {
    let mut folder = Folder {
        globals: fixed_globals(program),
        lengths: program.manifest.tables.iter().map(|plan| plan.length).collect(),
        elements: FxHashMap::default(),
    };
    let (declarations, others) =
        program.functions.split_first_mut().expect("the declarations come first");
    // In order, as each value may be made of the earlier ones.
    for statement in std::mem::take(&mut declarations.body) {
        let mut folded = vec![statement];
        folder.body(&mut folded);
        if let [Statement::Assign(Destination { place: Place::Global(table), .. }, value)] =
            &folded[..]
            && let known @ Some(_) = &mut folder.globals[table.index()]
        {
            *known = value.as_constant().cloned();
        }
        if let [Statement::Assign(Destination { place: Place::Element(table), operands }, value)] =
            &folded[..]
            && program.constant_tables.contains(table)
        {
            folder.elements.extend(
                operands[0].as_int().map(|index| (*table, index)).zip(value.as_constant().cloned()),
            );
        }
        declarations.body.extend(folded);
    }
    others.iter_mut().for_each(|function| folder.body(&mut function.body));
}

/// For each global that nothing but its own declaration writes, the value that it has before that.
fn fixed_globals(program: &Program) -> Vec<Option<Value>> {
    let mut globals: Vec<_> =
        program.manifest.tables.iter().map(|plan| Some(plan.ty.zero())).collect();
    for table in MOUSE_VARIABLES.into_iter().flat_map(|name| program.manifest.variables(name)) {
        globals[table.index()] = None;
    }
    // The runtime writes these as a whole.
    for (holder, schema) in &program.manifest.holders {
        let variable =
            program.manifest.keys.variables.iter().find(|variable| variable.table == *holder);
        if variable.is_none_or(|variable| variable.can_change || variable.keeping != Keeping::Saved)
        {
            holder.and_next(schema.width()).for_each(|table| globals[table.index()] = None);
        }
    }
    for function in &program.functions[FunctionId::DECLARATIONS.index() + 1..] {
        visit_statements(&function.body, &mut |statement| {
            if let Statement::Assign(Destination { place: Place::Global(table), .. }, _) = statement
            {
                globals[table.index()] = None;
            }
        });
    }
    globals
}

struct Folder {
    /// For each table, its value if it is a global that never changes.
    globals: Vec<Option<Value>>,
    lengths: Vec<Option<u32>>,
    /// The elements of constant arrays, by table and index.
    elements: FxHashMap<(TableId, i32), Value>,
}

impl Folder {
    fn body(&self, body: &mut Vec<Statement>) {
        replace_statements(body, &mut |mut statement, output| {
            statement.expressions_mut().for_each(|expression| self.expression(expression));
            statement.change_places(&mut |place, operands| {
                if let (Place::Indirect, Some(table @ 1..)) =
                    (*place, operands.first().and_then(Expression::as_int))
                {
                    *place = Place::Element(TableId(table as u32));
                    operands.remove(0);
                }
            });
            match statement {
                Statement::If { condition, then, otherwise }
                    if let Some(truth) = condition.as_int() =>
                {
                    output.extend(if truth != 0 { then } else { otherwise });
                }
                Statement::Switch { value, cases, otherwise }
                    if let Some(value) = value.as_int() =>
                {
                    output.extend(
                        cases
                            .into_iter()
                            .find(|(labels, _)| labels.contains(&value))
                            .map_or(otherwise, |(_, body)| body),
                    );
                }
                Statement::Loop { condition, .. } if condition.as_int() == Some(0) => {}
                statement => output.push(statement),
            }
        });
    }

    fn expression(&self, expression: &mut Expression) {
        expression.visit_mut(&mut |expression| {
            if let Some(value) = self.value_of(expression) {
                expression.replace_with(Expression::constant(value));
            } else if let Some(position) = unchanged_operand(expression) {
                expression.replace_with_operand(position);
            } else if expression.operation == Operation::Referent
                && expression.operands[0].operation == Operation::Refer
            {
                expression.replace_with_operand(0);
                expression.replace_with_operand(0);
            } else if let Some(reciprocal) = exact_reciprocal(expression) {
                expression.operation = Operation::Multiply;
                expression.operands[1] = Expression::constant(Value::Double(reciprocal));
            } else if !expression.has_own_effect()
                && let Operation::Divide(site) | Operation::Remainder(site) =
                    &mut expression.operation
            {
                // It cannot fail, so it is the same wherever it is written.
                *site = SiteId::SILENT;
            } else {
                expression.drop_needless_spare();
            }
        });
    }

    fn value_of(&self, Expression { operation, operands, .. }: &Expression) -> Option<Value> {
        if let Operation::Load(Place::Global(table)) = operation {
            return self.globals[table.index()].clone();
        }
        if let (Operation::Compare(comparison), [left, right]) = (operation, &operands[..])
            && left.as_local().is_some()
            && left == right
            && left.ty != Type::Double
        {
            return operators::on_constants(
                &Operation::Compare(*comparison),
                vec![Value::Int(0); 2],
            );
        }
        let first = operands.first()?.as_constant()?;
        match operation {
            Operation::Load(Place::Element(table)) => {
                return self.elements.get(&(*table, first.int())).cloned();
            }
            // The only constant reference is `none`.
            Operation::Resolve => return Some(Value::Int(0)),
            _ => {}
        }
        if *operation == Operation::Load(Place::Length) {
            return self.lengths[first.int() as usize].map(|length| Value::Int(length as i32));
        }
        if let Some(decided) = operators::short_circuit(operation, first) {
            return Some(decided);
        }
        let values =
            operands.iter().map(|operand| operand.as_constant().cloned()).collect::<Option<_>>()?;
        operators::on_constants(operation, values)
            .filter(|value| value.ty() != Type::String || value.text().len() <= MAX_FOLDED_BYTES)
    }
}

/// To divide a double by a power of two is exactly to multiply it by another, which is far quicker.
fn exact_reciprocal(division: &Expression) -> Option<f64> {
    let (Operation::Divide(_), Some(&Value::Double(divisor))) =
        (&division.operation, division.operands.get(1)?.as_constant())
    else {
        return None;
    };
    let has_no_fraction = divisor.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
    Some(divisor.recip()).filter(|reciprocal| has_no_fraction && reciprocal.is_normal())
}

/// The position of the operand that the operation gives back as it is.
fn unchanged_operand(expression: &Expression) -> Option<usize> {
    if expression.operation == Operation::Select {
        return expression.operands[0].as_int().map(|truth| if truth != 0 { 1 } else { 2 });
    }
    let [left, right] = &expression.operands[..] else { return None };

    match (&expression.operation, left.as_int(), right.as_int()) {
        (Operation::Or, Some(0), _) | (Operation::And, Some(1), _) if right.is_truth() => Some(1),
        (Operation::Or | Operation::Compare(Comparison::NotEqual), _, Some(0))
        | (Operation::And, _, Some(1))
            if left.is_truth() =>
        {
            Some(0)
        }
        (Operation::Compare(Comparison::Equal), _, Some(1)) if left.is_truth() => Some(0),
        (Operation::Add, Some(0), _) | (Operation::Multiply, Some(1), _) => Some(1),
        (Operation::Add | Operation::Subtract, _, Some(0)) | (Operation::Multiply, _, Some(1)) => {
            Some(0)
        }
        _ => None,
    }
}
