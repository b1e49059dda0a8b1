//! The cells behind a class and its instances, and the way from an instance to its Rust value or an inherited part.

use crate::api::Value;
use crate::api::function::{HostFunction, Owned};
use crate::api::raw::{self, Family, Payload, Proxy, Record, Shape, Trace, Vm};
use crate::api::{Context, Error, Result};
use crate::heap::{Field, MapField};
use std::any::{Any, TypeId, type_name};
use std::cell::{Ref, RefCell, RefMut};
use std::marker::PhantomData;

#[derive(Trace)]
#[trace(name = "HostClass")]
pub struct ClassRecord {
    /// A copy of that in `rust`, for each call of a method to check.
    #[trace(cache)]
    pub id: TypeId,
    pub rust: Record<ClassType>,
    pub prototype: raw::Object,
    pub constructor: Field<raw::Value>,
    /// If it has dynamic properties, each instance is a Proxy with this handler.
    pub handler: Option<raw::Object>,
}

/// The part of a class that is Rust's. A snapshot has only its name.
#[derive(Trace)]
#[trace(name = "HostClassType")]
pub struct ClassType {
    /// The type that its instances hold.
    pub id: TypeId,
    /// The parent first.
    #[trace(plain)]
    pub(super) ancestors: Vec<Ancestor>,
    pub construct: Record<HostFunction>,
    pub(in crate::api) saving: Option<Owned<Saving>>,
}

type Save = Box<dyn Fn(&dyn Any) -> Result<Vec<u8>> + Send>;
/// It gives the cell for [`HostObject::contents`].
type Restore = Box<dyn Fn(&mut Context, &[u8]) -> Result<Value> + Send>;

/// See [`Class::saved_as`](super::Class::saved_as).
pub struct Saving {
    pub save: Save,
    pub restore: Restore,
}

/// The type of a class that another extends, and how to find that part in a value of the other's type.
#[derive(Clone, Copy)]
pub(super) struct Ancestor {
    pub id: TypeId,
    pub name: &'static str,
    part: fn(&dyn Any) -> &dyn Any,
    part_mut: fn(&mut dyn Any) -> &mut dyn Any,
}

impl Ancestor {
    pub fn of<T: AsRef<P> + AsMut<P> + 'static, P: 'static>() -> Ancestor {
        Ancestor {
            id: TypeId::of::<P>(),
            name: type_name::<P>(),
            part: |child| -> &dyn Any {
                child.downcast_ref::<T>().expect("it is the child").as_ref() as &P
            },
            part_mut: |child| -> &mut dyn Any {
                child.downcast_mut::<T>().expect("it is the child").as_mut() as &mut P
            },
        }
    }
}

impl ClassRecord {
    /// Whether its instances are, or inherit from, a `T`.
    #[inline]
    pub fn includes<T: 'static>(&self) -> bool {
        self.id == TypeId::of::<T>() || self.has_ancestor(TypeId::of::<T>())
    }

    #[inline(never)]
    fn has_ancestor(&self, id: TypeId) -> bool {
        self.rust.ancestors.iter().any(|ancestor| ancestor.id == id)
    }

    /// The steps up to the ancestor of this type.
    fn path_to(&self, id: TypeId) -> &[Ancestor] {
        let position = self.rust.ancestors.iter().position(|ancestor| ancestor.id == id);
        &self.rust.ancestors[..=position.expect("it is an ancestor")]
    }

    #[cold]
    fn part<'a, T: 'static>(&self, whole: &'a dyn Any) -> &'a T {
        let part = self.path_to(TypeId::of::<T>()).iter().fold(whole, |child, up| (up.part)(child));
        part.downcast_ref().expect("the steps lead to this type")
    }

    #[cold]
    fn part_mut<'a, T: 'static>(&self, whole: &'a mut dyn Any) -> &'a mut T {
        let part =
            self.path_to(TypeId::of::<T>()).iter().fold(whole, |child, up| (up.part_mut)(child));
        part.downcast_mut().expect("the steps lead to this type")
    }
}

/// A realm's classes, by their type: the first that was built, and whether it is the only one.
#[derive(Default, Trace)]
#[trace(name = "HostClasses")]
pub struct Classes(pub(super) MapField<TypeId, (Record<ClassRecord>, bool)>);

pub(super) static CLASSES_KEY: u8 = 0;

impl Classes {
    fn of(cx: &mut Context) -> Record<Classes> {
        cx.vm().realm_state(&CLASSES_KEY)
    }

    pub fn add(cx: &mut Context, class: Record<ClassRecord>) {
        let classes = Classes::of(cx);
        let first = classes.0.borrow().get(&class.id).map(|known| known.0);
        classes.0.insert(cx.vm(), class.id, (first.unwrap_or(class), first.is_none()));
    }

    /// The one class of the type with this id and name.
    pub fn find(cx: &mut Context, id: TypeId, name: &str) -> Result<Record<ClassRecord>> {
        let found = Classes::of(cx).0.borrow().get(&id).copied();
        found.and_then(|(class, is_only)| is_only.then_some(class)).ok_or_else(|| {
            let count = if found.is_some() { "More than one" } else { "No" };
            Error::type_error(format!("{count} class has been built for {name} in this realm"))
        })
    }
}

pub(super) type Contents = Owned<RefCell<dyn Any + Send>>;

#[derive(Trace)]
#[trace(name = "HostObject")]
pub struct HostObject {
    pub(super) class: Record<ClassRecord>,
    /// A value of the class's type, or `None` until the constructor has returned.
    pub(super) contents: Option<Record<Contents>>,
    pub slots: Option<raw::Object>,
}

impl Payload for HostObject {
    const CLASS: &'static str = "Object";
}

impl HostObject {
    #[inline]
    pub fn class(&self) -> Record<ClassRecord> {
        self.class
    }

    /// An instance without its Rust value, and the object that scripts see: the same one, or a Proxy of it.
    pub fn allocate(
        vm: &mut Vm,
        class: Record<ClassRecord>,
        prototype: raw::Object,
    ) -> (raw::Instance<HostObject>, raw::Object) {
        let object = vm.new_instance(prototype, HostObject { class, contents: None, slots: None });
        let proxy = class.handler.map(|handler| {
            let shape = Shape::root(vm, None, Family::Proxy);
            Proxy::new(vm, shape, object.object(), handler, false).object()
        });
        (object, proxy.unwrap_or(object.object()))
    }

    pub fn fill<T: Send + 'static>(vm: &mut Vm, object: raw::Instance<HostObject>, data: T) {
        assert!(object.get(vm).class.id == TypeId::of::<T>());
        object.get_mut(vm).contents = Some(HostObject::new_contents(vm, data));
    }

    pub(super) fn new_contents<T: Send + 'static>(vm: &mut Vm, data: T) -> Record<Contents> {
        Record::new(vm, Contents::from_box(Box::new(RefCell::new(data))))
    }

    /// It has been constructed, and none of its methods is running.
    pub fn with_contents<R>(&self, look: impl FnOnce(&dyn Any) -> R) -> R {
        look(&*self.contents.expect("it has been constructed").get().borrow())
    }

    /// The instance that scripts see as `value`. A script's own Proxy of one is not that instance.
    #[inline(always)]
    pub fn behind(vm: &Vm, value: raw::Value) -> Option<raw::Instance<HostObject>> {
        value.downcast().or_else(|| {
            let [target, handler] = value.as_proxy()?.parts.get()?;
            target.downcast::<HostObject>().filter(|it| it.get(vm).class.handler == Some(handler))
        })
    }
}

