//! Property accesses, calls and `new`, with the forms of `super`, `import` and `new.target` that look like them.

use super::{Items, Lowerer, list};
use crate::resolve::{Access, Synthetic};
use crate::token::{Kind, Token};
use crate::*;
use boa_ast::Expression;
use boa_ast::expression::access::{PropertyAccess, PropertyAccessField};
use boa_ast::expression::{Call, New, Optional, OptionalOperationKind, TaggedTemplate};

impl Lowerer<'_> {
    /// The kind of the token that is all of `node`, if it is one token.
    fn lone_token(&self, node: &Expression) -> Option<Kind> {
        matches!(node, Expression::Identifier(_)).then(|| self.peek().kind)
    }

    pub(super) fn access(&mut self, node: &PropertyAccess) -> Fallible<ExprId> {
        let PropertyAccess::Simple(node) = node else { return Err(self.unexpected()) };
        match self.lone_token(node.target()) {
            Some(Kind::Super) => self.super_member(node.field()),
            Some(Kind::NewMeta | Kind::ImportMeta) => self.meta_property(),
            _ => {
                let object = self.expression(node.target())?;
                self.field(object, node.field(), false)
            }
        }
    }

    fn field(
        &mut self,
        object: ExprId,
        field: &PropertyAccessField,
        optional: bool,
    ) -> Fallible<ExprId> {
        if let PropertyAccessField::Expr(key) = field {
            let position = self.position();
            let key = self.bracketed(key)?;
            return Ok(self.index(object, key, optional, position));
        }
        if self.tokens[self.at - 1].has(Token::ENDS_TARGET) {
            return Ok(object);
        } else if !optional {
            self.expect(Kind::Dot)?;
        }
        let token = self.peek();
        let expr = match token.kind {
            Kind::Property => self.member(object, token.name(), optional),
            Kind::PrivateName => {
                let name = self.scopes.private_reference(token.name(), token.start);
                Expr::PrivateMember { object, name, optional }
            }
            _ => return Err(self.unexpected()),
        };
        self.take();
        let member = self.add_expr(expr, token.start);
        self.further_links(member)
    }

    fn member(&mut self, object: ExprId, name: Name, optional: bool) -> Expr {
        if self.uses_arguments && self.scopes.names.is(name, "length") {
            self.set_arguments_access(object, Access::Peek);
        }
        Expr::Member { object, name, optional }
    }

    fn index(&mut self, object: ExprId, key: ExprId, optional: bool, position: u32) -> ExprId {
        self.set_arguments_access(object, Access::Peek);
        self.add_expr(Expr::Index { object, key, optional }, position)
    }

    /// Adds the `.name`s, indices and calls that the outline left out.
    #[inline(always)]
    pub(super) fn further_links(&mut self, mut object: ExprId) -> Fallible<ExprId> {
        let mut count = 0;
        while self.peek().has(Token::OMITTED) {
            if count == MAX_LINKS {
                let what = "Calls and property accesses chain";
                return Err(Error::too_deep(what, MAX_LINKS, self.position()));
            }
            (object, count) = (self.omitted_link(object)?, count + 1);
        }
        Ok(object)
    }

    fn omitted_link(&mut self, object: ExprId) -> Fallible<ExprId> {
        if self.eat(Kind::Dot) {
            let token = self.take();
            let member = self.member(object, token.name(), false);
            return Ok(self.add_expr(member, token.start));
        }
        self.nested(|this| {
            if this.sees(Kind::OpenParen) {
                return this.apply(object, &[], false);
            }
            let (position, key) = (this.take().start, this.next_expression()?);
            this.expect(Kind::CloseBracket)?;
            Ok(this.index(object, key, false, position))
        })
    }

    fn set_arguments_access(&mut self, expr: ExprId, access: Access) {
        if self.uses_arguments
            && let Expr::Identifier(reference) = self.scopes.arenas[expr]
        {
            self.scopes.set_access(reference, access);
        }
    }

    /// `member` is called, written or deleted, which is more than a look at its object.
    pub(super) fn expose_object(&mut self, member: ExprId) {
        match self.scopes.arenas[member] {
            Expr::Member { object, .. } | Expr::Index { object, .. } => {
                self.set_arguments_access(object, Access::Read);
            }
            Expr::OptionalChain(last) => self.expose_object(last),
            _ => {}
        }
    }

    fn super_member(&mut self, field: &PropertyAccessField) -> Fallible<ExprId> {
        let receiver = self.context.receiver;
        if !receiver.has_home() {
            return self.atom();
        }
        self.take();
        let this = self.receiver_reference(Synthetic::This);
        let home = self.scopes.home(receiver);
        let home = self.scopes.reference_to(home);
        self.eat(Kind::Dot);
        let token = self.peek();
        let key = match field {
            PropertyAccessField::Expr(key) => self.bracketed(key)?,
            PropertyAccessField::Const(_) => {
                self.expect(Kind::Property)?;
                self.add_expr(Expr::String(token.name()), token.start)
            }
        };
        let member = self.add_expr(Expr::SuperMember { this, home, key }, token.start);
        self.further_links(member)
    }

    fn meta_property(&mut self) -> Fallible<ExprId> {
        let keyword = self.take();
        self.expect(Kind::Dot)?;
        let is_new = keyword.kind == Kind::NewMeta;
        if !self.spells(self.peek(), if is_new { "target" } else { "meta" }) {
            return Err(self.unexpected());
        }
        self.take();
        let expr = if is_new && self.context.receiver.is_function() {
            Expr::NewTarget(self.receiver_reference(Synthetic::NewTarget))
        } else if is_new {
            return Err(Error::syntax("new.target expression is not allowed here", keyword.start));
        } else if self.module.is_some() {
            Expr::ImportMeta
        } else {
            return Err(Error::syntax("Cannot use 'import.meta' outside a module", keyword.start));
        };
        let property = self.add_expr(expr, keyword.start);
        self.further_links(property)
    }

    fn arguments(&mut self, arguments: &[Expression]) -> Fallible<List<ExprId>> {
        let mut lowered = Items::new();
        self.bracketed_items(Kind::OpenParen, arguments, &list::ARGUMENTS, |this, argument| {
            lowered.push(this.expression(argument)?);
            this.comma_or(Kind::CloseParen)
        })?;
        Ok(self.list(lowered))
    }

    pub(super) fn call(&mut self, node: &Call) -> Fallible<ExprId> {
        let start = self.position();
        let expr = match self.lone_token(node.function()) {
            Some(Kind::ImportMeta) => self.import_call(node.args())?,
            Some(Kind::Super) if self.context.receiver.kind == FunctionKind::DerivedConstructor => {
                self.take();
                let arguments = self.arguments(node.args())?;
                self.super_call(Some(arguments))
            }
            _ => {
                let callee = self.expression(node.function())?;
                return self.apply(callee, node.args(), false);
            }
        };
        Ok(self.add_expr(expr, start))
    }

    fn apply(
        &mut self,
        callee: ExprId,
        arguments: &[Expression],
        optional: bool,
    ) -> Fallible<ExprId> {
        let before = self.tokens[self.at - 1];
        let is_named = matches!(before.kind, Kind::Name | Kind::Property | Kind::PrivateName);
        let position = if is_named { before.start } else { self.position() };
        let arguments = self.arguments(arguments)?;
        self.expose_object(callee);
        let arenas = &self.scopes.arenas;
        match (arenas[callee], &arenas[arguments]) {
            (Expr::Identifier(name), _)
                if !optional && self.scopes.names.word(arenas[name].name) == Kind::Eval =>
            {
                self.note_eval();
                return Ok(self.add_expr(Expr::Eval { callee, arguments }, position));
            }
            (Expr::Member { name, optional: false, .. }, &[receiver, list])
                if !optional
                    && self.scopes.names.is(name, "apply")
                    && !matches!(arenas[receiver], Expr::Spread(_)) =>
            {
                self.set_arguments_access(list, Access::Peek);
            }
            _ => {}
        }
        Ok(self.add_expr(Expr::Call { callee, arguments, optional }, position))
    }

    fn note_eval(&mut self) {
        let context = self.context;
        self.scopes.note_eval(context.receiver, (!context.strict).then_some(context.var_scope));
        self.uses_arguments = true;
    }

    pub(super) fn super_call(&mut self, arguments: Option<List<ExprId>>) -> Expr {
        let call = SuperCall {
            arguments,
            this: self.receiver_reference(Synthetic::This),
            new_target: self.receiver_reference(Synthetic::NewTarget),
            constructor: self.receiver_reference(Synthetic::ActiveFunction),
            initializer: self.initializer_reference(),
        };
        Expr::SuperCall(self.scopes.arenas.add(call))
    }

    /// In a constructor, a reference to its class's instance initialiser.
    pub(super) fn initializer_reference(&mut self) -> Option<ReferenceId> {
        let class = self.scopes.parent(self.context.receiver.scope);
        let binding = self.scopes.find_synthetic(class, Synthetic::InstanceInitializer)?;
        Some(self.scopes.reference_to(binding))
    }

    fn import_call(&mut self, arguments: &[Expression]) -> Fallible<Expr> {
        let start = self.take().start;
        let arguments = self.arguments(arguments)?;
        let arenas = &self.scopes.arenas;
        let spreads = arenas[arguments].iter().any(|&id| matches!(arenas[id], Expr::Spread(_)));
        match arenas[arguments] {
            [specifier] if !spreads => Ok(Expr::Import { specifier, options: None }),
            [specifier, options] if !spreads => {
                Ok(Expr::Import { specifier, options: Some(options) })
            }
            _ => Err(Error::syntax("import() takes a specifier and, optionally, options", start)),
        }
    }

    pub(super) fn construction(&mut self, node: &New) -> Fallible<Expr> {
        self.expect(Kind::New)?;
        let callee = self.expression(node.constructor())?;
        if self.sees(Kind::OptionalDot) {
            return Err(Error::syntax(
                "Invalid optional chain from new expression",
                self.position(),
            ));
        }
        let has_arguments = self.sees(Kind::OpenParen);
        let arguments = if has_arguments { self.arguments(node.arguments())? } else { List::EMPTY };
        Ok(Expr::New { callee, arguments })
    }

    pub(super) fn tagged(&mut self, node: &TaggedTemplate) -> Fallible<ExprId> {
        let tag = self.expression(node.tag())?;
        self.expose_object(tag);
        let position = self.position();
        let tagged = self.tagged_template(tag, node.exprs())?;
        Ok(self.add_expr(tagged, position))
    }

    /// Gives the chain's last link.
    pub(super) fn optional_chain(&mut self, node: &Optional) -> Fallible<ExprId> {
        let mut expr = self.expression(node.target())?;
        for link in node.chain() {
            if link.shorted() {
                self.expect(Kind::OptionalDot)?;
            }
            expr = match link.kind() {
                OptionalOperationKind::SimplePropertyAccess { field } => {
                    self.field(expr, field, link.shorted())?
                }
                OptionalOperationKind::Call { args } => self.apply(expr, args, link.shorted())?,
                OptionalOperationKind::PrivatePropertyAccess { .. } => {
                    return Err(self.unexpected());
                }
            };
        }
        Ok(expr)
    }
}
