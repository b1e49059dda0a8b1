//! Where each host function comes from, which gives it its name in a snapshot.
//!
//! A closure cannot be saved, so the restoring engine must have made the same one. It will have, if the function is made
//! while the engine is set up, or by something that restoring can run again: a lazy property's maker, or the module loader.

use crate::api::function::HostFunction;
use crate::api::raw::{Record, Str, Trace};
use crate::api::{Context, Result, Value};

#[derive(Clone, Copy, Trace)]
pub enum Maker {
    /// [`Context::in_group`].
    Group,
    Class,
    /// The module loader.
    Module,
    /// This function, for a lazy property.
    Lazy(Record<HostFunction>),
}

/// One occasion on which functions have been made.
#[derive(Trace)]
#[trace(name = "HostOrigin")]
pub struct Origin {
    pub maker: Maker,
    /// That of the group, class, module or property.
    pub name: Str,
    pub parent: Option<Record<Origin>>,
}

impl Origin {
    pub fn chain(first: Option<Record<Origin>>) -> impl Iterator<Item = Record<Origin>> {
        std::iter::successors(first, |origin| origin.parent)
    }

    /// The innermost one that is no class.
    pub fn occasion(first: Option<Record<Origin>>) -> Option<Record<Origin>> {
        Origin::chain(first).find(|origin| !matches!(origin.maker, Maker::Class))
    }
}

/// Goes back to the outer origin, even if the host panics.
struct Within<'a>(&'a mut Context, Option<Value>);

impl Drop for Within<'_> {
    fn drop(&mut self) {
        self.0.host().origin = self.1.take();
    }
}

impl Context {
    /// Runs `work`, and puts the functions and classes that it makes in a group. A snapshot knows them as `group/name`.
    ///
    /// That tells apart two functions of one name. It also lets a function be saved although it is made while a script
    /// runs: on restoring, it is bound to the one of its name that the engine has been given in the same group.
    pub fn in_group<T>(
        &mut self,
        group: &str,
        work: impl FnOnce(&mut Context) -> Result<T>,
    ) -> Result<T> {
        self.with_origin(Maker::Group, group, work)
    }

    pub(in crate::api) fn origin(&mut self) -> Option<Record<Origin>> {
        Record::from_internal(self.host().origin.as_ref()?.raw)
    }

    #[inline]
    pub(in crate::api) fn with_origin<T>(
        &mut self,
        maker: Maker,
        name: &str,
        work: impl FnOnce(&mut Context) -> T,
    ) -> T {
        let within = self.begin_origin(maker, name);
        work(within.0)
    }

    /// Only a class takes its place from what is under way. The others have the same name whoever sets them off.
    fn begin_origin(&mut self, maker: Maker, name: &str) -> Within<'_> {
        let parent = match maker {
            Maker::Class => self.origin(),
            Maker::Lazy(function) => function.origin,
            Maker::Group | Maker::Module => None,
        };
        let origin = self.create(|vm| {
            let name = vm.string(name);
            Record::new(vm, Origin { maker, name, parent }).internal()
        });
        let outer = self.host().origin.replace(origin);
        Within(self, outer)
    }
}
