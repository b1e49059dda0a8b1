//! Copies of values that belong to no engine: <https://html.spec.whatwg.org/multipage/structured-data.html>
//!
//! A copy is a flat list of nodes that name each other by position, so making, restoring and dropping one never recurse.

mod capture;
mod restore;

use super::raw::{self, Kind, Memory};
use super::{Buffer, Context, FromJs, IntoJs, Object, Result, Value};
use crate::heap::Charge;
use std::fmt;
use std::sync::Arc;

/// A deep copy of a value, as `structuredClone` and `postMessage` make. It can be sent to any thread, and converts to a
/// value of any engine. Until then it counts toward the memory limit of the engine that it came from.
///
/// Cycles and shared parts are kept, and a `SharedArrayBuffer` keeps its memory. A function, a symbol, a Proxy or any
/// other object whose contents cannot be copied gives a `TypeError` whose `code` is `DataCloneError`.
///
/// ```
/// # use cairn::{Engine, StructuredClone};
/// let (mut here, mut there) = (Engine::new(), Engine::new());
/// let message: StructuredClone = here.eval("new Map([['when', new Date(0)]])")?;
/// there.set_global("message", message)?;
/// assert_eq!(there.eval::<i32>("message.get('when').getUTCFullYear()")?, 1970);
/// # Ok::<(), cairn::Error>(())
/// ```
pub struct StructuredClone {
    root: Item,
    nodes: Vec<Node>,
    charge: Charge,
}

#[derive(Clone, Copy)]
enum Item {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    /// A position among the nodes.
    Node(usize),
}

/// A cell. The items of a container may name any node, and all other items name earlier ones.
enum Node {
    Latin1(Box<[u8]>),
    Utf16(Box<[u16]>),
    BigInt {
        is_negative: bool,
        digits: Box<[u64]>,
    },
    Wrapper(Item),
    Date(f64),
    RegExp {
        source: Item,
        flags: String,
    },
    /// `None` while a buffer that is to be transferred still has its memory.
    Buffer(Option<Arc<Memory>>),
    /// A typed array, or without a kind a `DataView`. Without a length, it tracks that of its buffer.
    View {
        kind: Option<Kind>,
        buffer: Item,
        offset: usize,
        length: Option<usize>,
    },
    /// The items are a Set's members, or else keys and values by turns.
    Container(Container, Vec<Item>),
    /// A position among the objects that the host has claimed.
    Claimed(usize),
}

#[derive(Clone, Copy)]
enum Container {
    Object,
    Array { length: u32 },
    Map,
    Set,
    Error { prototype: &'static raw::Intrinsic },
}

impl StructuredClone {
    /// Copies `value`, which runs its getters. The `ArrayBuffer`s in `transfer` give up their memory instead, and are
    /// detached, unless it fails.
    pub fn new(cx: &mut Context, value: &Value, transfer: &[Buffer]) -> Result<StructuredClone> {
        StructuredClone::with_claims(cx, value, transfer, |_, _| Ok(false))
    }

    /// Like [`new`](Self::new), for a host with objects of its own to send, such as ports. `claim` sees each object once,
    /// unless that is an array or inherits directly from `Object.prototype`. Those for which it gives `true` are left out,
    /// and [`restore`](Self::restore) takes what is to stand in their places.
    pub fn with_claims(
        cx: &mut Context,
        value: &Value,
        transfer: &[Buffer],
        mut claim: impl FnMut(&mut Context, &Object) -> Result<bool>,
    ) -> Result<StructuredClone> {
        cx.enter(|cx, _| capture::capture(cx, value, transfer, &mut claim))
    }

    /// Makes the value in the current realm. `claimed` has a value for each object that was claimed, in that order.
    pub fn restore(self, cx: &mut Context, claimed: &[Value]) -> Result<Value> {
        cx.enter(|cx, _| restore::restore(cx, self, claimed))
    }
}

impl FromJs for StructuredClone {
    fn from_js(value: Value, cx: &mut Context) -> Result<StructuredClone> {
        StructuredClone::new(cx, &value, &[])
    }
}

impl IntoJs for StructuredClone {
    fn into_js(self, cx: &mut Context) -> Result<Value> {
        self.restore(cx, &[])
    }
}

impl fmt::Debug for StructuredClone {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("StructuredClone").finish_non_exhaustive()
    }
}
