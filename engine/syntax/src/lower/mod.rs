//! Builds our tree by walking `boa_parser`'s tree and the tokens in step.
//!
//! `boa_parser`'s tree gives the structure; the tokens give names, values, operators and positions. Every token is
//! taken exactly once, so one that does not fit its stand-in's part, as in `var 1`, is a syntax error. The early errors
//! that depend on names, strictness or the enclosing function are raised here too.

mod access;
mod class;
mod explain;
mod expression;
mod function;
mod list;
mod module;
mod pattern;
mod primary;
mod statement;

use crate::outline::rules::wrappers::Wrapper;
use crate::outline::{Outliner, Parsed};
use crate::resolve::{Receiver, Resolver};
use crate::storage::Item;
use crate::token::{Kind, Token};
use crate::tokens::Tokens;
use crate::workspace::{self, Lists};
use crate::*;
use std::borrow::Cow;
use std::cell::Cell;
use std::mem::take;
use std::rc::Rc;

/// Runs `work` with room for several levels of the lowering, and for `boa_parser` on an ordinary statement.
#[inline]
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 20, 8 << 20, work)
}

const LEVELS_PER_CHECK: usize = 8;
/// WebAssembly cannot extend the stack that its calls are on.
const MAX_WASM_DEPTH: usize = 400;

/// What the innermost function or static block allows.
#[derive(Clone, Copy)]
struct Context {
    function: FunctionId,
    receiver: Receiver,
    var_scope: ScopeId,
    strict: bool,
    is_async: bool,
    /// `await` is no identifier.
    reserves_await: bool,
    reserves_yield: bool,
    in_parameters: bool,
    can_return: bool,
    can_break: bool,
    can_continue: bool,
    /// Where its own labels start in [`Lowerer::labels`].
    first_label: usize,
}

struct Lowerer<'a> {
    text: &'a Text,
    bytes: &'a [u8],
    tokens: Tokens,
    /// The index of the next token.
    at: usize,
    /// What an `Invalid` token stands for.
    scan_error: Option<Box<Error>>,
    /// The offset of the latest error that no context could excuse.
    grammar_fault: Cell<Option<u32>>,
    interrupt: Interrupt<'a>,
    outliner: Box<Outliner>,
    scopes: &'a mut Resolver,
    context: Context,
    /// Each with whether it labels a loop.
    labels: Vec<(Name, bool)>,
    /// The innermost function that is no arrow mentions `arguments` or has a direct eval.
    uses_arguments: bool,
    /// How many `else`s are open.
    else_depth: usize,
    /// How many loops and `with`s are open.
    body_depth: usize,
    /// How many nodes are being lowered, one inside the other.
    depth: usize,
    /// The index of the token at which to poll the interrupt next.
    next_poll: usize,
    module: Option<module::ModuleBuilder>,
}

/// A list that is being lowered. Most are short.
type Items<T> = smallvec::SmallVec<[T; 8]>;

pub(crate) fn parse(source: &Arc<Source>, options: &Options<'_>) -> Fallible<Tree> {
    let attempt = |may_discard| attempt(source, options, may_discard).transpose();
    attempt(true).or_else(|| attempt(false)).expect("it has all the tokens")
}

