//! What a module imports and exports: the fields of a Source Text Module Record.

use crate::{BindingId, Name};

#[derive(Clone, Debug, Default)]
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

#[derive(Clone, Debug)]
pub struct ModuleRequest {
    pub specifier: Name,
    /// Keys with their values.
    pub attributes: Vec<(Name, Name)>,
    pub position: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportName {
    Named(Name),
    Namespace,
}

#[derive(Clone, Copy, Debug)]
pub struct ImportEntry {
    pub request: u32,
    pub import: ImportName,
    pub binding: BindingId,
    pub position: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct LocalExport {
    pub export: Name,
    pub binding: BindingId,
}

#[derive(Clone, Copy, Debug)]
pub struct IndirectExport {
    pub export: Name,
    pub request: u32,
    pub import: ImportName,
    pub position: u32,
}
