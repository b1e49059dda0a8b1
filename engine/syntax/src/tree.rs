//! The tree, which is the compiler's input and nothing else's.

use crate::storage::TreeArenas;
use crate::*;

/// A parsed and resolved source. Index it with any id or [`List`], those of its [`Tables`] included.
#[derive(Debug)]
pub struct Tree {
    pub(crate) tables: Arc<Tables>,
    pub(crate) arenas: TreeArenas,
    /// This and the next are as in the [`Options`](crate::Options) that it was parsed with.
    pub debuggable: bool,
    pub keeps_unused: bool,
}

impl Tree {
    pub fn tables(&self) -> &Arc<Tables> {
        &self.tables
    }

    /// The offset that a stack trace shows for the expression.
    pub fn position(&self, expr: ExprId) -> u32 {
        self.arenas.expr_positions[expr.index()]
    }

    /// Where the statement starts.
    pub fn stmt_position(&self, stmt: StmtId) -> u32 {
        self.arenas.stmt_positions[stmt.index()]
    }

    /// Where the pattern starts.
    pub fn pattern_position(&self, pattern: PatternId) -> u32 {
        self.arenas.pattern_positions[pattern.index()]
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

    /// Roughly the bytes that the tree keeps alive, apart from its tables.
    pub fn heap_size(&self) -> usize {
        size_of::<Tree>() + self.arenas.bytes()
    }
}
