//! The host's Rust values in a snapshot: saved as names, and bound to those that the restoring engine has.

use super::origin::{Maker, Origin};
use super::{Libraries, SnapshotError};
use crate::api::class::{self, ClassType, HostObject};
use crate::api::function::{HOST_FUNCTION, HostFunction, Sort};
use crate::api::raw::{self, Record};
use crate::api::{Context, Error, Function, Object, Result, Value, loader};
use crate::snapshot::{Catalogue, Saver};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::hash_map::Entry;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub fn list_saved(list: &mut Catalogue) {
    list.external::<HostFunction>();
    list.native("host function", &HOST_FUNCTION);
    class::list_saved(list);
}

#[derive(Default, Serialize, Deserialize)]
pub struct Bindings {
    /// Each comes after any that makes its own function.
    makers: Vec<Remake>,
    externals: Vec<External>,
    /// The names of the saved engine's hooks.
    pub libraries: Vec<String>,
}

/// How to have the restoring engine make some functions that are not part of its set-up.
#[derive(PartialEq, Serialize, Deserialize)]
enum Remake {
    Group(String),
    Module(String),
    Lazy { maker: String, property: String },
}

#[derive(Serialize, Deserialize)]
enum External {
    /// A function or a class, as an error lists it.
    Named(String),
    Instance {
        class: String,
        bytes: Vec<u8>,
    },
}

/// The function in a cell that holds one, or a class's constructor.
fn function_in(value: raw::Value) -> Option<Record<HostFunction>> {
    let constructor = || Record::<ClassType>::from_internal(value).map(|class| class.construct);
    Record::from_internal(value).or_else(constructor)
}

impl HostFunction {
    fn full_name(&self) -> String {
        let outer = Origin::chain(self.origin).map(|origin| origin.name.to_string());
        let path = outer.fold(self.name.to_string(), |path, outer| format!("{outer}/{path}"));
        match self.sort {
            Sort::Function => format!("function {path}"),
            Sort::Constructor => format!("class {path}"),
            Sort::LazyMaker => format!("lazy property {path}"),
        }
    }

    /// Of two with one name: whether they come from two runs of the same code, so that either will do for both.
    fn is_twin_of(&self, other: &HostFunction) -> bool {
        let occasions = Origin::occasion(self.origin).zip(Origin::occasion(other.origin));
        occasions.is_some_and(|(own, other)| own != other)
    }
}

impl Bindings {
    pub fn of(saver: &Saver<'_>, libraries: &Libraries) -> Result<Bindings> {
        let libraries = libraries.iter().map(|library| library.0.into()).collect();
        let mut bindings = Bindings { libraries, ..Bindings::default() };
        let mut named = FxHashMap::default();
        for (position, value) in saver.externals().enumerate() {
            let external = match function_in(value) {
                Some(function) => bindings.name(function, &mut named).map(External::Named),
                None => instance(saver, value),
            };
            let refusal =
                |what| SnapshotError::Unsaveable { what, path: saver.external_path(position) };
            bindings.externals.push(external.map_err(refusal)?);
        }
        Ok(bindings)
    }

    /// The error says what cannot be saved.
    fn name(
        &mut self,
        function: Record<HostFunction>,
        named: &mut FxHashMap<String, Record<HostFunction>>,
    ) -> Result<String, String> {
        let name = function.full_name();
        if function.is_late.get() {
            return Err(format!("the host's {name}, which is no part of the engine's set-up"));
        }
        let first = *named.entry(name.clone()).or_insert(function);
        if first != function && !first.is_twin_of(&function) {
            return Err(format!("the host's {name}, since another has the same name"));
        }
        let remakes = Origin::chain(function.origin).filter_map(|origin| match origin.maker {
            Maker::Class => None,
            Maker::Group => Some(Remake::Group(origin.name.to_string())),
            Maker::Module => Some(Remake::Module(origin.name.to_string())),
            Maker::Lazy(maker) => {
                Some(Remake::Lazy { maker: maker.full_name(), property: origin.name.to_string() })
            }
        });
        for remake in Vec::from_iter(remakes).into_iter().rev() {
            if !self.makers.contains(&remake) {
                self.makers.push(remake);
            }
        }
        Ok(name)
    }

