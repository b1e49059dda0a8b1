//! Operators, and the dispatch over all expressions.

use super::pattern::TargetUse;
use super::{Items, Lowerer};
use crate::token::{Kind, Token};
use crate::*;
use boa_ast::Expression;
use boa_ast::expression::literal::TemplateElement;
use boa_ast::expression::operator::assign::{AssignOp, AssignTarget};
use boa_ast::expression::operator::binary::BinaryOp as BoaOp;
use boa_ast::expression::operator::update::{UpdateOp, UpdateTarget};
use boa_ast::expression::operator::{Assign, Binary, Conditional, Update};

enum Operator {
    Binary(BinaryOp),
    Logical(LogicalOp),
}

fn operator(kind: Kind) -> Option<Operator> {
    Some(Operator::Binary(match kind {
        Kind::And => return Some(Operator::Logical(LogicalOp::And)),
        Kind::Or => return Some(Operator::Logical(LogicalOp::Or)),
        Kind::Coalesce => return Some(Operator::Logical(LogicalOp::Coalesce)),
        Kind::Plus => BinaryOp::Add,
        Kind::Minus => BinaryOp::Sub,
        Kind::Star => BinaryOp::Mul,
        Kind::Slash => BinaryOp::Div,
        Kind::Percent => BinaryOp::Rem,
        Kind::StarStar => BinaryOp::Pow,
        Kind::Ampersand => BinaryOp::BitAnd,
        Kind::Bar => BinaryOp::BitOr,
        Kind::Caret => BinaryOp::BitXor,
        Kind::Shl => BinaryOp::Shl,
        Kind::Shr => BinaryOp::Shr,
        Kind::UShr => BinaryOp::UShr,
        Kind::Eq => BinaryOp::Eq,
        Kind::NotEq => BinaryOp::NotEq,
        Kind::StrictEq => BinaryOp::StrictEq,
        Kind::StrictNotEq => BinaryOp::StrictNotEq,
        Kind::Lt => BinaryOp::Lt,
        Kind::LtEq => BinaryOp::LtEq,
        Kind::Gt => BinaryOp::Gt,
        Kind::GtEq => BinaryOp::GtEq,
        Kind::In => BinaryOp::In,
        Kind::InstanceOf => BinaryOp::InstanceOf,
        _ => return None,
    }))
}

