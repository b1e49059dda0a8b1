//! `Intl.Segmenter`. A text is segmented a batch at a time, so neither the memory nor the time of one call grows with it.

use super::class::Slots;
use super::prelude::*;
use crate::builtins::iterator;
use crate::builtins::prelude::{Instance, Payload, Str, Trace};
use crate::snapshot::Saved;
use cairn_intl::segmenter::{self, Boundary, Granularity, Segmenter};

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor(
    "Segmenter",
    0,
    class::construct::<Segmenter>,
    &PROTOTYPE,
    &[SUPPORTED_LOCALES_OF],
);

static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    method("resolvedOptions", 0, resolved_options),
    method("segment", 1, segment),
    tag(Segmenter::NAME),
]);

pub static SEGMENTS_PROTOTYPE: Intrinsic = Intrinsic::object(&[
    method("containing", 1, containing),
    method("[Symbol.iterator]", 0, |vm, call| {
        let segments = vm.this_instance(call)?;
        Ok(vm.instantiate(&ITERATOR_PROTOTYPE, SegmentIterator { segments, position: 0 }).into())
    }),
]);

pub static ITERATOR_PROTOTYPE: Intrinsic =
    Intrinsic::object(&[method("next", 0, next), tag(SegmentIterator::CLASS)])
        .inheriting(&iterator::PROTOTYPE);

impl Class for Segmenter {
    const NAME: &'static str = "Intl.Segmenter";

    fn prototype() -> &'static Intrinsic {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-intl.segmenter>
    fn resolve(vm: &mut Vm, locales: Value, options: Value) -> JsResult<segmenter::Options> {
        let (matched, options) = locales::resolve(vm, locales, options, Options::new)?;
        let granularity = options.word_or(vm, "granularity", Granularity::Grapheme)?;
        Ok(segmenter::Options { locale: matched.locale(), granularity })
    }
}

fn resolved_options(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let options = &class::this::<Segmenter>(vm, call)?.options;
    Properties::new(vm)
        .text("locale", &*options.locale)?
        .word("granularity", options.granularity)?
        .finish()
}

/// The most segments in a batch.
const BATCH: usize = 256;

#[derive(Trace, Saved)]
#[trace(name = "Segments", outside_bytes = Segments::greatest_size)]
pub struct Segments {
    segmenter: Instance<Slots<Segmenter>>,
    text: Str,
    /// Where each batch that has been seen ends, in order.
    #[trace(cache)]
    batch_ends: Vec<u32>,
    #[trace(cache)]
    batch_start: u32,
    #[trace(plain, cache)]
    batch: Vec<Boundary>,
}

impl Segments {
    /// As much as the cache can come to.
    fn greatest_size(&self) -> usize {
        let length = self.text.len();
        2 * length.min(BATCH) * size_of::<Boundary>() + length / 16
    }
}

impl Payload for Segments {
    const CLASS: &'static str = "Segments";
}

#[derive(Trace, Saved)]
#[trace(name = "SegmentIterator")]
pub struct SegmentIterator {
    segments: Instance<Segments>,
    position: usize,
}

impl Payload for SegmentIterator {
    const CLASS: &'static str = "Segmenter String Iterator";
}

fn segment(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (segmenter, text) = (vm.this_instance(call)?, vm.to_string(vm.arg(call, 0))?);
    let segments = Segments { segmenter, text, batch_ends: vec![], batch_start: 0, batch: vec![] };
    Ok(vm.instantiate(&SEGMENTS_PROTOTYPE, segments).into())
}

/// Makes the batch that holds `index` the current one.
fn seek(
    vm: &mut Vm,
    segments: Instance<Segments>,
    segmenter: &Segmenter,
    index: u32,
) -> JsResult<()> {
    /// Segmenting a code unit takes about as long as copying this many.
    const WORK: usize = 32;
    loop {
        let Segments { text, batch_ends, batch_start, batch, .. } = segments.get(vm);
        if *batch_start <= index && batch.last().is_some_and(|last| index < last.position) {
            return Ok(());
        }
        let before = batch_ends.partition_point(|&end| end <= index);
        let string = *text;
        let (text, start) =
            (class::text_of(&string), batch_ends[..before].last().map_or(0, |&it| it));
        let (mut window, mut batch) = (start as usize..start as usize, Vec::new());
        while batch.is_empty() {
            window.end = segmenter::widen(text, window.clone());
            vm.work(window.len().saturating_mul(WORK))?;
            batch = segmenter.boundaries(text, window.clone(), BATCH);
        }
        let segments = segments.get_mut(vm);
        if before == segments.batch_ends.len() {
            segments.batch_ends.extend(batch.last().map(|last| last.position));
        }
        (segments.batch_start, segments.batch) = (start, batch);
    }
}

/// The segment that holds `index`, and its end: <https://tc39.es/ecma402/#sec-createsegmentdataobject>.
fn segment_at(vm: &mut Vm, segments: Instance<Segments>, index: usize) -> JsResult<(Value, usize)> {
    let segmenter = class::formatter_of(vm, segments.get(vm).segmenter);
    seek(vm, segments, &segmenter, index as u32)?;
    let Segments { text, batch_start, batch, .. } = segments.get(vm);
    let before = batch.partition_point(|boundary| boundary.position as usize <= index);
    let start = batch[..before].last().map_or(*batch_start, |it| it.position);
    let (text, end) = (*text, batch[before]);
    let segment = vm.substring(text, start as usize..end.position as usize).into();
    let keys = ["segment", "index", "input"].map(|key| vm.key(key));
    let object = vm.new_record(keys, [segment, Value::int(start as i32), text.into()]);
    if segmenter.options.granularity == Granularity::Word {
        let key = vm.key("isWordLike");
        vm.create_data_property(object, key, end.ends_word.into())?;
    }
    Ok((object.into(), end.position as usize))
}

fn containing(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let segments = vm.this_instance::<Segments>(call)?;
    let index = vm.to_integer_or_infinity(vm.arg(call, 0))?;
    if index < 0.0 || index >= segments.get(vm).text.len() as f64 {
        return Ok(Value::UNDEFINED);
    }
    segment_at(vm, segments, index as usize).map(|(segment, _)| segment)
}

fn next(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let iterator = vm.this_instance::<SegmentIterator>(call)?;
    let SegmentIterator { segments, position } = *iterator.get(vm);
    if position == segments.get(vm).text.len() {
        return Ok(vm.iterator_result(Value::UNDEFINED, true));
    }
    let (segment, end) = segment_at(vm, segments, position)?;
    iterator.get_mut(vm).position = end;
    Ok(vm.iterator_result(segment, false))
}
