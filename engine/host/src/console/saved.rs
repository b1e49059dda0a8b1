//! The console's groups, counts and timers in a snapshot.

use super::{Counts, Depth, Labelled, Timers};
use crate::saved::record;
use cairn::{Context, FromJs, Object, Result};
use std::collections::BTreeMap;

pub fn save(cx: &mut Context) -> Result<Object> {
    Ok(record!(cx,
        depth: cx.data::<Depth>().0,
        counts: cx.data::<Counts>().0.clone(),
        timers: cx.data::<Timers>().0.clone(),
    ))
}

pub fn restore(cx: &mut Context, saved: Option<Object>) -> Result<()> {
    *cx.data() = Depth::default();
    *cx.data() = Counts::default();
    *cx.data() = Timers::default();
    let Some(saved) = saved else { return Ok(()) };
    *cx.data() = Depth(saved.get(cx, "depth")?);
    restore_labels::<u64>(cx, &saved, "counts")?;
    restore_labels::<f64>(cx, &saved, "timers")
}

fn restore_labels<T: Copy + FromJs + Send + 'static>(
    cx: &mut Context,
    saved: &Object,
    name: &str,
) -> Result<()> {
    let entries: BTreeMap<String, T> = saved.get(cx, name)?;
    entries
        .into_iter()
        .try_for_each(|(label, value)| Labelled::set(cx, &label, Some(value)).map(drop))
}
