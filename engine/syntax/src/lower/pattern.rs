//! What is bound or assigned to.

use super::{Lowerer, list};
use crate::resolve::Access;
use crate::token::Kind;
use crate::*;
use boa_ast::Expression;
use boa_ast::declaration::Binding as BoaBinding;
use boa_ast::expression::access::PropertyAccess;
use boa_ast::pattern::{ArrayPatternElement, ObjectPatternElement, Pattern as BoaPattern};

/// The three things that an element of a pattern can store to.
#[derive(Clone, Copy)]
pub(super) enum Target<'a> {
    Identifier,
    Access(&'a PropertyAccess),
    Pattern(&'a BoaPattern),
}

impl<'a> From<&'a BoaBinding> for Target<'a> {
    fn from(binding: &'a BoaBinding) -> Target<'a> {
        match binding {
            BoaBinding::Identifier(_) => Target::Identifier,
            BoaBinding::Pattern(pattern) => Target::Pattern(pattern),
        }
    }
}

/// What a pattern declares its names as. `None` in an assignment.
type Declares = Option<BindingKind>;

/// What stores to a target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TargetUse {
    Assignment,
    Prefix,
    Postfix,
    Loop,
    Pattern,
}

impl TargetUse {
    /// What to say of something that it cannot store to.
    pub fn message(self) -> &'static str {
        match self {
            TargetUse::Assignment => "Invalid left-hand side in assignment",
            TargetUse::Prefix => "Invalid left-hand side expression in prefix operation",
            TargetUse::Postfix => "Invalid left-hand side expression in postfix operation",
            TargetUse::Loop => "Invalid left-hand side in for-loop",
            TargetUse::Pattern => "Invalid destructuring assignment target",
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn is_call(&self, expr: ExprId) -> bool {
        matches!(self.scopes.arenas[expr], Expr::Call { .. } | Expr::Eval { .. })
    }

    /// An identifier or a member or, in sloppy code and outside a pattern, a call.
    pub(super) fn simple_target(
        &mut self,
        access: Option<&PropertyAccess>,
        usage: TargetUse,
    ) -> Fallible<ExprId> {
        let position = self.position();
        let target = match access {
            Some(access) => self.access(access)?,
            None => self.atom()?,
        };
        match self.scopes.arenas[target] {
            Expr::Identifier(reference) => {
                self.check_assignable(self.scopes.arenas[reference].name, position)?;
                self.scopes.set_access(reference, Access::Write);
            }
            Expr::Member { .. } | Expr::Index { .. } => self.expose_object(target),
            Expr::PrivateMember { .. } | Expr::SuperMember { .. } => {}
            _ if usage != TargetUse::Pattern && !self.context.strict && self.is_call(target) => {}
            _ => return Err(Error::syntax(usage.message(), position)),
        }
        Ok(target)
    }

    /// The pattern for what [`Self::simple_target`] gave.
    pub(super) fn target_pattern(&mut self, target: ExprId, position: u32) -> PatternId {
        let pattern = match self.scopes.arenas[target] {
            Expr::Identifier(reference) => Pattern::Identifier(reference),
            _ if self.is_call(target) => Pattern::Call(target),
            _ => Pattern::Member(target),
        };
        self.add_pattern(pattern, position)
    }

    pub(super) fn target(&mut self, target: Target<'_>, declares: Declares) -> Fallible<PatternId> {
        let position = self.position();
        let access = match (target, declares) {
            (Target::Pattern(pattern), _) => return self.pattern(pattern, declares),
            (Target::Identifier, Some(kind)) => {
                let token = self.binding_identifier()?;
                return self.declare(token.name(), kind, position);
            }
            (Target::Access(_), Some(_)) => {
                return Err(Error::syntax(TargetUse::Pattern.message(), position));
            }
            (Target::Identifier, None) => None,
            (Target::Access(access), None) => Some(access),
        };
        let target = self.simple_target(access, TargetUse::Pattern)?;
        Ok(self.target_pattern(target, position))
    }

    /// Declares a name, and gives the pattern that initialises it.
    pub(super) fn declare(
        &mut self,
        name: Name,
        kind: BindingKind,
        position: u32,
    ) -> Fallible<PatternId> {
        use BindingKind::*;
        let binding = match kind {
            Var => self.scopes.declare_var(name, position).map(|_| None)?,
            Parameter => Some(self.declare_parameter(name, position)?),
            Let | Const | Using if self.scopes.names.word(name) == Kind::Let => {
                return Err(Error::syntax("let is disallowed as a lexically bound name", position));
            }
            _ => self.scopes.declare_lexical(name, kind, position)?,
        };
        let reference = match binding {
            Some(binding) => self.scopes.reference_to(binding),
            None => self.scopes.reference(name, Access::Write),
        };
        Ok(self.add_pattern(Pattern::Identifier(reference), position))
    }

    /// The identifiers in a pattern, in source order.
    pub(super) fn bound_names(&self, pattern: PatternId) -> Vec<(ReferenceId, PatternId)> {
        let arenas = &self.scopes.arenas;
        let (mut pending, mut names) = (vec![pattern], Vec::new());
        while let Some(pattern) = pending.pop() {
            match arenas[pattern] {
                Pattern::Identifier(reference) => names.push((reference, pattern)),
                Pattern::Array { elements, rest } => {
                    let targets = arenas[elements].iter().flatten().map(|element| element.target);
                    pending.extend(targets.chain(rest).rev());
                }
                Pattern::Object { properties, rest } => {
                    let targets = arenas[properties].iter().map(|property| property.element.target);
                    pending.extend(targets.chain(rest).rev());
                }
                Pattern::Member(_) | Pattern::Call(_) => {}
            }
        }
        names
    }

    /// Marks the names that a pattern binds as initialised from here on.
    pub(super) fn initialize(&mut self, pattern: PatternId) {
        match self.scopes.arenas[pattern] {
            Pattern::Identifier(reference) => {
                if let Some(binding) = self.scopes.arenas[reference].binding {
                    self.scopes.mark_initialized(binding);
                }
            }
            _ => self.bound_names(pattern).into_iter().for_each(|(_, name)| self.initialize(name)),
        }
    }

    /// A target, and the `= value` after it.
    pub(super) fn element(
        &mut self,
        target: Target<'_>,
        default: Option<&Expression>,
        declares: Declares,
    ) -> Fallible<Element> {
        let first = self.peek();
        let lowered = self.target(target, declares)?;
        let Some(default) = default else { return Ok(Element { target: lowered, default: None }) };
        self.expect(Kind::Assign)?;
        let default = self.expression(default)?;
        if first.kind == Kind::Name && matches!(self.scopes.arenas[lowered], Pattern::Identifier(_))
        {
            self.name_function(default, PropertyKey::Named(first.name()));
        }
        Ok(Element { target: lowered, default: Some(default) })
    }

    /// `...target`, which nothing may follow.
    pub(super) fn rest(&mut self, target: Target<'_>, declares: Declares) -> Fallible<PatternId> {
        self.expect(Kind::Ellipsis)?;
        let rest = self.target(target, declares)?;
        if self.sees(Kind::Comma) {
            return Err(Error::syntax("Rest element must be last element", self.position()));
        }
        Ok(rest)
    }

    pub(super) fn pattern(&mut self, node: &BoaPattern, declares: Declares) -> Fallible<PatternId> {
        let position = self.position();
        let pattern = self.nested(|this| match node {
            BoaPattern::Array(array) => this.array_pattern(array.bindings(), declares),
            BoaPattern::Object(object) => this.object_pattern(object.bindings(), declares),
        })?;
        Ok(self.add_pattern(pattern, position))
    }

    fn array_pattern(
        &mut self,
        items: &[ArrayPatternElement],
        declares: Declares,
    ) -> Fallible<Pattern> {
        use ArrayPatternElement as Item;
        let (mut elements, mut rest) = (Vec::new(), None);
        let form = list::array_pattern_items(declares.is_some());
        self.bracketed_items(Kind::OpenBracket, items, &form, |this, item| {
            let (target, default) = match item {
                Item::Elision => {
                    this.expect(Kind::Comma)?;
                    elements.push(None);
                    return Ok(());
                }
                Item::SingleName { default_init, .. } => (Target::Identifier, default_init),
                Item::PropertyAccess { access, default_init, .. } => {
                    (Target::Access(access), default_init)
                }
                Item::Pattern { pattern, default_init } => (Target::Pattern(pattern), default_init),
                Item::SingleNameRest { .. } => (Target::Identifier, &None),
                Item::PropertyAccessRest { access } => (Target::Access(access), &None),
                Item::PatternRest { pattern } => (Target::Pattern(pattern), &None),
            };
            if this.sees(Kind::Ellipsis) {
                rest = Some(this.rest(target, declares)?);
            } else {
                elements.push(Some(this.element(target, default.as_ref(), declares)?));
                this.comma_or(Kind::CloseBracket)?;
            }
            Ok(())
        })?;
        Ok(Pattern::Array { elements: self.list(elements), rest })
    }

    fn object_pattern(
        &mut self,
        items: &[ObjectPatternElement],
        declares: Declares,
    ) -> Fallible<Pattern> {
        use ObjectPatternElement as Item;
        let (mut properties, mut rest) = (Vec::new(), None);
        let form = list::object_pattern_items(declares.is_some());
        self.bracketed_items(Kind::OpenBrace, items, &form, |this, item| {
            let (target, default) = match item {
                Item::SingleName { default_init, .. } => (Target::Identifier, default_init),
                Item::AssignmentPropertyAccess { access, default_init, .. } => {
                    (Target::Access(access), default_init)
                }
                Item::Pattern { pattern, default_init, .. } => {
                    (Target::Pattern(pattern), default_init)
                }
                Item::RestProperty { .. } => {
                    rest = Some(this.rest(Target::Identifier, declares)?);
                    return Ok(());
                }
                Item::AssignmentRestPropertyAccess { access } => {
                    rest = Some(this.rest(Target::Access(access), declares)?);
                    return Ok(());
                }
            };
            let key = if this.sees(Kind::Name) && this.ahead(1) != Kind::Colon {
                PropertyKey::Named(this.peek().name())
            } else {
                let key = this.property_key()?;
                this.expect(Kind::Colon)?;
                key
            };
            let element = this.element(target, default.as_ref(), declares)?;
            properties.push(PatternProperty { key, element });
            this.comma_or(Kind::CloseBrace)
        })?;
        Ok(Pattern::Object { properties: self.list(properties), rest })
    }
}
