//! Works out which strings can reach a pixmap's `filename`.
//!
//! The program's assignments to strings are read as a grammar: each table of strings is a symbol,
//! and each value assigned to it is one of its rules. So `"ghost" + n + ".bmp"` derives `ghost3.bmp`
//! but not `ghost_draft.bmp`, however many variables and `+=` the name passes through.

use std::collections::{BTreeMap, BTreeSet};

use gpl_runtime::attribute::Attribute;
use gpl_runtime::manifest::BlockId;
use gpl_runtime::memory::TableId;
use gpl_runtime::value::{Type, Value};

use crate::ir::{Expression, Operation, Place, Program, Statement, visit_statements};

const START: TableId = Attribute::Filename.column();

/// One step of a rule.
enum Part {
    Text(String),
    /// The text of any int, or of any double.
    Number(Type),
    /// Whatever the table can hold.
    Table(TableId),
}

/// Offsets into the name that is being matched.
type Positions = BTreeSet<usize>;

pub struct Names {
    /// Only for the tables that lead to `filename`.
    rules: BTreeMap<TableId, Vec<Vec<Part>>>,
}

impl Names {
    pub fn of_images(program: &Program) -> Names {
        let mut all_rules = string_rules(program);
        let (mut rules, mut pending) = (BTreeMap::new(), vec![START]);
        while let Some(table) = pending.pop() {
            let Some(own) = all_rules.remove(&table) else { continue };
            pending.extend(own.iter().flatten().filter_map(|part| match part {
                Part::Table(other) => Some(*other),
                _ => None,
            }));
            rules.insert(table, own);
        }
        Names { rules }
    }

    /// The literals that are meant as whole names.
    pub fn literals(&self) -> impl Iterator<Item = &str> {
        let (mut literals, mut seen, mut pending) =
            (Vec::new(), BTreeSet::from([START]), vec![START]);
        while let Some(table) = pending.pop() {
            for rule in &self.rules[&table] {
                match &rule[..] {
                    // A variable may hold just the start of a name for a while.
                    [Part::Text(text)] if table == START || has_image_extension(text) => {
                        literals.push(text.as_str())
                    }
                    [Part::Table(other)] if seen.insert(*other) => pending.push(*other),
                    _ => {}
                }
            }
        }
        literals.into_iter().filter(|literal| !literal.is_empty())
    }

    /// Whether there can be names besides the literals.
    pub fn are_computed(&self) -> bool {
        self.rules[&START].iter().any(|rule| !matches!(rule[..], [] | [Part::Text(_)]))
    }

    pub fn include(&self, name: &str) -> bool {
        Matcher { names: self, name, is_prefix: false, ends: BTreeMap::new() }.matches()
    }

    pub fn may_start_with(&self, prefix: &str) -> bool {
        Matcher { names: self, name: prefix, is_prefix: true, ends: BTreeMap::new() }.matches()
    }
}

fn has_image_extension(name: &str) -> bool {
    [".bmp", ".png", ".jpg", ".jpeg"]
        .iter()
        .any(|extension| name.to_lowercase().ends_with(extension))
}

fn string_rules(program: &Program) -> BTreeMap<TableId, Vec<Vec<Part>>> {
    // Every string starts empty.
    let tables = (0..)
        .map(TableId)
        .zip(&program.manifest.tables)
        .filter(|(_, plan)| plan.ty == Type::String);
    let mut rules: BTreeMap<_, _> = tables.map(|(table, _)| (table, vec![vec![]])).collect();
    for (id, block) in (0..).map(BlockId).zip(&program.blocks) {
        visit_statements(&block.body, &mut |statement| {
            if let Statement::Assign(target, value) = statement
                && let Some(own) = target.place.table().and_then(|table| rules.get_mut(&table))
            {
                // But nothing can read a global before its initial value.
                if id == BlockId::DECLARATIONS && matches!(target.place, Place::Global(_)) {
                    own.clear();
                }
                own.push(parts(value));
            }
        });
    }
    rules
}

fn parts(value: &Expression) -> Vec<Part> {
    match (&value.operation, value.ty) {
        (Operation::Join(_), _) => value.operands.iter().flat_map(parts).collect(),
        (Operation::Constant(constant), _) => vec![Part::Text(Value::to_string(constant))],
        (_, number @ (Type::Int | Type::Double)) => vec![Part::Number(number)],
        (Operation::Load(place), _) => place.table().map(Part::Table).into_iter().collect(),
        (operation, _) => unreachable!("{operation:?} does not give a string"),
    }
}

struct Matcher<'a> {
    names: &'a Names,
    name: &'a str,
    /// Whether the name may go on beyond its end in any way.
    is_prefix: bool,
    /// Where a table's value can end if it starts at a position, as far as is known yet.
    ends: BTreeMap<(TableId, usize), Positions>,
}

impl Matcher<'_> {
    /// Rules may refer to themselves, so they are applied until nothing more is learnt.
    fn matches(mut self) -> bool {
        self.ends.insert((START, 0), Positions::new());
        loop {
            let before = self.ends.clone();
            for &(table, start) in before.keys() {
                for rule in &self.names.rules[&table] {
                    let ends = rule.iter().fold(Positions::from([start]), |positions, part| {
                        positions
                            .into_iter()
                            .flat_map(|position| self.advance(part, position))
                            .collect()
                    });
                    self.ends.entry((table, start)).or_default().extend(ends);
                }
            }
            if self.ends == before {
                return self.ends[&(START, 0)].contains(&self.name.len());
            }
        }
    }

    fn advance(&mut self, part: &Part, start: usize) -> Positions {
        let rest = &self.name[start..];
        match part {
            _ if self.is_prefix && rest.is_empty() => [start].into(),
            Part::Text(text) if rest.starts_with(text) => [start + text.len()].into(),
            Part::Text(text) if self.is_prefix && text.starts_with(rest) => {
                [self.name.len()].into()
            }
            Part::Text(_) => Positions::new(),
            Part::Number(ty) => {
                let is_number =
                    |length: &usize| rest.get(..*length).is_some_and(|text| is_text_of(*ty, text));
                (1..=rest.len().min(16)).filter(is_number).map(|length| start + length).collect()
            }
            Part::Table(table) => self.ends.entry((*table, start)).or_default().clone(),
        }
    }
}

/// Whether some number of this type is written as exactly this text.
fn is_text_of(ty: Type, text: &str) -> bool {
    let number = if ty == Type::Int {
        text.parse().ok().map(Value::Int)
    } else {
        text.parse().ok().map(Value::Double)
    };
    number.is_some_and(|number| number.to_string() == text)
}