/// The Rust value of an instance that is, or inherits from, a `T`. Something else must keep the instance alive.
pub(super) struct Data<T> {
    contents: Record<Contents>,
    /// Its class, unless the whole value is a `T`.
    heir: Option<Record<ClassRecord>>,
    part: PhantomData<T>,
}

impl<T: 'static> Data<T> {
    #[inline(always)]
    pub fn of(vm: &Vm, value: raw::Value) -> Option<Data<T>> {
        let &HostObject { class, contents, .. } = HostObject::behind(vm, value)?.get(vm);
        let heir = (class.id != TypeId::of::<T>()).then_some(class);
        let is_included = heir.is_none_or(|heir| heir.has_ancestor(TypeId::of::<T>()));
        is_included.then_some(Data { contents: contents?, heir, part: PhantomData })
    }

    #[inline]
    pub fn view(&self) -> View<'_, T> {
        View(self.contents.get(), self.heir.as_deref(), PhantomData)
    }

    /// For as long as the engine is borrowed, and so cannot collect.
    pub fn view_with(self, vm: &Vm) -> View<'_, T> {
        View(
            self.contents.borrow_with(vm).get(),
            self.heir.map(|heir| heir.borrow_with(vm)),
            PhantomData,
        )
    }
}

/// The whole value, and its class unless that value is a `T`. Asking `Any` instead would be a virtual call in each method.
pub(super) struct View<'a, T>(&'a RefCell<dyn Any + Send>, Option<&'a ClassRecord>, PhantomData<T>);

#[allow(unsafe_code)]
impl<'a, T: 'static> View<'a, T> {
    #[inline(always)]
    pub fn borrow(self) -> Result<Ref<'a, T>> {
        let Ok(whole) = self.0.try_borrow() else { return Err(in_use::<T>()) };
        Ok(Ref::map(whole, |whole| match self.1 {
            // SAFETY: `Data::of` found that the class's type is `T`, and `fill` that the value has the class's type.
            None => unsafe { &*std::ptr::from_ref(whole).cast::<T>() },
            Some(heir) => heir.part(whole),
        }))
    }

    #[inline(always)]
    pub fn borrow_mut(self) -> Result<RefMut<'a, T>> {
        let Ok(whole) = self.0.try_borrow_mut() else { return Err(in_use::<T>()) };
        Ok(RefMut::map(whole, |whole| match self.1 {
            // SAFETY: as above.
            None => unsafe { &mut *std::ptr::from_mut(whole).cast::<T>() },
            Some(heir) => heir.part_mut(whole),
        }))
    }
}

#[cold]
fn in_use<T>() -> Error {
    Error::type_error(format!(
        "The {} is in use by a call that has not returned",
        short_name::<T>()
    ))
}

/// Without its module and its parameters.
pub(super) fn short_name<T>() -> &'static str {
    type_name::<T>().split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or_default()
}
