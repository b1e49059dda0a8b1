//! The fields of callable objects, and of proxies.

use super::{HEAD_SIZE, Object, Scope, Shape};
use crate::heap::{CellPtr, Field, Header, Heap, Kind, Trace};
use crate::snapshot::Saved;
use crate::value::Value;

/// Declares a handle for a kind of object that has `$fields` after the head that all objects share. The handle
/// dereferences to those fields, and `$test` is the method that converts an object to it.
macro_rules! object_handle {
    ($(#[$doc:meta])* $name:ident => $fields:ty, $test:ident: $kinds:pat) => {
        $crate::heap::handle! { $(#[$doc])* $name => $fields, at $crate::object::HEAD_SIZE }

        impl $name {
            #[inline(always)]
            pub fn object(self) -> Object {
                Object(self.0)
            }
        }

        impl Object {
            #[inline(always)]
            pub fn $test(self) -> Option<$name> {
                matches!(self.kind(), $kinds).then_some($name(self.0))
            }
        }

        impl Value {
            #[inline(always)]
            pub fn $test(self) -> Option<$name> {
                self.as_object()?.$test()
            }
        }

        impl From<$name> for Value {
            #[inline(always)]
            fn from(handle: $name) -> Value {
                handle.object().into()
            }
        }
    };
}
pub(super) use object_handle;

#[derive(Trace)]
#[repr(C)]
pub struct FunctionFields {
    /// A `Record<Code>`, which this layer cannot name.
    pub code_cell: CellPtr,
    pub scope: Option<Scope>,
    /// The root shape for the objects that `new` makes from it. Storing to its `prototype` property clears this.
    #[trace(cache)]
    instance_shape: Field<Option<Shape>>,
}

object_handle! {
    /// A function written in JavaScript.
    Function => FunctionFields, as_function: Kind::Function
}

impl Function {
    /// # Safety
    /// `code_cell` is a record of code that was compiled for `scope`.
    pub unsafe fn new(
        heap: &mut Heap,
        shape: Shape,
        code_cell: CellPtr,
        scope: Option<Scope>,
    ) -> Function {
        let fields = FunctionFields { code_cell, scope, instance_shape: None.into() };
        Function(Object::with_fields(heap, Kind::Function, shape, fields).0)
    }

    /// Like [`Self::new`], but `None` if allocating would take the slow path.
    ///
    /// # Safety
    /// As for [`Self::new`], and `shape` is a root shape.
    #[inline(always)]
    pub unsafe fn try_new(
        heap: &mut Heap,
        shape: Shape,
        code_cell: CellPtr,
        scope: Option<Scope>,
    ) -> Option<Function> {
        let size = HEAD_SIZE + size_of::<FunctionFields>();
        let cell = heap.try_allocate(size, Header::new(Kind::Function, 0, 0))?;
        let fields = FunctionFields { code_cell, scope, instance_shape: None.into() };
        // SAFETY: fills in the new cell.
        unsafe {
            cell.field::<FunctionFields>(HEAD_SIZE).write(fields);
            Some(Function(Object::initialize(cell, shape).0))
        }
    }

    #[inline(always)]
    pub fn instance_shape(self) -> Option<Shape> {
        self.instance_shape.get()
    }

    pub fn set_instance_shape(self, heap: &mut Heap, shape: Option<Shape>) {
        assert!(shape.is_none_or(Shape::is_root));
        self.instance_shape.set_in(heap, self.0, shape);
    }
}

#[derive(Trace)]
#[repr(C)]
pub struct NativeFields {
    /// The address of a static `Native`, which this layer cannot name.
    pub description: usize,
    /// A value for the native's own use, in the way that a closure has captured variables.
    pub data: Value,
    /// The record of its realm, which this layer cannot name. `Function.prototype` is made first, and gets it later.
    pub realm: Field<Value>,
}

object_handle! {
    /// A function written in Rust.
    NativeCell => NativeFields, as_native: Kind::Native | Kind::Undetectable
}

impl NativeCell {
    /// # Safety
    /// The description is the address of a static `Native`.
    pub unsafe fn new(heap: &mut Heap, shape: Shape, fields: NativeFields) -> NativeCell {
        NativeCell(Object::with_fields(heap, Kind::Native, shape, fields).0)
    }

    /// # Safety
    /// As for [`Self::new`], and its fields are not borrowed.
    pub unsafe fn set_description(self, description: usize) {
        // SAFETY: the caller's promise.
        unsafe { (*self.0.field::<NativeFields>(HEAD_SIZE)).description = description };
    }

    /// Gives it the `[[IsHTMLDDA]]` slot.
    pub fn make_undetectable(self) {
        self.0.header().kind.set(Kind::Undetectable);
    }
}

#[derive(Trace, Saved)]
#[repr(C)]
pub struct BoundFields {
    pub target: Object,
    pub this: Value,
    /// A dense array, or `None` for no arguments.
    pub arguments: Option<Object>,
    pub is_constructor: bool,
}

object_handle! {
    /// The result of `bind`.
    Bound => BoundFields, as_bound: Kind::Bound
}

impl Bound {
    pub fn new(heap: &mut Heap, shape: Shape, fields: BoundFields) -> Bound {
        Bound(Object::with_fields(heap, Kind::Bound, shape, fields).0)
    }

    /// # Safety
    /// Its fields are not borrowed.
    pub unsafe fn replace_fields(self, heap: &mut Heap, fields: BoundFields) {
        // SAFETY: the caller's promise.
        unsafe { self.0.field::<BoundFields>(HEAD_SIZE).write(fields) };
        heap.barrier(self.0);
    }
}

#[derive(Trace)]
#[repr(C)]
pub struct ProxyFields {
    /// The target and the handler, until it is revoked.
    pub parts: Field<Option<[Object; 2]>>,
    pub is_constructor: bool,
}

object_handle! {
    /// A Proxy. It has no properties of its own, so its shape holds only private fields.
    Proxy => ProxyFields, as_proxy: Kind::Proxy | Kind::CallableProxy
}

impl Proxy {
    /// `shape` is the root of the proxy family without a prototype.
    pub fn new(
        heap: &mut Heap,
        shape: Shape,
        target: Object,
        handler: Object,
        is_constructor: bool,
    ) -> Proxy {
        let kind = if target.is_callable() { Kind::CallableProxy } else { Kind::Proxy };
        let fields = ProxyFields { parts: Some([target, handler]).into(), is_constructor };
        let proxy = Object::with_fields(heap, kind, shape, fields);
        proxy.set_odd_elements(true);
        Proxy(proxy.0)
    }
}
