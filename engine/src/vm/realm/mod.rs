//! Realms, and the making of their built-in objects and self-hosted helpers from the library's static tables.
//!
//! A built-in object starts out as a *shell*: it exists, but has no properties. It is *materialised*, which gives it
//! its members, when something first looks at them. So a new realm costs only a few objects.
//!
//! This room makes objects and functions, and never runs a script.
#![forbid(unsafe_code)]

#[cfg(feature = "foreign")]
mod foreign;
pub(super) mod library;
mod memo;
pub(super) mod names;
pub(super) mod saved;

use self::library::{Base, Content, HostedMethod, Parent};
use self::memo::Memo;
use crate::heap::{Field, MapField, Named, Promoter, Trace};
use crate::object::{
    Attributes, Family, Function, Integrity, NativeCell, Object, Property, Shape, traits,
};
use crate::value::{Ephemerons, Key, Record, Value};
use crate::vm::{Assumption, Fact, Intrinsic, Member, Native, Role, Vm};
use crate::vm::{Helper, Hosted};
use std::cell::Cell;
use std::ptr;

#[derive(Trace)]
#[trace(name = "Realm")]
pub struct Realm {
    /// The root shapes of arrays and, below, of ordinary objects and ordinary functions.
    pub array_shape: Shape,
    pub object_shape: Shape,
    pub function_shape: Shape,
    /// The shape of `{ value, done }`.
    pub result_shape: Shape,
    /// The root shape of promises, once one has been made.
    #[trace(cache)]
    pub(in crate::vm) promise_shape: Field<Option<Shape>>,
    /// The shapes of a strict, a sloppy and a mapped `arguments` object, once one has been made.
    #[trace(cache)]
    pub(in crate::vm) arguments_shapes: [Field<Option<Shape>>; 3],
    /// The epoch at which `Library::plain_array_iteration` last held.
    #[trace(cache)]
    pub(in crate::vm) array_iteration_epoch: Cell<u32>,
    pub global: Object,
    /// Holds the `let`, `const` and `class` bindings of scripts.
    pub lexicals: Object,
    /// The object made for each `Intrinsic`, and the values that `Vm::memoize` has stored, by the address of a static.
    memos: Box<Memo<Value>>,
    builtins: MapField<&'static str, Value>,
    /// For each `Assumption`, by its address: the epoch when it was last checked, and whether it held.
    #[trace(cache)]
    assumptions: Box<Memo<(u32, bool)>>,
}

/// An engine's realms. The first lives as long as the engine, and any other until nothing reaches it.
#[derive(Default, Trace)]
pub(in crate::vm) struct Realms {
    /// The first, until there is a second. From then on the running realm has to be looked for.
    only: Option<Record<Realm>>,
    first: Option<Record<Realm>>,
    /// The realm of code that the host starts.
    pub of_host: Option<Record<Realm>>,
    /// Every realm, by its `Object.prototype`. This table keeps neither alive.
    all: Ephemerons,
    /// The *shells*: built-in objects that have not been given their properties yet, each with its [`Recipe`]. A shell
    /// keeps its realm alive, but this table keeps neither.
    shells: Ephemerons,
}

