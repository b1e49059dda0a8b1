//! What a module imports and exports: the fields of a Source Text Module Record.

use crate::{BindingId, Name};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Module {
    /// In source order, without duplicates. Entries refer to them by index.
    pub requests: Vec<ModuleRequest>,
    pub imports: Vec<ImportEntry>,
    pub local_exports: Vec<LocalExport>,
    /// `export { a } from`, `export * as a from`, and exports of imported names.
    pub indirect_exports: Vec<IndirectExport>,
    /// The requests of `export * from`.
    pub star_exports: Vec<u32>,
    pub has_top_level_await: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModuleRequest {
    pub specifier: Name,
    /// Keys with their values.
    pub attributes: Vec<(Name, Name)>,
    pub position: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ImportName {
    Named(Name),
    Namespace,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ImportEntry {
    pub request: u32,
    pub import: ImportName,
    pub binding: BindingId,
    pub position: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LocalExport {
    pub export: Name,
    pub binding: BindingId,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct IndirectExport {
    pub export: Name,
    pub request: u32,
    pub import: ImportName,
    pub position: u32,
}
