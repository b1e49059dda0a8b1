//! The layouts of callable objects, and of proxies.

use super::{HEAD_SIZE, Object, ObjectLayout, Scope, Shape};
use crate::heap::{CellPtr, Header, Heap, Kind, flag};
use crate::value::{Field, Value};
use std::cell::Cell;

/// Declares the handle of an object with more than a head, and its conversions.
macro_rules! object_handle {
    ($(#[$doc:meta])* $name:ident => $layout:ty, $test:ident: $kinds:pat) => {
        $crate::heap::handle! { $(#[$doc])* $name => $layout }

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

#[repr(C)]
pub struct FunctionLayout {
    head: ObjectLayout,
    /// The interpreter's record of its code.
    pub code_cell: CellPtr,
    pub scope: Option<Scope>,
    /// The root shape for its `prototype` property, once `new` has looked that up. A store there clears it.
    pub instance_shape: Cell<Option<Shape>>,
}

object_handle! {
    /// A function written in JavaScript.
    Function => FunctionLayout, as_function: Kind::Function
}

impl Function {
    pub fn new(heap: &mut Heap, shape: Shape, code: CellPtr, scope: Option<Scope>) -> Function {
        let rest: [Option<CellPtr>; 3] = [Some(code), scope.map(Scope::cell), None];
        Function(Object::with_rest(heap, Kind::Function, shape, rest).0)
    }

    /// Like [`Self::new`], if a cell is at hand.
    ///
    /// # Safety
    /// `shape` has no properties.
    #[inline(always)]
    pub unsafe fn try_new(
        heap: &mut Heap,
        shape: Shape,
        code: CellPtr,
        scope: Option<Scope>,
    ) -> Option<Function> {
        let cell =
            heap.try_allocate(size_of::<FunctionLayout>(), Header::new(Kind::Function, 0, 0))?;
        // SAFETY: fills in the new cell.
        unsafe {
            cell.field::<[Option<CellPtr>; 3]>(HEAD_SIZE).write([
                Some(code),
                scope.map(Scope::cell),
                None,
            ]);
            Some(Function(Object::initialize(cell, shape).0))
        }
    }
}

#[repr(C)]
pub struct NativeLayout {
    head: ObjectLayout,
    /// The address of the interpreter's static description of it.
    pub description: usize,
    pub data: Field,
    pub realm: usize,
}

object_handle! {
    /// A function written in Rust.
    NativeCell => NativeLayout, as_native: Kind::Native | Kind::Undetectable
}

impl NativeCell {
    pub fn new(
        heap: &mut Heap,
        shape: Shape,
        description: usize,
        data: Value,
        realm: usize,
    ) -> NativeCell {
        #[repr(C)]
        struct Rest(usize, Value, usize);
        NativeCell(Object::with_rest(heap, Kind::Native, shape, Rest(description, data, realm)).0)
    }
}

#[repr(C)]
pub struct BoundLayout {
    head: ObjectLayout,
    pub target: Object,
    pub this: Value,
    /// A dense array, or `None` for no arguments.
    pub arguments: Option<Object>,
    pub is_constructor: bool,
}

object_handle! {
    /// The result of `bind`.
    Bound => BoundLayout, as_bound: Kind::Bound
}

impl Bound {
    pub fn new(
        heap: &mut Heap,
        shape: Shape,
        target: Object,
        this: Value,
        arguments: Option<Object>,
        is_constructor: bool,
    ) -> Bound {
        #[repr(C)]
        struct Rest(Object, Value, Option<Object>, bool);
        Bound(
            Object::with_rest(
                heap,
                Kind::Bound,
                shape,
                Rest(target, this, arguments, is_constructor),
            )
            .0,
        )
    }
}

#[repr(C)]
pub struct ProxyLayout {
    head: ObjectLayout,
    /// The target and the handler, until it is revoked.
    pub parts: Cell<Option<[Object; 2]>>,
    pub is_constructor: bool,
}

object_handle! {
    /// Its shape holds only private fields.
    Proxy => ProxyLayout, as_proxy: Kind::Proxy | Kind::CallableProxy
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
        #[repr(C)]
        struct Rest(Option<[Object; 2]>, bool);
        let kind = if target.is_callable() { Kind::CallableProxy } else { Kind::Proxy };
        let proxy =
            Object::with_rest(heap, kind, shape, Rest(Some([target, handler]), is_constructor));
        proxy.header.set(flag::ODD_ELEMENTS);
        Proxy(proxy.0)
    }
}
