//! The iterators of a `Map` or `Set`. They see the entries that are added while they run.

use super::table::{Cursor, Table};
use crate::builtins::array::iterator::{Part, result_of_step};
use crate::builtins::prelude::*;

#[derive(Clone, Copy, Trace, Saved)]
#[trace(name = if WIDTH == 1 { "SetIterator" } else { "MapIterator" })]
pub struct TableIterator<const WIDTH: usize> {
    /// `None` once it has ended.
    table: Option<Instance<Table<WIDTH>>>,
    cursor: Cursor,
    part: Part,
}

impl<const WIDTH: usize> Payload for TableIterator<WIDTH> {
    const CLASS: &'static str = if WIDTH == 1 { "Set Iterator" } else { "Map Iterator" };
}

impl<const WIDTH: usize> TableIterator<WIDTH> {
    pub fn new(table: Instance<Table<WIDTH>>, part: Part) -> Self {
        TableIterator { table: Some(table), cursor: Cursor::default(), part }
    }

    pub fn part(&self) -> Part {
        self.part
    }

    /// The entries that it has yet to give.
    pub fn remaining(self, vm: &Vm) -> impl Iterator<Item = [Value; WIDTH]> {
        let next = move |cursor| self.table?.get(vm).next(cursor);
        std::iter::successors(next(self.cursor), move |entry| next(entry.1)).map(|entry| entry.0)
    }
}

impl<const WIDTH: usize> Instance<TableIterator<WIDTH>> {
    #[inline(always)]
    fn next_entry(self, vm: &mut Vm) -> Option<[Value; WIDTH]> {
        let TableIterator { table, cursor, .. } = *self.get(vm);
        let Some((entry, cursor)) = table.and_then(|table| table.get(vm).next(cursor)) else {
            self.get_mut(vm).table = None;
            return None;
        };
        self.get_mut(vm).cursor = cursor;
        Some(entry)
    }

    /// The next value, or a hole.
    #[inline(always)]
    fn advance(self, vm: &mut Vm) -> Value {
        let part = self.get(vm).part;
        self.next_entry(vm).map_or(Value::HOLE, |entry| part.of(vm, entry[0], entry[WIDTH - 1]))
    }
}

pub fn next<const WIDTH: usize>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let value = vm.this_instance::<TableIterator<WIDTH>>(call)?.advance(vm);
    Ok(result_of_step(vm, value))
}

pub fn step<const WIDTH: usize>(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    Ok(this.downcast::<TableIterator<WIDTH>>().map(|iterator| iterator.advance(vm)))
}

/// For an iterator that no script sees. It stands for each entry itself, which saves making an array.
pub fn step_in_place<const WIDTH: usize>(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let Some(iterator) = this.downcast::<TableIterator<WIDTH>>() else { return Ok(None) };
    let Some(entry) = iterator.next_entry(vm) else { return Ok(Some(Value::HOLE)) };
    match iterator.object().dense_length() {
        0 => iterator.object().extend_elements(vm, &entry)?,
        _ => (0..WIDTH).for_each(|part| iterator.object().set_element(vm, part, entry[part])),
    }
    Ok(Some(this))
}
