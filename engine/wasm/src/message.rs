//! The format of messages. `message.js` is the other end, and is trusted to keep to it.
//!
//! | Part | Bytes, all little-endian |
//! | --- | --- |
//! | count | A `u32` |
//! | number | An `f64` |
//! | bytes, text | A count, and then so many bytes. Text is UTF-8 |
//! | units | A count, and then so many code units. Unlike text, they can be any string |
//! | value | Its *head*, and then the *contents* of each object in it, in the order of their heads |
//!
//! A head is a [`Tag`] with what that lists. Heads and contents are apart so that neither end recurses, and so that an
//! object can contain itself.

#[derive(Clone, Copy)]
pub enum Tag {
    Undefined,
    Null,
    False,
    True,
    /// A number.
    Number,
    /// Units.
    String,
    /// Text, in decimal.
    BigInt,
    /// A count: an object that has had a head already, by the order of heads.
    Known,
    /// Its contents are a count, and so many heads.
    Array,
    /// Its contents are a count, and so many pairs of units and a head.
    Object,
    /// Its contents are those of an array that has each key and then its value.
    Map,
    /// Its contents are those of an array.
    Set,
    /// A number.
    Date,
    /// Text for its name, and for its message.
    Error,
    /// Text for its class, which is `ArrayBuffer` or a view, and then bytes.
    Buffer,
}

#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    pub fn tag(&mut self, tag: Tag) -> &mut Writer {
        self.0.push(tag as u8);
        self
    }

    pub fn count(&mut self, count: usize) -> &mut Writer {
        self.0.extend((count as u32).to_le_bytes());
        self
    }

    pub fn number(&mut self, number: f64) -> &mut Writer {
        self.0.extend(number.to_le_bytes());
        self
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Writer {
        self.count(bytes.len()).0.extend_from_slice(bytes);
        self
    }

    pub fn text(&mut self, text: &str) -> &mut Writer {
        self.bytes(text.as_bytes())
    }

    pub fn units(&mut self, units: &[u16]) -> &mut Writer {
        self.count(units.len()).0.extend(units.iter().flat_map(|unit| unit.to_le_bytes()));
        self
    }
}

pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> &'a [u8] {
        self.0.split_off(..length).expect("the message is whole")
    }

    fn array<const LENGTH: usize>(&mut self) -> [u8; LENGTH] {
        self.take(LENGTH).try_into().expect("it has that length")
    }

    pub fn tag(&mut self) -> Tag {
        use Tag::*;
        const TAGS: [Tag; 15] = [
            Undefined, Null, False, True, Number, String, BigInt, Known, Array, Object, Map, Set,
            Date, Error, Buffer,
        ];
        TAGS[usize::from(self.take(1)[0])]
    }

    pub fn count(&mut self) -> usize {
        u32::from_le_bytes(self.array()) as usize
    }

    pub fn number(&mut self) -> f64 {
        f64::from_le_bytes(self.array())
    }

    pub fn bytes(&mut self) -> &'a [u8] {
        let length = self.count();
        self.take(length)
    }

    pub fn text(&mut self) -> &'a str {
        str::from_utf8(self.bytes()).expect("it comes from a TextEncoder")
    }

    pub fn units(&mut self) -> Vec<u16> {
        let length = self.count();
        self.take(2 * length).as_chunks().0.iter().copied().map(u16::from_le_bytes).collect()
    }
}
