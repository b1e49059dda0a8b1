//! What of `Intl` a snapshot can hold. A formatter is saved as its resolved options.

use super::class::Slots;
use super::*;
use crate::snapshot::Catalogue;

pub fn list_saved(list: &mut Catalogue) {
    list.payload::<Slots<cairn_intl::collator::Collator>>();
    list.payload::<Slots<date_time_format::DateTimeFormat>>();
    list.payload::<Slots<cairn_intl::display_names::DisplayNames>>();
    list.payload::<Slots<cairn_intl::duration::DurationFormat>>();
    list.payload::<Slots<cairn_intl::list::ListFormat>>();
    list.payload::<Slots<cairn_intl::number::NumberFormat>>();
    list.payload::<Slots<cairn_intl::plural::PluralRules>>();
    list.payload::<Slots<cairn_intl::relative_time::RelativeTimeFormat>>();
    list.payload::<Slots<cairn_intl::segmenter::Segmenter>>();
    list.payload::<locale::Locale>();
    list.payload::<segmenter::SegmentIterator>();
    list.payload::<segmenter::Segments>();
    list.memo("Intl fallback symbol", &class::FALLBACK_KEY);
    list.intrinsic("SegmentIteratorPrototype", &segmenter::ITERATOR_PROTOTYPE);
    list.intrinsic("SegmentsPrototype", &segmenter::SEGMENTS_PROTOTYPE);
    list.native("Intl compare", &collator::COMPARE);
    list.native("Intl format date", &date_time_format::FORMAT);
    list.native("Intl format number", &number_format::FORMAT);
}
