//! Lists whose items get an outline each, so that `boa_parser`'s tree stays small however long the list is.

use super::{Items, Lowerer};
use crate::outline::Parsed;
use crate::outline::rules::wrappers::Wrapper;
use crate::token::{Kind, Token};
use crate::*;
use boa_ast::declaration::{Binding as BoaBinding, Variable};
use boa_ast::expression::literal::PropertyDefinition;
use boa_ast::expression::operator::assign::AssignTarget;
use boa_ast::function::ClassElement;
use boa_ast::pattern::{ArrayPatternElement, ObjectPatternElement, Pattern as BoaPattern};
use boa_ast::{Expression, Statement};

/// How to make a statement of some items of a list, and find them again in its tree.
pub(super) struct Form<S> {
    wrapper: Wrapper,
    items: fn(&Statement) -> Option<&[S]>,
}

pub(super) const DECLARATORS: Form<Variable> =
    Form { wrapper: Wrapper::Declarator, items: variables };

pub(super) const ARGUMENTS: Form<Expression> = Form {
    wrapper: Wrapper::Argument,
    items: |statement| match statement {
        Statement::Expression(Expression::Call(call)) => Some(call.args()),
        _ => None,
    },
};

pub(super) const ARRAY_ITEMS: Form<Option<Expression>> = Form {
    wrapper: Wrapper::ArrayItem,
    items: |statement| match statement {
        Statement::Expression(Expression::ArrayLiteral(array)) => Some(array.as_ref()),
        _ => None,
    },
};

pub(super) const PROPERTIES: Form<PropertyDefinition> = Form {
    wrapper: Wrapper::Property,
    items: |statement| match assigned_value(statement)? {
        Expression::ObjectLiteral(object) => Some(object.properties()),
        _ => None,
    },
};

pub(super) const CLASS_MEMBERS: Form<ClassElement> = Form {
    wrapper: Wrapper::ClassMember,
    items: |statement| match assigned_value(statement)? {
        Expression::ClassExpression(class) => Some(class.elements()),
        _ => None,
    },
};

pub(super) fn array_pattern_items(declares: bool) -> Form<ArrayPatternElement> {
    Form {
        wrapper: if declares { Wrapper::DeclaredItem } else { Wrapper::AssignedItem },
        items: |statement| match pattern(statement)? {
            BoaPattern::Array(array) => Some(array.bindings()),
            BoaPattern::Object(_) => None,
        },
    }
}

pub(super) fn object_pattern_items(declares: bool) -> Form<ObjectPatternElement> {
    Form {
        wrapper: if declares { Wrapper::DeclaredProperty } else { Wrapper::AssignedProperty },
        items: |statement| match pattern(statement)? {
            BoaPattern::Object(object) => Some(object.bindings()),
            BoaPattern::Array(_) => None,
        },
    }
}

fn assigned_value(statement: &Statement) -> Option<&Expression> {
    let Statement::Expression(Expression::Assign(assign)) = statement else { return None };
    Some(assign.rhs())
}

fn variables(statement: &Statement) -> Option<&[Variable]> {
    let Statement::Var(variables) = statement else { return None };
    Some(variables.0.as_ref())
}

/// The pattern in `var PATTERN = _`, `PATTERN = _` or `_ = PATTERN = _`.
fn pattern(statement: &Statement) -> Option<&BoaPattern> {
    let Statement::Expression(Expression::Assign(assign)) = statement else {
        let BoaBinding::Pattern(pattern) = variables(statement)?.first()?.binding() else {
            return None;
        };
        return Some(pattern);
    };
    let assign = if let Expression::Assign(inner) = assign.rhs() { inner } else { assign };
    let AssignTarget::Pattern(pattern) = assign.lhs() else { return None };
    Some(pattern)
}

impl Lowerer<'_> {
    /// Lowers the items that the next outline holds, which is nearly always one.
    pub(super) fn next_items<S>(
        &mut self,
        form: &Form<S>,
        mut lower: impl FnMut(&mut Self, &S) -> Fallible<()>,
    ) -> Fallible<()> {
        let parsed = self.outline(form.wrapper)?;
        match (form.items)(self.wrapped(&parsed)?) {
            Some(items @ [_, ..]) => items.iter().try_for_each(|item| lower(self, item)),
            _ => Err(self.unexpected()),
        }
    }

    /// Takes a bracketed list. `shown` are its items in the current outline; if it is [`Token::SPLIT`], there are none.
    /// `lower` takes an item and any comma after it.
    pub(super) fn bracketed_items<S>(
        &mut self,
        opener: Kind,
        shown: &[S],
        form: &Form<S>,
        mut lower: impl FnMut(&mut Self, &S) -> Fallible<()>,
    ) -> Fallible<()> {
        let token = self.peek();
        self.expect(opener)?;
        shown.iter().try_for_each(|item| lower(self, item))?;
        while token.has(Token::SPLIT) && self.at < token.partner() {
            self.next_items(form, &mut lower)?;
        }
        if self.skip_if(self.at == token.partner()) { Ok(()) } else { Err(self.unexpected()) }
    }

    /// Takes the comma after an item, unless the list ends. `boa_parser` does not insist on it in patterns.
    pub(super) fn comma_or(&mut self, closer: Kind) -> Fallible<()> {
        if self.sees(closer) || self.eat(Kind::Comma) { Ok(()) } else { Err(self.unexpected()) }
    }

    /// The AssignmentExpression that starts at the next token.
    pub(super) fn next_operand(&mut self) -> Fallible<ExprId> {
        let parsed = self.outline(Wrapper::Operand)?;
        self.expression(self.wrapped_expression(&parsed)?)
    }

    /// The Expression that starts at the next token.
    pub(super) fn next_expression(&mut self) -> Fallible<ExprId> {
        let start = self.position();
        let first = self.next_operand()?;
        self.rest_of_sequence(first, start)
    }

    /// The expression in an outline wrapped as an [`Wrapper::Operand`].
    pub(super) fn wrapped_expression<'p>(&self, parsed: &'p Parsed) -> Fallible<&'p Expression> {
        assigned_value(self.wrapped(parsed)?).ok_or_else(|| self.unexpected())
    }

    /// An outline ends at a comma outside brackets. This takes the rest of the sequence, if `first` begins one.
    pub(super) fn rest_of_sequence(&mut self, first: ExprId, start: u32) -> Fallible<ExprId> {
        if !self.sees(Kind::Comma) {
            return Ok(first);
        }
        let mut operands = Items::from_slice(&[first]);
        while self.eat(Kind::Comma) {
            operands.push(self.next_operand()?);
        }
        let operands = self.list(operands);
        Ok(self.add_expr(Expr::Sequence(operands), start))
    }
}
