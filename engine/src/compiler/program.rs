//! A program: the portable code of one source.
//!
//! Portable code is the program's [`Tables`] and a [`Unit`] for each function. It refers to no syntax tree, engine or
//! address. Functions are compiled when they are first needed, so a program also keeps its tree, which only this file
//! can reach. One that has come from a file has its units as bytes instead.

use super::{CompileError, Permit, compile};
use crate::bytecode::{FunctionId, Instr, Unit, verify};
use crate::heap::Refused;
use cairn_syntax::{Error, Goal, Options, Source, Tables, Tree, Workspace};
use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

/// The error is the limit of the bytecode that the function passes.
type Compiled<T> = Result<T, &'static str>;

/// A function's unit, as its program keeps it.
///
/// Most functions are linked once, after which only a debugger or a snapshot reads their instructions.
/// So the first link takes those away and leaves a [lean](Unit::make_lean) unit. Whoever needs them has the function
/// compiled again, which gives the same.
struct Kept {
    first: Unit,
    /// The whole unit, if `first` is lean.
    second: OnceLock<Box<Unit>>,
}

impl Kept {
    fn whole(&self) -> Option<&Unit> {
        if self.first.is_lean() { self.second.get().map(|unit| &**unit) } else { Some(&self.first) }
    }
}

/// A function's instructions, and the rest of its unit.
pub type Linkable<'a> = (Cow<'a, [Instr]>, &'a Unit);

/// A parsed source. Engines on any thread may share one.
pub struct Program {
    tables: Arc<Tables>,
    /// By function.
    units: Box<[OnceLock<Compiled<Box<Kept>>>]>,
    syntax: RwLock<Syntax>,
    /// What its tree takes, if it has one now. The collector asks for this often, and so without the lock.
    tree_size: AtomicUsize,
    stored_units: Option<Box<dyn StoredUnits>>,
    is_self_hosted: bool,
    is_debuggable: bool,
    /// Of its stored form, once a snapshot has needed that.
    pub hash: OnceLock<[u8; 32]>,
}

/// What a program's missing units are compiled from.
enum Syntax {
    /// It has them all, or has them as bytes.
    Needless,
    Tree(Box<Tree>),
    /// Its tree has been freed. Parsing the source with this goal gives the same tree again.
    Shed(Goal),
}

/// The units of a program that has come from a file. It is a trait so that only an engine that reads files has the decoder.
pub trait StoredUnits: Send + Sync {
    fn bytes(&self, function: FunctionId) -> &[u8];

    /// `None` if the function passed a limit of the bytecode.
    fn decode(&self, function: FunctionId) -> Option<Unit>;

    fn heap_size(&self) -> usize;
}

impl Program {
    pub fn parse(source: Arc<Source>, options: Options<'_>) -> Result<Arc<Program>, Error> {
        Program::new(source, options, false)
    }

    /// Parses one of the engine's own sources, in the dialect that the compiler's documentation describes.
    pub fn self_hosted(name: &str, source: &str, workspace: &Workspace) -> Arc<Program> {
        let options = Options { strict: true, workspace: Some(workspace), ..Options::default() };
        let program = Program::new(Source::new(name, source), options, true);
        program.unwrap_or_else(|error| panic!("{name}: {}", error.message))
    }

    fn new(
        source: Arc<Source>,
        options: Options<'_>,
        is_self_hosted: bool,
    ) -> Result<Arc<Program>, Error> {
        let is_debuggable = options.debuggable;
        let tree = cairn_syntax::parse(source, options)?;
        let bare = Program::without_units(tree.tables().clone(), is_self_hosted, is_debuggable);
        let program = Program {
            tree_size: tree.heap_size().into(),
            syntax: Syntax::Tree(tree.into()).into(),
            ..bare
        };
        #[cfg(test)]
        let program = tests::drop_tree_if_asked(program);
        Ok(Arc::new(program))
    }

    pub fn stored(
        tables: Tables,
        units: Box<dyn StoredUnits>,
        is_self_hosted: bool,
        is_debuggable: bool,
    ) -> Arc<Program> {
        let bare = Program::without_units(Arc::new(tables), is_self_hosted, is_debuggable);
        Arc::new(Program { stored_units: Some(units), ..bare })
    }

    fn without_units(tables: Arc<Tables>, is_self_hosted: bool, is_debuggable: bool) -> Program {
        let (units, hash) =
            (tables.function_ids().map(|_| OnceLock::new()).collect(), OnceLock::new());
        Program {
            tables,
            units,
            syntax: Syntax::Needless.into(),
            tree_size: 0.into(),
            stored_units: None,
            is_self_hosted,
            is_debuggable,
            hash,
        }
    }

    /// Compiles every function, and frees the tree.
    #[cfg(test)]
    fn compile_all(&mut self) {
        self.tables.function_ids().for_each(|function| _ = self.unit(function));
        (self.syntax, self.tree_size) = (Syntax::Needless.into(), 0.into());
    }

    /// Frees the tree of a sloppy program that was parsed for `goal`, and for no debugger. Compiling another function will
    /// then take a second parse.
    pub fn shed_tree(&self, goal: Goal) {
        if let Ok(mut syntax) = self.syntax.try_write()
            && matches!(*syntax, Syntax::Tree(_))
        {
            *syntax = Syntax::Shed(goal);
            self.tree_size.store(0, Relaxed);
        }
    }

