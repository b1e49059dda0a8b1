//! Typed indices into the arenas of a tree and of its tables.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::marker::PhantomData;
use std::num::NonZeroU32;

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $id(NonZeroU32);

        impl $id {
            /// The inverse of [`Self::index`].
            pub const fn from_index(index: usize) -> $id {
                $id(NonZeroU32::MIN.saturating_add(index as u32))
            }

            /// Dense and counted from 0, for side tables.
            pub const fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl fmt::Debug for $id {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(out, "{}({})", stringify!($id), self.index())
            }
        }
    )*};
}

ids! {
    /// An identifier or string; `tree[name]` is its [`Text`](crate::Text). In one tree, equal texts have equal names.
    Name,
    ExprId,
    StmtId,
    PatternId,
    FunctionId,
    DefinitionId,
    ClassId,
    TemplateId,
    SuperCallId,
    ScopeId,
    BindingId,
    ReferenceId,
    PrivateId,
}

impl Name {
    /// The empty string, in every tree.
    pub const EMPTY: Name = Name::from_index(0);
    /// This and the following are the keys that compiled code reads of its own accord. They too are in every tree.
    pub const PROTOTYPE: Name = Name::from_index(1);
    pub const NEXT: Name = Name::from_index(2);
    pub const DONE: Name = Name::from_index(3);
    pub const VALUE: Name = Name::from_index(4);
    pub const RETURN: Name = Name::from_index(5);
    pub const THROW: Name = Name::from_index(6);

    pub(crate) const FIXED: [&str; 7] =
        ["", "prototype", "next", "done", "value", "return", "throw"];
}

/// The outermost scope.
impl Default for ScopeId {
    fn default() -> ScopeId {
        ScopeId::from_index(0)
    }
}

impl FunctionId {
    /// The function of a [`Goal::DynamicFunction`](crate::Goal::DynamicFunction).
    pub const DYNAMIC: FunctionId = FunctionId::from_index(1);

    /// Where the tree has its parameters and body.
    pub const fn definition(self) -> DefinitionId {
        DefinitionId(self.0)
    }
}

/// A run of items in a tree; `tree[list]` is the slice.
#[derive(Serialize, Deserialize)]
pub struct List<T> {
    pub(crate) start: u32,
    pub(crate) len: u32,
    item: PhantomData<T>,
}

impl<T> List<T> {
    pub const EMPTY: List<T> = List::new(0, 0);

    pub(crate) const fn new(start: usize, len: usize) -> List<T> {
        List { start: start as u32, len: len as u32, item: PhantomData }
    }

    pub fn len(self) -> usize {
        self.len as usize
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T> fmt::Debug for List<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "List({}..{})", self.start, self.start + self.len)
    }
}
