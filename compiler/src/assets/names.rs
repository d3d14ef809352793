//! Works out which strings can reach a pixmap's `filename`.
//!
//! The program's assignments to strings are read as a grammar: each holder of strings is a symbol,
//! and each value assigned to it is one of its rules. So `"ghost" + n + ".bmp"` derives `ghost3.bmp`
//! but not `ghost_draft.bmp`, however many variables and `+=` the name passes through.

use std::collections::{BTreeMap, BTreeSet};

use gpl_runtime::attribute::Attribute;
use gpl_runtime::manifest::BlockId;
use gpl_runtime::memory::TableId;
use gpl_runtime::value::{Type, Value};

use crate::ir::{Expression, Operation, Place, Program, Statement, visit_statements};

const START: Holder = Holder::Table(Attribute::Filename.column());

/// Something that holds strings.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holder {
    Table(TableId),
    /// By block and local.
    Local(usize, usize),
    /// What a block returns.
    Result(usize),
    /// All the arrays that are reached by number, as one.
    SharedArrays,
    /// One `? :`, by number.
    Choice(usize),
}

/// One step of a rule.
enum Part {
    Text(String),
    /// The text of any int, or of any double.
    Number(Type),
    /// Whatever this can hold.
    Holder(Holder),
    /// What a builtin gives: any text within one folder.
    Unknown,
}

type Rules = BTreeMap<Holder, Vec<Vec<Part>>>;

/// Offsets into the name that is being matched.
type Positions = BTreeSet<usize>;

pub struct Names {
    /// Only for the holders that lead to `filename`.
    rules: Rules,
}

impl Names {
    pub fn of_images(program: &Program) -> Names {
        let mut all_rules = Reader::read(program);
        let (mut rules, mut pending) = (BTreeMap::new(), vec![START]);
        while let Some(holder) = pending.pop() {
            if rules.contains_key(&holder) {
                continue;
            }
            let own = all_rules.remove(&holder).unwrap_or_default();
            pending.extend(own.iter().flatten().filter_map(|part| match part {
                Part::Holder(other) => Some(*other),
                _ => None,
            }));
            rules.insert(holder, own);
        }
        Names { rules }
    }

    /// The literals that are meant as whole names.
    pub fn literals(&self) -> impl Iterator<Item = &str> {
        let (mut literals, mut seen, mut pending) =
            (Vec::new(), BTreeSet::from([START]), vec![START]);
        while let Some(holder) = pending.pop() {
            for rule in &self.rules[&holder] {
                match &rule[..] {
                    // A variable may hold just the start of a name for a while.
                    [Part::Text(text)] if holder == START || has_image_extension(text) => {
                        literals.push(text.as_str())
                    }
                    [Part::Holder(other)] if seen.insert(*other) => pending.push(*other),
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

/// Finds the rules of every holder.
struct Reader<'a> {
    program: &'a Program,
    block: usize,
    rules: Rules,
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
            block: 0,
            rules: holders.map(|holder| (holder, vec![vec![]])).collect(),
        };
        for (number, block) in program.blocks.iter().enumerate() {
            reader.block = number;
            visit_statements(&block.body, &mut |statement| reader.statement(statement));
        }
        reader.rules
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Assign(target, value) => {
                // But nothing can read a global before its initial value.
                if self.block == BlockId::DECLARATIONS.index()
                    && matches!(target.place, Place::Global(_))
                {
                    self.rules.remove(&self.holder(target.place));
                }
                self.add(self.holder(target.place), value);
            }
            Statement::Return(Some(value)) => self.add(Holder::Result(self.block), value),
            Statement::Call { function, arguments, result } => {
                if let Some(result) = result {
                    let rule = vec![Part::Holder(Holder::Result(function.index()))];
                    self.rules.entry(self.holder(Place::Local(*result))).or_default().push(rule);
                }
                for (parameter, argument) in
                    self.program.blocks[function.index()].parameters.iter().zip(arguments)
                {
                    self.add(Holder::Local(function.index(), parameter.index()), argument);
                }
            }
            _ => {}
        }
    }

    fn add(&mut self, holder: Holder, value: &Expression) {
        if value.ty == Type::String {
            let rule = self.parts(value);
            self.rules.entry(holder).or_default().push(rule);
        }
    }

    fn holder(&self, place: Place) -> Holder {
        match (place, place.table()) {
            (Place::Local(local), _) => Holder::Local(self.block, local.index()),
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

struct Matcher<'a> {
    names: &'a Names,
    name: &'a str,
    /// Whether the name may go on beyond its end in any way.
    is_prefix: bool,
    /// Where a holder's value can end if it starts at a position, as far as is known yet.
    ends: BTreeMap<(Holder, usize), Positions>,
}

impl Matcher<'_> {
    /// Rules may refer to themselves, so they are applied until nothing more is learnt.
    fn matches(mut self) -> bool {
        self.ends.insert((START, 0), Positions::new());
        loop {
            let before = self.ends.clone();
            for &(holder, start) in before.keys() {
                for rule in &self.names.rules[&holder] {
                    let ends = rule.iter().fold(Positions::from([start]), |positions, part| {
                        positions
                            .into_iter()
                            .flat_map(|position| self.advance(part, position))
                            .collect()
                    });
                    self.ends.entry((holder, start)).or_default().extend(ends);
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
            Part::Unknown => (start..=start + rest.find('/').unwrap_or(rest.len()))
                .filter(|end| self.name.is_char_boundary(*end))
                .collect(),
            Part::Holder(holder) => self.ends.entry((*holder, start)).or_default().clone(),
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
