//! Writes one element in each of several tables, which is what makes a new object.

use gpl_abi::memory::TableId;
use gpl_abi::value::Value;

use super::Memory;

/// The tables with their values, sorted by what it takes to write one.
pub struct Row {
    /// The tables that lie in the arena and hold plain bits, by their offsets in that.
    ints: Vec<(usize, i32)>,
    words: Vec<(usize, u64)>,
    /// The least capacity among those.
    capacity: usize,
    others: Vec<(TableId, Value)>,
    /// These hold strings or lists, which have to be freed. They are left empty.
    owners: Vec<TableId>,
}

impl Memory {
    pub fn row(&self, values: impl Iterator<Item = (TableId, Value)>) -> Row {
        let mut row = Row {
            ints: Vec::new(),
            words: Vec::new(),
            capacity: usize::MAX,
            others: Vec::new(),
            owners: Vec::new(),
        };
        for (id, value) in values {
            let table = &self.tables[id.index()];
            assert!(table.ty == value.ty());
            let offset = table.allocation.is_empty().then(|| table.start.addr() - self.base.addr());
            row.capacity = row.capacity.min(offset.map_or(usize::MAX, |_| table.capacity as usize));
            match (value, offset) {
                (Value::String(_), _) => row.owners.push(id),
                _ if table.owns => row.owners.push(id),
                (Value::Int(int), Some(offset)) => row.ints.push((offset, int)),
                (Value::Double(double), Some(offset)) => row.words.push((offset, double.to_bits())),
                (Value::Reference(reference), Some(offset)) => row.words.push((offset, reference)),
                (value, None) => row.others.push((id, value)),
            }
        }
        row
    }

    /// The row has to be one that this memory has made.
    #[inline(always)]
    pub fn write_row(&mut self, row: &Row, index: usize) {
        assert!(index < row.capacity);
        row.ints.iter().for_each(|(offset, int)| self.write_inline(*offset, index, *int));
        row.words.iter().for_each(|(offset, word)| self.write_inline(*offset, index, *word));
        if !row.others.is_empty() || !row.owners.is_empty() {
            self.write_rest(row, index);
        }
    }

    #[inline(always)]
    fn write_inline<T>(&mut self, offset: usize, index: usize, bits: T) {
        // SAFETY: a table in the arena never moves, `write_row` has checked that it has room for the index,
        // and `row` has seen to it that its elements are plain bits of this size.
        unsafe { self.base.byte_add(offset).cast::<T>().add(index).write(bits) };
        // A row is short, so unrolling the loop over it would cost more than the loop. This prevents that.
        std::hint::black_box(());
    }

    #[inline(never)]
    fn write_rest(&mut self, row: &Row, index: usize) {
        for (table, value) in &row.others {
            match *value {
                Value::Int(int) => self.put(*table, index, int),
                Value::Double(double) => self.put(*table, index, double),
                _ => self.clear(*table, index),
            }
        }
        row.owners.iter().for_each(|table| self.clear(*table, index));
    }
}