impl Lowerer<'_> {
    #[inline]
    pub(super) fn expression(&mut self, node: &Expression) -> Fallible<ExprId> {
        match node {
            Expression::Identifier(_) => self.atom(),
            _ => self.nested(|this| this.compound_expression(node)),
        }
    }

    pub(super) fn optional_expression(
        &mut self,
        node: Option<&Expression>,
    ) -> Fallible<Option<ExprId>> {
        node.map(|node| self.expression(node)).transpose()
    }

    pub(super) fn parenthesized(&mut self, node: &Expression) -> Fallible<ExprId> {
        self.enclosed([Kind::OpenParen, Kind::CloseParen], node)
    }

    fn group(&mut self, node: &Expression) -> Fallible<ExprId> {
        if !self.eat(Kind::OpenGroup) {
            return self.parenthesized(node);
        }
        let expr = self.next_expression()?;
        self.expect(Kind::CloseParen)?;
        Ok(expr)
    }

    pub(super) fn bracketed(&mut self, node: &Expression) -> Fallible<ExprId> {
        self.enclosed([Kind::OpenBracket, Kind::CloseBracket], node)
    }

    fn enclosed(&mut self, [opener, closer]: [Kind; 2], node: &Expression) -> Fallible<ExprId> {
        let is_shown = !self.peek().has(Token::SPLIT);
        self.expect(opener)?;
        let expr = if is_shown { self.expression(node)? } else { self.next_expression()? };
        self.expect(closer)?;
        Ok(expr)
    }

    fn compound_expression(&mut self, node: &Expression) -> Fallible<ExprId> {
        let start = self.position();
        let expr = match node {
            Expression::PropertyAccess(access) => return self.access(access),
            Expression::Call(call) => return self.call(call),
            Expression::Binary(binary) => return self.binary(binary),
            Expression::Assign(assign) => return self.assignment(assign),
            Expression::Parenthesized(inner) => return self.group(inner.expression()),
            Expression::TaggedTemplate(tagged) => return self.tagged(tagged),
            Expression::Optional(chain) => Expr::OptionalChain(self.optional_chain(chain)?),
            Expression::New(new) => self.construction(new)?,
            Expression::Unary(unary) => self.unary(unary.target())?,
            Expression::Update(update) => self.update(update)?,
            Expression::ArrayLiteral(items) => self.array(items.as_ref())?,
            Expression::ObjectLiteral(literal) => self.object(literal)?,
            Expression::TemplateLiteral(template) => {
                self.template(template.elements().iter().filter_map(|element| match element {
                    TemplateElement::Expr(substitution) => Some(substitution),
                    TemplateElement::String(_) => None,
                }))?
            }
            Expression::Spread(spread) => {
                self.expect(Kind::Ellipsis)?;
                Expr::Spread(self.expression(spread.target())?)
            }
            Expression::Conditional(conditional) => self.conditional(conditional)?,
            Expression::Yield(node) => {
                self.check_not_in_parameters("Yield")?;
                self.expect(Kind::Yield)?;
                let delegates = node.delegate() && self.eat(Kind::Star);
                match self.optional_expression(node.target())? {
                    Some(iterable) if delegates => Expr::YieldStar(iterable),
                    value => Expr::Yield(value),
                }
            }
            Expression::ClassExpression(class) => Expr::Class(self.class(class.super_ref())?),
            Expression::ArrowFunction(arrow) => self.arrow(arrow.parameters(), arrow.body())?,
            Expression::AsyncArrowFunction(arrow) => {
                self.arrow(arrow.parameters(), arrow.body())?
            }
            _ => Expr::Function(self.function_expression(node, true)?),
        };
        Ok(self.add_expr(expr, start))
    }

    fn conditional(&mut self, node: &Conditional) -> Fallible<Expr> {
        let test = self.expression(node.condition())?;
        self.expect(Kind::Question)?;
        let consequent = self.expression(node.if_true())?;
        let last_colon = self.operator_before_shown_operand();
        self.expect(Kind::Colon)?;
        let mut hidden = Vec::new();
        while self.at < last_colon {
            let (start, test) = (self.position(), self.next_operand()?);
            self.expect(Kind::Question)?;
            hidden.push((start, test, self.next_operand()?));
            self.expect(Kind::Colon)?;
        }
        let mut alternate = self.expression(node.if_false())?;
        for (start, test, consequent) in hidden.into_iter().rev() {
            alternate = self.add_expr(Expr::Conditional { test, consequent, alternate }, start);
        }
        Ok(Expr::Conditional { test, consequent, alternate })
    }

    fn check_not_in_parameters(&self, operator: &str) -> Fallible<()> {
        if self.context.in_parameters {
            let message = format!("{operator} expression not allowed in formal parameter");
            return Err(Error::syntax(message, self.position()));
        }
        Ok(())
    }

    /// Takes an `await`.
    pub(super) fn await_keyword(&mut self) -> Fallible<()> {
        self.check_not_in_parameters("Await")?;
        let position = self.take().start;
        if !self.context.is_async {
            return Err(Error::syntax(super::explain::MISPLACED_AWAIT, position));
        }
        // This is how a module learns of a top-level `await`.
        self.scopes.arenas[self.context.function].is_async = true;
        Ok(())
    }

    fn unary(&mut self, operand: &Expression) -> Fallible<Expr> {
        let op = match self.peek().kind {
            Kind::Await => {
                self.await_keyword()?;
                return Ok(Expr::Await(self.expression(operand)?));
            }
            Kind::Minus => UnaryOp::Minus,
            Kind::Plus => UnaryOp::Plus,
            Kind::Not => UnaryOp::Not,
            Kind::Tilde => UnaryOp::BitNot,
            Kind::TypeOf => UnaryOp::TypeOf,
            Kind::Void => UnaryOp::Void,
            Kind::Delete => UnaryOp::Delete,
            _ => return Err(self.unexpected()),
        };
        self.take();
        let position = self.position();
        let operand = self.expression(operand)?;
        if op == UnaryOp::Delete {
            self.check_deletable(operand, position)?;
        }
        Ok(Expr::Unary { op, operand })
    }

    fn check_deletable(&mut self, operand: ExprId, position: u32) -> Fallible<()> {
        match self.scopes.arenas[operand] {
            Expr::Identifier(_) => {
                self.sloppy_only("Delete of an unqualified identifier in strict mode", position)
            }
            Expr::PrivateMember { .. } => {
                Err(Error::syntax("Private fields can not be deleted", position))
            }
            Expr::OptionalChain(last) => self.check_deletable(last, position),
            _ => {
                self.expose_object(operand);
                Ok(())
            }
        }
    }

    fn binary(&mut self, node: &Binary) -> Fallible<ExprId> {
        match node.op() {
            BoaOp::Comma => return self.sequence(node),
            BoaOp::Logical(_) => return self.logical_chain(node),
            _ => {}
        }
        if self.sees(Kind::PrivateName)
            && self.ahead(1) == Kind::In
            && matches!(node.lhs(), Expression::Identifier(_))
            && matches!(node.op(), BoaOp::Relational(_))
        {
            let token = self.take();
            let name = self.scopes.private_reference(token.name(), token.start);
            let position = self.take().start;
            let object = self.expression(node.rhs())?;
            return Ok(self.add_expr(Expr::PrivateIn { name, object }, position));
        }
        let mut left = self.expression(node.lhs())?;
        let shown = self.operator_before_shown_operand();
        while self.at <= shown {
            let Some(Operator::Binary(op)) = operator(self.peek().kind) else {
                return Err(self.unexpected());
            };
            let position = self.take().start;
            let right = self.chain_operand(shown, node.rhs())?;
            left = self.add_expr(Expr::Binary { op, left, right }, position);
        }
        Ok(left)
    }

    /// The index of the next token, or of the last operator of the chain whose middle that token hides.
    #[inline]
    fn operator_before_shown_operand(&self) -> usize {
        let token = self.peek();
        if token.has(Token::SPLIT) { token.partner() - 1 } else { self.at }
    }

    #[inline]
    fn chain_operand(&mut self, shown: usize, node: &Expression) -> Fallible<ExprId> {
        if self.at > shown { self.expression(node) } else { self.next_operand() }
    }

    /// `boa_parser` was shown `&&` for `||`, so its chain has one precedence where the source has two.
    fn logical_chain(&mut self, node: &Binary) -> Fallible<ExprId> {
        let (mut first, mut rest) = (node.lhs(), Items::from_slice(&[node.rhs()]));
        while let Expression::Binary(link) = first
            && matches!(link.op(), BoaOp::Logical(_))
        {
            first = link.lhs();
            rest.push(link.rhs());
        }
        let mut last = self.expression(first)?;
        // All that precedes the latest `||`, and that operator's position.
        let mut before = None;
        let mut shown = 0;
        while let Some(&operand) = rest.last() {
            shown = shown.max(self.operator_before_shown_operand());
            if self.at == shown {
                rest.pop();
            }
            let Some(Operator::Logical(op)) = operator(self.peek().kind) else {
                return Err(self.unexpected());
            };
            let position = self.take().start;
            let right = self.chain_operand(shown, operand)?;
            last = if op == LogicalOp::Or {
                before = Some((self.disjunction(before, last), position));
                right
            } else {
                self.add_expr(Expr::Logical { op, left: last, right }, position)
            };
        }
        Ok(self.disjunction(before, last))
    }

    fn disjunction(&mut self, left: Option<(ExprId, u32)>, right: ExprId) -> ExprId {
        left.map_or(right, |(left, position)| {
            self.add_expr(Expr::Logical { op: LogicalOp::Or, left, right }, position)
        })
    }

    fn sequence(&mut self, node: &Binary) -> Fallible<ExprId> {
        let start = self.position();
        let (mut pending, mut operands) = (vec![node.rhs(), node.lhs()], Vec::new());
        while let Some(operand) = pending.pop() {
            match operand {
                Expression::Binary(pair) if pair.op() == BoaOp::Comma => {
                    pending.extend([pair.rhs(), pair.lhs()]);
                }
                _ => {
                    if !operands.is_empty() {
                        self.expect(Kind::Comma)?;
                    }
                    operands.push(self.expression(operand)?);
                }
            }
        }
        let operands = self.list(operands);
        Ok(self.add_expr(Expr::Sequence(operands), start))
    }

    fn update(&mut self, node: &Update) -> Fallible<Expr> {
        let prefix = matches!(node.op(), UpdateOp::IncrementPre | UpdateOp::DecrementPre);
        let before = prefix.then(|| self.take());
        let usage = if prefix { TargetUse::Prefix } else { TargetUse::Postfix };
        let target = match node.target() {
            UpdateTarget::Identifier(_) => self.simple_target(None, usage)?,
            UpdateTarget::PropertyAccess(access) => self.simple_target(Some(access), usage)?,
        };
        let increment = before.unwrap_or_else(|| self.take()).kind == Kind::Increment;
        Ok(if self.is_call(target) {
            Expr::AssignToCall(target)
        } else {
            Expr::Update { increment, prefix, target }
        })
    }

    fn assignment(&mut self, node: &Assign) -> Fallible<ExprId> {
        let first = self.peek();
        let access = match node.lhs() {
            AssignTarget::Identifier(_) => None,
            AssignTarget::Access(access) => Some(access),
            AssignTarget::Pattern(pattern) => {
                let target = self.pattern(pattern, None)?;
                let position = self.expect(Kind::Assign)?;
                let value = self.expression(node.rhs())?;
                return Ok(self.add_expr(Expr::Assign { target, value }, position));
            }
        };
        let target = self.simple_target(access, TargetUse::Assignment)?;
        let is_plain = node.op() == AssignOp::Assign;
        let operator = operator(self.peek().operator);
        let position = self.expect(if is_plain { Kind::Assign } else { Kind::CompoundAssign })?;
        let value = self.expression(node.rhs())?;
        if !matches!(operator, Some(Operator::Binary(_))) {
            match self.scopes.arenas[target] {
                Expr::Identifier(_) if access.is_none() => {
                    self.name_function(value, PropertyKey::Named(first.name()));
                }
                _ => self.infer_name(value, target),
            }
        }
        let expr = match operator {
            Some(Operator::Logical(_)) if self.is_call(target) => {
                return Err(Error::syntax(TargetUse::Assignment.message(), first.start));
            }
            _ if self.is_call(target) => Expr::AssignToCall(target),
            Some(Operator::Binary(op)) => Expr::CompoundAssign { op, target, value },
            Some(Operator::Logical(op)) => Expr::LogicalAssign { op, target, value },
            None => Expr::Assign { target: self.target_pattern(target, first.start), value },
        };
        Ok(self.add_expr(expr, position))
    }
}
