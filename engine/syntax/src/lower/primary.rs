//! Literals, identifiers and the other primary expressions.

use super::explain::SHORTHAND_INITIALIZER;
use super::function::Head;
use super::{Items, Lowerer, list};
use crate::literal::{self, Number};
use crate::resolve::{Access, Synthetic};
use crate::scan::invalid_token;
use crate::token::{Kind, Token};
use crate::*;
use boa_ast::Expression;
use boa_ast::expression::literal::{ObjectLiteral, PropertyDefinition};

impl Lowerer<'_> {
    /// What an outline shows as an identifier: one token, and the links after it that were left out.
    pub(super) fn atom(&mut self) -> Fallible<ExprId> {
        self.poll()?;
        let token = self.take();
        let expr = match token.kind {
            Kind::Name => Expr::Identifier(self.identifier_reference(token)?),
            Kind::This => Expr::This(self.receiver_reference(Synthetic::This)),
            Kind::Null => Expr::Null,
            Kind::True | Kind::False => Expr::Boolean(token.kind == Kind::True),
            Kind::Number => self.number(token)?,
            Kind::String => Expr::String(self.string(token)?),
            Kind::RegExp => self.regexp(token)?,
            Kind::Super => {
                return Err(Error::syntax("'super' keyword unexpected here", token.start));
            }
            _ => return Err(self.refuse(self.at - 1)),
        };
        let atom = self.add_expr(expr, token.start);
        self.further_links(atom)
    }

    pub(super) fn identifier_reference(&mut self, token: Token) -> Fallible<ReferenceId> {
        self.check_identifier(token)?;
        if self.scopes.names.word(token.name()) == Kind::Arguments {
            if self.context.receiver.kind == FunctionKind::Initializer {
                let message =
                    "'arguments' is not allowed in a class field initializer or static block";
                return Err(Error::syntax(message, token.start));
            }
            self.uses_arguments = true;
        }
        Ok(self.scopes.reference(token.name(), Access::Read))
    }

    pub(super) fn receiver_reference(&mut self, which: Synthetic) -> ReferenceId {
        let binding = self.scopes.synthetic(self.context.receiver.scope, which);
        self.scopes.reference_to(binding)
    }

    fn number(&mut self, token: Token) -> Fallible<Expr> {
        let spelling = &self.bytes[token.start as usize..token.end as usize];
        if literal::has_leading_zero(spelling) {
            self.sloppy_only(
                "Numbers with a leading zero are not allowed in strict mode",
                token.start,
            )?;
        }
        if spelling.len() > MAX_DECIMAL_DIGITS && !spelling[1].is_ascii_alphabetic() {
            let message = format!("A decimal number has more than {MAX_DECIMAL_DIGITS} digits");
            return Err(Box::new(Error::new(ErrorKind::TooLarge, message, token.start)));
        }
        match literal::number(spelling) {
            Some(Number::Double(value)) => Ok(Expr::Number(value)),
            Some(Number::BigInt(digits)) => {
                Ok(Expr::BigInt(self.scopes.names.latin1(digits.as_bytes())))
            }
            None => Err(invalid_token(token.start as usize)),
        }
    }

    pub(super) fn string(&mut self, token: Token) -> Fallible<Name> {
        if !token.has(Token::ESCAPED) {
            return Ok(self.scopes.names.slice(self.text, token.start + 1, token.end - 1));
        }
        let (value, is_legacy) =
            literal::cook(self.text, token.start + 1..token.end - 1, self.interrupt)?
                .ok_or_else(|| Error::syntax("Invalid escape sequence in string", token.start))?;
        if is_legacy {
            self.sloppy_only(
                "Octal escapes, \\8 and \\9 are not allowed in strict mode",
                token.start,
            )?;
        }
        Ok(self.scopes.names.intern(value))
    }

    fn regexp(&mut self, token: Token) -> Fallible<Expr> {
        let names = &mut self.scopes.names;
        let pattern = names.slice(self.text, token.start + 1, token.data - 1);
        let flags = names.slice(self.text, token.data, token.end);
        let parsed_flags = cairn_regexp::Flags::parse(names.text(flags).units())
            .ok_or_else(|| Error::syntax("Invalid regular expression flags", token.data))?;
        let units: Vec<u16> = names.text(pattern).units().collect();
        cairn_regexp::validate_until(&units, parsed_flags, &|| self.interrupt.is_due()).map_err(
            |fault| {
                if fault == cairn_regexp::SyntaxError::Stopped {
                    return Error::stopped(token.start);
                }
                let literal = self.text.slice(token.start..token.end);
                Error::syntax(
                    format!("Invalid regular expression: {literal}: {fault}"),
                    token.start,
                )
            },
        )?;
        Ok(Expr::RegExp { pattern, flags })
    }

    fn template_string(&mut self, token: Token) -> Fallible<TemplateString> {
        let delimiter = match token.kind {
            Kind::Template | Kind::TemplateTail => "`",
            Kind::TemplateHead | Kind::TemplateMiddle => "${",
            _ => return Err(self.refuse(self.at - 1)),
        };
        if token.start == token.end {
            return Err(self.refuse(self.at - 1));
        }
        let (start, end) = (token.start + 1, token.end - delimiter.len() as u32);
        let names = &mut self.scopes.names;
        if !token.has(Token::ESCAPED) {
            let raw = names.slice(self.text, start, end);
            return Ok(TemplateString { cooked: Some(raw), raw });
        }
        let cooked = literal::cook(self.text, start..end, self.interrupt)?
            .filter(|(_, is_legacy)| !is_legacy);
        let cooked = cooked.map(|(text, _)| names.intern(text));
        Ok(TemplateString {
            cooked,
            raw: names.intern(literal::raw(self.text, start..end, self.interrupt)?),
        })
    }

    /// The substitution after a template's string, unless that is its last. The current outline has `shown` them, unless the
    /// template's `head` is [`Token::SPLIT`].
    fn substitution<'e>(
        &mut self,
        head: Token,
        shown: &mut impl Iterator<Item = &'e Expression>,
    ) -> Fallible<Option<ExprId>> {
        if !head.has(Token::SPLIT) {
            self.optional_expression(shown.next())
        } else if self.at <= head.partner() {
            self.next_expression().map(Some)
        } else {
            Ok(None)
        }
    }

    pub(super) fn template<'e>(
        &mut self,
        mut shown: impl Iterator<Item = &'e Expression>,
    ) -> Fallible<Expr> {
        let (head, mut parts) = (self.peek(), Vec::new());
        loop {
            let token = self.take();
            match self.template_string(token)?.cooked {
                None => {
                    return Err(Error::syntax("Invalid escape sequence in template", token.start));
                }
                Some(Name::EMPTY) => {}
                Some(text) => parts.push(self.add_expr(Expr::String(text), token.start)),
            }
            match self.substitution(head, &mut shown)? {
                Some(value) => parts.push(value),
                None => return Ok(Expr::Template(self.list(parts))),
            }
        }
    }

    pub(super) fn tagged_template(&mut self, tag: ExprId, shown: &[Expression]) -> Fallible<Expr> {
        let (head, mut shown) = (self.take(), shown.iter());
        let (mut strings, mut operands) = (vec![self.template_string(head)?], vec![tag]);
        while let Some(value) = self.substitution(head, &mut shown)? {
            operands.push(value);
            let token = self.take();
            strings.push(self.template_string(token)?);
        }
        let template = Template { strings: self.list(strings) };
        let template = self.scopes.arenas.add(template);
        Ok(Expr::TaggedTemplate { operands: self.list(operands), template })
    }

    pub(super) fn array(&mut self, items: &[Option<Expression>]) -> Fallible<Expr> {
        let mut lowered = Items::new();
        self.bracketed_items(Kind::OpenBracket, items, &list::ARRAY_ITEMS, |this, item| {
            lowered.push(match item {
                Some(item) => this.expression(item)?,
                None => this.add_expr(Expr::Hole, this.position()),
            });
            this.comma_or(Kind::CloseBracket)
        })?;
        Ok(Expr::Array(self.list(lowered)))
    }

    pub(super) fn property_key(&mut self) -> Fallible<PropertyKey> {
        match self.peek().kind {
            Kind::Name => Ok(PropertyKey::Named(self.take().name())),
            Kind::Number => Ok(PropertyKey::Computed(self.atom()?)),
            Kind::String => {
                let token = self.take();
                Ok(PropertyKey::Named(self.string(token)?))
            }
            _ => {
                self.expect(Kind::OpenKey)?;
                let key = self.next_operand()?;
                self.expect(Kind::CloseBracket)?;
                Ok(PropertyKey::Computed(key))
            }
        }
    }

    pub(super) fn object(&mut self, literal: &ObjectLiteral) -> Fallible<Expr> {
        let scope = self.peek().has(Token::DECLARES).then(|| self.enter(ScopeKind::ObjectLiteral));
        let shown = literal.properties();
        let (mut properties, mut has_prototype) = (Items::new(), false);
        self.bracketed_items(Kind::OpenBrace, shown, &list::PROPERTIES, |this, property| {
            let position = this.position();
            let property = this.property(property)?;
            if matches!(property, Property::Prototype(_))
                && std::mem::replace(&mut has_prototype, true)
            {
                let message = "Duplicate __proto__ fields are not allowed in object literals";
                return Err(Error::syntax(message, position));
            }
            properties.push(property);
            this.comma_or(Kind::CloseBrace)
        })?;
        let properties = self.list(properties);
        self.leave(scope);
        Ok(Expr::Object { properties, scope })
    }

    fn property(&mut self, property: &PropertyDefinition) -> Fallible<Property> {
        match property {
            PropertyDefinition::IdentifierReference(_) if self.sees(Kind::Name) => {
                let key = PropertyKey::Named(self.peek().name());
                Ok(Property::Value { key, value: self.atom()? })
            }
            PropertyDefinition::Property(_, value) => {
                let key = self.property_key()?;
                self.expect(Kind::Colon)?;
                let value = self.expression(value)?;
                if matches!(key, PropertyKey::Named(name) if self.scopes.names.is(name, "__proto__"))
                {
                    return Ok(Property::Prototype(value));
                }
                self.name_function(value, key);
                Ok(Property::Value { key, value })
            }
            PropertyDefinition::MethodDefinition(method) => {
                let head = self.method_head();
                let key = self.property_key()?;
                let head = Head { key, ..head };
                let function = self.function(head, method.parameters(), method.body())?;
                Ok(Property::Method { key, function })
            }
            PropertyDefinition::SpreadObject(source) => {
                self.expect(Kind::Ellipsis)?;
                Ok(Property::Spread(self.expression(source)?))
            }
            PropertyDefinition::CoverInitializedName(..) => {
                Err(Error::syntax(SHORTHAND_INITIALIZER, self.tokens[self.at + 1].start))
            }
            PropertyDefinition::IdentifierReference(_) => {
                self.property_key()?;
                Err(self.unexpected())
            }
        }
    }
}
