//! The stable names of all that a snapshot can refer to, and what is done with each kind of cell.
//!
//! No cell points here, so a program that takes no snapshot links none of this.

use super::{Loader, Loading, Saved, Saver};
use crate::heap::Named;
use crate::object::{Instance, Payload, Shape};
use crate::value::{Record, Value};
use crate::vm::{Builtin, BuiltinNames, Intrinsic, JsResult, Library, Native, State, Vm};
use rustc_hash::FxHashMap;
use std::any::TypeId;

/// What a name stands for.
#[derive(Clone, Copy)]
pub enum Item {
    Kind(&'static Kind),
    State(&'static StateKind),
    Native(&'static Native),
    /// The key of something that each realm makes once. See [`Vm::memoize`].
    Memo(&'static u8),
    Builtin(Builtin),
}

/// Rebuilds the caches of a cell, once no cell is blank.
type Finish = Box<dyn Fn(&mut Vm, Value) -> JsResult<()> + Send + Sync>;
/// Takes over something that has been restored. It cannot fail.
pub(super) type Adoption = Box<dyn FnOnce(&mut Vm)>;
type LoadState = Box<dyn Fn(&mut Loader<'_>) -> Loading<Adoption> + Send + Sync>;

/// A type of record or payload.
pub struct Kind {
    pub(super) name: String,
    pub(super) save: fn(&mut Saver<'_>, Value),
    pub(super) blank: unsafe fn(&mut Vm, Shape) -> Value,
    /// It is given what `blank` made.
    pub(super) fill: unsafe fn(&mut Loader<'_>, Value) -> Loading<()>,
    pub(super) finish: Option<Finish>,
}

/// A type of which an engine has one value.
pub struct StateKind {
    pub(super) name: String,
    pub(super) exists: fn(&Vm) -> bool,
    pub(super) save: fn(&mut Saver<'_>),
    pub(super) load: LoadState,
}

pub(super) enum Treatment {
    Fields(Kind),
    /// The host binds it again by name.
    External,
    /// It is restored as `undefined`.
    Omitted,
}

pub struct Catalogue {
    pub builtins: BuiltinNames,
    pub(super) types: FxHashMap<TypeId, Treatment>,
    pub(super) states: Vec<StateKind>,
    natives: Vec<(&'static str, &'static Native)>,
    pub memos: Vec<(&'static str, &'static u8)>,
}

impl Catalogue {
    pub fn new(library: &'static Library) -> Catalogue {
        let (builtins, types) = (BuiltinNames::new(library), FxHashMap::default());
        Catalogue { builtins, types, states: Vec::new(), natives: Vec::new(), memos: Vec::new() }
    }

    pub fn record<T: Saved + Named + 'static>(&mut self) {
        self.add_record::<T>(None);
    }

    /// `finish` rebuilds its caches.
    pub fn record_then<T: Saved + Named + 'static>(
        &mut self,
        finish: fn(&mut Vm, Record<T>) -> JsResult<()>,
    ) {
        let typed = |value| Record::from_internal(value).expect("it is of this kind");
        self.add_record::<T>(Some(Box::new(move |vm, value| finish(vm, typed(value)))));
    }

    fn add_record<T: Saved + Named + 'static>(&mut self, finish: Option<Finish>) {
        let kind = Kind {
            name: T::NAME.to_string(),
            save: |saver, value| {
                T::save(&Record::from_internal(value).expect("it is of this kind"), saver)
            },
            // SAFETY: the loader shows it only to `Saved::load` until it is filled.
            blank: |vm, _| unsafe { Record::<T>::blank(vm) }.internal(),
            fill: |loader, blank| {
                let contents = loader.load()?;
                // SAFETY: it is a blank of this type.
                unsafe { Record::<T>::from_cell(blank.cell_unchecked()).fill(loader.vm, contents) };
                Ok(())
            },
            finish,
        };
        self.types.insert(TypeId::of::<T>(), Treatment::Fields(kind));
    }

    pub fn payload<T: Saved + Payload>(&mut self) {
        self.add_payload::<T>(None);
    }

    /// `finish` rebuilds its caches.
    pub fn payload_then<T: Saved + Payload>(
        &mut self,
        finish: fn(&mut Vm, Instance<T>) -> JsResult<()>,
    ) {
        let typed = |value: Value| value.downcast().expect("it is of this kind");
        self.add_payload::<T>(Some(Box::new(move |vm, value| finish(vm, typed(value)))));
    }

    fn add_payload<T: Saved + Payload>(&mut self, finish: Option<Finish>) {
        let kind = Kind {
            name: T::NAME.to_string(),
            save: |saver, value| {
                value.downcast::<T>().expect("it is of this kind").get(saver.vm).save(saver)
            },
            // SAFETY: the loader shows it only to `Saved::load` until it is filled.
            blank: |vm, shape| unsafe { Instance::<T>::blank(vm, shape) }.into(),
            fill: |loader, blank| {
                let (contents, blank) = (loader.load()?, blank.as_object().expect("it is one"));
                // SAFETY: it is a blank of this type.
                unsafe { Instance::<T>::from_object(blank).fill(loader.vm, contents) };
                Ok(())
            },
            finish,
        };
        self.types.insert(TypeId::of::<T>(), Treatment::Fields(kind));
    }

    /// A record that holds a Rust value of the host's.
    pub fn external<T: 'static>(&mut self) {
        self.types.insert(TypeId::of::<T>(), Treatment::External);
    }

    /// A record that scripts can do without.
    pub fn omitted<T: 'static>(&mut self) {
        self.types.insert(TypeId::of::<T>(), Treatment::Omitted);
    }

    /// A state that is not listed stays as the restoring engine has it.
    pub fn state<T: Saved + State + Default>(&mut self) {
        self.state_then::<T>(|vm, state| *vm.state() = state);
    }

    /// `adopt` puts the restored state in place.
    pub fn state_then<T: Saved + State>(&mut self, adopt: fn(&mut Vm, T)) {
        self.states.push(StateKind {
            name: T::NAME.to_string(),
            exists: |vm| vm.existing_state::<T>().is_some(),
            save: |saver| saver.vm.existing_state::<T>().expect("it exists").save(saver),
            load: Box::new(move |loader| {
                let state = loader.load()?;
                Ok(Box::new(move |vm| adopt(vm, state)))
            }),
        });
    }

    /// A native whose function objects are made by `Vm::new_native`.
    pub fn native(&mut self, name: &'static str, native: &'static Native) {
        self.natives.push((name, native));
    }

    pub fn memo(&mut self, name: &'static str, key: &'static u8) {
        self.memos.push((name, key));
    }

    /// A built-in object to which no property leads from the global object.
    pub fn intrinsic(&mut self, name: &'static str, intrinsic: &'static Intrinsic) {
        self.builtins.add_root(name, intrinsic);
    }

    pub(super) fn native_name(&self, native: &'static Native) -> Option<&'static str> {
        self.natives.iter().find(|known| std::ptr::eq(known.1, native)).map(|known| known.0)
    }

    /// All but the built-ins.
    pub(super) fn items(&'static self) -> impl Iterator<Item = (&'static str, Item)> {
        let kinds = self.types.values().filter_map(|treatment| match treatment {
            Treatment::Fields(kind) => Some((&*kind.name, Item::Kind(kind))),
            _ => None,
        });
        (kinds.chain(self.states.iter().map(|state| (&*state.name, Item::State(state)))))
            .chain(self.natives.iter().map(|&(name, native)| (name, Item::Native(native))))
            .chain(self.memos.iter().map(|&(name, key)| (name, Item::Memo(key))))
    }

    pub(super) fn find(&'static self, name: &str) -> Option<Item> {
        (self.builtins.find(name).map(Item::Builtin))
            .or_else(|| self.items().find(|item| item.0 == name).map(|item| item.1))
    }
}
