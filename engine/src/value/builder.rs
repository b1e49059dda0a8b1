//! A growing text, which takes one byte for each code unit until one needs two.

use super::Units;
use super::copy::copy_bytes;
use crate::heap::Stop;
use serde::{Deserialize, Serialize};

/// It does not check the limits. A loop whose length a script chooses should call `Vm::check_growth` as it goes.
#[derive(Default, Serialize, Deserialize)]
pub struct StringBuilder {
    narrow: Vec<u8>,
    /// The text from the first wide unit on. A short `narrow` is moved here at that point, and a long one stays.
    wide: Vec<u16>,
}

impl StringBuilder {
    pub fn with_capacity(capacity: usize) -> StringBuilder {
        StringBuilder { narrow: Vec::with_capacity(capacity), wide: Vec::new() }
    }

    /// The text is the first part followed by the second. Usually one of them is empty.
    #[inline]
    pub fn parts(&self) -> [Units<'_>; 2] {
        [Units::Latin1(&self.narrow), Units::Utf16(&self.wide)]
    }

    /// The text, if it is in one part.
    #[inline]
    pub fn units(&self) -> Option<Units<'_>> {
        match self.parts() {
            [whole, empty] | [empty, whole] if empty.is_empty() => Some(whole),
            _ => None,
        }
    }

    #[inline]
    pub fn is_wide(&self) -> bool {
        !self.wide.is_empty()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.narrow.len() + self.wide.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn clear(&mut self) {
        self.narrow.clear();
        self.wide.clear();
    }

    /// Moves the text to `wide`, unless it is so long that the copy, which cannot be interrupted, would delay a stop.
    #[cold]
    fn widen(&mut self) {
        if self.narrow.len() <= Stop::STRIDE {
            self.wide.extend(std::mem::take(&mut self.narrow).into_iter().map(u16::from));
        }
    }

    #[inline]
    pub fn push_unit(&mut self, unit: u16) {
        if self.wide.is_empty() {
            match u8::try_from(unit) {
                Ok(byte) => return self.narrow.push(byte),
                Err(_) => self.widen(),
            }
        }
        self.wide.push(unit);
    }

    /// Appends a code point, which may be a lone surrogate.
    pub fn push_code_point(&mut self, point: u32) {
        match point.checked_sub(0x1_0000) {
            None => self.push_unit(point as u16),
            Some(offset) => {
                self.push_unit(0xD800 | (offset >> 10) as u16);
                self.push_unit(0xDC00 | (offset & 0x3FF) as u16);
            }
        }
    }

    #[inline(always)]
    pub fn push(&mut self, units: Units<'_>) {
        let (Units::Latin1(bytes), true) = (units, self.wide.is_empty()) else {
            return self.push_converting(units);
        };
        self.narrow.reserve(bytes.len());
        // SAFETY: there is room for them, and they are written before they are counted.
        unsafe {
            copy_bytes(bytes, self.narrow.spare_capacity_mut().as_mut_ptr().cast());
            self.narrow.set_len(self.narrow.len() + bytes.len());
        }
    }

    /// The slow path of [`Self::push`], for when the builder or `units` is wide.
    fn push_converting(&mut self, units: Units<'_>) {
        match (units, self.wide.is_empty()) {
            (Units::Latin1(units), _) => {
                self.wide.extend(units.iter().map(|&unit| u16::from(unit)))
            }
            (Units::Utf16(wide), true) if !units.needs_utf16() => {
                self.narrow.extend(wide.iter().map(|&unit| unit as u8));
            }
            (Units::Utf16(units), narrow) => {
                if narrow {
                    self.widen();
                }
                self.wide.extend_from_slice(units);
            }
        }
    }

    #[inline]
    pub fn push_str(&mut self, text: &str) {
        if text.is_ascii() {
            self.push(Units::Latin1(text.as_bytes()));
        } else {
            text.encode_utf16().for_each(|unit| self.push_unit(unit));
        }
    }
}

impl std::fmt::Write for StringBuilder {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.push_str(text);
        Ok(())
    }
}
