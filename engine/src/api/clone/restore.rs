//! From nodes to a value: first every cell, and then what the containers hold. No script runs, and nothing collects.

use super::{Container, Item, Node, StructuredClone};
use crate::api::raw::{self, Attributes, Descriptor, JsResult, Vm};
use crate::api::{Context, Error, Result, Value};
use crate::builtins::collection::Table;
use crate::builtins::data_view::{self, DataView};
use crate::builtins::{array_buffer, date, map, regexp, set, typed_array};
use crate::value::Units;

pub(super) fn restore(cx: &mut Context, copy: StructuredClone, claimed: &[Value]) -> Result<Value> {
    let StructuredClone { root, mut nodes, charge } = copy;
    let claims = nodes.iter().filter(|node| matches!(node, Node::Claimed(_))).count();
    if claims != claimed.len() {
        let given = claimed.len();
        return Err(Error::type_error(format!("{claims} objects were claimed, and {given} given")));
    }
    let claimed = claimed.iter().map(|value| cx.unroot(value)).collect::<Result<Vec<_>>>()?;
    let bytes = charge.bytes();
    drop(charge);
    cx.allocate(|vm| Ok(vm.reserve(bytes)?))?;
    let value = cx.attempt(|vm| {
        let mut cells = Vec::with_capacity(nodes.len());
        for node in &mut nodes {
            vm.poll_allocating(0)?;
            cells.push(create(vm, node, &cells, &claimed)?);
        }
        for (node, cell) in nodes.iter().zip(&cells) {
            if let (Node::Container(container, items), Some(object)) = (node, cell.as_object()) {
                fill(vm, *container, object, items, &cells)?;
            }
        }
        Ok(root.value(&cells))
    })?;
    Ok(cx.root(value))
}

impl Item {
    fn value(self, cells: &[raw::Value]) -> raw::Value {
        match self {
            Item::Undefined => raw::Value::UNDEFINED,
            Item::Null => raw::Value::NULL,
            Item::Boolean(boolean) => boolean.into(),
            Item::Number(number) => raw::Value::number(number),
            Item::Node(position) => cells[position],
        }
    }
}

fn create(
    vm: &mut Vm,
    node: &mut Node,
    cells: &[raw::Value],
    claimed: &[raw::Value],
) -> JsResult<raw::Value> {
    Ok(match node {
        Node::Latin1(units) => vm.new_string(Units::Latin1(units))?.into(),
        Node::Utf16(units) => vm.new_string(Units::Utf16(units))?.into(),
        Node::BigInt { is_negative, digits } => raw::BigInt::new(vm, *is_negative, digits).into(),
        Node::Wrapper(primitive) => vm.to_object(primitive.value(cells))?.into(),
        Node::Date(time) => vm.instantiate(&date::PROTOTYPE, date::Date(*time)).into(),
        Node::RegExp { source, flags } => {
            let flags = vm.string(flags).into();
            regexp::create(vm, source.value(cells), flags)?.into()
        }
        Node::Buffer(memory) => {
            array_buffer::from_memory(vm, memory.take().expect("it has been given its memory"))
                .into()
        }
        &mut Node::View { kind, buffer, offset, length } => {
            let Some(buffer) = buffer.value(cells).downcast() else {
                return Err(vm.type_error("The buffer of a view has been claimed"));
            };
            match kind {
                Some(kind) => typed_array::create::view(vm, kind, buffer, offset, length)?.into(),
                None => vm
                    .instantiate(&data_view::PROTOTYPE, DataView { buffer, offset, length })
                    .into(),
            }
        }
        Node::Container(Container::Object, _) => vm.new_object().into(),
        Node::Container(Container::Array { .. }, _) => vm.new_array(&[]).into(),
        Node::Container(Container::Map, _) => Table::<2>::instantiate(vm, &map::PROTOTYPE).into(),
        Node::Container(Container::Set, _) => Table::<1>::instantiate(vm, &set::PROTOTYPE).into(),
        Node::Container(Container::Error { prototype }, _) => {
            let prototype = vm.intrinsic(prototype);
            vm.new_error_object(prototype, None).into()
        }
        Node::Claimed(position) => claimed[*position],
    })
}

fn fill(
    vm: &mut Vm,
    container: Container,
    object: raw::Object,
    items: &[Item],
    cells: &[raw::Value],
) -> JsResult<()> {
    if let Some(set) = object.downcast::<Table<1>>() {
        return items.iter().try_for_each(|item| {
            set.insert(vm, [item.value(cells)])?;
            vm.poll_allocating(0)
        });
    }
    let is_error = matches!(container, Container::Error { .. });
    let attributes = if is_error { Attributes::HIDDEN } else { Attributes::ALL };
    for pair in items.as_chunks::<2>().0 {
        vm.poll_allocating(0)?;
        let [key, value] = pair.map(|item| item.value(cells));
        match object.downcast::<Table<2>>() {
            Some(map) => map.insert(vm, [key, value])?,
            None => {
                let key = vm.to_property_key(key)?;
                vm.define(object, key, &Descriptor::data(value, attributes))?;
            }
        }
    }
    if let Container::Array { length } = container {
        vm.set_array_length(object, length)?;
    }
    Ok(())
}
