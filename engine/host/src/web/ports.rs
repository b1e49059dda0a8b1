//! Message channels, whose two ends may be in different engines, and the parcels that pass through them.
//!
//! A message waits in the queue of the end that it was sent to. While that end has a listener, its engine's mailbox holds
//! one notice for each message, and one more once the other end has closed.

use super::workers::Share;
use crate::shared::Shared;
use crate::tasks::{self, mailbox::Mailbox};
use cairn::{
    Array, Buffer, Context, Error, Function, Instance, MemoryCharge, Object, Result,
    StructuredClone, Value,
};
use std::collections::VecDeque;
use std::sync::Arc;

/// A channel with its two queues.
const CHANNEL_BYTES: usize = 512;
/// A message besides its contents, in a queue that may be half empty.
const PARCEL_BYTES: usize = 4 * size_of::<Parcel>();

struct Parcel {
    body: StructuredClone,
    /// The list that describes the web's objects in the body, if there are any.
    descriptions: Option<StructuredClone>,
    ports: Vec<Port>,
    _charge: MemoryCharge,
    /// The charges end with the worker that has sent it, so its parent goes on paying.
    _share: Share,
}

#[derive(Default)]
struct End {
    queue: VecDeque<Parcel>,
    listener: Option<(Arc<Mailbox>, u64)>,
    is_closed: bool,
}

impl End {
    fn notify(&self) {
        self.listener.as_ref().inspect(|(mailbox, id)| mailbox.post(*id));
    }
}

struct Channel {
    ends: Shared<[End; 2]>,
    _charge: MemoryCharge,
    _share: Share,
}

/// One end of a channel. Dropping it closes it.
pub struct Port {
    channel: Arc<Channel>,
    side: usize,
}

impl Port {
    pub fn pair(cx: &mut Context) -> Result<[Port; 2]> {
        let (_charge, _share) = (cx.charge_memory(CHANNEL_BYTES)?, cx.data::<Share>().clone());
        let channel = Arc::new(Channel { ends: Shared::default(), _charge, _share });
        Ok([0, 1].map(|side| Port { channel: channel.clone(), side }))
    }

    /// What scripts hold it by.
    pub fn into_handle(self, cx: &mut Context) -> Result<Handle> {
        Instance::new(cx, Some(self))
    }

    /// Gives the parcel back if the other end is closed: it must not be dropped under the lock.
    fn send(&self, parcel: Parcel) -> Option<Parcel> {
        let other = &mut self.channel.ends.lock()[1 - self.side];
        if other.is_closed {
            return Some(parcel);
        }
        other.queue.push_back(parcel);
        other.notify();
        None
    }

    /// Gives the id of the listener that it had.
    fn set_listener(&self, listener: Option<(Arc<Mailbox>, u64)>) -> Option<u64> {
        let ends = &mut *self.channel.ends.lock();
        let former = std::mem::replace(&mut ends[self.side].listener, listener);
        let notices = ends[self.side].queue.len() + usize::from(ends[1 - self.side].is_closed);
        if ends[self.side].listener.is_some() {
            (0..notices).for_each(|_| ends[self.side].notify());
        }
        former.map(|(_, id)| id)
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        let mut ends = self.channel.ends.lock();
        let closed = End { is_closed: true, ..End::default() };
        let unread = std::mem::replace(&mut ends[self.side], closed);
        ends[1 - self.side].notify();
        drop(ends);
        // Its messages may hold ports, whose messages hold ports, as deep as a script likes.
        stacker::maybe_grow(64 << 10, 1 << 20, || drop(unread));
    }
}

/// It is empty once the port has been closed or sent away.
pub type Handle = Instance<Option<Port>>;
type Packed = Instance<Option<Parcel>>;

