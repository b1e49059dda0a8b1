//! Functions of every kind, and their names.

use super::{Context, Lowerer};
use crate::outline::rules::wrappers::Wrapper;
use crate::resolve::{Receiver, Synthetic};
use crate::token::{Kind, Token};
use crate::*;
use boa_ast::function::{FormalParameterList, FunctionBody};
use boa_ast::{Expression, Statement, StatementListItem};
use smallvec::SmallVec;
use std::ops::Range;

/// What comes before a function's parameters.
#[derive(Clone, Copy)]
pub(super) struct Head {
    pub kind: FunctionKind,
    pub is_async: bool,
    pub is_generator: bool,
    pub is_static: bool,
    pub start: u32,
    /// What names it.
    pub key: PropertyKey,
    /// The identifier after `function`.
    pub identifier: Option<Token>,
    /// The identifier is bound inside the function.
    pub binds_itself: bool,
}

impl Head {
    pub fn new(kind: FunctionKind, start: u32) -> Head {
        Head {
            kind,
            is_async: false,
            is_generator: false,
            is_static: false,
            start,
            key: PropertyKey::Named(Name::EMPTY),
            identifier: None,
            binds_itself: false,
        }
    }
}

/// The position of the `"use strict"` among the directives that `tokens` start with.
pub(super) fn use_strict(tokens: &[Token], bytes: &[u8]) -> Option<u32> {
    let mut rest = tokens;
    while let [string @ Token { kind: Kind::String, .. }, next, ..] = rest
        && (next.has(Token::BOUNDARY)
            || matches!(next.kind, Kind::Semicolon | Kind::CloseBrace | Kind::End))
    {
        if bytes[string.start as usize + 1..string.end as usize - 1] == *b"use strict" {
            return Some(string.start);
        }
        rest = &rest[if next.kind == Kind::Semicolon { 2 } else { 1 }..];
    }
    None
}