    #[cold]
    fn regrow_tree(&self) {
        let mut syntax = self.syntax.write().unwrap_or_else(PoisonError::into_inner);
        if let Syntax::Shed(goal) = &*syntax {
            let tree = cairn_syntax::parse(self.tables.source().clone(), goal.clone().into());
            let tree = tree.expect("it has been parsed before");
            self.tree_size.store(tree.heap_size() + tree.tables().heap_size(), Relaxed);
            *syntax = Syntax::Tree(tree.into());
        }
    }

    pub fn tree_size(&self) -> usize {
        self.tree_size.load(Relaxed)
    }

    pub fn stored_units(&self) -> Option<&dyn StoredUnits> {
        self.stored_units.as_deref()
    }

    /// Shows the function's unit to `look`, unless it passes a limit of the bytecode. One that has to be compiled for this
    /// is not kept, since most functions never run.
    pub fn with_unit(&self, function: FunctionId, look: impl FnOnce(&Unit)) {
        if let Some(unit) = self.kept(function).and_then(Kept::whole) {
            look(unit)
        } else if let Ok(Ok(unit)) = self.compile(function, &|_| true) {
            look(&unit)
        }
    }

    #[inline]
    pub fn tables(&self) -> &Arc<Tables> {
        &self.tables
    }

    pub fn is_self_hosted(&self) -> bool {
        self.is_self_hosted
    }

    /// Whether all its variables are in heap scopes, where a debugger can find them.
    pub fn is_debuggable(&self) -> bool {
        self.is_debuggable
    }

    #[inline]
    fn kept(&self, function: FunctionId) -> Option<&Kept> {
        self.units[function.index()].get()?.as_deref().ok()
    }

    /// The function's unit, which may be lean, if it has been compiled.
    #[inline]
    pub fn lean_unit(&self, function: FunctionId) -> Option<&Unit> {
        self.kept(function).map(|kept| &kept.first)
    }

    /// The whole unit, compiled if need be. The error is the limit of the bytecode that the function passes.
    pub fn unit(&self, function: FunctionId) -> Compiled<&Unit> {
        let linkable = self.prepare(function, false, &|_| true).expect("nothing has refused it");
        linkable.map(|(_, unit)| unit)
    }

    /// What linking the function takes, unless `permit` refuses. A refusal is not remembered.
    pub fn linkable(
        &self,
        function: FunctionId,
        permit: Permit<'_>,
    ) -> Result<Compiled<Linkable<'_>>, Refused> {
        // Every engine links the self-hosted functions, and a debugger reads all the instructions.
        self.prepare(function, !self.is_self_hosted && !self.is_debuggable, permit)
    }

    fn prepare(
        &self,
        function: FunctionId,
        may_be_lean: bool,
        permit: Permit<'_>,
    ) -> Result<Compiled<Linkable<'_>>, Refused> {
        let slot = &self.units[function.index()];
        let mut taken = None;
        if slot.get().is_none() {
            let kept = self.compile(function, permit)?.map(|mut first| {
                taken = may_be_lean.then(|| first.make_lean());
                Box::new(Kept { first, second: OnceLock::new() })
            });
            slot.get_or_init(|| kept);
        }
        let kept = match slot.get().expect("it has been filled") {
            Ok(kept) => kept,
            Err(limit) => return Ok(Err(limit)),
        };
        if let Some(instructions) = taken {
            return Ok(Ok((instructions.into(), &kept.first)));
        } else if kept.whole().is_none() {
            let unit = self.compile(function, permit)?.expect("it has been compiled before");
            kept.second.get_or_init(|| unit.into());
        }
        let unit = kept.whole().expect("it has been compiled");
        Ok(Ok((unit.instructions[..].into(), unit)))
    }

    fn compile(&self, function: FunctionId, permit: Permit<'_>) -> Result<Compiled<Unit>, Refused> {
        if let Some(stored) = &self.stored_units {
            let unit = stored.decode(function);
            unit.iter().for_each(|unit| debug_assert_eq!(verify(&self.tables, unit), Ok(())));
            return Ok(unit.ok_or("The function is too large"));
        }
        let syntax = self.syntax.read().unwrap_or_else(PoisonError::into_inner);
        let tree = match &*syntax {
            Syntax::Tree(tree) => tree,
            Syntax::Needless => unreachable!("a program that lacks a unit has a tree"),
            Syntax::Shed(_) => {
                drop(syntax);
                self.regrow_tree();
                return self.compile(function, permit);
            }
        };
        match compile(tree, function, self.is_self_hosted, permit) {
            Err(CompileError::Refused) => Err(Refused),
            Err(CompileError::Limit(message)) => Ok(Err(message)),
            Ok(unit) => {
                debug_assert_eq!(verify(&self.tables, &unit), Ok(()));
                Ok(Ok(unit))
            }
        }
    }

    /// Roughly the bytes that it keeps alive, apart from its units.
    pub fn heap_size(&self) -> usize {
        /// What the system allocator adds to the many short lists of a small program.
        const OVERHEAD: usize = 1536;
        let (source, tree) = (self.tables.source(), self.tree_size());
        let stored = self.stored_units().map_or(0, StoredUnits::heap_size);
        size_of::<Program>()
            + self.tables.heap_size()
            + source.text.len()
            + tree
            + stored
            + OVERHEAD
    }
}

#[cfg(test)]
mod tests;