/// The realm and the table from which a shell's properties are made. See [`Vm::materialize`].
#[derive(Trace)]
#[trace(name = "IntrinsicRecipe")]
struct Recipe(Record<Realm>, &'static Intrinsic);

impl Realms {
    #[inline(always)]
    pub fn are_several(&self) -> bool {
        self.only.is_none()
    }

    fn iter(&self) -> impl Iterator<Item = Record<Realm>> {
        self.all.values().into_iter().filter_map(Record::from_internal)
    }

    pub fn is_object_prototype(&self, object: Object) -> bool {
        self.all.get(object.into()).is_some()
    }

    /// A major collection starts the epochs again.
    pub fn forget_epochs(&self) {
        for realm in self.iter() {
            realm.array_iteration_epoch.set(0);
            realm.assumptions.clear();
        }
    }
}

fn address<T>(of: &'static T) -> usize {
    ptr::from_ref(of) as usize
}

impl Vm {
    pub fn new_realm(&mut self) -> Record<Realm> {
        let (library, no_realm) = (self.library, Value::UNDEFINED);
        let object_prototype = self.new_shell(library.object_prototype, None, no_realm);
        let [function_prototype, array_prototype, global] =
            [library.function_prototype, library.array_prototype, library.global]
                .map(|intrinsic| self.new_shell(intrinsic, Some(object_prototype), no_realm));
        let lexicals = Shape::dictionary(self, None, Family::Plain);
        let object_shape = Shape::root(self, Some(object_prototype), Family::Plain);
        let result_shape = [self.names.value, self.names.done]
            .into_iter()
            .fold(object_shape, |shape, key| shape.with_key(self, key, Attributes::ALL));
        let realm = Realm {
            array_shape: Shape::root(self, Some(array_prototype), Family::Array),
            object_shape,
            result_shape,
            promise_shape: None.into(),
            arguments_shapes: Default::default(),
            function_shape: Shape::root(self, Some(function_prototype), Family::LazyFunction),
            array_iteration_epoch: 0.into(),
            global,
            lexicals: Object::new(self, lexicals, &[], 0),
            memos: Box::default(),
            builtins: MapField::default(),
            assumptions: Box::default(),
        };
        let realm = Record::new(self, realm);
        let native = function_prototype.as_native().expect("it is a function");
        native.realm.set(self, realm.internal());
        let realms = &mut self.realms;
        realms.only = realms.first.is_none().then_some(realm);
        realms.first.get_or_insert(realm);
        realms.of_host.get_or_insert(realm);
        realms.all.insert(
            &mut Promoter::new(&mut self.space),
            object_prototype.into(),
            realm.internal(),
        );
        self.adopt(realm, library.object_prototype, object_prototype);
        self.adopt(realm, library.function_prototype, function_prototype);
        self.adopt(realm, library.array_prototype, array_prototype);
        self.adopt(realm, library.global, global);
        realm
    }

    /// The realm of the running function.
    #[inline(always)]
    pub fn realm(&self) -> Record<Realm> {
        match self.realms.only {
            Some(only) => only,
            None => self.realm_of_callee(),
        }
    }

    #[cold]
    #[inline(never)]
    fn realm_of_callee(&self) -> Record<Realm> {
        let callee = self.reg(crate::bytecode::Reg::CALLEE);
        self.own_realm(callee).unwrap_or_else(|| self.host_realm())
    }

    pub fn first_realm(&self) -> Record<Realm> {
        self.realms.first.expect("an engine starts with a realm")
    }

    pub(in crate::vm) fn host_realm(&self) -> Record<Realm> {
        self.realms.of_host.expect("an engine starts with a realm")
    }

    /// All those that have not been freed.
    pub(in crate::vm) fn realms(&self) -> impl Iterator<Item = Record<Realm>> {
        self.realms.iter()
    }

    /// The `[[Realm]]` of a function that has one.
    pub fn own_realm(&self, function: Value) -> Option<Record<Realm>> {
        let of_native = || Record::from_internal(function.as_native()?.realm.get());
        function.as_function().map(|function| function.code().realm).or_else(of_native)
    }

    #[inline]
    pub fn intrinsic(&mut self, intrinsic: &'static Intrinsic) -> Object {
        self.intrinsic_in(self.realm(), intrinsic)
    }

    #[inline]
    pub fn intrinsic_in(&mut self, realm: Record<Realm>, intrinsic: &'static Intrinsic) -> Object {
        let known = realm.memos.get(self, address(intrinsic)).and_then(|value| value.as_object());
        known.unwrap_or_else(|| self.make_intrinsic(realm, intrinsic))
    }

    /// Calls `make` once for each realm and `key`, and from then on gives the same value. The key is the static's
    /// address, so a static of size zero, which may share its address, will not do.
    #[inline]
    pub fn memoize<T>(&mut self, key: &'static T, make: impl FnOnce(&mut Vm) -> Value) -> Value {
        let realm = self.realm();
        let known = realm.memos.get(self, address(key));
        known.unwrap_or_else(|| {
            let value = make(self);
            realm.memos.insert(self, address(key), value);
            value
        })
    }

    /// The running realm's one `T`, made on first use and freed with the realm. `key` is as for [`Self::memoize`].
    pub fn realm_state<T: Named + Default + 'static>(&mut self, key: &'static u8) -> Record<T> {
        let state = self.memoize(key, |vm| Record::new(vm, T::default()).internal());
        Record::from_internal(state).expect("it is filed under its key")
    }

    #[cold]
    fn make_intrinsic(&mut self, realm: Record<Realm>, intrinsic: &'static Intrinsic) -> Object {
        let parent = match intrinsic.parent {
            Parent::Null => None,
            Parent::ObjectPrototype => realm.object_shape.prototype(),
            Parent::FunctionPrototype => realm.function_shape.prototype(),
            Parent::Other(parent) => Some(self.intrinsic_in(realm, parent)),
        };
        let object = match intrinsic.base {
            Base::Hosted(method) => self.hosted_method(realm, method).object(),
            _ => self.new_shell(intrinsic, parent, realm.internal()),
        };
        self.adopt(realm, intrinsic, object);
        if intrinsic.frozen {
            self.materialize(object);
            object.restrict(self, Integrity::Frozen);
        }
        object
    }

    fn new_shell(
        &mut self,
        intrinsic: &'static Intrinsic,
        parent: Option<Object>,
        realm: Value,
    ) -> Object {
        let shape = Shape::dictionary(self, parent, Family::LazyIntrinsic);
        match &intrinsic.base {
            Base::Function(native) => {
                NativeCell::of(self, shape, native, Value::UNDEFINED, realm).object()
            }
            Base::Custom(make) => make(self, shape),
            _ => Object::new(self, shape, &[], 0),
        }
    }

    fn adopt(&mut self, realm: Record<Realm>, intrinsic: &'static Intrinsic, object: Object) {
        realm.memos.insert(self, address(intrinsic), object.into());
        if object.shape().family() == Family::LazyIntrinsic {
            let recipe = Record::new(self, Recipe(realm, intrinsic)).internal();
            self.realms.shells.insert(&mut Promoter::new(&mut self.space), object.into(), recipe);
            // `for-in` takes a shell to have no enumerable key.
            if intrinsic.members.iter().any(|it| it.attributes.has(Attributes::ENUMERABLE)) {
                self.materialize(object);
            }
        }
    }

    /// A new function object for `native`. When it is called, the native finds `data` in `vm.callee(call).data`.
    pub fn new_native(&mut self, native: &'static Native, data: Value) -> NativeCell {
        self.new_native_in(self.realm(), native, data)
    }

    pub fn new_native_in(
        &mut self,
        realm: Record<Realm>,
        native: &'static Native,
        data: Value,
    ) -> NativeCell {
        NativeCell::of(self, realm.function_shape, native, data, realm.internal())
    }

    /// Gives a shell, or a function that nothing has inspected yet, its properties. Call it before using an object's
    /// shape or slots directly.
    #[inline]
    pub fn materialize(&mut self, object: Object) {
        match object.shape().family() {
            Family::LazyFunction => self.materialize_function(object),
            Family::LazyIntrinsic => self.materialize_intrinsic(object),
            _ => {}
        }
    }

    #[cold]
    fn materialize_intrinsic(&mut self, object: Object) {
        let recipe = self.realms.shells.remove(object.into()).and_then(Record::from_internal);
        let Recipe(realm, intrinsic) = *recipe.expect("a shell is listed");
        object.set_family(self, if object.is_array() { Family::Array } else { Family::Plain });
        object.reserve_properties(self, intrinsic.members.len() + 3);
        if let Base::Function(native) = &intrinsic.base {
            self.name_native(object, native);
        }
        if let Some(prototype) = intrinsic.prototype {
            let (key, prototype) = (self.names.prototype, self.intrinsic_in(realm, prototype));
            object.add_property(self, key, Property::new(prototype.into(), Attributes::NONE));
        }
        for member in intrinsic.members {
            let (key, mut property) =
                (self.member_key(member.key()), self.make_member(realm, member));
            property.attributes = property.attributes | Attributes::ORIGINAL;
            object.add_property(self, key, property);
        }
    }

    /// The key of a member such as `[Symbol.iterator]`.
    fn member_symbol(&self, key: &str) -> Option<Key> {
        self.symbols.find(key.strip_prefix('[')?.strip_suffix(']')?)
    }

    fn member_key(&mut self, key: &str) -> Key {
        self.member_symbol(key).unwrap_or_else(|| self.key(key))
    }

    fn make_member(&mut self, realm: Record<Realm>, member: &'static Member) -> Property {
        let mut function =
            |native| Value::from(self.new_native_in(realm, native, Value::UNDEFINED));
        let value = match member.content() {
            Content::Method(native) => function(native),
            Content::Accessor(get, set) => {
                let (get, set) = (function(get), set.map(function).unwrap_or_default());
                return Property::with_accessor(self, get, set, member.attributes);
            }
            Content::Hosted(method) => self.hosted_method(realm, method).into(),
            Content::Alias(intrinsic) => self.intrinsic_in(realm, intrinsic).into(),
            Content::Number(number) => Value::number(number),
            Content::Text(text) => self.key(text).value(),
            Content::Computed(make) => {
                return self.in_realm(realm, |vm| Property::new(make(vm), member.attributes));
            }
        };
        Property::new(value, member.attributes)
    }

    /// Each method is a function object of its own, even if it shares its source with another.
    fn hosted_method(&mut self, realm: Record<Realm>, method: HostedMethod) -> Function {
        let source = self.source_of(method.function);
        let function = Function::hosted(self, realm, source);
        function.code().public.set(Some((method.name, method.length, Role::Method)));
        function
    }

    fn source_of(&self, helper: Helper) -> &'static Hosted {
        &Hosted::ALL[helper as usize]
    }

    fn new_hosted(&mut self, realm: Record<Realm>, name: &str) -> Option<Function> {
        let hosted = Hosted::ALL;
        let hosted = &hosted[hosted.binary_search_by_key(&name, |hosted| hosted.name()).ok()?];
        Some(Function::hosted(self, realm, hosted))
    }

    /// The running realm's function for a helper.
    #[inline]
    pub fn hosted(&mut self, helper: Helper) -> Function {
        let source = self.source_of(helper);
        let function = self.memoize(source, |vm| vm.builtin(source.name()));
        function.as_function().expect("a helper is a function")
    }

    /// What a free name means in self-hosted code: a self-hosted function, a `$` intrinsic, or an original global.
    #[inline]
    pub fn builtin(&mut self, name: &str) -> Value {
        let realm = self.realm();
        let known = realm.builtins.borrow().get(name).copied();
        known
            .or_else(|| self.make_builtin(realm, name))
            .unwrap_or_else(|| panic!("no built-in is named {name}"))
    }

    #[cold]
    pub fn make_builtin(&mut self, realm: Record<Realm>, name: &str) -> Option<Value> {
        let library = self.library;
        let (name, value) = match self.new_hosted(realm, name) {
            Some(function) => (function.code().hosted_name()?, function.into()),
            None => {
                let mut members =
                    library.intrinsics.iter().copied().flatten().chain(library.global.members);
                let member = members.find(|member| member.key() == name)?;
                (member.key(), self.make_member(realm, member).value)
            }
        };
        realm.builtins.insert(self, name, value);
        Some(value)
    }

    /// Whether the assumption holds in the running realm.
    #[inline(always)]
    pub fn holds(&mut self, assumption: &'static Assumption) -> bool {
        let realm = self.realm();
        let known = realm.assumptions.get(self, address(assumption));
        match known {
            Some((epoch, holds)) if epoch == self.epoch() => holds,
            _ => self.check_assumption(realm, assumption),
        }
    }

    #[cold]
    fn check_assumption(&mut self, realm: Record<Realm>, assumption: &'static Assumption) -> bool {
        let holds = assumption.0.iter().all(|fact| self.check_fact(fact));
        let epoch = self.epoch();
        realm.assumptions.insert(self, address(assumption), (epoch, holds));
        holds
    }

    /// Whether a property has the running realm's own function for `member` again, and can lose it only in a new epoch.
    fn is_put_back(&mut self, member: &'static Member, property: Property) -> bool {
        let is_native = |value: Value, native: &'static Native| {
            value.as_native().is_some_and(|cell| std::ptr::eq(cell.native(), native))
        };
        let (function, is_same) = match (member.content(), property.accessor()) {
            (Content::Accessor(get, None), Some(accessor)) => {
                (accessor.getter, is_native(accessor.getter, get))
            }
            _ if !property.attributes.has(Attributes::GUARDED) => return false,
            (Content::Method(native), None) => (property.value, is_native(property.value, native)),
            (Content::Alias(intrinsic), None) => {
                (property.value, property.value == self.intrinsic(intrinsic).into())
            }
            _ => return false,
        };
        is_same && self.own_realm(function) == Some(self.realm())
    }

    #[cold]
    fn check_fact(&mut self, fact: &Fact) -> bool {
        let (Fact::Original(intrinsic, name) | Fact::Absent(intrinsic, name)) = *fact;
        let (object, key) = (self.intrinsic(intrinsic), self.member_key(name));
        key.note_inherited();
        let mut watch = |object: Object| {
            self.materialize(object);
            object.shape().note(traits::WATCHED);
            object.stored_property(key)
        };
        match fact {
            Fact::Original(..) => watch(object).is_some_and(|property| {
                let member = || intrinsic.members.iter().find(|member| member.key() == name);
                property.attributes.has(Attributes::ORIGINAL)
                    || member().is_some_and(|member| self.is_put_back(member, property))
            }),
            Fact::Absent(..) => std::iter::successors(Some(object), |object| object.prototype())
                .all(|object| watch(object).is_none() && !object.is_proxy()),
        }
    }
}