impl Lowerer<'_> {
    /// Takes a method's modifiers.
    pub(super) fn method_head(&mut self) -> Head {
        let is_static = self.eat(Kind::Static);
        let mut head = Head { is_static, ..Head::new(FunctionKind::Method, self.position()) };
        head.is_async = self.eat(Kind::Async);
        head.is_generator = self.eat(Kind::Star);
        if self.eat(Kind::Get) {
            head.kind = FunctionKind::Getter;
        } else if self.eat(Kind::Set) {
            head.kind = FunctionKind::Setter;
        }
        head
    }

    /// Takes `async function* name`, or as much as there is.
    fn function_head(&mut self) -> Fallible<Head> {
        let mut head = Head::new(FunctionKind::Normal, self.position());
        head.is_async = self.eat(Kind::Async);
        self.expect(Kind::Function)?;
        head.is_generator = self.eat(Kind::Star);
        head.identifier = self.sees(Kind::Name).then(|| self.take());
        head.key = PropertyKey::Named(head.identifier.map_or(Name::EMPTY, Token::name));
        Ok(head)
    }

    pub(super) fn function_expression(
        &mut self,
        node: &Expression,
        binds_itself: bool,
    ) -> Fallible<FunctionId> {
        let (parameters, body) = self.function_parts(node)?;
        let head = Head { binds_itself, ..self.function_head()? };
        self.function(head, parameters, body)
    }

    pub(super) fn function_parts<'n>(
        &self,
        node: &'n Expression,
    ) -> Fallible<(&'n FormalParameterList, &'n FunctionBody)> {
        Ok(match node {
            Expression::FunctionExpression(node) => (node.parameters(), node.body()),
            Expression::GeneratorExpression(node) => (node.parameters(), node.body()),
            Expression::AsyncFunctionExpression(node) => (node.parameters(), node.body()),
            Expression::AsyncGeneratorExpression(node) => (node.parameters(), node.body()),
            _ => return Err(self.unexpected()),
        })
    }

    /// Only a default export has no name.
    pub(super) fn function_declaration(
        &mut self,
        parameters: &FormalParameterList,
        body: &FunctionBody,
    ) -> Fallible<StmtId> {
        let mut head = self.function_head()?;
        let (name, position) = match head.identifier {
            Some(token) => self.check_identifier(token).map(|()| (token.name(), token.start))?,
            None => {
                head.key = PropertyKey::Named(self.scopes.names.latin1(b"default"));
                (self.default_binding_name(), head.start)
            }
        };
        let function = self.function(head, parameters, body)?;
        let statement = self.add_stmt(Stmt::Empty, head.start);
        let is_plain = !head.is_async && !head.is_generator;
        self.scopes.declare_function(name, function, is_plain, statement, position)?;
        Ok(statement)
    }

    pub(super) fn arrow(
        &mut self,
        parameters: &FormalParameterList,
        body: &FunctionBody,
    ) -> Fallible<Expr> {
        let mut head = Head::new(FunctionKind::Arrow, self.position());
        head.is_async = self.eat(Kind::Async);
        Ok(Expr::Function(self.function(head, parameters, body)?))
    }

    /// The body of [`Goal::DynamicFunction`]'s script.
    pub(super) fn dynamic_function(
        &mut self,
        parameters: &Range<u32>,
        body: &Range<u32>,
    ) -> Fallible<List<StmtId>> {
        // The parts are each valid alone if the brackets put around them still pair up.
        let mut opener =
            self.tokens.starting_at(0).iter().position(|token| token.kind == Kind::OpenParen);
        for (part, kind) in [(parameters, Kind::OpenParen), (body, Kind::OpenBlock)] {
            let token = opener.map(|index| self.tokens[index]).filter(|token| token.kind == kind);
            let closer =
                token.map(Token::partner).ok_or_else(|| Error::syntax("Invalid parameters", 0))?;
            if self.tokens[closer].start != part.end + 1 && self.scan_error.is_none() {
                return Err(self.refuse(closer));
            }
            opener = Some(closer + 1);
        }
        let parsed = self.outline(Wrapper::Operand)?;
        let function = self.function_expression(self.wrapped_expression(&parsed)?, false)?;
        self.scopes.arenas[function].is_dynamic = true;
        let expr = self.add_expr(Expr::Function(function), 0);
        let statement = self.add_stmt(Stmt::Expression(expr), 0);
        Ok(self.list([statement]))
    }

    /// Adds a function without a body, enters its scope and makes its context current.
    pub(super) fn begin_function(&mut self, head: Head, scope_kind: ScopeKind, strict: bool) {
        let function = FunctionId::from_index(self.scopes.arenas.functions.len());
        let scope = self.scopes.enter(scope_kind, Some(function), strict);
        let Head { kind, is_async, is_generator, is_static, start, .. } = head;
        let info = FunctionInfo::new(kind, scope, strict, start..start);
        self.scopes.arenas.add_function(FunctionInfo { is_async, is_generator, ..info });
        self.set_name(function, head.key);
        let (outer, is_arrow) = (self.context, kind == FunctionKind::Arrow);
        self.context = Context {
            function,
            receiver: if is_arrow { outer.receiver } else { Receiver { scope, kind, is_static } },
            var_scope: scope,
            strict,
            is_async,
            reserves_await: is_async,
            reserves_yield: is_generator,
            in_parameters: false,
            can_return: kind != FunctionKind::Initializer,
            can_break: false,
            can_continue: false,
            first_label: self.labels.len(),
        };
        use FunctionKind::{BaseConstructor, DerivedConstructor, Initializer};
        if matches!(kind, BaseConstructor | DerivedConstructor | Initializer) {
            let this = self.scopes.synthetic(scope, Synthetic::This);
            self.scopes.arenas[this].checked = kind == DerivedConstructor;
        }
        if kind == BaseConstructor {
            self.scopes.arenas[function.definition()].initializer = self.initializer_reference();
        }
        self.expect_debugger();
    }

    /// Gives the current function its body, and the bindings that it turned out to use.
    pub(super) fn finish_function(&mut self, body: List<StmtId>) {
        let id = self.context.function;
        let scope = self.scopes.arenas[id].scope;
        let this = self.scopes.find_synthetic(scope, Synthetic::This);
        let new_target = self.scopes.find_synthetic(scope, Synthetic::NewTarget);
        let definition = &mut self.scopes.arenas[id.definition()];
        (definition.body, definition.this, definition.new_target) = (body, this, new_target);
    }

    /// Lowers a function from its parameters on.
    pub(super) fn function(
        &mut self,
        head: Head,
        parameters: &FormalParameterList,
        body: &FunctionBody,
    ) -> Fallible<FunctionId> {
        let is_arrow = head.kind == FunctionKind::Arrow;
        let last = if self.sees(Kind::OpenParen) { self.peek().partner() } else { self.at };
        let directive = match self.tokens.starting_at(last + 1) {
            [Token { kind: Kind::OpenBlock, .. }, inside @ ..]
            | [_, Token { kind: Kind::OpenBlock, .. }, inside @ ..] => {
                use_strict(inside, self.bytes)
            }
            _ => None,
        };
        let has_expressions = self.tokens.starting_at(self.at)[..=last - self.at]
            .iter()
            .any(|token| matches!(token.kind, Kind::Assign | Kind::OpenKey));
        let scope_kind = if has_expressions { ScopeKind::Parameters } else { ScopeKind::Function };
        let (outer, outer_scope) = (self.context, self.scopes.scope);
        let outer_uses_arguments = self.uses_arguments;
        self.uses_arguments &= is_arrow;
        let first_reference = self.scopes.reference_count();
        let first_declaration = self.scopes.declaration_count();
        self.begin_function(head, scope_kind, outer.strict || directive.is_some());
        let (inner, id, scope) = (self.context, self.context.function, self.scopes.scope);
        if let Some(token) = head.identifier {
            self.check_function_name(token, head.binds_itself)?;
        }

        self.context.in_parameters = true;
        self.context.reserves_await |= is_arrow && outer.reserves_await;
        self.context.reserves_yield |= is_arrow && outer.reserves_yield;
        self.parameters(parameters)?;
        self.context = inner;
        if let Some(position) =
            directive.filter(|_| !self.scopes.arenas[id.definition()].simple_parameters)
        {
            let message =
                "Illegal 'use strict' directive in function with non-simple parameter list";
            return Err(Error::syntax(message, position));
        }

        let first_variable = self.scopes.arenas.bindings.len();
        if has_expressions {
            self.context.var_scope = self.enter(ScopeKind::Body);
            self.scopes.arenas[id.definition()].body_scope = self.context.var_scope;
        }
        let body = self.function_body(body, is_arrow)?;
        self.scopes.hoist_block_functions(!is_arrow);
        if !is_arrow && std::mem::replace(&mut self.uses_arguments, outer_uses_arguments) {
            let binding = self.scopes.declare_arguments(scope);
            let kind = ArgumentsKind::Unmapped;
            self.scopes.arenas[id.definition()].arguments =
                binding.map(|binding| Arguments { binding, kind });
        }
        if has_expressions {
            self.copy_parameters(first_variable);
        }
        if let Some(token) = head.identifier.filter(|_| head.binds_itself)
            && self.scopes.may_use(scope, token.name(), first_reference)
        {
            self.scopes.scope = scope;
            self.scopes.declare_once(token.name(), BindingKind::FunctionName);
        }
        self.finish_function(body);
        self.scopes.close_function(scope, first_declaration);
        self.scopes.arenas[id].range.end = self.end();
        (self.context, self.scopes.scope) = (outer, outer_scope);
        Ok(id)
    }

    /// The function's own strictness applies to its name, but only an expression's own `await` and `yield` do.
    fn check_function_name(&mut self, token: Token, is_expression: bool) -> Fallible<()> {
        let inner = self.context;
        self.context.reserves_await &= is_expression;
        self.context.reserves_yield &= is_expression;
        self.check_identifier(token)?;
        self.context = inner;
        self.check_assignable(token.name(), token.start)
    }

    fn parameters(&mut self, list: &FormalParameterList) -> Fallible<()> {
        let id = self.context.function;
        let nodes = list.as_ref();
        let simple = nodes
            .iter()
            .all(|node| node.is_identifier() && node.init().is_none() && !node.is_rest_param());
        self.scopes.arenas[id.definition()].simple_parameters = simple;
        let is_bracketed = self.eat(Kind::OpenParen);
        let (mut elements, mut rest) = (super::Items::new(), None);
        for node in nodes {
            let (target, kind) = (node.variable().binding().into(), Some(BindingKind::Parameter));
            if node.is_rest_param() {
                rest = Some(self.rest(target, kind)?);
            } else {
                let element = self.element(target, node.init(), kind)?;
                self.initialize(element.target);
                elements.push(element);
                if is_bracketed {
                    self.eat(Kind::Comma);
                }
            }
        }
        rest.inspect(|&rest| self.initialize(rest));
        if is_bracketed {
            self.expect(Kind::CloseParen)?;
        }
        let message = match (self.scopes.arenas[id].kind, elements.len(), rest) {
            (FunctionKind::Getter, 0, None) | (FunctionKind::Setter, 1, None) => None,
            (FunctionKind::Getter, ..) => Some("Getter must not have any formal parameters"),
            (FunctionKind::Setter, ..) => Some("Setter must have exactly one formal parameter"),
            _ => None,
        };
        if let Some(message) = message {
            return Err(Error::syntax(message, self.end() - 1));
        }
        let length = elements.iter().take_while(|element| element.default.is_none()).count() as u32;
        let elements = self.list(elements);
        self.scopes.arenas[id].length = length;
        let definition = &mut self.scopes.arenas[id.definition()];
        (definition.parameters, definition.rest) = (elements, rest);
        Ok(())
    }

    pub(super) fn declare_parameter(&mut self, name: Name, position: u32) -> Fallible<BindingId> {
        let (binding, is_new) = self.scopes.declare_once(name, BindingKind::Parameter);
        let function = self.context.function;
        let FunctionInfo { kind, strict, .. } = self.scopes.arenas[function];
        let simple_parameters = self.scopes.arenas[function.definition()].simple_parameters;
        if is_new || (kind == FunctionKind::Normal && simple_parameters && !strict) {
            return Ok(binding);
        }
        Err(Error::syntax("Duplicate parameter name not allowed in this context", position))
    }

    fn function_body(&mut self, node: &FunctionBody, is_arrow: bool) -> Fallible<List<StmtId>> {
        if is_arrow {
            self.expect(Kind::Arrow)?;
        }
        if let [StatementListItem::Statement(only)] = node.statements()
            && let Statement::Return(concise) = &**only
        {
            let position = self.position();
            let value = self.optional_expression(concise.target())?;
            let statement = self.add_stmt(Stmt::Return(value), position);
            return Ok(self.list([statement]));
        }
        self.braced_statements()
    }

    /// Pairs the variables of the current, separate body scope with the parameters that they shadow.
    fn copy_parameters(&mut self, first_variable: usize) {
        let scopes = &self.scopes;
        let copy = |var: BindingId| {
            let Binding { name, kind: BindingKind::Var, scope, .. } = scopes.arenas[var] else {
                return None;
            };
            Some(CopiedParameter { parameter: scopes.find(scopes.parent(scope), name)?, var })
        };
        let copies: Vec<_> =
            scopes.bindings_since(first_variable).into_iter().filter_map(copy).collect();
        self.scopes.arenas[self.context.function.definition()].copied_parameters =
            self.list(copies);
    }

    fn set_name(&mut self, function: FunctionId, key: PropertyKey) {
        let function = &mut self.scopes.arenas[function];
        let names = &mut self.scopes.names;
        let prefix = match function.kind {
            FunctionKind::Getter => "get ",
            FunctionKind::Setter => "set ",
            _ => "",
        };
        match key {
            PropertyKey::Computed(_) => function.named_by_key = true,
            PropertyKey::Named(name) if prefix.is_empty() => function.name = name,
            PropertyKey::Named(name) => {
                let text = prefix.encode_utf16().chain(names.text(name).units()).collect();
                function.name = names.intern(text);
            }
        }
    }

    /// The function or constructor, if `expr` is an anonymous function definition.
    fn anonymous_function(&self, expr: ExprId) -> Option<FunctionId> {
        let arenas = &self.scopes.arenas;
        let function = match arenas[expr] {
            Expr::Function(function) => function,
            Expr::Class(class) => arenas[class].constructor,
            _ => return None,
        };
        (arenas[function].name == Name::EMPTY).then_some(function)
    }

    /// NamedEvaluation.
    pub(super) fn name_function(&mut self, value: ExprId, key: PropertyKey) {
        if let Some(function) = self.anonymous_function(value) {
            self.set_name(function, key);
        }
    }

    /// Sets [`FunctionInfo::inferred_name`] from the path that `value` is assigned to. As in V8, `prototype` is left out.
    pub(super) fn infer_name(&mut self, value: ExprId, target: ExprId) {
        let Some(function) = self.anonymous_function(value) else { return };
        let (arenas, names) = (&self.scopes.arenas, &mut self.scopes.names);
        let (mut path, mut link) = (super::Items::new(), target);
        while let Expr::Member { object, name, .. } = arenas[link] {
            path.extend((!names.is(name, "prototype")).then_some(name));
            link = object;
        }
        if let Expr::Identifier(root) = arenas[link] {
            path.push(arenas[root].name);
        }
        let mut dotted = SmallVec::<[u16; 64]>::new();
        for &name in path.iter().rev() {
            dotted.push(b'.'.into());
            names.text(name).units().for_each(|unit| dotted.push(unit));
        }
        let text = Text::from(dotted.get(1..).unwrap_or_default());
        self.scopes.arenas[function].inferred_name = names.intern(text);
    }
}
