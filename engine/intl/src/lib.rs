//! The part of ECMA-402 that needs no JavaScript values: resolved options go in, and text and its parts come out.
//!
//! All locale data is CLDR's, most of it by way of ICU4X. Collation, segmentation, plural rules, calendars and language
//! tags use ICU4X's code too. Numbers and dates are formatted here, since ECMA-402 asks more of them than ICU4X's formatters offer.
#![forbid(unsafe_code)]

pub mod case;
pub mod collator;
mod data;
pub mod date;
pub mod display_names;
pub mod duration;
pub mod list;
pub mod locale;
pub mod number;
mod parts;
pub mod plural;
mod provider;
pub mod relative_time;
pub mod segmenter;

pub use parts::{Kind, Part, Parts, Source};

/// Something that is made from resolved options, and can be made from them again at any time.
pub trait Service: 'static {
    type Options: Clone + PartialEq + serde::Serialize + serde::de::DeserializeOwned;

    fn new(options: &Self::Options) -> Self;
}

/// A JavaScript string's code units.
#[derive(Clone, Copy)]
pub enum Text<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

/// An option whose value is one of some words.
pub trait Word: Copy {
    /// All of them, for an error message.
    const WORDS: &'static str;

    fn from_word(word: &str) -> Option<Self>;

    fn word(self) -> &'static str;
}

/// The word at `index` of a [`Word::WORDS`], whose words have these `lengths`.
#[doc(hidden)]
pub fn nth_word(words: &'static str, lengths: &[u8], index: usize) -> &'static str {
    let start: usize =
        lengths[..index].iter().map(|&length| usize::from(length) + ", ".len()).sum();
    &words[start..][..lengths[index].into()]
}

/// Declares enums that are [`Word`]s.
#[macro_export]
macro_rules! words {
    ($($(#[$doc:meta])* $visibility:vis enum $name:ident { $($variant:ident = $word:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        $visibility enum $name {
            $($variant,)*
        }

        // A snapshot has the word, so that the variants may be in any order.
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
                out.serialize_str($crate::Word::word(*self))
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
                let word = <&str>::deserialize(input)?;
                $crate::Word::from_word(word).ok_or_else(|| serde::de::Error::custom(word))
            }
        }

        impl $crate::Word for $name {
            const WORDS: &'static str = concat!($(", ", $word),*).split_at(2).1;

            fn from_word(word: &str) -> Option<Self> {
                match word {
                    $($word => Some($name::$variant),)*
                    _ => None,
                }
            }

            // A `match` would become a table of pointers, which every start of a process has to relocate.
            fn word(self) -> &'static str {
                const LENGTHS: &[u8] = &[$($word.len() as u8),*];
                $crate::nth_word(Self::WORDS, LENGTHS, self as usize)
            }
        }
    )*};
}

words! {
    pub enum Width {
        Long = "long",
        Short = "short",
        Narrow = "narrow",
    }
}
