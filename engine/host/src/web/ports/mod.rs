//! Message channels, whose two ends may be in different engines, and the parcels that pass through them.
//!
//! A message waits in the queue of the end that it was sent to. While that end has a listener, its engine's mailbox holds
//! one notice for each message, and one more once the other end has closed.

pub mod saved;

use super::workers::Share;
use crate::shared::Shared;
use crate::tasks::{self, mailbox::Mailbox};
use cairn::{
    Array, Buffer, Class, Context, Error, Function, Instance, MemoryCharge, Object, Result,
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
    /// How many such objects there are.
    claims: usize,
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

impl Channel {
    fn new(cx: &mut Context) -> Result<Arc<Channel>> {
        let (_charge, _share) = (cx.charge_memory(CHANNEL_BYTES)?, cx.data::<Share>().clone());
        Ok(Arc::new(Channel { ends: Shared::default(), _charge, _share }))
    }
}

impl Parcel {
    /// `claim` adds to `descriptions` for each object that it claims.
    fn new(
        cx: &mut Context,
        (value, buffers): (&Value, &[Buffer]),
        claim: impl FnMut(&mut Context, &Object) -> Result<bool>,
        descriptions: &Array,
    ) -> Result<Parcel> {
        let body = StructuredClone::with_claims(cx, value, buffers, claim)?;
        let claims = descriptions.len(cx)?;
        let descriptions =
            (claims > 0).then(|| StructuredClone::new(cx, descriptions, &[])).transpose()?;
        let (_charge, _share) = (cx.charge_memory(PARCEL_BYTES)?, cx.data::<Share>().clone());
        Ok(Parcel { body, descriptions, claims, ports: Vec::new(), _charge, _share })
    }

    fn take_descriptions(&mut self, cx: &mut Context) -> Result<Array> {
        match self.descriptions.take() {
            Some(descriptions) => descriptions.restore(cx, &[])?.to(cx),
            None => Ok(Array::new(cx)),
        }
    }

    /// A script holds a parcel as the only message of a port of its own, so that a snapshot finds all parcels alike.
    fn into_handle(self, cx: &mut Context) -> Result<Handle> {
        let channel = Channel::new(cx)?;
        channel.ends.lock()[0].queue = [self].into();
        Port { channel, side: 0 }.into_handle(cx)
    }
}

/// One end of a channel. Dropping it closes it.
pub struct Port {
    channel: Arc<Channel>,
    side: usize,
}

impl Port {
    pub fn pair(cx: &mut Context) -> Result<[Port; 2]> {
        let channel = Channel::new(cx)?;
        Ok([0, 1].map(|side| Port { channel: channel.clone(), side }))
    }

    /// What scripts hold it by.
    pub fn into_handle(self, cx: &mut Context) -> Result<Handle> {
        saved::note(cx, &self.channel);
        Instance::new(cx, Some(self))
    }

    fn receive(&self) -> Option<Parcel> {
        self.channel.ends.lock()[self.side].queue.pop_front()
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

pub fn add(cx: &mut Context, host: &Object) -> Result<()> {
    super::declare(cx, Class::new("Port").saved_as(saved::save_port, saved::restore_port))?;
    host.set_function(cx, "pack", pack)?;
    host.set_function(cx, "unpack", unpack)?;
    host.set_function(cx, "enclose", |cx, (holder, port): (Handle, Handle)| {
        let port = take(cx, &port)?;
        let holder = holder.borrow(cx)?;
        let mut ends = holder.as_ref().ok_or_else(used_up)?.channel.ends.lock();
        ends[0].queue.front_mut().ok_or_else(used_up).map(|parcel| parcel.ports.push(port))
    })?;
    host.set_function(cx, "newChannel", |cx, ()| {
        let [first, second] = Port::pair(cx)?;
        Ok([first.into_handle(cx)?, second.into_handle(cx)?])
    })?;
    host.set_function(cx, "send", |cx, (port, parcel): (Handle, Handle)| {
        let parcel = take_parcel(cx, &parcel)?;
        drop(port.borrow(cx)?.as_ref().and_then(|port| port.send(parcel)));
        tasks::note_change(cx)
    })?;
    // It is called once for each notice, so an empty queue means that the other end has closed.
    host.set_function(cx, "receive", |cx, port: Handle| {
        let parcel = port.borrow(cx)?.as_ref().and_then(Port::receive);
        parcel.map(|parcel| parcel.into_handle(cx)).transpose()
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

fn take(cx: &mut Context, handle: &Handle) -> Result<Port> {
    handle.borrow_mut(cx)?.take().ok_or_else(used_up)
}

fn take_parcel(cx: &mut Context, holder: &Handle) -> Result<Parcel> {
    take(cx, holder)?.receive().ok_or_else(used_up)
}

fn pack(
    cx: &mut Context,
    (value, buffers, claim, descriptions): (Value, Vec<Buffer>, Function, Array),
) -> Result<Handle> {
    Parcel::new(cx, (&value, &buffers), |cx, it| claim.call(cx, it), &descriptions)?.into_handle(cx)
}

/// `revive` takes the descriptions and the ports, and gives the objects that were claimed.
fn unpack(cx: &mut Context, (holder, revive): (Handle, Function)) -> Result<Value> {
    let mut parcel = take_parcel(cx, &holder)?;
    if parcel.claims == 0 && parcel.ports.is_empty() {
        return parcel.body.restore(cx, &[]);
    }
    let descriptions = parcel.take_descriptions(cx)?;
    let ports = parcel.ports.into_iter().map(|port| port.into_handle(cx));
    let ports = ports.collect::<Result<Vec<_>>>()?;
    let claimed: Vec<Value> = revive.call(cx, (descriptions, ports))?;
    parcel.body.restore(cx, &claimed)
}

/// Gives the listener's id.
fn listen(cx: &mut Context, (port, listener): (Handle, Option<Function>)) -> Result<Option<u64>> {
    let id = listener.map(|listener| tasks::add_listener(cx, listener));
    let listener = id.map(|id| (tasks::mailbox(cx), id));
    let former = port.borrow(cx)?.as_ref().map_or(id, |port| port.set_listener(listener));
    former.into_iter().for_each(|id| tasks::remove_listener(cx, id));
    tasks::note_change(cx).map(|()| id)
}
