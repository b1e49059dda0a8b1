//! From a value to its nodes, depth first, since getters can tell the order.

use super::{Container, Item, Node, StructuredClone};
use crate::api::raw::{self, ErrorData, Family, Instance, JsResult, Memory, Property, Vm, Wrapper};
use crate::api::{Buffer, Context, Error, Object, Result, Value};
use crate::builtins::collection::Table;
use crate::builtins::{array_buffer, data_view::DataView, date::Date, error, regexp::RegExp};
use crate::heap::Charge;
use crate::value::Units;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A node with its place in the table of those seen, where both lists may have doubled.
const NODE_BYTES: usize = 2 * (size_of::<Node>() + size_of::<(raw::Value, usize)>());

/// In the order of `error::PROTOTYPES`.
const ERROR_NAMES: [&str; 7] =
    ["Error", "EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"];

type Claim<'a> = &'a mut dyn FnMut(&mut Context, &Object) -> Result<bool>;

struct Capture<'a> {
    nodes: Vec<Node>,
    seen: FxHashMap<raw::Value, usize>,
    /// A rooted array of every cell that this struct names, since the host's `claim` may collect.
    kept: raw::Object,
    /// The containers whose items are being read, the innermost last.
    open: Vec<Open>,
    claim: Claim<'a>,
    claims: usize,
    charge: Charge,
}

struct Open {
    node: usize,
    /// An array of the owner's keys, or without an owner of the items themselves.
    list: raw::Object,
    owner: Option<raw::Object>,
    next: usize,
}

pub(super) fn capture(
    cx: &mut Context,
    value: &Value,
    transfer: &[Buffer],
    claim: Claim<'_>,
) -> Result<StructuredClone> {
    let kept = cx.allocate(|vm| Ok(vm.new_array(&[])))?;
    let _alive = cx.root(kept);
    let (nodes, seen, open, charge) =
        (Vec::new(), FxHashMap::default(), Vec::new(), cx.vm().new_charge());
    let mut capture = Capture { nodes, seen, kept, open, claim, claims: 0, charge };
    for buffer in transfer {
        let buffer = transferable(cx, buffer)?;
        if capture.seen.contains_key(&buffer.into()) {
            return Err(refusal("An ArrayBuffer is listed twice for transfer."));
        }
        capture.add(cx, buffer.into(), Node::Buffer(None))?;
    }
    let value = cx.unroot(value)?;
    let root = capture.item(cx, value)?;
    while let Some(open) = capture.open.pop() {
        capture.advance(cx, open)?;
    }
    // A getter may have detached one since it was checked.
    let buffers = transfer.iter().map(|it| transferable(cx, it)).collect::<Result<Vec<_>>>()?;
    let moved: usize = buffers.iter().map(|buffer| buffer.get(cx.vm()).resident_bytes()).sum();
    for (node, buffer) in capture.nodes.iter_mut().zip(buffers) {
        *node = Node::Buffer(cx.vm().detach(buffer));
    }
    cx.vm().move_to_charge(&mut capture.charge, moved);
    Ok(StructuredClone { root, nodes: capture.nodes, charge: capture.charge })
}

fn refusal(message: impl Into<String>) -> Error {
    Error::type_error(message).with_code("DataCloneError")
}

fn uncloneable(vm: &mut Vm, value: raw::Value) -> Error {
    refusal(format!("{} could not be cloned.", vm.show(value)))
}

fn transferable(cx: &mut Context, buffer: &Buffer) -> Result<Instance<raw::Buffer>> {
    let buffer = cx.unroot(buffer)?.downcast::<raw::Buffer>();
    buffer
        .filter(|buffer| buffer.get(cx.vm()).memory().is_some_and(|memory| !memory.is_shared()))
        .ok_or_else(|| refusal("Only an ArrayBuffer that is not detached can be transferred."))
}

