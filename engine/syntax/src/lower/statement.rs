//! Statements and declarations. Each list of statements is parsed as the lowering reaches it.

use super::explain::{STRICT_LOOSE_FUNCTION, missing_initializer};
use super::pattern::{Target, TargetUse};
use super::{Items, Lowerer};
use crate::outline::Parsed;
use crate::outline::rules::wrappers::Wrapper;
use crate::resolve::{Access, Synthetic};
use crate::token::{Kind, Token};
use crate::*;
use boa_ast::declaration::{Binding as BoaBinding, Variable};
use boa_ast::statement::iteration::{ForLoopInitializer, IterableLoopInitializer};
use boa_ast::statement::{ForLoop, If, Labelled, LabelledItem, Try};
use boa_ast::{Declaration, Expression, Statement, StatementListItem};

fn binding_kind(kind: DeclarationKind) -> BindingKind {
    match kind {
        DeclarationKind::Var => BindingKind::Var,
        DeclarationKind::Let => BindingKind::Let,
        DeclarationKind::Const => BindingKind::Const,
        DeclarationKind::Using | DeclarationKind::AwaitUsing => BindingKind::Using,
    }
}

impl Lowerer<'_> {
    pub(super) fn braced_statements(&mut self) -> Fallible<List<StmtId>> {
        self.expect(Kind::OpenBlock)?;
        let body = self.statement_list()?;
        self.expect(Kind::CloseBrace)?;
        Ok(body)
    }

    pub(super) fn statement_list(&mut self) -> Fallible<List<StmtId>> {
        let mut body = Items::new();
        while !matches!(self.peek().kind, Kind::CloseBrace | Kind::End | Kind::Case | Kind::Default)
        {
            self.next_statements(&mut body)?;
        }
        Ok(self.list(body))
    }

    /// Lowers what one outline holds, which is nearly always one statement.
    pub(super) fn next_statements(&mut self, body: &mut Items<StmtId>) -> Fallible<()> {
        if matches!(self.peek().kind, Kind::Import | Kind::Export) && self.module.is_none() {
            let word = if self.sees(Kind::Import) { "import" } else { "export" };
            return Err(Error::syntax(
                format!("Cannot use {word} statement outside a module"),
                self.position(),
            ));
        }
        let parsed = self.outline(Wrapper::Statement)?;
        if parsed.statements().is_empty() {
            return Err(self.unexpected());
        }
        for item in parsed.statements() {
            body.push(self.item(item)?);
        }
        Ok(())
    }

    /// The statement that an outline's wrapper makes.
    pub(super) fn wrapped<'p>(&self, parsed: &'p Parsed) -> Fallible<&'p Statement> {
        match parsed.statements().first() {
            Some(StatementListItem::Statement(statement)) => Ok(statement),
            _ => Err(self.unexpected()),
        }
    }

    pub(super) fn item(&mut self, item: &StatementListItem) -> Fallible<StmtId> {
        let declaration = match item {
            StatementListItem::Statement(statement) => return self.statement(statement),
            StatementListItem::Declaration(declaration) => &**declaration,
        };
        let (parameters, body) = match declaration {
            Declaration::FunctionDeclaration(node) => (node.parameters(), node.body()),
            Declaration::GeneratorDeclaration(node) => (node.parameters(), node.body()),
            Declaration::AsyncFunctionDeclaration(node) => (node.parameters(), node.body()),
            Declaration::AsyncGeneratorDeclaration(node) => (node.parameters(), node.body()),
            Declaration::ClassDeclaration(node) => {
                return self.nested(|this| this.class_declaration(node.super_ref()));
            }
            Declaration::Lexical(node) => {
                let statement = self.declaration(node.variable_list().as_ref())?;
                self.eat(Kind::Semicolon);
                return Ok(statement);
            }
        };
        self.nested(|this| this.function_declaration(parameters, body))
    }

    fn statement(&mut self, node: &Statement) -> Fallible<StmtId> {
        let start = self.position();
        if let Statement::Var(variables) = node {
            let statement = self.declaration(variables.0.as_ref())?;
            self.eat(Kind::Semicolon);
            return Ok(statement);
        }
        let statement = self.nested(|this| this.statement_node(node))?;
        Ok(self.add_stmt(statement, start))
    }

    fn statement_node(&mut self, node: &Statement) -> Fallible<Stmt> {
        let start = self.position();
        let simple = match node {
            Statement::Block(block) => return self.block(block.statement_list().statements()),
            Statement::If(node) => return self.if_statement(node),
            Statement::ForLoop(node) => return self.for_statement(node),
            Statement::ForInLoop(node) => {
                return self.for_each(node.initializer(), node.target(), node.body());
            }
            Statement::ForOfLoop(node) => {
                return self.for_each(node.initializer(), node.iterable(), node.body());
            }
            Statement::Switch(node) => return self.switch(node.val()),
            Statement::Labelled(node) => return self.labelled(node),
            Statement::Try(node) => return self.try_statement(node),
            Statement::With(node) => return self.with(node.expression(), node.statement()),
            Statement::WhileLoop(node) => {
                self.expect(Kind::While)?;
                let test = self.parenthesized(node.condition())?;
                return Ok(Stmt::While { test, body: self.loop_body(node.body())? });
            }
            Statement::Debugger if self.eat(Kind::Do) => self.do_while()?,
            Statement::Expression(node) => Stmt::Expression(self.whole_expression(node)?),
            Statement::Return(_) if !self.context.can_return => {
                return Err(Error::syntax("Illegal return statement", start));
            }
            Statement::Return(node) => {
                self.expect(Kind::Return)?;
                Stmt::Return(node.target().map(|value| self.whole_expression(value)).transpose()?)
            }
            Statement::Throw(node) => {
                self.expect(Kind::Throw)?;
                Stmt::Throw(self.whole_expression(node.target())?)
            }
            Statement::Empty => Stmt::Empty,
            Statement::Debugger if self.eat(Kind::Debugger) => Stmt::Debugger,
            Statement::Debugger => self.jump()?,
            Statement::Var(_)
            | Statement::DoWhileLoop(_)
            | Statement::Break(_)
            | Statement::Continue(_) => {
                return Err(self.unexpected());
            }
        };
        self.eat(Kind::Semicolon);
        Ok(simple)
    }

    fn whole_expression(&mut self, first: &Expression) -> Fallible<ExprId> {
        let start = self.position();
        let first = self.expression(first)?;
        self.rest_of_sequence(first, start)
    }

    /// The body and the test have an outline each.
    fn do_while(&mut self) -> Fallible<Stmt> {
        let body = self.in_loop(Self::next_substatement)?;
        if !self.sees(Kind::While) {
            return Err(self.unexpected());
        }
        let parsed = self.outline(Wrapper::DoTest)?;
        let Statement::DoWhileLoop(node) = self.wrapped(&parsed)? else {
            return Err(self.unexpected());
        };
        self.take();
        Ok(Stmt::DoWhile { body, test: self.parenthesized(node.cond())? })
    }

    /// `boa_parser` fills a block only to hold the function of `if (a) function f() {}`.
    fn block(&mut self, implied: &[StatementListItem]) -> Fallible<Stmt> {
        let declares = self.peek().has(Token::DECLARES) || !implied.is_empty();
        let scope = declares.then(|| self.enter(ScopeKind::Block));
        let body = if let [function] = implied {
            self.check_loose_function()?;
            let function = self.item(function)?;
            self.list([function])
        } else {
            self.braced_statements()?
        };
        self.leave(scope);
        Ok(Stmt::Block { scope, body })
    }

    fn block_statement(&mut self) -> Fallible<StmtId> {
        let start = self.position();
        let block = self.block(&[])?;
        Ok(self.add_stmt(block, start))
    }

    fn check_loose_function(&self) -> Fallible<()> {
        self.sloppy_only(STRICT_LOOSE_FUNCTION, self.position())
    }

    /// Takes the keywords that start a declaration.
    fn declaration_kind(&mut self) -> Fallible<DeclarationKind> {
        let awaits = self.sees(Kind::AwaitModifier);
        if awaits {
            self.await_keyword()?;
        }
        let token = self.take();
        let (kind, disposal) = match token.kind {
            Kind::Var => return Ok(DeclarationKind::Var),
            Kind::Let => return Ok(DeclarationKind::Let),
            Kind::Const => return Ok(DeclarationKind::Const),
            _ if awaits => (DeclarationKind::AwaitUsing, Disposal::Async),
            _ => (DeclarationKind::Using, Disposal::Sync),
        };
        let scope = &mut self.scopes.arenas[self.scopes.scope];
        if matches!(scope.kind, ScopeKind::Script | ScopeKind::Eval | ScopeKind::Switch) {
            let message = "A using declaration here must be inside a block";
            return Err(Error::syntax(message, token.start));
        }
        scope.disposal = scope.disposal.max(Some(disposal));
        Ok(kind)
    }

    fn declarator(
        &mut self,
        kind: DeclarationKind,
        binding: &BoaBinding,
        value: Option<&Expression>,
    ) -> Fallible<Declarator> {
        let kind = binding_kind(kind);
        if kind == BindingKind::Using && !self.sees(Kind::Name) {
            return Err(self.unexpected());
        }
        let Element { target, default: value } = self.element(binding.into(), value, Some(kind))?;
        self.initialize(target);
        Ok(Declarator { target, value })
    }

    fn declaration(&mut self, variables: &[Variable]) -> Fallible<StmtId> {
        let Token { start, kind: keyword, .. } = self.peek();
        let kind = self.declaration_kind()?;
        let mut declarators = Items::new();
        let mut lower = |this: &mut Self, variable: &Variable| {
            let first = this.peek();
            let declarator = this.declarator(kind, variable.binding(), variable.init())?;
            match this.scopes.arenas[declarator.target] {
                _ if declarator.value.is_some() => {}
                Pattern::Identifier(name) if kind == DeclarationKind::Var => {
                    this.scopes.set_access(name, Access::Peek);
                }
                Pattern::Identifier(_) if kind == DeclarationKind::Let => {}
                _ => {
                    let message = missing_initializer(keyword, first.kind != Kind::Name);
                    return Err(Error::syntax(message, first.start));
                }
            }
            declarators.push(declarator);
            Ok(())
        };
        for (index, variable) in variables.iter().enumerate() {
            if index > 0 {
                self.expect(Kind::Comma)?;
            }
            lower(self, variable)?;
        }
        while self.eat(Kind::Comma) {
            self.next_items(&super::list::DECLARATORS, &mut lower)?;
        }
        let declarators = self.list(declarators);
        Ok(self.add_stmt(Stmt::Declaration { kind, declarators }, start))
    }

    fn if_statement(&mut self, node: &If) -> Fallible<Stmt> {
        self.expect(Kind::If)?;
        let test = self.parenthesized(node.cond())?;
        let consequent = self.statement(node.body())?;
        let alternate = match node.else_node() {
            _ if !self.eat(Kind::Else) => None,
            Some(alternate) => Some(self.statement(alternate)?),
            None => Some(self.alternate()?),
        };
        Ok(Stmt::If { test, consequent, alternate })
    }

    /// What follows an `else` has an outline of its own, so that a long chain does not nest in `boa_parser`.
    fn alternate(&mut self) -> Fallible<StmtId> {
        if self.else_depth == MAX_CHAIN {
            return Err(Error::too_deep("'else' branches chain", MAX_CHAIN, self.position()));
        }
        self.else_depth += 1;
        let alternate = self.next_substatement()?;
        self.else_depth -= 1;
        Ok(alternate)
    }

    /// The statement at the next token, where no declaration may stand.
    fn next_substatement(&mut self) -> Fallible<StmtId> {
        match self.peek().kind {
            Kind::OpenBlock => self.nested(|this| this.block_statement()),
            Kind::If => {
                let parsed = self.outline(Wrapper::Statement)?;
                self.statement(self.wrapped(&parsed)?)
            }
            _ => {
                let follows_else = self.tokens[self.at - 1].kind == Kind::Else;
                let parsed =
                    self.outline(if follows_else { Wrapper::ElseBody } else { Wrapper::DoBody })?;
                match self.wrapped(&parsed)? {
                    Statement::If(node) => self.statement(node.body()),
                    Statement::WhileLoop(node) => self.statement(node.body()),
                    _ => Err(self.unexpected()),
                }
            }
        }
    }

    fn loop_body(&mut self, node: &Statement) -> Fallible<StmtId> {
        self.in_loop(|this| this.statement(node))
    }

    fn in_loop(&mut self, lower: impl FnOnce(&mut Self) -> Fallible<StmtId>) -> Fallible<StmtId> {
        let outer = self.context;
        (self.context.can_break, self.context.can_continue) = (true, true);
        let body = self.in_body(lower)?;
        self.context = outer;
        Ok(body)
    }

    /// Bounds the depth of the statements that can have a scope without having braces.
    fn in_body(&mut self, lower: impl FnOnce(&mut Self) -> Fallible<StmtId>) -> Fallible<StmtId> {
        if self.body_depth == MAX_STATEMENT_NESTING {
            return Err(Error::too_deep("Statements nest", MAX_STATEMENT_NESTING, self.position()));
        }
        self.body_depth += 1;
        let body = lower(self)?;
        self.body_depth -= 1;
        Ok(body)
    }

    fn for_statement(&mut self, node: &ForLoop) -> Fallible<Stmt> {
        self.expect(Kind::For)?;
        self.expect(Kind::OpenParen)?;
        let (start, mut scope) = (self.position(), None);
        let init = match node.init() {
            None => None,
            Some(ForLoopInitializer::Expression(init)) => {
                let init = self.expression(init)?;
                Some(self.add_stmt(Stmt::Expression(init), start))
            }
            Some(ForLoopInitializer::Var(variables)) => {
                Some(self.declaration(variables.0.as_ref())?)
            }
            Some(ForLoopInitializer::Lexical(lexical)) => {
                let kind =
                    if self.sees(Kind::Let) { ScopeKind::PerIteration } else { ScopeKind::Block };
                scope = Some(self.enter(kind));
                Some(self.declaration(lexical.declaration().variable_list().as_ref())?)
            }
        };
        self.expect(Kind::Semicolon)?;
        let test = self.optional_expression(node.condition())?;
        self.expect(Kind::Semicolon)?;
        let update = self.optional_expression(node.final_expr())?;
        self.expect(Kind::CloseParen)?;
        let body = self.loop_body(node.body())?;
        self.leave(scope);
        Ok(Stmt::For { scope, init, test, update, body })
    }

    fn for_each(
        &mut self,
        head: &IterableLoopInitializer,
        value: &Expression,
        body: &Statement,
    ) -> Fallible<Stmt> {
        use IterableLoopInitializer as Head;
        self.expect(Kind::For)?;
        let awaits = self.sees(Kind::AwaitModifier);
        if awaits {
            self.await_keyword()?;
        }
        self.expect(Kind::OpenParen)?;
        let (first, first_binding) = (self.peek(), self.scopes.arenas.bindings.len());
        let scope =
            matches!(head, Head::Let(_) | Head::Const(_)).then(|| self.enter(ScopeKind::Block));
        let (declaration, Declarator { target, value: initial }) = self.for_each_target(head)?;
        let names = scope.map(|_| self.scopes.bindings_since(first_binding));
        self.leave(scope);

        let is_bare_async = self.spells(first, "async") && self.end() == first.end;
        let kind = match self.peek().kind {
            Kind::In if !awaits && declaration.map(binding_kind) != Some(BindingKind::Using) => {
                ForEachKind::In
            }
            Kind::Of if initial.is_some() => {
                let message = "for-of loop variable declaration may not have an initializer";
                return Err(Error::syntax(message, first.start));
            }
            Kind::Of if self.spells(first, "let") && declaration.is_none() => {
                let message = "The left-hand side of a for-of loop may not start with 'let'";
                return Err(Error::syntax(message, first.start));
            }
            Kind::Of if awaits => ForEachKind::AwaitOf,
            Kind::Of if !is_bare_async => ForEachKind::Of,
            _ => return Err(self.unexpected()),
        };
        self.take();
        let value_scope = names.map(|names| self.enter_dead_zone(&names));
        let mut value = self.expression(value)?;
        self.leave(value_scope);
        if let Some(initial) = initial {
            self.sloppy_only(
                "for-in loop variable declaration may not have an initializer",
                first.start,
            )?;
            let assignment = self.add_expr(Expr::Assign { target, value: initial }, first.start);
            let both = self.list([assignment, value]);
            value = self.add_expr(Expr::Sequence(both), first.start);
        }
        self.expect(Kind::CloseParen)?;
        self.scopes.scope = scope.unwrap_or(self.scopes.scope);
        let body = self.loop_body(body)?;
        self.leave(scope);
        Ok(Stmt::ForEach { kind, declaration, value_scope, value, scope, target, body })
    }

    fn for_each_target(
        &mut self,
        head: &IterableLoopInitializer,
    ) -> Fallible<(Option<DeclarationKind>, Declarator)> {
        use IterableLoopInitializer as Head;
        let start = self.position();
        let (binding, value) = match head {
            Head::Var(variable) => (variable.binding(), variable.init()),
            Head::Let(binding) | Head::Const(binding) => (binding, None),
            _ => {
                let target = match head {
                    Head::Pattern(pattern) => self.target(Target::Pattern(pattern), None)?,
                    _ => {
                        let access =
                            if let Head::Access(access) = head { Some(access) } else { None };
                        let target = self.simple_target(access, TargetUse::Loop)?;
                        self.target_pattern(target, start)
                    }
                };
                return Ok((None, Declarator { target, value: None }));
            }
        };
        let kind = self.declaration_kind()?;
        Ok((Some(kind), self.declarator(kind, binding, value)?))
    }

    /// Enters a scope in which the bindings' names are never initialised.
    fn enter_dead_zone(&mut self, bindings: &[BindingId]) -> ScopeId {
        let scope = self.enter(ScopeKind::Block);
        for &binding in bindings {
            self.scopes.declare_once(self.scopes.arenas[binding].name, BindingKind::Let);
        }
        scope
    }

    fn switch(&mut self, discriminant: &Expression) -> Fallible<Stmt> {
        self.expect(Kind::Switch)?;
        let discriminant = self.parenthesized(discriminant)?;
        let scope = self.peek().has(Token::DECLARES).then(|| self.enter(ScopeKind::Switch));
        self.expect(Kind::OpenBlock)?;
        let could_break = std::mem::replace(&mut self.context.can_break, true);
        let (mut cases, mut has_default) = (Vec::new(), false);
        while !self.eat(Kind::CloseBrace) {
            if self.sees(Kind::Default) && std::mem::replace(&mut has_default, true) {
                return Err(Error::syntax(
                    "More than one default clause in switch statement",
                    self.position(),
                ));
            }
            let test = self.case_label()?;
            let first_binding = self.scopes.arenas.bindings.len();
            cases.push(Case { test, body: self.statement_list()? });
            if scope.is_some() {
                for binding in self.scopes.bindings_since(first_binding) {
                    self.scopes.mark_skippable(binding);
                }
            }
        }
        self.context.can_break = could_break;
        self.leave(scope);
        Ok(Stmt::Switch { discriminant, scope, cases: self.list(cases) })
    }

    fn case_label(&mut self) -> Fallible<Option<ExprId>> {
        let parsed = self.outline(Wrapper::CaseLabel)?;
        let Statement::Switch(switch) = self.wrapped(&parsed)? else {
            return Err(self.unexpected());
        };
        self.take();
        let test =
            self.optional_expression(switch.cases().first().and_then(|case| case.condition()))?;
        self.expect(Kind::Colon)?;
        Ok(test)
    }

    /// Whether the label in scope, if there is one, is a loop's.
    fn find_label(&self, name: Name) -> Option<bool> {
        self.labels[self.context.first_label..]
            .iter()
            .find(|label| label.0 == name)
            .map(|label| label.1)
    }

    fn labelled(&mut self, node: &Labelled) -> Fallible<Stmt> {
        let token = self.identifier()?;
        let label = token.name();
        if self.find_label(label).is_some() {
            let name = self.scopes.names.text(label);
            return Err(Error::syntax(
                format!("Label '{name}' has already been declared"),
                token.start,
            ));
        }
        self.expect(Kind::Colon)?;
        let labelled = self
            .tokens
            .starting_at(self.at)
            .iter()
            .find(|token| !matches!(token.kind, Kind::Name | Kind::Colon));
        let is_loop = labelled.is_some_and(|token| {
            matches!(token.kind, Kind::For | Kind::While | Kind::Do) && !token.has(Token::BOUNDARY)
        });
        self.labels.push((label, is_loop));
        let body = match node.item() {
            LabelledItem::Statement(body) => self.statement(body)?,
            LabelledItem::FunctionDeclaration(function) => {
                self.check_loose_function()?;
                self.function_declaration(function.parameters(), function.body())?
            }
        };
        self.labels.pop();
        Ok(Stmt::Labelled { label, body })
    }

    /// `break` or `continue`.
    fn jump(&mut self) -> Fallible<Stmt> {
        let keyword = self.take();
        let is_break = keyword.kind == Kind::Break;
        if !self.sees(Kind::Label) {
            return match (is_break, self.context.can_break, self.context.can_continue) {
                (true, true, _) => Ok(Stmt::Break(None)),
                (false, _, true) => Ok(Stmt::Continue(None)),
                (true, ..) => Err(Error::syntax("Illegal break statement", keyword.start)),
                (false, ..) => Err(Error::syntax(
                    "Illegal continue statement: no loop around it",
                    keyword.start,
                )),
            };
        }
        let label = self.take();
        self.check_identifier(label)?;
        let name = self.scopes.names.text(label.name());
        let message = match self.find_label(label.name()) {
            Some(_) if is_break => return Ok(Stmt::Break(Some(label.name()))),
            Some(true) => return Ok(Stmt::Continue(Some(label.name()))),
            Some(false) => format!("Illegal continue statement: '{name}' does not denote a loop"),
            None => format!("Undefined label '{name}'"),
        };
        Err(Error::syntax(message, label.start))
    }

    fn try_statement(&mut self, node: &Try) -> Fallible<Stmt> {
        self.expect(Kind::Try)?;
        let block = self.block_statement()?;
        let (mut catch_scope, mut parameter, mut handler) = (None, None, None);
        if let Some(catch) = node.catch() {
            self.expect(Kind::Catch)?;
            if let Some(binding) = catch.parameter() {
                catch_scope = Some(self.enter(ScopeKind::Catch));
                self.expect(Kind::OpenParen)?;
                let kind =
                    BindingKind::Catch { simple: matches!(binding, BoaBinding::Identifier(_)) };
                let target = self.target(binding.into(), Some(kind))?;
                self.initialize(target);
                self.expect(Kind::CloseParen)?;
                parameter = Some(target);
                if self.peek().has(Token::DECLARES) {
                    self.scopes.expect_handler();
                }
            }
            handler = Some(self.block_statement()?);
            self.leave(catch_scope);
        }
        let finalizer =
            node.finally().map(|_| self.expect(Kind::Finally).and_then(|_| self.block_statement()));
        Ok(Stmt::Try { block, catch_scope, parameter, handler, finalizer: finalizer.transpose()? })
    }

    fn with(&mut self, object: &Expression, body: &Statement) -> Fallible<Stmt> {
        let start = self.expect(Kind::With)?;
        self.sloppy_only("Strict mode code may not include a with statement", start)?;
        let object = self.parenthesized(object)?;
        let scope = self.enter(ScopeKind::With);
        self.scopes.arenas[scope].object =
            Some(self.scopes.synthetic(scope, Synthetic::WithObject));
        let body = self.in_body(|this| this.statement(body))?;
        self.scopes.leave();
        Ok(Stmt::With { object, scope, body })
    }
}
