//! The tables for lists.

use crate::source::{Source, each};
use crate::tables::{Tables, list};
use icu_list::options::{ListFormatterOptions, ListLength};
use icu_list::provider::{ListAndV1, ListOrV1, ListUnitV1};
use icu_list::{ListFormatter, ListFormatterPreferences};
use icu_provider::prelude::*;

type Make =
    fn(&Source, ListFormatterPreferences, ListFormatterOptions) -> Result<ListFormatter, DataError>;

pub fn joints(tables: &mut Tables) {
    add::<ListAndV1>(tables, "conjunction", ListFormatter::try_new_and_unstable);
    add::<ListOrV1>(tables, "disjunction", ListFormatter::try_new_or_unstable);
    add::<ListUnitV1>(tables, "unit", ListFormatter::try_new_unit_unstable);
}

/// A value has the words around two elements and around four, for each sound that the last may start with: see
/// `list::Sound`. ICU4X shows them only by formatting.
fn add<M: DataMarker>(tables: &mut Tables, kind: &str, make: Make)
where
    Source: IterableDataProvider<M>,
{
    each::<M>(|locale, attributes, _| {
        let (width, length) = match attributes {
            "W" => ("long", ListLength::Wide),
            "S" => ("short", ListLength::Short),
            _ => ("narrow", ListLength::Narrow),
        };
        let options = ListFormatterOptions::default().with_length(length);
        let formatter =
            make(&Source, (&locale.into_locale()).into(), options).expect("it was listed");
        let samples = ["x", "i", "o", "א"].map(|sound| {
            let element = format!("{sound}\x1E");
            [2, 4].map(|count| {
                let text = formatter.format(std::iter::repeat_n(&element, count)).to_string();
                text.replace(&element, "\x1E")
            })
        });
        tables.insert(locale, format!("{kind}/{width}"), list(samples.as_flattened()));
    });
}