impl Capture<'_> {
    fn count(&mut self, cx: &mut Context, bytes: usize) -> Result<()> {
        let total = self.charge.bytes().saturating_add(bytes);
        cx.attempt(|vm| {
            vm.resize_charge(&mut self.charge, total)?;
            vm.work(bytes)
        })
    }

    fn keep(&self, cx: &mut Context, value: raw::Value) -> Result<()> {
        cx.attempt(|vm| vm.push_new(self.kept, value))
    }

    fn add(&mut self, cx: &mut Context, value: raw::Value, node: Node) -> Result<Item> {
        self.count(cx, NODE_BYTES)?;
        self.keep(cx, value)?;
        self.seen.insert(value, self.nodes.len());
        self.nodes.push(node);
        Ok(Item::Node(self.nodes.len() - 1))
    }

    /// Reads the next member or property of a container, if it has one more.
    fn advance(&mut self, cx: &mut Context, open: Open) -> Result<()> {
        let Open { node, list, owner, next } = open;
        if next == list.dense_length() {
            return Ok(());
        }
        self.open.push(Open { next: next + 1, ..open });
        let listed = cx.attempt(|vm| vm.get_index(list, next as u64))?;
        let Some(owner) = owner else { return self.push(cx, node, listed) };
        let value = cx.attempt(|vm| {
            let key = vm.to_property_key(listed)?;
            vm.has_own_property(owner, key)?.then(|| vm.get(owner, key)).transpose()
        })?;
        let Some(value) = value else { return Ok(()) };
        self.push(cx, node, listed)?;
        self.push(cx, node, value)
    }

    fn push(&mut self, cx: &mut Context, node: usize, value: raw::Value) -> Result<()> {
        self.count(cx, 2 * size_of::<Item>())?;
        let item = self.item(cx, value)?;
        let Node::Container(_, items) = &mut self.nodes[node] else { unreachable!("it is open") };
        items.push(item);
        Ok(())
    }

    /// A container is left open.
    fn item(&mut self, cx: &mut Context, value: raw::Value) -> Result<Item> {
        if !value.is_cell() {
            let other = if value.is_null() { Item::Null } else { Item::Undefined };
            let number = value.as_number().map(Item::Number);
            return Ok(number.or(value.as_boolean().map(Item::Boolean)).unwrap_or(other));
        } else if let Some(&node) = self.seen.get(&value) {
            return Ok(Item::Node(node));
        }
        let node = if let Some(object) = value.as_object() {
            self.object(cx, object)?
        } else if let Some(bigint) = value.as_bigint() {
            self.count(cx, size_of_val(bigint.digits()))?;
            Node::BigInt { is_negative: bigint.is_negative(), digits: bigint.digits().into() }
        } else if value.is_string() {
            let string = cx.attempt(|vm| vm.to_string(value))?;
            self.count(cx, string.len() << u8::from(string.is_wide()))?;
            match string.units() {
                Units::Latin1(units) => Node::Latin1(units.into()),
                Units::Utf16(units) => Node::Utf16(units.into()),
            }
        } else {
            return Err(uncloneable(cx.vm(), value));
        };
        self.add(cx, value, node)
    }

    fn object(&mut self, cx: &mut Context, object: raw::Object) -> Result<Node> {
        let is_plain = object.prototype() == cx.vm().realm().object_shape.prototype();
        if !is_plain && !object.is_array() {
            let handle = Object(cx.root(object));
            self.keep(cx, object.into())?;
            if (self.claim)(cx, &handle)? {
                self.claims += 1;
                return Ok(Node::Claimed(self.claims - 1));
            }
        }
        let vm = cx.vm();
        Ok(if let Some(wrapper) = object.downcast::<Wrapper>() {
            let primitive = wrapper.get(vm).0;
            Node::Wrapper(self.item(cx, primitive)?)
        } else if let Some(date) = object.downcast::<Date>() {
            Node::Date(date.get(vm).0)
        } else if let Some(regexp) = object.downcast::<RegExp>() {
            let pattern = regexp.get(vm).pattern;
            let flags = pattern.flags.to_string();
            Node::RegExp { source: self.item(cx, pattern.source.into())?, flags }
        } else if let Some(buffer) = object.downcast::<raw::Buffer>() {
            Node::Buffer(Some(self.memory(cx, buffer)?))
        } else if let Some(array) = object.as_typed_array() {
            array.length(vm).ok_or_else(|| uncloneable(vm, object.into()))?;
            let (offset, length) = (array.byte_offset, array.declared_length);
            let buffer = self.item(cx, array.buffer.into())?;
            Node::View { kind: Some(array.kind()), buffer, offset, length }
        } else if let Some(view) = object.downcast::<DataView>().map(|view| *view.get(vm)) {
            view.span(vm).ok_or_else(|| uncloneable(vm, object.into()))?;
            let buffer = self.item(cx, view.buffer.into())?;
            Node::View { kind: None, buffer, offset: view.offset, length: view.length }
        } else {
            let contents = cx.attempt(|vm| contents(vm, object))?;
            let (container, list) = contents.ok_or_else(|| uncloneable(cx.vm(), object.into()))?;
            self.keep(cx, list.into())?;
            let owner = (!matches!(container, Container::Map | Container::Set)).then_some(object);
            self.open.push(Open { node: self.nodes.len(), list, owner, next: 0 });
            Node::Container(container, Vec::new())
        })
    }

    fn memory(&mut self, cx: &mut Context, buffer: Instance<raw::Buffer>) -> Result<Arc<Memory>> {
        let contents = buffer.get(cx.vm());
        if let Some(shared) = contents.shared_memory() {
            return Ok(shared.clone());
        } else if contents.memory().is_none() {
            return Err(refusal("An ArrayBuffer is detached and could not be cloned."));
        }
        let bytes = contents.resident_bytes();
        self.count(cx, bytes)?;
        cx.attempt(|vm| array_buffer::copy_memory(vm, buffer))
    }
}