/// `None` if explaining an error took tokens that had been discarded.
fn attempt(
    source: &Arc<Source>,
    options: &Options<'_>,
    may_discard: bool,
) -> Fallible<Option<Tree>> {
    let text = &source.text;
    let bytes: Cow<[u8]> = match text {
        Text::Latin1(bytes) => Cow::Borrowed(bytes),
        Text::Utf16(units) => units.iter().map(|&unit| unit.min(0xFF) as u8).collect(),
    };
    let (kind, scope_kind) = match options.goal {
        Goal::Script | Goal::AsyncScript | Goal::DynamicFunction { .. } => {
            (FunctionKind::Script, ScopeKind::Script)
        }
        Goal::Module => (FunctionKind::Module, ScopeKind::Module),
        Goal::IndirectEval | Goal::DirectEval(_) => (FunctionKind::Eval, ScopeKind::Eval),
    };
    let is_module = kind == FunctionKind::Module;
    let is_async = is_module || matches!(options.goal, Goal::AsyncScript);
    let interrupt = Interrupt { stop: options.interrupt, memory: options.memory };
    let mut lists = options.workspace.and_then(|it| it.lists.take()).unwrap_or_default();
    let Lists { resolver: scopes, tokens: spare_tokens } = &mut *lists;
    scopes.names.start();
    let room = (&mut scopes.names, take(spare_tokens));
    let (tokens, scan_error) = scan::scan(source, &bytes, is_module, is_async, room, interrupt)?;

    (scopes.debuggable, scopes.keeps_unused) = (options.debuggable, options.keeps_unused);
    let mut strict = options.strict || is_module || function::use_strict(&tokens, &bytes).is_some();
    let mut receiver = None;
    if let Goal::DirectEval(outer) = &options.goal {
        let may_nest = options.debuggable || scopes.names.find_latin1(b"eval").is_some();
        receiver = scopes.enter_outer(outer, may_nest);
        strict |= outer.tables[outer.scope].strict;
    }
    let function = FunctionId::from_index(0);
    let scope = scopes.enter(scope_kind, Some(function), strict);
    scopes.arenas.add_function(FunctionInfo::new(kind, scope, strict, 0..text.len() as u32));
    let mut lowerer = Lowerer {
        text,
        bytes: &bytes,
        tokens: Tokens::new(tokens, may_discard),
        at: 0,
        scan_error,
        grammar_fault: Cell::new(None),
        interrupt,
        outliner: options.workspace.and_then(|it| it.outliner.take()).unwrap_or_default(),
        scopes: &mut *scopes,
        context: Context {
            function,
            receiver: receiver.unwrap_or(Receiver { scope, kind, is_static: false }),
            var_scope: scope,
            strict,
            is_async,
            reserves_await: is_async,
            reserves_yield: false,
            in_parameters: false,
            can_return: false,
            can_break: false,
            can_continue: false,
            first_label: 0,
        },
        labels: Vec::new(),
        uses_arguments: false,
        else_depth: 0,
        body_depth: 0,
        depth: 0,
        next_poll: Interrupt::PERIOD,
        module: is_module.then(Default::default),
    };
    let module = lowerer.root(&options.goal).and_then(|()| lowerer.finish_module());
    if lowerer.tokens.has_missed() {
        return Ok(None);
    }
    let module = module?;

    let Lowerer { outliner, tokens, .. } = { lowerer };
    *spare_tokens = tokens.into_list();
    workspace::empty(spare_tokens);
    if let Some(workspace) = options.workspace.filter(|_| !outliner.is_bloated()) {
        workspace.outliner.set(Some(outliner));
    } else {
        drop(outliner);
    }
    drop(bytes);
    scopes.finish(interrupt)?;
    let (mut table_arenas, arenas) = scopes.arenas.split();
    table_arenas.names = scopes.names.take_texts();
    let tables = Arc::new(Tables {
        source: source.clone(),
        arenas: table_arenas,
        top_level: take(&mut scopes.top_level),
        module,
        receivers: take(&mut scopes.receivers),
    });
    let is_dynamic = !matches!(options.goal, Goal::Script | Goal::AsyncScript | Goal::Module);
    if let Some(workspace) = options.workspace.filter(|_| is_dynamic) {
        workspace.lists.set(Some(lists));
    }
    let Options { debuggable, keeps_unused, .. } = *options;
    Ok(Some(Tree { tables, arenas, debuggable, keeps_unused }))
}

