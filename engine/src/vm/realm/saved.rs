//! Realms in snapshots. A restored realm is a new one, so a snapshot holds only how its built-ins differ from their
//! tables.

use super::library::{Base, Content, Parent};
use super::names::{Builtin, MemberFunction};
use super::{Realm, address};
use crate::object::{Attributes, Family, Object, Property};
use crate::snapshot::{Catalogue, Fault, Item, Loader, Loading, Saved, Saver};
use crate::value::{Key, Record, Value};
use crate::vm::{Intrinsic, Member, Vm};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// How a built-in object's properties differ from its table.
#[derive(Clone, Default)]
pub struct Changes {
    pub removed: Vec<&'static str>,
    /// The slot, key and attributes of each property that has been changed, and then of each that has been added.
    pub stored: Vec<(usize, Key, Attributes)>,
}

/// The built-ins that an engine's realms have made so far.
pub struct RealmIndex {
    named: FxHashMap<Object, (Record<Realm>, Builtin)>,
    changes: FxHashMap<Object, Changes>,
    /// Those that must be saved even if nothing refers to them.
    touched: FxHashMap<Value, Vec<Object>>,
}

/// A property that materialising gives to a built-in.
enum Expected {
    Member(&'static Member),
    Length(u8),
    Name(&'static str),
    /// A constructor's, which cannot change.
    Prototype,
}

impl Expected {
    fn all_of(intrinsic: &'static Intrinsic) -> impl Iterator<Item = Expected> {
        let native = if let Base::Function(native) = &intrinsic.base { Some(native) } else { None };
        (native.into_iter().flat_map(|it| [Expected::Length(it.length), Expected::Name(it.name)]))
            .chain(intrinsic.prototype.map(|_| Expected::Prototype))
            .chain(intrinsic.members.iter().map(Expected::Member))
    }

    fn key(&self) -> &'static str {
        match self {
            Expected::Member(member) => member.key(),
            Expected::Length(_) => "length",
            Expected::Name(_) => "name",
            Expected::Prototype => "prototype",
        }
    }

    fn has_key(&self, vm: &Vm, key: Key) -> bool {
        match key.as_atom() {
            Some(atom) => !self.key().starts_with('[') && atom.units() == *self.key(),
            None => vm.member_symbol(self.key()) == Some(key),
        }
    }

    fn is_met_by(&self, Property { value, attributes }: Property) -> bool {
        let is_usual = attributes == Attributes::CONFIGURABLE;
        match *self {
            Expected::Member(member) => attributes == member.attributes | Attributes::ORIGINAL,
            Expected::Length(length) => is_usual && value == length.into(),
            Expected::Name(name) => {
                is_usual && value.as_flat_string().is_some_and(|text| text.units() == *name)
            }
            Expected::Prototype => true,
        }
    }
}

impl MemberFunction {
    fn in_property(self, property: Property) -> Option<Object> {
        let half = property.accessor().map(|it| if self.is_setter { it.setter } else { it.getter });
        half.unwrap_or(property.value).as_object()
    }

    /// Whether `function` has been made from it.
    fn has_made(self, vm: &Vm, function: Object) -> bool {
        let native = match (self.member.content(), function.as_function()) {
            (Content::Hosted(method), Some(function)) => {
                let code = function.code();
                return code.hosted_name() == Some(vm.source_of(method.function).name())
                    && code.public.get().is_some_and(|public| public.0 == method.name);
            }
            (Content::Accessor(_, Some(native)), _) if self.is_setter => native,
            (Content::Method(native) | Content::Accessor(native, _), _) => native,
            _ => return false,
        };
        function.as_native().is_some_and(|cell| std::ptr::eq(cell.native(), native))
    }
}

impl RealmIndex {
    pub fn new(vm: &Vm, catalogue: &Catalogue) -> RealmIndex {
        let (named, changes, touched) = Default::default();
        let mut index = RealmIndex { named, changes, touched };
        for realm in vm.realms() {
            index.add(realm, Builtin::Lexicals, realm.lexicals, !realm.lexicals.shape().is_empty());
            for (address, value) in realm.memos.entries() {
                if let Some(intrinsic) = catalogue.builtins.object_at(address) {
                    index.add_intrinsic(
                        vm,
                        realm,
                        intrinsic,
                        value.as_object().expect("it is one"),
                    );
                }
            }
            for (name, value) in realm.builtins.borrow().iter() {
                if let Some(function) = value.as_object().filter(|it| it.is_callable()) {
                    index.add_function(realm, Builtin::Helper(name), function);
                }
            }
        }
        index
    }

    fn add(&mut self, realm: Record<Realm>, builtin: Builtin, object: Object, is_touched: bool) {
        self.named.entry(object).or_insert_with(|| {
            if is_touched {
                self.touched.entry(realm.internal()).or_default().push(object);
            }
            (realm, builtin)
        });
    }

    fn add_function(&mut self, realm: Record<Realm>, builtin: Builtin, function: Object) {
        let is_touched = function.shape() != realm.function_shape || function.dense_length() > 0;
        self.add(realm, builtin, function, is_touched);
    }

