//! Gives ICU4X its rules for plurals and for sorting, from the records that `build/rules.rs` packs.
//!
//! As ICU4X compiles them, each locale's rules are a struct of pointers, which every start of a process has to relocate.

use crate::data::{self, Topic};
use icu_collator::provider::*;
use icu_collections::codepointtrie::{CodePointTrie, CodePointTrieHeader};
use icu_locale::LocaleFallbacker;
use icu_normalizer::provider::{NormalizerNfdDataV1, NormalizerNfdTablesV1};
use icu_plurals::provider::rules::runtime::ast::Rule;
use icu_plurals::provider::{
    PluralRulesData, PluralsCardinalV1, PluralsOrdinalV1, PluralsRangesV1,
};
use icu_provider::prelude::*;
use zerovec::{VarZeroVec, ZeroVec};

pub struct Provider;

/// The fields of a record that have yet to be read.
struct Record(&'static [u8]);

impl Record {
    /// That of the request's locale, or of the nearest that it inherits from.
    fn find<M: DataMarker>(topic: Topic, request: DataRequest<'_>) -> Option<Record> {
        let fallbacker = LocaleFallbacker::new().for_config(M::INFO.fallback_config);
        let attributes = request.id.marker_attributes.as_str();
        let mut locales = std::iter::once(*request.id.locale)
            .chain(data::ancestry(fallbacker, *request.id.locale));
        locales
            .find_map(|locale| data::record(topic, format_args!("{locale}/{attributes}")))
            .map(Record)
    }

    fn field(&mut self) -> Option<&'static [u8]> {
        let (length, rest) = self.0.split_first_chunk()?;
        let (field, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        self.0 = rest;
        Some(field)
    }

    fn numbers<T: zerovec::ule::AsULE>(&mut self) -> Option<ZeroVec<'static, T>> {
        ZeroVec::parse_bytes(self.field()?).ok()
    }

    fn plural_rules(mut self) -> Option<PluralRulesData<'static>> {
        let [zero, one, two, few, many] = std::array::from_fn(|_| {
            VarZeroVec::parse_bytes(self.field().filter(|field| !field.is_empty())?).ok().map(Rule)
        });
        Some(PluralRulesData { zero, one, two, few, many })
    }

    fn reordering(mut self) -> Option<CollationReordering<'static>> {
        Some(CollationReordering {
            min_high_no_reorder: self.numbers()?.first()?,
            reorder_table: self.numbers()?,
            reorder_ranges: self.numbers()?,
        })
    }

    fn tailoring(mut self) -> Option<CollationData<'static>> {
        let numbers = self.numbers::<u32>()?;
        let header = CodePointTrieHeader {
            high_start: numbers.get(0)?,
            shifted12_high_start: numbers.get(1)? as u16,
            index3_null_offset: numbers.get(2)? as u16,
            data_null_offset: numbers.get(3)?,
            null_value: numbers.get(4)?,
            trie_type: (numbers.get(5)? as u8).try_into().ok()?,
        };
        Some(CollationData {
            trie: CodePointTrie::try_new(header, self.numbers()?, self.numbers()?).ok()?,
            ces: self.numbers()?,
            ce32s: self.numbers()?,
            contexts: self.numbers()?,
        })
    }
}

macro_rules! from_records {
    ($($marker:ident: $topic:ident, $unpack:ident;)*) => {$(
        impl DataProvider<$marker> for Provider {
            fn load(&self, request: DataRequest<'_>) -> Result<DataResponse<$marker>, DataError> {
                let record = Record::find::<$marker>(Topic::$topic, request);
                let record = record.ok_or(DataErrorKind::IdentifierNotFound.into_error())?;
                let payload = DataPayload::from_owned(record.$unpack().expect("the build script packed it"));
                Ok(DataResponse { metadata: Default::default(), payload })
            }
        }
    )*};
}

from_records! {
    PluralsCardinalV1: Cardinal, plural_rules;
    PluralsOrdinalV1: Ordinal, plural_rules;
    CollationReorderingV1: Scripts, reordering;
    CollationTailoringV1: Letters, tailoring;
}

/// For the data that has few pointers.
macro_rules! as_compiled {
    ($($source:ident: $($marker:ident)*;)*) => {$($(
        impl DataProvider<$marker> for Provider {
            fn load(&self, request: DataRequest<'_>) -> Result<DataResponse<$marker>, DataError> {
                $source::provider::Baked.load(request)
            }
        }
    )*)*};
}

as_compiled! {
    icu_collator: CollationDiacriticsV1 CollationJamoV1 CollationMetadataV1 CollationRootV1 CollationSpecialPrimariesV1;
    icu_normalizer: NormalizerNfdDataV1 NormalizerNfdTablesV1;
    icu_plurals: PluralsRangesV1;
}
