//! Lets code that works out a flag jump straight to the branch that the flag chooses.
//!
//! ```text
//! if a { %1 = b } else { %1 = 0 }          done { no { yes { if a { if b { break yes }; break no }
//! if %1 { one } else { other }       =>                      else { break no } }
//!                                                      one; break done }
//!                                                 other }
//! ```
//!
//! An inlined function that answers a question leaves this shape, and so does `&&` with a call in it.

use crate::ir::{Comparison, Expression, Function, Label, LocalId, Operation, Statement};

pub fn run(function: &mut Function) {
    let mut body = std::mem::take(&mut function.body);
    walk(function, &mut body);
    function.body = body;
}

fn walk(function: &mut Function, body: &mut Vec<Statement>) {
    for statement in std::mem::take(body) {
        match (body.last_mut(), statement) {
            (Some(last), Statement::If { condition, then, otherwise })
                if let Some((flag, is_plain)) = flag_in(&condition)
                    && last.bodies().next().is_some()
                    && ends_by_setting(last, flag) =>
            {
                let [yes, no, done] = [(); 3].map(|()| function.add_label());
                let ways = Ways { flag, labels: if is_plain { [yes, no] } else { [no, yes] } };
                ways.redirect(last);
                let test = Statement::when(condition.clone().negated(), [Statement::Break(no)])
                    .with_span(condition.span);
                let decide = Statement::Labelled(
                    yes,
                    vec![std::mem::replace(last, Statement::Seldom), test],
                );
                let taken = Statement::Labelled(
                    no,
                    [vec![decide], then, vec![Statement::Break(done)]].concat(),
                );
                *last = Statement::Labelled(done, [vec![taken], otherwise].concat());
            }
            (_, statement) => body.push(statement),
        }
    }
    body.iter_mut().flat_map(Statement::bodies_mut).for_each(|inner| walk(function, inner));
}

/// The local that a condition tests, and whether the condition holds when that is not 0.
fn flag_in(condition: &Expression) -> Option<(LocalId, bool)> {
    match (&condition.operation, &condition.operands[..]) {
        (
            Operation::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual)),
            [inner, zero],
        ) if zero.as_int() == Some(0) => flag_in(inner)
            .map(|(flag, is_plain)| (flag, is_plain == (*comparison == Comparison::NotEqual))),
        _ => condition.as_local().map(|flag| (flag, true)),
    }
}

/// Whether some way through a statement ends by setting the flag.
fn ends_by_setting(statement: &Statement, flag: LocalId) -> bool {
    match statement {
        Statement::Assign(..) => statement.sets(flag),
        Statement::If { .. } | Statement::Labelled(..) => statement
            .bodies()
            .any(|body| body.last().is_some_and(|last| ends_by_setting(last, flag))),
        _ => false,
    }
}

struct Ways {
    flag: LocalId,
    /// Where to go if the flag is not 0, and if it is.
    labels: [Label; 2],
}

impl Ways {
    /// Takes a statement after which the flag is tested.
    fn redirect(&self, statement: &mut Statement) {
        match statement {
            Statement::If { condition, then, otherwise } => {
                if let Some((flag, is_plain)) = flag_in(condition)
                    && flag == self.flag
                    && otherwise.is_empty()
                {
                    otherwise.push(Statement::Break(self.labels[usize::from(is_plain)]));
                }
                [then, otherwise].into_iter().for_each(|body| self.redirect_end(body));
            }
            Statement::Labelled(label, body) => {
                self.redirect_breaks(body, *label);
                self.redirect_end(body);
            }
            _ => {}
        }
    }

    fn redirect_breaks(&self, body: &mut Vec<Statement>, label: Label) {
        body.iter_mut()
            .flat_map(Statement::bodies_mut)
            .for_each(|inner| self.redirect_breaks(inner, label));
        if body.last() == Some(&Statement::Break(label)) {
            body.pop();
            self.redirect_end(body);
            body.extend(
                (!body.last().is_some_and(Statement::is_jump)).then_some(Statement::Break(label)),
            );
        }
    }

    fn redirect_end(&self, body: &mut Vec<Statement>) {
        let [if_set, if_clear] = self.labels.map(Statement::Break);
        let set = |value| Statement::set_local(self.flag, Expression::int(value));
        let Some(last) = body.last_mut() else { return };
        let span = last.span();
        let jumps = match &*last {
            Statement::Assign(_, value) if last.sets(self.flag) => match value.as_int() {
                Some(truth) => vec![if truth != 0 { if_set } else { if_clear }],
                None if value.is_truth() => {
                    *last = Statement::when(value.clone(), [set(1), if_set]).with_span(span);
                    vec![set(0), if_clear]
                }
                None => vec![
                    Statement::when(Expression::local(self.flag, value.ty), [if_set]),
                    if_clear,
                ],
            },
            _ => return self.redirect(last),
        };
        body.extend(jumps.into_iter().map(|jump| jump.with_span(span)));
    }
}