    fn add_intrinsic(
        &mut self,
        vm: &Vm,
        realm: Record<Realm>,
        intrinsic: &'static Intrinsic,
        object: Object,
    ) {
        if let Base::Hosted(_) = intrinsic.base {
            return self.add_function(realm, Builtin::Intrinsic(intrinsic), object);
        }
        let changes = self.compare(vm, realm, intrinsic, object);
        let parent = match intrinsic.parent {
            Parent::Null => None,
            Parent::ObjectPrototype => realm.object_shape.prototype(),
            Parent::FunctionPrototype => realm.function_shape.prototype(),
            Parent::Other(parent) => realm.memos.peek(address(parent)).and_then(Value::as_object),
        };
        // Only a private field can be added to a frozen object.
        let is_touched = match intrinsic.frozen {
            true => changes.stored.iter().any(|entry| entry.1.is_private()),
            false => {
                !(changes.removed.is_empty() && changes.stored.is_empty())
                    || object.prototype() != parent
                    || !object.is_extensible()
                    || object.dense_length() > 0
            }
        };
        self.add(realm, Builtin::Intrinsic(intrinsic), object, is_touched);
        self.changes.insert(object, changes);
    }

    /// It also adds the functions of the members that are unchanged.
    fn compare(
        &mut self,
        vm: &Vm,
        realm: Record<Realm>,
        intrinsic: &'static Intrinsic,
        object: Object,
    ) -> Changes {
        let (mut changes, mut entries) = (Changes::default(), object.shape().entries().peekable());
        if object.shape().family() == Family::LazyIntrinsic {
            return changes;
        }
        for expected in Expected::all_of(intrinsic) {
            let Some(entry) = entries.next_if(|entry| expected.has_key(vm, entry.1)) else {
                changes.removed.push(expected.key());
                continue;
            };
            let property = Property::new(object.slot(entry.0), entry.2);
            if !expected.is_met_by(property) {
                changes.stored.push(entry);
            } else if let Expected::Member(member) = expected {
                for function in MemberFunction::all_of(intrinsic, member) {
                    let made = function.in_property(property).expect("the member is a function");
                    self.add_function(realm, Builtin::Member(function), made);
                }
            }
        }
        changes.stored.extend(entries);
        changes
    }

    pub fn is_named(&self, object: Object) -> bool {
        self.named.contains_key(&object)
    }

    /// `None` unless it is a built-in object that has a table.
    pub fn changes(&self, object: Object) -> Option<Changes> {
        self.changes.get(&object).cloned()
    }

    /// The realm and the stable name of a built-in.
    pub fn name_of(
        &self,
        vm: &Vm,
        catalogue: &'static Catalogue,
        object: Object,
    ) -> Option<(Record<Realm>, Cow<'static, str>)> {
        let detached = || {
            let may_be_member = object.as_native().is_some_and(|cell| cell.data.is_undefined())
                || object.as_function().is_some_and(|it| it.code().hosted_name().is_some());
            let mut functions = may_be_member.then(|| catalogue.builtins.member_functions())?;
            let function = functions.find(|function| function.has_made(vm, object))?;
            Some((vm.own_realm(object.into())?, Builtin::Copy(function)))
        };
        let (realm, builtin) = self.named.get(&object).copied().or_else(detached)?;
        Some((realm, catalogue.builtins.name(builtin)))
    }

    /// What a script would call a built-in, for an error message.
    pub fn title(&self, catalogue: &'static Catalogue, object: Object) -> Option<String> {
        Some(match self.named.get(&object)?.1 {
            Builtin::Lexicals => String::new(),
            builtin => catalogue.builtins.name(builtin)[1..].replace('/', "."),
        })
    }
}

impl Record<Realm> {
    pub fn save_contents(self, saver: &mut Saver<'_>) {
        saver.realms.touched.remove(&self.internal()).unwrap_or_default().save(saver);
        let made = |&(name, key): &(_, &'static u8)| Some((name, self.memos.peek(address(key))?));
        let memos = Vec::from_iter(saver.catalogue.memos.iter().filter_map(made));
        saver.list(memos.into_iter(), |saver, (name, value): (&'static str, _)| {
            saver.name(name);
            saver.value(value);
        });
    }

    pub fn load_contents(self, loader: &mut Loader<'_>) -> Loading<()> {
        loader.load::<Vec<Object>>()?;
        let restore = |loader: &mut Loader<'_>| {
            let (Item::Memo(key), value) = (loader.item()?, loader.value()?) else {
                return Err(Fault::Damaged);
            };
            self.memos.insert(loader.vm, address(key), value);
            Ok(())
        };
        loader.list(restore).map(drop)
    }
}

impl Vm {
    /// Each is asked for once, in a realm that is being restored.
    pub fn builtin_object(&mut self, realm: Record<Realm>, builtin: Builtin) -> Option<Object> {
        match builtin {
            Builtin::Intrinsic(intrinsic) => Some(self.intrinsic_in(realm, intrinsic)),
            Builtin::Member(function) => {
                let owner = self.intrinsic_in(realm, function.owner);
                self.materialize(owner);
                function.in_property(owner.stored_property(self.member_key(function.member.key()))?)
            }
            Builtin::Copy(function) => {
                function.in_property(self.make_member(realm, function.member))
            }
            Builtin::Helper(name) => self.in_realm(realm, |vm| vm.builtin(name)).as_object(),
            Builtin::Lexicals => Some(realm.lexicals),
        }
    }

    pub fn remove_members(&mut self, object: Object, keys: &[&str]) {
        for key in keys {
            self.materialize(object);
            let key = self.member_key(key);
            if let Some((slot, _)) = object.shape().find(key) {
                object.remove_property(self, key, slot);
            }
        }
    }

    /// Has a restored realm take the place of the engine's first. With `is_alone`, no other has been restored.
    pub(in crate::vm) fn replace_first_realm(&mut self, realm: Record<Realm>, is_alone: bool) {
        let realms = &mut self.realms;
        (realms.first, realms.of_host) = (Some(realm), Some(realm));
        // The host may still hold functions of the realm that is replaced. They will act as though of this one.
        realms.only = is_alone.then_some(realm);
        self.invalidate();
    }
}
