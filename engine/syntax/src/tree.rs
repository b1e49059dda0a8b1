//! The tree: one flat arena for each kind of node, so that it is small and drops without recursion.

use crate::*;
use rustc_hash::FxHashMap;
use std::ops::{Index, IndexMut};

/// A node that an id stands for.
pub(crate) trait Node {
    type Id;
    fn add_to(self, arenas: &mut Arenas) -> Self::Id;
}

/// What a [`List`] can hold.
pub(crate) trait Item: Sized {
    fn arena(arenas: &mut Arenas) -> &mut Vec<Self>;
}

macro_rules! arenas {
    (nodes { $($nodes:ident: $id:ty => $node:ty,)* } lists { $($items:ident: $item:ty,)* }) => {
        #[derive(Debug, Default)]
        pub(crate) struct Arenas {
            $(pub $nodes: Vec<$node>,)*
            $(pub $items: Vec<$item>,)*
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

            pub fn shrink_to_fit(&mut self) {
                $(self.$nodes.shrink_to_fit();)*
                $(self.$items.shrink_to_fit();)*
            }

            fn bytes(&self) -> usize {
                0 $(+ size_of_val(&self.$nodes[..]))* $(+ size_of_val(&self.$items[..]))*
            }
        }

        $(
            impl Index<$id> for Arenas {
                type Output = $node;
                fn index(&self, id: $id) -> &$node {
                    &self.$nodes[id.index()]
                }
            }

            impl IndexMut<$id> for Arenas {
                fn index_mut(&mut self, id: $id) -> &mut $node {
                    &mut self.$nodes[id.index()]
                }
            }

            impl Node for $node {
                type Id = $id;
                fn add_to(self, arenas: &mut Arenas) -> $id {
                    arenas.$nodes.push(self);
                    <$id>::from_index(arenas.$nodes.len() - 1)
                }
            }

            impl Index<$id> for Tree {
                type Output = $node;
                fn index(&self, id: $id) -> &$node {
                    &self.arenas.$nodes[id.index()]
                }
            }
        )*

        $(
            impl Item for $item {
                fn arena(arenas: &mut Arenas) -> &mut Vec<$item> {
                    &mut arenas.$items
                }
            }

            impl Index<List<$item>> for Tree {
                type Output = [$item];
                fn index(&self, list: List<$item>) -> &[$item] {
                    &self.arenas[list]
                }
            }

            impl Index<List<$item>> for Arenas {
                type Output = [$item];
                fn index(&self, list: List<$item>) -> &[$item] {
                    &self.$items[list.start as usize..][..list.len()]
                }
            }
        )*
    };
}

arenas! {
    nodes {
        names: Name => Text,
        exprs: ExprId => Expr,
        stmts: StmtId => Stmt,
        patterns: PatternId => Pattern,
        functions: FunctionId => Function,
        classes: ClassId => Class,
        templates: TemplateId => Template,
        super_calls: SuperCallId => SuperCall,
        scopes: ScopeId => Scope,
        bindings: BindingId => Binding,
        references: ReferenceId => Reference,
        privates: PrivateId => Private,
    }
    lists {
        expr_items: ExprId,
        stmt_items: StmtId,
        binding_items: BindingId,
        properties: Property,
        template_strings: TemplateString,
        parameters: Element,
        elements: Option<Element>,
        pattern_properties: PatternProperty,
        declarators: Declarator,
        cases: Case,
        class_members: ClassMember,
        hoisted_functions: HoistedFunction,
        copied_parameters: CopiedParameter,
    }
}

/// A parsed and resolved source.
#[derive(Debug)]
pub struct Tree {
    pub(crate) source: Arc<Source>,
    pub(crate) arenas: Arenas,
    pub(crate) expr_positions: Vec<u32>,
    pub(crate) stmt_positions: Vec<u32>,
    pub(crate) pattern_positions: Vec<u32>,
    pub(crate) top_level: TopLevel,
    pub(crate) module: Option<Module>,
    /// The functions whose `this` a direct eval sees, by their scopes.
    pub(crate) receivers: FxHashMap<ScopeId, resolve::Receiver>,
}

impl Tree {
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// The top-level code, as a function without parameters.
    pub fn root(&self) -> FunctionId {
        FunctionId::from_index(0)
    }

    /// The function, if the source is a script of just one function declaration or function expression.
    pub fn sole_function(&self) -> Option<FunctionId> {
        let &[only] = &self[self[self.root()].body] else { return None };
        match self[only] {
            Stmt::Expression(expr) if let Expr::Function(function) = self[expr] => Some(function),
            _ => self.top_level.functions.first().copied(),
        }
    }

    /// Empty for a module and for strict eval code.
    pub fn top_level(&self) -> &TopLevel {
        &self.top_level
    }

    pub fn module(&self) -> Option<&Module> {
        self.module.as_ref()
    }

    /// The offset that a stack trace shows for the expression.
    pub fn position(&self, expr: ExprId) -> u32 {
        self.expr_positions[expr.index()]
    }

    /// Where the statement starts.
    pub fn stmt_position(&self, stmt: StmtId) -> u32 {
        self.stmt_positions[stmt.index()]
    }

    /// Where the pattern starts.
    pub fn pattern_position(&self, pattern: PatternId) -> u32 {
        self.pattern_positions[pattern.index()]
    }

    /// The `with` objects and eval variable objects to search, innermost first, before the reference's own binding.
    pub fn objects_before(&self, reference: ReferenceId) -> impl Iterator<Item = BindingId> + '_ {
        let Reference { through, binding, .. } = self[reference];
        let passes = move |&scope: &ScopeId| binding.is_none_or(|id| self[id].is_behind(scope));
        std::iter::successors(through, |&scope| self[scope].parent)
            .take_while(passes)
            .filter_map(|scope| self[scope].object)
    }

    /// Whether `expr` is a function or class that takes its name from the computed key it is stored under.
    pub fn is_named_by_key(&self, expr: ExprId) -> bool {
        match self[expr] {
            Expr::Function(function) => self[function].named_by_key,
            Expr::Class(class) => self[self[class].constructor].named_by_key,
            _ => false,
        }
    }

    /// Every name, by [`Name::index`].
    pub fn names(&self) -> &[Text] {
        &self.arenas.names
    }

    /// Every function, by [`FunctionId::index`]. A function comes before those inside it.
    pub fn functions(&self) -> &[Function] {
        &self.arenas.functions
    }

    /// Roughly the bytes that the tree keeps alive, apart from its source.
    pub fn heap_size(&self) -> usize {
        let positions =
            self.expr_positions.len() + self.stmt_positions.len() + self.pattern_positions.len();
        self.arenas.bytes()
            + positions * size_of::<u32>()
            + self.names().iter().map(Text::len).sum::<usize>()
    }
}
