//! One flat arena for each kind of item, so that a tree is small and drops without recursion.
//!
//! A parse fills all the arenas together. At its end they are moved apart: some to the [`Tables`], and the rest to
//! the [`Tree`].

use crate::workspace::take_items;
use crate::*;
use serde::{Deserialize, Serialize};
use std::ops::{Index, IndexMut};

/// What an id stands for.
pub(crate) trait Node {
    type Id;
    fn add_to(self, arenas: &mut Arenas) -> Self::Id;
}

/// What a [`List`] can hold.
pub(crate) trait Item: Sized {
    fn arena(arenas: &mut Arenas) -> &mut Vec<Self>;
}

/// Lets `$owner` be indexed by an id or by a list. `$path` leads from it to the arena.
macro_rules! index {
    ($owner:ty, $($path:ident).+, $id:ty => $node:ty) => {
        impl Index<$id> for $owner {
            type Output = $node;
            fn index(&self, id: $id) -> &$node {
                &self.$($path).+[id.index()]
            }
        }
    };
    ($owner:ty, $($path:ident).+, $item:ty) => {
        impl Index<List<$item>> for $owner {
            type Output = [$item];
            fn index(&self, list: List<$item>) -> &[$item] {
                &self.$($path).+[list.start as usize..][..list.len()]
            }
        }
    };
}

/// Everything about one arena that does not depend on where it ends up.
macro_rules! arena {
    ($name:ident, $id:ty => $node:ty) => {
        index!(Arenas, $name, $id => $node);

        impl IndexMut<$id> for Arenas {
            fn index_mut(&mut self, id: $id) -> &mut $node {
                &mut self.$name[id.index()]
            }
        }

        impl Node for $node {
            type Id = $id;
            fn add_to(self, arenas: &mut Arenas) -> $id {
                arenas.$name.push(self);
                <$id>::from_index(arenas.$name.len() - 1)
            }
        }
    };
    ($name:ident, $item:ty) => {
        index!(Arenas, $name, $item);

        impl Item for $item {
            fn arena(arenas: &mut Arenas) -> &mut Vec<$item> {
                &mut arenas.$name
            }
        }
    };
}

macro_rules! arenas {
    (
        tables { $($table:ident: $table_item:ty $(as $table_id:ty)?,)* }
        tree { $($node:ident: $node_item:ty $(as $node_id:ty)?,)* }
        positions { $($column:ident,)* }
    ) => {
        /// All the arenas, while they are being filled.
        #[derive(Default)]
        pub(crate) struct Arenas {
            $(pub $table: Vec<$table_item>,)*
            $(pub $node: Vec<$node_item>,)*
            $(pub $column: Vec<u32>,)*
        }

        #[derive(Debug, Serialize, Deserialize)]
        pub(crate) struct TableArenas {
            $(pub $table: Box<[$table_item]>,)*
        }

        #[derive(Debug)]
        pub(crate) struct TreeArenas {
            $(pub $node: Box<[$node_item]>,)*
            $(pub $column: Box<[u32]>,)*
        }

        impl Arenas {
            /// Leaves them all empty.
            pub fn split(&mut self) -> (TableArenas, TreeArenas) {
                let tables = TableArenas { $($table: take_items(&mut self.$table),)* };
                let tree = TreeArenas {
                    $($node: take_items(&mut self.$node),)*
                    $($column: take_items(&mut self.$column),)*
                };
                (tables, tree)
            }
        }

        impl TableArenas {
            pub fn bytes(&self) -> usize {
                0 $(+ size_of_val(&*self.$table))*
            }
        }

        impl TreeArenas {
            pub fn bytes(&self) -> usize {
                0 $(+ size_of_val(&*self.$node))* $(+ size_of_val(&*self.$column))*
            }
        }

        $(
            arena!($table, $($table_id =>)? $table_item);
            index!(Tables, arenas.$table, $($table_id =>)? $table_item);
            index!(Tree, tables.arenas.$table, $($table_id =>)? $table_item);
        )*
        $(
            arena!($node, $($node_id =>)? $node_item);
            index!(Tree, arenas.$node, $($node_id =>)? $node_item);
        )*
    };
}

// An arena whose items have no id is indexed by lists.
arenas! {
    tables {
        names: Text as Name,
        functions: FunctionInfo as FunctionId,
        templates: Template as TemplateId,
        scopes: Scope as ScopeId,
        bindings: Binding as BindingId,
        privates: Private as PrivateId,
        binding_items: BindingId,
        template_strings: TemplateString,
        hoisted_functions: HoistedFunction,
    }
    tree {
        exprs: Expr as ExprId,
        stmts: Stmt as StmtId,
        patterns: Pattern as PatternId,
        definitions: Definition as DefinitionId,
        classes: Class as ClassId,
        super_calls: SuperCall as SuperCallId,
        references: Reference as ReferenceId,
        expr_items: ExprId,
        stmt_items: StmtId,
        properties: Property,
        parameters: Element,
        elements: Option<Element>,
        pattern_properties: PatternProperty,
        declarators: Declarator,
        cases: Case,
        class_members: ClassMember,
        copied_parameters: CopiedParameter,
    }
    positions { expr_positions, stmt_positions, pattern_positions, }
}

impl Arenas {
    pub fn add<T: Node>(&mut self, node: T) -> T::Id {
        node.add_to(self)
    }

    pub fn list<T: Item>(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        let arena = T::arena(self);
        let start = arena.len();
        arena.extend(items);
        List::new(start, arena.len() - start)
    }

    /// Adds a function without parameters or body, whose outermost scope is `info.scope`.
    pub fn add_function(&mut self, info: FunctionInfo) -> FunctionId {
        self.add(Definition::empty(info.scope));
        self.add(info)
    }
}
