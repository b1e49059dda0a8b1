//! The iterators of a `Map` or `Set`. They see the entries that are added while they run.

use super::table::{Cursor, Table};
use crate::builtins::array::iterator::{Part, result_of_step};
use crate::builtins::prelude::*;

#[derive(Clone, Copy)]
pub struct TableIterator<const WIDTH: usize> {
    /// `None` once it has ended.
    table: Option<Instance<Table<WIDTH>>>,
    cursor: Cursor,
    part: Part,
}

impl<const WIDTH: usize> Trace for TableIterator<WIDTH> {
    fn trace(&self, tracer: &mut Tracer) {
        self.table.trace(tracer);
    }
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
    /// The next value, or a hole.
    #[inline(always)]
    fn advance(self, vm: &mut Vm) -> Value {
        let TableIterator { table, cursor, part } = *self.get(vm);
        let Some((entry, cursor)) = table.and_then(|table| table.get(vm).next(cursor)) else {
            self.get_mut_untraced(vm).table = None;
            return Value::HOLE;
        };
        self.get_mut_untraced(vm).cursor = cursor;
        part.of(vm, entry[0], entry[WIDTH - 1])
    }
}

pub fn next<const WIDTH: usize>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let value = vm.this_instance::<TableIterator<WIDTH>>(call)?.advance(vm);
    Ok(result_of_step(vm, value))
}

pub fn step<const WIDTH: usize>(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    Ok(this.downcast::<TableIterator<WIDTH>>().map(|iterator| iterator.advance(vm)))
}