pub fn add(cx: &mut Context, host: &Object) -> Result<()> {
    super::declare::<Option<Port>>(cx)?;
    super::declare::<Option<Parcel>>(cx)?;
    host.set_function(cx, "pack", pack)?;
    host.set_function(cx, "unpack", unpack)?;
    host.set_function(cx, "enclose", |cx, (parcel, port): (Packed, Handle)| {
        let port = take(cx, &port)?;
        parcel.borrow_mut(cx)?.as_mut().ok_or_else(used_up).map(|parcel| parcel.ports.push(port))
    })?;
    host.set_function(cx, "newChannel", |cx, ()| {
        let [first, second] = Port::pair(cx)?;
        Ok([first.into_handle(cx)?, second.into_handle(cx)?])
    })?;
    host.set_function(cx, "send", |cx, (port, parcel): (Handle, Packed)| {
        let parcel = take(cx, &parcel)?;
        drop(port.borrow(cx)?.as_ref().and_then(|port| port.send(parcel)));
        tasks::note_change(cx)
    })?;
    // It is called once for each notice, so an empty queue means that the other end has closed.
    host.set_function(cx, "receive", |cx, port: Handle| {
        let next = |port: &Port| port.channel.ends.lock()[port.side].queue.pop_front();
        let parcel = port.borrow(cx)?.as_ref().and_then(next);
        parcel.map(|parcel| Instance::new(cx, Some(parcel))).transpose()
    })?;
    host.set_function(cx, "listen", listen)?;
    host.set_function(cx, "close", |cx, port: Handle| {
        listen(cx, (port.clone(), None))?;
        drop(port.borrow_mut(cx)?.take());
        tasks::note_change(cx)
    })
}

fn used_up() -> Error {
    Error::type_error("The port or the message has been used up")
}

fn take<T: Send + 'static>(cx: &mut Context, holder: &Instance<Option<T>>) -> Result<T> {
    holder.borrow_mut(cx)?.take().ok_or_else(used_up)
}

/// `claim` adds to `descriptions` for each object that it claims.
fn pack(
    cx: &mut Context,
    (value, buffers, claim, descriptions): (Value, Vec<Buffer>, Function, Array),
) -> Result<Packed> {
    let body = StructuredClone::with_claims(cx, &value, &buffers, |cx, it| claim.call(cx, it))?;
    let has_any = descriptions.len(cx)? > 0;
    let descriptions = has_any.then(|| StructuredClone::new(cx, &descriptions, &[])).transpose()?;
    let (_charge, _share) = (cx.charge_memory(PARCEL_BYTES)?, cx.data::<Share>().clone());
    Instance::new(cx, Some(Parcel { body, descriptions, ports: Vec::new(), _charge, _share }))
}

/// `revive` takes the descriptions and the ports, and gives the objects that were claimed.
fn unpack(cx: &mut Context, (parcel, revive): (Packed, Function)) -> Result<Value> {
    let Parcel { body, descriptions, ports, .. } = take(cx, &parcel)?;
    if descriptions.is_none() && ports.is_empty() {
        return body.restore(cx, &[]);
    }
    let ports = ports.into_iter().map(|port| port.into_handle(cx)).collect::<Result<Vec<_>>>()?;
    let descriptions = match descriptions {
        Some(descriptions) => descriptions.restore(cx, &[])?,
        None => Array::new(cx).into(),
    };
    let claimed: Vec<Value> = revive.call(cx, (descriptions, ports))?;
    body.restore(cx, &claimed)
}

/// Gives the listener's id.
fn listen(cx: &mut Context, (port, listener): (Handle, Option<Function>)) -> Result<Option<u64>> {
    let id = listener.map(|listener| tasks::add_listener(cx, listener));
    let listener = id.map(|id| (tasks::mailbox(cx), id));
    let former = port.borrow(cx)?.as_ref().map_or(id, |port| port.set_listener(listener));
    former.into_iter().for_each(|id| tasks::remove_listener(cx, id));
    tasks::note_change(cx).map(|()| id)
}
