//! The front end of the cairn JavaScript engine: source text in, a compact [`Tree`] with resolved scopes out.
//!
//! A tree holds flat arenas. Index it with any id or [`List`]: `tree[expr]`, `tree[function].name`, `&tree[list]`.
//! It is immutable and complete, so any one function can be compiled alone, at any later time. All early errors
//! are raised by [`parse`]. Trees can be deep (a long `a + b + …` leans left, a long `else if` leans right), so
//! whatever walks one recursively must grow its stack.
//!
//! The part of a tree that compiled code still needs is its [`Tables`], which can be kept alone.
#![forbid(unsafe_code)]

mod arena;
mod ast;
mod error;
mod function;
mod literal;
mod lower;
mod module;
mod names;
mod options;
mod outline;
mod resolve;
mod scan;
mod scope;
mod source;
mod storage;
mod tables;
mod text;
mod token;
mod tokens;
mod tree;
mod workspace;

pub use arena::*;
pub use ast::*;
pub use error::{Error, ErrorKind};
pub use function::*;
pub use module::*;
pub use options::*;
pub use scope::*;
pub use source::{Location, Source, StoredSource};
pub use tables::Tables;
pub use text::Text;
pub use tree::Tree;
pub use workspace::Workspace;

use error::Fallible;
use std::sync::Arc;

/// Parses `source`, checks its early errors and resolves its scopes.
pub fn parse(source: Arc<Source>, options: Options<'_>) -> Result<Tree, Error> {
    if source.text.len() > MAX_SOURCE_LENGTH {
        let message = format!("The source is longer than {MAX_SOURCE_LENGTH} characters");
        return Err(Error::new(ErrorKind::TooLarge, message, 0));
    }
    lower::with_stack(|| lower::parse(&source, &options)).map_err(|error| *error)
}