    /// The cell for each external. `missing` is what else the engine lacks.
    pub fn bind(&self, cx: &mut Context, mut missing: Vec<String>) -> Result<Vec<Value>> {
        let is_absent = |name: &&String| cx.host().libraries.iter().all(|it| it.0 != *name);
        missing
            .extend(self.libraries.iter().filter(is_absent).map(|name| format!("library {name}")));
        let mut offers = Offers::default();
        if !self.externals.is_empty() {
            // Or else a function that the host has since replaced would be a rival for its name.
            cx.collect_garbage()?;
            offers.gather(cx);
        }
        for remake in &self.makers {
            match remake.run(cx, &offers) {
                Ok(_made) => offers.gather(cx),
                Err(Error::Exception(cause)) => missing.push(format!("{remake} ({cause})")),
                Err(other) => return Err(other),
            }
        }
        let mut bound = Vec::new();
        for external in &self.externals {
            let (External::Named(name) | External::Instance { class: name, .. }) = external;
            match offers.find(name) {
                Ok(offer) => bound.push(offer),
                Err(lack) if !missing.contains(&lack) => missing.push(lack),
                Err(_) => {}
            }
        }
        if !missing.is_empty() {
            return Err(SnapshotError::Missing(missing).into());
        }
        let bind = |(external, offer): (&External, Value)| match external {
            External::Named(_) => Ok(offer),
            External::Instance { class, bytes } => {
                let class_type =
                    Record::<ClassType>::from_internal(offer.raw).expect("it is a class");
                let lack = || SnapshotError::Missing(vec![format!("a way to restore {class}")]);
                (class_type.saving.as_ref().ok_or_else(lack)?.get().restore)(cx, bytes)
            }
        };
        self.externals.iter().zip(bound).map(bind).collect()
    }
}

/// The error says what cannot be saved.
fn instance(saver: &Saver<'_>, value: raw::Value) -> Result<External, String> {
    let object =
        value.downcast::<HostObject>().expect("it is the third sort of external").get(saver.vm);
    let class = object.class().rust;
    let what = format!("an instance of {}", class.construct.name);
    let Some(saving) = &class.saving else { return Err(what) };
    // The panic hook reports a panic.
    match catch_unwind(AssertUnwindSafe(|| object.with_contents(&saving.get().save))) {
        Ok(Ok(bytes)) => Ok(External::Instance { class: class.construct.full_name(), bytes }),
        Ok(Err(Error::Exception(reason))) => Err(format!("{what} ({})", reason.message())),
        _ => Err(what),
    }
}

impl Remake {
    /// Gives something that keeps the new functions alive.
    fn run(&self, cx: &mut Context, offers: &Offers) -> Result<Box<dyn Send>> {
        Ok(match self {
            Remake::Group(name) => {
                let libraries = cx.host().libraries.clone();
                Box::new(libraries.iter().try_for_each(|(_, hooks)| hooks.provide(cx, name))?)
            }
            Remake::Module(name) => Box::new(loader::load_source(cx, name, None)?),
            Remake::Lazy { maker, property } => {
                let body = offers.find(maker).map_err(|_| Error::host("it is not defined"))?;
                let maker = cx.create(|vm| vm.new_native(&HOST_FUNCTION, body.raw).into());
                Box::new(Function(Object(maker)).call::<Value>(cx, property)?)
            }
        })
    }
}

impl std::fmt::Display for Remake {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Remake::Group(name) => write!(out, "group {name}"),
            Remake::Module(name) => write!(out, "module {name}"),
            Remake::Lazy { property, .. } => write!(out, "lazy property {property}"),
        }
    }
}

/// The functions and classes that an engine has, by name. A name that rivals have is `None`.
#[derive(Default)]
struct Offers {
    by_name: FxHashMap<String, Option<Value>>,
    /// All that have been looked at. The handles keep their addresses from being used again.
    seen: FxHashMap<raw::Value, Value>,
}

impl Offers {
    /// Each has something to drop, so the heap lists them.
    fn gather(&mut self, cx: &mut Context) {
        for value in raw::records_to_drop(cx.vm()) {
            let Some(function) = function_in(value) else { continue };
            // A constructor is offered as its class.
            let is_bare = function.sort == Sort::Constructor && function.internal() == value;
            if is_bare || function.is_late.get() {
                continue;
            }
            let Entry::Vacant(unseen) = self.seen.entry(value) else { continue };
            let handle = unseen.insert(cx.root(value)).clone();
            let is_twin = |known: &mut Value| {
                function_in(known.raw).is_some_and(|it| it.is_twin_of(&function))
            };
            (self.by_name.entry(function.full_name()))
                .and_modify(|known| *known = known.take_if(is_twin))
                .or_insert(Some(handle));
        }
    }

    /// The error is the entry for the list of what is missing.
    fn find(&self, name: &str) -> Result<Value, String> {
        let offer = self.by_name.get(name).ok_or(name)?;
        offer.clone().ok_or_else(|| format!("just one {name}"))
    }
}