/// What kind of container it is, and an array of its keys or its items. `None` if it cannot be copied.
fn contents(vm: &mut Vm, object: raw::Object) -> JsResult<Option<(Container, raw::Object)>> {
    Ok(Some(if let Some(map) = object.downcast::<Table<2>>() {
        (Container::Map, map.to_array(vm)?)
    } else if let Some(set) = object.downcast::<Table<1>>() {
        (Container::Set, set.to_array(vm)?)
    } else if object.downcast::<ErrorData>().is_some() {
        let name = vm.get(object, vm.names.name)?;
        let is_named = |known: &&str| {
            name.flat_units().is_some_and(|units| units.iter().eq(known.encode_utf16()))
        };
        let prototype = error::PROTOTYPES[ERROR_NAMES.iter().position(is_named).unwrap_or(0)];
        let keys = ["stack", "message", "cause"].map(|key| vm.key(key).value());
        (Container::Error { prototype }, vm.new_array(&keys))
    } else if object.is_array() {
        (Container::Array { length: vm.array_length(object) }, enumerable_keys(vm, object)?)
    } else if object.class_name().is_some_and(|class| class != "Arguments")
        || object.is_callable()
        || object.is_proxy()
        || object.shape().family() == Family::Namespace
    {
        return Ok(None);
    } else {
        (Container::Object, enumerable_keys(vm, object)?)
    }))
}

/// An index stays a number.
fn enumerable_keys(vm: &mut Vm, object: raw::Object) -> JsResult<raw::Object> {
    let keys = vm.new_array(&[]);
    for key in vm.own_keys(object)?.into_iter().filter(|key| !key.is_symbol()) {
        if vm.find_own(object, key).is_some_and(Property::is_enumerable) {
            vm.push_new(keys, key.as_index().map_or_else(|| key.value(), raw::Value::from))?;
        }
    }
    Ok(keys)
}
