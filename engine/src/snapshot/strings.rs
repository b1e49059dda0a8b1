//! Strings, in both directions.
//!
//! Many strings may share their text, as the versions of a document that grows by `+=` do. Writing each in full would
//! take quadratic space. So a rope is written as its tree, and a long string that overlaps an earlier one refers to that.

use super::wire::{Code, Tag};
use super::{Fault, Loader, Loading, Saver};
use crate::value::{RawStr, Str, Units, Value};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A shorter string is not worth a search for an overlap.
const LONG: usize = 128;

/// The low bits of the number that has a text's length.
const WIDE: usize = 1;
const ATOM: usize = 2;
const LENGTH_SHIFT: u32 = 2;

/// A rope is a program for a machine with a stack of strings.
#[derive(Serialize, Deserialize)]
enum RopeStep {
    /// Push the reference that follows.
    Push,
    /// Join the top two. The result is a cell, and takes a number.
    Join,
    /// The same, for the last time.
    Finish,
}

/// The long strings that have been written, by the address of their first unit.
#[derive(Default)]
pub(super) struct WrittenText(BTreeMap<usize, Str>);

fn address(string: Str) -> usize {
    match string.units() {
        Units::Latin1(units) => units.as_ptr().addr(),
        Units::Utf16(units) => units.as_ptr().addr(),
    }
}

impl WrittenText {
    /// An earlier string in which `string` starts, and where in that.
    fn overlap(&self, string: Str) -> Option<(Str, usize)> {
        let (&start, &earlier) = self.0.range(..=address(string)).next_back()?;
        let offset = (address(string) - start) >> usize::from(earlier.is_wide());
        (offset < earlier.len() && earlier.is_wide() == string.is_wide())
            .then_some((earlier, offset))
    }
}

impl Saver<'_> {
    #[inline]
    pub(super) fn string(&mut self, string: RawStr) {
        match string.as_flat() {
            Some(flat) if flat.len() < LONG => {
                self.tag(Tag::Text);
                self.units(flat.units(), flat.is_atom());
            }
            Some(flat) => self.long_string(flat),
            None => self.rope(string),
        }
    }

    #[inline]
    fn units(&mut self, units: Units<'_>, is_atom: bool) {
        let head = units.len() << LENGTH_SHIFT | if is_atom { ATOM } else { 0 };
        match units {
            Units::Latin1(bytes) => {
                self.out.number(head as u64);
                self.out.0.extend_from_slice(bytes);
            }
            Units::Utf16(units) => {
                self.put(&(head | WIDE));
                self.out.0.extend(units.iter().flat_map(|unit| unit.to_le_bytes()));
            }
        }
    }

    #[inline(never)]
    fn long_string(&mut self, string: Str) {
        let mut shared = 0;
        match self.text.overlap(string) {
            Some((earlier, offset)) => {
                shared = string.len().min(earlier.len() - offset);
                self.tag(Tag::Overlap);
                self.value(earlier.into());
                self.put(&(offset, shared));
            }
            None => self.tag(Tag::Text),
        }
        self.units(string.units().after(shared), string.is_atom());
        if shared < string.len() {
            self.text.0.insert(address(string), string);
        }
    }

    #[inline(never)]
    fn rope(&mut self, rope: RawStr) {
        self.tag(Tag::Rope);
        // Each with whether its halves have been written.
        let mut pending = vec![(rope, false)];
        while let Some((string, is_ready)) = pending.pop() {
            if is_ready && pending.is_empty() {
                self.put(&RopeStep::Finish);
            } else if is_ready {
                self.put(&RopeStep::Join);
                self.count(string.cell());
            } else if let Some(number) = self.number_of(string.cell()) {
                self.put(&RopeStep::Push);
                self.out.code(Code::Known(number));
            } else if let Some((left, right)) = string.as_rope() {
                pending.extend([(string, true), (right, false), (left, false)]);
            } else {
                self.put(&RopeStep::Push);
                self.value(string.into());
            }
        }
    }
}

impl Loader<'_> {
    #[inline]
    pub(super) fn string(&mut self, tag: Tag) -> Loading<Value> {
        match tag {
            Tag::Text => self.text(None),
            Tag::Overlap => {
                let (earlier, (offset, length)) =
                    (self.load::<Str>()?, self.take::<(usize, usize)>()?);
                let start = earlier.slice(self.vm, offset..offset + length);
                self.text(Some(start))
            }
            _ => self.rope(),
        }
    }

    /// A flat string of `start` and the units that follow.
    #[inline]
    fn text(&mut self, start: Option<Str>) -> Loading<Value> {
        let head: usize = self.take()?;
        let bytes = self.input.raw(head >> LENGTH_SHIFT << (head & WIDE))?;
        self.vm.reserve(bytes.len())?;
        let mut string = if head & WIDE == 0 {
            Str::try_new(self.vm, Units::Latin1(bytes))?
        } else {
            let units = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair));
            Str::try_new(self.vm, Units::Utf16(&Vec::from_iter(units)))?
        };
        if let Some(start) = start {
            string = self.vm.concat(start.raw(), string.raw())?.flatten(self.vm)?;
        }
        if head & ATOM != 0 {
            let space = &mut self.vm.space;
            string = space.atoms.intern(&mut space.heap, string)?;
        }
        Ok(string.into())
    }

    fn rope(&mut self) -> Loading<Value> {
        let mut stack: Vec<RawStr> = Vec::new();
        loop {
            let step = self.take()?;
            if let RopeStep::Push = step {
                stack.push(self.value()?.as_raw_string().ok_or(Fault::Damaged)?);
                continue;
            }
            let (right, left) = stack.pop().zip(stack.pop()).ok_or(Fault::Damaged)?;
            let joined = self.vm.concat(left, right)?;
            if let RopeStep::Finish = step {
                return Ok(joined.into());
            }
            self.number(joined.into())?;
            stack.push(joined);
        }
    }
}
