//! Channels in a snapshot. No worker is running, so both ends of each are in this engine.
//!
//! A port is saved as a number: its channel's address plus its side. A waiting message is unpacked to be saved as any
//! value is, and is then packed again.

use super::{Channel, Parcel, Port};
use crate::saved::record;
use crate::tasks;
use cairn::{Array, Context, Object, Result, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

/// The channels that the engine's scripts have had a port of.
#[derive(Default)]
struct Known(Vec<Weak<Channel>>);

/// While a snapshot is restored, the ports that nothing has claimed yet. Those that are left over close.
#[derive(Default)]
struct Unclaimed {
    ports: BTreeMap<u64, Port>,
    /// By the number of their first side.
    channels: BTreeMap<u64, Arc<Channel>>,
}

pub(super) fn note(cx: &mut Context, channel: &Arc<Channel>) {
    let Known(channels) = cx.data();
    if channels.len() == channels.capacity() {
        channels.retain(|channel| channel.strong_count() > 0);
        channels.sort_unstable_by_key(Weak::as_ptr);
        channels.dedup_by_key(|channel| channel.as_ptr());
        channels.reserve(channels.len());
    }
    channels.push(Arc::downgrade(channel));
}

fn number(channel: &Arc<Channel>, side: usize) -> u64 {
    (Arc::as_ptr(channel).addr() + side) as u64
}

#[allow(clippy::ref_option, reason = "it is the type of the class")]
pub(super) fn save_port(port: &Option<Port>) -> Result<Vec<u8>> {
    Ok(port.iter().flat_map(|port| number(&port.channel, port.side).to_le_bytes()).collect())
}

pub(super) fn restore_port(cx: &mut Context, bytes: &[u8]) -> Result<Option<Port>> {
    bytes.try_into().map_or(Ok(None), |bytes| claim(cx, u64::from_le_bytes(bytes)))
}

fn channel_of(cx: &mut Context, port: u64) -> Result<Arc<Channel>> {
    let first = port & !1;
    if let Some(channel) = cx.data::<Unclaimed>().channels.get(&first) {
        return Ok(channel.clone());
    }
    let pair = Port::pair(cx)?;
    let channel = pair[0].channel.clone();
    note(cx, &channel);
    cx.data::<Unclaimed>().ports.extend((first..).zip(pair));
    Ok(cx.data::<Unclaimed>().channels.entry(first).or_insert(channel).clone())
}

fn claim(cx: &mut Context, port: u64) -> Result<Option<Port>> {
    channel_of(cx, port).map(|_| cx.data::<Unclaimed>().ports.remove(&port))
}

/// A parcel's contents as values. Each object that was claimed is an empty one without a prototype, as no copy is.
struct Unpacked {
    value: Value,
    descriptions: Array,
}

impl Unpacked {
    fn of(cx: &mut Context, mut parcel: Parcel) -> Result<(Unpacked, Vec<Port>)> {
        let descriptions = parcel.take_descriptions(cx)?;
        let blank = |_| {
            let blank = Object::new(cx);
            blank.set_prototype(cx, None).map(|()| blank.into())
        };
        let blanks = (0..parcel.claims).map(blank).collect::<Result<Vec<_>>>()?;
        Ok((Unpacked { value: parcel.body.restore(cx, &blanks)?, descriptions }, parcel.ports))
    }

    fn pack(&self, cx: &mut Context, ports: Vec<Port>) -> Result<Parcel> {
        let is_blank = |cx: &mut Context, object: &Object| Ok(object.prototype(cx)?.is_none());
        Ok(Parcel { ports, ..Parcel::new(cx, (&self.value, &[]), is_blank, &self.descriptions)? })
    }
}

/// A record for each port that has a listener or messages.
pub fn save(cx: &mut Context) -> Result<Vec<Object>> {
    if !cx.data::<Known>().0.is_empty() {
        // A port that scripts have dropped closes now, and not only in the snapshot.
        cx.collect_garbage()?;
    }
    let mut pending = Vec::from_iter(cx.data::<Known>().0.iter().filter_map(Weak::upgrade));
    let (mut seen, mut records) = (BTreeSet::new(), Vec::new());
    while let Some(channel) = pending.pop() {
        for side in [0, 1].into_iter().filter(|&side| seen.insert(number(&channel, side))) {
            let (count, listener) = {
                let end = &channel.ends.lock()[side];
                (end.queue.len(), end.listener.as_ref().map(|listener| listener.1))
            };
            let mut messages = Vec::new();
            for _ in 0..count {
                let Some(parcel) = channel.ends.lock()[side].queue.pop_front() else { break };
                let (unpacked, ports) = Unpacked::of(cx, parcel)?;
                pending.extend(ports.iter().map(|port| port.channel.clone()));
                let numbers =
                    Vec::from_iter(ports.iter().map(|port| number(&port.channel, port.side)));
                let parcel = unpacked.pack(cx, ports)?;
                channel.ends.lock()[side].queue.push_back(parcel);
                let Unpacked { value, descriptions } = unpacked;
                messages
                    .push(record!(cx, value: value, descriptions: descriptions, ports: numbers));
            }
            if count > 0 || listener.is_some() {
                records.push(record!(cx, port: number(&channel, side), listener: listener, messages: messages));
            }
        }
    }
    Ok(records)
}

/// Forgets what a failed attempt has left.
pub fn prepare(cx: &mut Context) {
    *cx.data() = Unclaimed::default();
}

/// The mailbox has its notices already.
pub fn restore(cx: &mut Context, records: Vec<Object>) -> Result<()> {
    let mut listeners = Vec::new();
    for record in records {
        let port: u64 = record.get(cx, "port")?;
        let (channel, side) = (channel_of(cx, port)?, port as usize & 1);
        for message in record.get::<Vec<Object>>(cx, "messages")? {
            let numbers = message.get::<Vec<u64>>(cx, "ports")?.into_iter();
            let ports =
                numbers.filter_map(|port| claim(cx, port).transpose()).collect::<Result<_>>()?;
            let (value, descriptions) =
                (message.get(cx, "value")?, message.get(cx, "descriptions")?);
            let parcel = Unpacked { value, descriptions }.pack(cx, ports)?;
            channel.ends.lock()[side].queue.push_back(parcel);
        }
        listeners.extend(record.get::<Option<u64>>(cx, "listener")?.map(|id| (channel, side, id)));
    }
    // The ports that had closed close again before anything listens, so that nothing is told twice.
    prepare(cx);
    for (channel, side, id) in listeners {
        channel.ends.lock()[side].listener = Some((tasks::mailbox(cx), id));
    }
    Ok(())
}
