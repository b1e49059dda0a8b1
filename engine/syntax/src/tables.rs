//! What a program needs of its source once it is compiled.

use crate::storage::TableArenas;
use crate::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// A program's names, functions, scopes, templates and module record. Index it with their ids and [`List`]s.
///
/// Compiled code refers to these, and so do error messages, direct `eval` and debuggers. They are plain data: nothing
/// in them refers to an expression, statement or pattern, so they outlive the [`Tree`] that shares them.
#[derive(Debug, Serialize, Deserialize)]
pub struct Tables {
    /// It is stored apart, with or without its text.
    #[serde(skip)]
    pub(crate) source: Arc<Source>,
    pub(crate) arenas: TableArenas,
    pub(crate) top_level: TopLevel,
    pub(crate) module: Option<Module>,
    /// The functions whose `this` a direct eval sees, by their scopes.
    #[serde(serialize_with = "in_order")]
    pub(crate) receivers: FxHashMap<ScopeId, resolve::Receiver>,
}

/// The same tables must always give the same bytes, since a program may be known by their hash.
fn in_order<S: serde::Serializer>(
    receivers: &FxHashMap<ScopeId, resolve::Receiver>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(std::collections::BTreeMap::from_iter(receivers))
}

impl Tables {
    /// Completes tables that have been deserialised.
    pub fn with_source(self, source: Arc<Source>) -> Tables {
        Tables { source, ..self }
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// Empty for a module and for strict eval code.
    pub fn top_level(&self) -> &TopLevel {
        &self.top_level
    }

    pub fn module(&self) -> Option<&Module> {
        self.module.as_ref()
    }

    /// The top-level code, as a function without parameters.
    pub fn root(&self) -> FunctionId {
        FunctionId::from_index(0)
    }

    /// Every name, by [`Name::index`].
    pub fn names(&self) -> &[Text] {
        &self.arenas.names
    }

    /// Every function, by [`FunctionId::index`]. A function comes before those inside it.
    pub fn functions(&self) -> &[FunctionInfo] {
        &self.arenas.functions
    }

    /// The id of every function, in the order of [`Self::functions`].
    pub fn function_ids(&self) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.functions().len()).map(FunctionId::from_index)
    }

    /// Every scope, by [`ScopeId::index`].
    pub fn scopes(&self) -> &[Scope] {
        &self.arenas.scopes
    }

    /// The template of every tagged template, by [`TemplateId::index`].
    pub fn templates(&self) -> &[Template] {
        &self.arenas.templates
    }

    /// Roughly the bytes that the tables keep alive, apart from the source.
    pub fn heap_size(&self) -> usize {
        size_of::<Tables>()
            + self.arenas.bytes()
            + self.names().iter().map(Text::len).sum::<usize>()
    }
}
