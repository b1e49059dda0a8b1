//! The rules for plurals and for sorting, which ICU4X's own code reads. `src/provider.rs` gives them back to it.
//!
//! Each struct becomes a *record*: its fields in order, each after its length in four bytes.

use crate::source::{Data, Source, each};
use icu_plurals::provider::{PluralRulesData, PluralsCardinalV1, PluralsOrdinalV1};
use icu_provider::prelude::*;
use stand_in::{CollationReorderingV1, CollationTailoringV1};

/// Each record with its topic, and its locale and attributes with a slash between them.
pub fn records() -> Vec<(&'static str, String, Vec<u8>)> {
    fn add<M: DataMarker>(
        topic: &'static str,
        pack: impl Fn(Data<M>) -> Vec<u8>,
    ) -> Vec<(&'static str, String, Vec<u8>)>
    where
        Source: IterableDataProvider<M>,
    {
        let mut all = Vec::new();
        each::<M>(|locale, attributes, data| {
            all.push((topic, format!("{locale}/{attributes}"), pack(data)))
        });
        all
    }
    [
        add::<PluralsCardinalV1>("cardinal", plural_rules),
        add::<PluralsOrdinalV1>("ordinal", plural_rules),
        add::<CollationReorderingV1>("scripts", |it| {
            let first = it.min_high_no_reorder.to_le_bytes();
            record(&[&first, it.reorder_table.as_bytes(), it.reorder_ranges.as_bytes()])
        }),
        add::<CollationTailoringV1>("letters", |it| {
            let header = it.trie.header;
            let numbers = [
                header.high_start,
                header.shifted12_high_start.into(),
                header.index3_null_offset.into(),
                header.data_null_offset,
                header.null_value,
                header.trie_type as u32,
            ];
            record(&[
                numbers.map(u32::to_le_bytes).as_flattened(),
                it.trie.index.as_bytes(),
                it.trie.data.as_bytes(),
                it.ces.as_bytes(),
                it.ce32s.as_bytes(),
                it.contexts.as_bytes(),
            ])
        }),
    ]
    .concat()
}

fn record(fields: &[&[u8]]) -> Vec<u8> {
    fields
        .iter()
        .map(|field| [&(field.len() as u32).to_le_bytes(), *field].concat())
        .collect::<Vec<_>>()
        .concat()
}

/// A category that the language lacks has an empty field.
fn plural_rules(PluralRulesData { zero, one, two, few, many }: &PluralRulesData) -> Vec<u8> {
    record(
        &[zero, one, two, few, many]
            .map(|rule| rule.as_ref().map_or(&[][..], |it| it.0.as_bytes())),
    )
}

/// The types that the macros of collation data are expanded with. ICU4X's own trie does not give its parts back.
pub mod stand_in {
    pub use icu_collections::codepointtrie::{CodePointTrieHeader, TrieType};
    use icu_provider::prelude::*;
    use zerovec::ZeroVec;

    icu_provider::data_marker!(CollationTailoringV1, CollationData<'static>);
    icu_provider::data_marker!(CollationReorderingV1, CollationReordering<'static>);

    #[derive(yoke::Yokeable)]
    pub struct CollationData<'data> {
        pub trie: CodePointTrie<'data>,
        pub ces: ZeroVec<'data, u64>,
        pub ce32s: ZeroVec<'data, u32>,
        pub contexts: ZeroVec<'data, u16>,
    }

    #[derive(yoke::Yokeable)]
    pub struct CollationReordering<'data> {
        pub min_high_no_reorder: u32,
        pub reorder_table: ZeroVec<'data, u8>,
        pub reorder_ranges: ZeroVec<'data, u32>,
    }

    pub struct CodePointTrie<'data> {
        pub header: CodePointTrieHeader,
        pub index: ZeroVec<'data, u16>,
        pub data: ZeroVec<'data, u32>,
    }

    impl<'data> CodePointTrie<'data> {
        pub const fn from_parts_unstable_unchecked_v1(
            header: CodePointTrieHeader,
            index: ZeroVec<'data, u16>,
            data: ZeroVec<'data, u32>,
            _error_value: u32,
        ) -> Self {
            CodePointTrie { header, index, data }
        }
    }
}
