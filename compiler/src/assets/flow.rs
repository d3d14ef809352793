//! Follows strings through a program.
//!
//! Its assignments to strings are read as a grammar: each holder of strings is a symbol, and each
//! value assigned to it is one of its rules.

use std::collections::{BTreeMap, BTreeSet};

use gpl_abi::attribute::Attribute;
use gpl_abi::builtins::Builtin;
use gpl_abi::data::{Datum, Schema};
use gpl_abi::manifest::FunctionId;
use gpl_abi::memory::TableId;
use gpl_abi::value::Type;

use crate::ir::{
    Expression, Operation, Place, Program, Statement, visit_expressions, visit_statements,
};

/// Something that holds strings.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Table(TableId),
    /// A local variable, given by the number of its function and its own number.
    Local(usize, usize),
    /// The value that the function with this number returns.
    Result(usize),
    /// All the arrays that are reached by number, as one.
    SharedArrays,
    /// The value of one `? :` expression. They are numbered as they are met.
    Choice(usize),
    /// All that is put into the player's language.
    Translated,
    /// All that a font has to show.
    Shown,
    /// What is said in the program's utterance with this number.
    Spoken(usize),
}

/// One step of a rule.
pub enum Part {
    Text(String),
    /// The text of any int, or of any double.
    Number(Type),
    /// Any string that this holder can hold.
    Holder(Holder),
    /// What a builtin gives: any text within one folder.
    Unknown,
}

pub type Rules = BTreeMap<Holder, Vec<Vec<Part>>>;

/// The rules of a holder, and of all that lead to it.
pub fn leading_to(end: Holder, program: &Program) -> Rules {
    let mut rules = Reader::read(program);
    let sources = sources_of(end, &rules, |_| true);
    sources.into_iter().map(|holder| (holder, rules.remove(&holder).unwrap_or_default())).collect()
}

/// For each of the program's utterances, the texts that can reach it just as they are written.
pub fn spoken(program: &Program) -> Vec<Vec<String>> {
    let rules = Reader::read(program);
    let texts_of = |number| {
        let sources = sources_of(Holder::Spoken(number), &rules, |rule| rule.len() == 1);
        let own = sources.iter().filter_map(|holder| rules.get(holder)).flatten();
        own.filter_map(
            |rule| if let [Part::Text(text)] = &rule[..] { Some(text.clone()) } else { None },
        )
        .collect()
    };
    (0..program.utterances.len()).map(texts_of).collect()
}

/// A holder, and all that lead to it by rules that pass a test.
fn sources_of(end: Holder, rules: &Rules, counts: fn(&[Part]) -> bool) -> BTreeSet<Holder> {
    let (mut found, mut pending) = (BTreeSet::from([end]), vec![end]);
    while let Some(holder) = pending.pop() {
        for part in rules.get(&holder).into_iter().flatten().filter(|rule| counts(rule)).flatten() {
            if let Part::Holder(other) = part
                && found.insert(*other)
            {
                pending.push(*other);
            }
        }
    }
    found
}

/// Finds the rules of every holder.
struct Reader<'a> {
    program: &'a Program,
    function: usize,
    rules: Rules,
    /// The number of each utterance, by where it starts and ends.
    utterances: BTreeMap<(u32, u32), usize>,
}

