//! Works out which strings can reach a pixmap's `filename`.
//!
//! By the rules of [`flow`], `"ghost" + n + ".bmp"` derives `ghost3.bmp` but not `ghost_draft.bmp`,
//! however many variables and `+=` the name passes through.

use std::collections::{BTreeMap, BTreeSet};

use gpl_abi::attribute::Attribute;
use gpl_abi::value::{Type, Value};

use super::flow::{self, Holder, Part, Rules};
use crate::ir::Program;

const START: Holder = Holder::Table(Attribute::Filename.column());

/// Offsets into the name that is being matched.
type Positions = BTreeSet<usize>;

pub struct Names {
    /// Only the holders that lead to `filename` have rules here.
    rules: Rules,
}

impl Names {
    pub fn of_images(program: &Program) -> Names {
        Names { rules: flow::leading_to(START, program) }
    }

    /// The literals that are meant as whole names.
    pub fn literals(&self) -> impl Iterator<Item = &str> {
        let mut literals = Vec::new();
        let mut seen = BTreeSet::from([START]);
        let mut pending = vec![START];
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