impl Lowerer<'_> {
    fn root(&mut self, goal: &Goal) -> Fallible<()> {
        self.expect_debugger();
        let body = match goal {
            Goal::Module => self.module_items()?,
            Goal::DynamicFunction { parameters, body } => {
                self.dynamic_function(parameters, body)?
            }
            _ => self.statement_list()?,
        };
        self.expect(Kind::End)?;
        self.scopes.hoist_block_functions(false);
        if self.context.strict {
            self.scopes.top_level.var_object = None;
        }
        self.finish_function(body);
        Ok(())
    }

    /// Keeps the current function's `this` and the like for a debugger, if one may come.
    fn expect_debugger(&mut self) {
        if self.scopes.debuggable {
            self.scopes.expect_debugger(self.context.receiver);
        }
    }

    /// Runs one level of the lowering's recursion. It looks at the stack only every few levels.
    #[inline(always)]
    fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> Fallible<T> + Copy) -> Fallible<T> {
        #[cold]
        fn checked(work: &mut dyn FnMut()) {
            with_stack(work)
        }
        if cfg!(target_family = "wasm") && self.depth == MAX_WASM_DEPTH {
            let what = "Statements and expressions nest";
            return Err(Error::too_deep(what, MAX_WASM_DEPTH, self.position()));
        }
        self.depth += 1;
        let mut lowered = None;
        if self.depth.is_multiple_of(LEVELS_PER_CHECK) {
            checked(&mut || lowered = Some(lower(self)));
        }
        let lowered = lowered.unwrap_or_else(|| lower(self));
        self.depth -= 1;
        lowered
    }

    fn peek(&self) -> Token {
        self.tokens[self.at]
    }

    fn sees(&self, kind: Kind) -> bool {
        self.tokens[self.at].kind == kind
    }

    /// The kind of the token `distance` after the next.
    fn ahead(&self, distance: usize) -> Kind {
        self.tokens[self.at + distance].kind
    }

    fn position(&self) -> u32 {
        self.tokens[self.at].start
    }

    /// Where the last token taken ends.
    fn end(&self) -> u32 {
        self.tokens[self.at - 1].end
    }

    /// Never passes the `End`.
    fn take(&mut self) -> Token {
        let token = self.peek();
        self.skip_if(token.kind != Kind::End);
        token
    }

    fn eat(&mut self, kind: Kind) -> bool {
        self.skip_if(self.sees(kind))
    }

    /// Must branch: rustc 1.95 miscompiles adding a comparison's result when the caller then branches on it.
    fn skip_if(&mut self, found: bool) -> bool {
        if found {
            self.at += 1;
        }
        found
    }

    /// Takes a token of this kind, and gives its position.
    #[inline]
    fn expect(&mut self, kind: Kind) -> Fallible<u32> {
        if self.sees(kind) { Ok(self.take().start) } else { Err(self.unexpected()) }
    }

    /// Whether the token is this word, written without escapes.
    fn spells(&self, token: Token, word: &str) -> bool {
        self.bytes[token.start as usize..token.end as usize] == *word.as_bytes()
    }

    #[inline]
    fn poll(&mut self) -> Fallible<()> {
        if self.at < self.next_poll { Ok(()) } else { self.poll_now() }
    }

    #[cold]
    fn poll_now(&mut self) -> Fallible<()> {
        self.tokens.note_progress(self.at);
        self.next_poll = self.at + Interrupt::PERIOD;
        self.interrupt.poll(self.position())
    }

    /// Has `boa_parser` parse the statement that starts at the next token.
    fn outline(&mut self, wrapper: Wrapper) -> Fallible<Rc<Parsed>> {
        self.poll()?;
        if self.peek().has(Token::OMITTED) {
            return Err(self.unexpected());
        }
        let parsed = self.outliner.parse(&self.tokens, self.at, wrapper, self.interrupt);
        parsed.map_err(|refusal| self.explain(refusal, wrapper))
    }

    fn add_expr(&mut self, expr: Expr, position: u32) -> ExprId {
        self.scopes.arenas.expr_positions.push(position);
        self.scopes.arenas.add(expr)
    }

    fn add_stmt(&mut self, stmt: Stmt, position: u32) -> StmtId {
        self.scopes.arenas.stmt_positions.push(position);
        self.scopes.arenas.add(stmt)
    }

    fn add_pattern(&mut self, pattern: Pattern, position: u32) -> PatternId {
        self.scopes.arenas.pattern_positions.push(position);
        self.scopes.arenas.add(pattern)
    }

    fn list<T: Item>(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        self.scopes.arenas.list(items)
    }

    fn enter(&mut self, kind: ScopeKind) -> ScopeId {
        self.scopes.enter(kind, Some(self.context.function), self.context.strict)
    }

    /// Leaves the scope, if one was entered.
    fn leave(&mut self, scope: Option<ScopeId>) {
        if scope.is_some() {
            self.scopes.leave();
        }
    }

    /// Fails with `message` in strict code.
    fn sloppy_only(&self, message: &str, position: u32) -> Fallible<()> {
        if self.context.strict { Err(Error::syntax(message, position)) } else { Ok(()) }
    }

    /// Checks that a word may be an identifier here.
    #[inline]
    fn check_identifier(&self, token: Token) -> Fallible<()> {
        let message = match self.scopes.names.word(token.name()) {
            Kind::Name => return Ok(()),
            Kind::Await if self.context.reserves_await || self.module.is_some() => {
                "Unexpected reserved word"
            }
            Kind::Yield if self.context.reserves_yield => "Unexpected reserved word",
            Kind::Yield | Kind::Let | Kind::Static | Kind::StrictReserved
                if self.context.strict =>
            {
                "Unexpected strict mode reserved word"
            }
            word if !word.is_reserved() => return Ok(()),
            _ if token.has(Token::ESCAPED) => "Keyword must not contain escaped characters",
            word => return Err(Error::unexpected(Token { kind: word, ..token }, self.text)),
        };
        Err(Error::syntax(message, token.start))
    }

    fn check_assignable(&self, name: Name, position: u32) -> Fallible<()> {
        if matches!(self.scopes.names.word(name), Kind::Eval | Kind::Arguments) {
            self.sloppy_only("Unexpected eval or arguments in strict mode", position)?;
        }
        Ok(())
    }

    fn identifier(&mut self) -> Fallible<Token> {
        let token = self.peek();
        self.expect(Kind::Name)?;
        self.check_identifier(token)?;
        Ok(token)
    }

    fn binding_identifier(&mut self) -> Fallible<Token> {
        let token = self.identifier()?;
        self.check_assignable(token.name(), token.start)?;
        Ok(token)
    }
}