impl Reader<'_> {
    fn read(program: &Program) -> Rules {
        // Every string in a table starts empty.
        let tables = (0..)
            .map(TableId)
            .zip(&program.manifest.tables)
            .filter(|(_, plan)| plan.ty == Type::String);
        let holders = tables.map(|(table, _)| Holder::Table(table)).chain([Holder::SharedArrays]);
        let mut reader = Reader {
            program,
            function: 0,
            utterances: program
                .utterances
                .iter()
                .map(|own| (own.span.start, own.span.end))
                .zip(0..)
                .collect(),
            rules: holders.map(|holder| (holder, vec![vec![]])).collect(),
        };
        for (holder, schema) in &program.manifest.holders {
            reader.add_texts(&schema.default_value(), schema, *holder);
        }
        for (holder, datum) in &program.manifest.constants {
            reader.add_texts(datum, &program.manifest.holders[holder], *holder);
        }
        for (number, function) in program.functions.iter().enumerate() {
            reader.function = number;
            visit_statements(&function.body, &mut |statement| reader.statement(statement));
            visit_expressions(&function.body, &mut |expression| match expression.operation {
                Operation::Call(Builtin::Translate) => {
                    reader.add(Holder::Translated, &expression.operands[0])
                }
                Operation::Call(Builtin::DrawText | Builtin::Wrapped) => {
                    reader.add(Holder::Shown, &expression.operands[0])
                }
                _ => {}
            });
        }
        let shown = [Holder::Table(Attribute::Text.column()), Holder::Translated];
        reader
            .rules
            .entry(Holder::Shown)
            .or_default()
            .extend(shown.map(|holder| vec![Part::Holder(holder)]));
        reader.rules
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Assign(target, value) => {
                // But nothing can read a global before its initial value.
                if self.function == FunctionId::DECLARATIONS.index()
                    && matches!(target.place, Place::Global(_))
                {
                    self.rules.remove(&self.holder(target.place));
                }
                self.add(self.holder(target.place), value);
            }
            Statement::Evaluate(Expression {
                operation: Operation::Call(builtin),
                operands,
                ..
            }) => {
                let (target, source) = match builtin {
                    Builtin::AssignList | Builtin::CopyTable => {
                        (self.list(&operands[0]), self.list(&operands[1]))
                    }
                    Builtin::PutList => (Holder::SharedArrays, self.list(&operands[2])),
                    _ => return,
                };
                self.rules
                    .entry(target)
                    .or_default()
                    .extend((target != source).then(|| vec![Part::Holder(source)]));
            }
            Statement::Return(Some(value)) => self.add(Holder::Result(self.function), value),
            Statement::Call { function, arguments, result, span } => {
                if let Some(&number) = self.utterances.get(&(span.start, span.end)) {
                    arguments
                        .iter()
                        .for_each(|argument| self.add(Holder::Spoken(number), argument));
                }
                if let Some(result) = result {
                    let rule = vec![Part::Holder(Holder::Result(function.index()))];
                    self.rules.entry(self.holder(Place::Local(*result))).or_default().push(rule);
                }
                for (parameter, argument) in
                    self.program.functions[function.index()].parameters.iter().zip(arguments)
                {
                    self.add(Holder::Local(function.index(), parameter.index()), argument);
                }
            }
            _ => {}
        }
    }

    /// Adds the strings of a value whose first leaf is in this table.
    fn add_texts(&mut self, datum: &Datum, schema: &Schema, table: TableId) {
        let after = |table: TableId, schema: &Schema| TableId(table.0 + schema.width() as u32);
        match (datum, schema) {
            (Datum::Text(text), _) => {
                let is_nested = self.program.manifest.tables[table.index()].owns;
                let holder = if is_nested {
                    Holder::SharedArrays
                } else {
                    self.holder(Place::Element(table))
                };
                self.rules.entry(holder).or_default().push(vec![Part::Text(text.clone())]);
            }
            (Datum::List(elements), Schema::List(schema)) => {
                elements.iter().for_each(|element| self.add_texts(element, schema, table))
            }
            (Datum::Dictionary(entries), Schema::Dictionary(entry)) => {
                for (key, value) in entries {
                    self.add_texts(key, &entry[0], table);
                    self.add_texts(value, &entry[1], after(table, &entry[0]));
                }
            }
            (Datum::Record(values), Schema::Struct(_, fields)) => {
                values.iter().zip(fields.iter()).fold(table, |table, ((_, value), field)| {
                    self.add_texts(value, &field.schema, table);
                    after(table, &field.schema)
                });
            }
            _ => {}
        }
    }

    /// What holds the strings of the list with a number.
    fn list(&self, number: &Expression) -> Holder {
        self.holder(
            number.as_int().map_or(Place::Indirect, |table| Place::Element(TableId(table as u32))),
        )
    }

    fn add(&mut self, holder: Holder, value: &Expression) {
        if value.ty == Type::String {
            let rule = self.parts(value);
            self.rules.entry(holder).or_default().push(rule);
        }
    }

    fn holder(&self, place: Place) -> Holder {
        match (place, place.table()) {
            (Place::Local(local), _) => Holder::Local(self.function, local.index()),
            (_, Some(table)) if !self.program.shared_tables.contains(&table) => {
                Holder::Table(table)
            }
            _ => Holder::SharedArrays,
        }
    }

    fn parts(&mut self, value: &Expression) -> Vec<Part> {
        vec![match (&value.operation, value.ty) {
            (Operation::Join(_), _) => {
                return value.operands.iter().flat_map(|piece| self.parts(piece)).collect();
            }
            (Operation::Constant(constant), _) => Part::Text(constant.to_string()),
            (Operation::Call(Builtin::InFull), _) => Part::Number(Type::Double),
            (_, number @ (Type::Int | Type::Double)) => Part::Number(number),
            (Operation::Load(place), _) => Part::Holder(self.holder(*place)),
            (Operation::Select, _) => {
                let choice = Holder::Choice(self.rules.len());
                self.rules.insert(choice, Vec::new());
                value.operands[1..].iter().for_each(|arm| self.add(choice, arm));
                Part::Holder(choice)
            }
            _ => Part::Unknown,
        }]
    }
}
