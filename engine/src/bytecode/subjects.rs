//! What error messages call the values that instructions work on: the `user.save` of `user.save is not a function`.
//!
//! Nearly every call has such a *subject*, and nearly none is ever read. So a subject is stored as a template, which is
//! cheap to write: printable ASCII stands for itself, and a name is a marker followed by the name's index.
//!
//! ```text
//! user.save    NAME 07 00 00 00  '.'  NAME 08 00 00 00  END
//! ```

use super::Name;
use cairn_syntax::Tables;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;

const END: u8 = 0;
const NAME: u8 = 1;
/// Enough for most functions, so that their templates never move.
const FIRST_CAPACITY: usize = 56;

/// One more than the offset of a template in its unit's [`Subjects`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subject(NonZeroU32);

/// The templates of one unit.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Subjects(Vec<u8>);

impl Subjects {
    /// Adds the template that `write` pushes. `None` if no offset is left for it.
    #[inline]
    pub fn add(&mut self, write: impl FnOnce(&mut Subjects)) -> Option<Subject> {
        let subject = Subject(NonZeroU32::new(u32::try_from(self.0.len() + 1).ok()?)?);
        if self.0.is_empty() {
            self.0 = Vec::with_capacity(FIRST_CAPACITY);
        }
        write(self);
        self.0.push(END);
        Some(subject)
    }

    /// `text` is printable ASCII.
    #[inline]
    pub fn push_text(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
    }

    #[inline]
    pub fn push_name(&mut self, name: Name) {
        let [a, b, c, d] = (name.index() as u32).to_le_bytes();
        self.0.extend_from_slice(&[NAME, a, b, c, d]);
    }

    /// Frees the room that a long list has to spare.
    pub fn trim(&mut self) {
        self.0.shrink_to(FIRST_CAPACITY);
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    /// The subject with its names spelled out.
    pub fn text(&self, subject: Subject, tables: &Tables) -> String {
        let (mut rest, mut text) = (&self.0[subject.0.get() as usize - 1..], String::new());
        loop {
            rest = match *rest {
                [] | [END, ..] => return text,
                [NAME, a, b, c, d, ref rest @ ..] => {
                    let name = Name::from_index(u32::from_le_bytes([a, b, c, d]) as usize);
                    text += &tables[name].to_string();
                    rest
                }
                [byte, ref rest @ ..] => {
                    text.push(byte.into());
                    rest
                }
            };
        }
    }
}
