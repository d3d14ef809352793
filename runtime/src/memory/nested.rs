//! Lists that lie in other tables, which own them.

use std::mem::swap;
use std::ops::Range;

use gpl_abi::fault::Fault;
use gpl_abi::memory::TableId;
use gpl_abi::text::Text;
use gpl_abi::value::Type;

use super::Memory;

impl Memory {
    #[inline]
    pub fn owns(&self, table: TableId) -> bool {
        self.tables[table.index()].owns
    }

    /// The list in an element. The spare has the empty one.
    #[inline]
    pub fn owned(&self, table: TableId, index: usize) -> TableId {
        TableId(self.table::<i32>(table).get(index).map_or(0, |list| *list as u32))
    }

    /// The caller zeroes the elements.
    #[inline]
    pub(super) fn free_owned(&mut self, table: TableId, elements: Range<usize>) {
        if self.owns(table) {
            self.free_lists_in(table, elements);
        }
    }

    #[inline(never)]
    fn free_lists_in(&mut self, table: TableId, elements: Range<usize>) {
        elements.for_each(|index| self.free_table(self.owned(table, index)));
    }

    pub(super) fn copy_owned(&mut self, target: TableId, source: TableId) {
        for index in 0..self.length(source) {
            self.put_list(target, index, self.owned(source, index), false);
        }
    }

    /// Whether what is written to an element is lost, because an error has led there.
    fn is_nowhere(&self, table: TableId, index: usize) -> bool {
        index >= self.length(table) || index == 0 && self.is_column(table)
    }

    pub fn is_stand_in(&self, list: TableId) -> bool {
        self.stand_ins.contains(&list)
    }

    /// The list in an element, as a table that can be written.
    ///
    /// An element that an error has led to is cleared by the next error, while generated code may still
    /// hold the number. So it never gets a list of its own.
    pub fn own_list(&mut self, table: TableId, index: usize, ty: Type, owns: bool) -> TableId {
        if self.is_nowhere(table, index) {
            return self.stand_in(ty, owns);
        }
        if self.owned(table, index) == TableId::EMPTY {
            let list = self.add_table(ty, owns);
            self.table_mut::<i32>(table)[index] = list.0 as i32;
        }
        self.owned(table, index)
    }

    fn stand_in(&mut self, ty: Type, owns: bool) -> TableId {
        let known =
            self.stand_ins.iter().find(|list| self.ty(**list) == ty && self.owns(**list) == owns);
        known.copied().unwrap_or_else(|| {
            let list = self.add_table(ty, owns);
            self.allocate(list, 0, true);
            self.stand_ins.push(list);
            list
        })
    }

    /// Gives the list in an element the elements of another.
    pub fn put_list(&mut self, table: TableId, index: usize, source: TableId, is_moved: bool) {
        if self.length(source) == 0 {
            return self.resize(self.owned(table, index), 0);
        }
        let list = self.own_list(table, index, self.ty(source), self.owns(source));
        // Only a stand-in has a fixed size here.
        let _ = self.assign_list(list, source, is_moved);
    }

    /// An array takes the elements of a list that is just as long.
    pub fn assign_list(
        &mut self,
        target: TableId,
        source: TableId,
        is_moved: bool,
    ) -> Result<(), Fault> {
        if target == source || self.is_stand_in(target) {
            return Ok(());
        }
        if self.is_fixed(target) && self.length(target) != self.length(source) {
            return Err(Fault::FixedSize);
        }
        if self.length(target) > 0 {
            self.resize(target, 0);
        }
        if !is_moved || self.is_fixed(target) || self.is_fixed(source) || self.length(source) == 0 {
            self.copy(target, source);
            return Ok(());
        }
        let [target, source] = self
            .tables
            .get_disjoint_mut([target.index(), source.index()])
            .expect("they are two tables");
        // Loading these as wider words would stall, since they have often just been written.
        assert!(
            target.ty == source.ty && target.owns == source.owns,
            "a list is given other elements"
        );
        swap(&mut target.start, &mut source.start);
        swap(&mut target.length, &mut source.length);
        swap(&mut target.capacity, &mut source.capacity);
        swap(&mut target.allocation, &mut source.allocation);
        Ok(())
    }

    pub fn are_lists_equal(&self, one: TableId, other: TableId) -> bool {
        let length = self.length(one);
        match self.ty(one) {
            _ if length != self.length(other) => false,
            _ if length == 0 => true,
            Type::Int if self.owns(one) => (0..length).all(|index| {
                self.are_lists_equal(self.owned(one, index), self.owned(other, index))
            }),
            Type::Int => self.table::<i32>(one) == self.table::<i32>(other),
            Type::Double => self.table::<f64>(one) == self.table::<f64>(other),
            Type::String => self.table::<Text>(one) == self.table::<Text>(other),
            Type::Reference => {
                let objects =
                    |list| self.table::<u64>(list).iter().map(|reference| self.resolve(*reference));
                objects(one).eq(objects(other))
            }
        }
    }

    /// How many lists lie inside one another in this one, counting itself.
    pub fn nesting(&self, list: TableId) -> usize {
        let inner = (0..self.length(list)).filter(|_| self.owns(list));
        1 + inner.map(|index| self.nesting(self.owned(list, index))).max().unwrap_or(0)
    }
}
