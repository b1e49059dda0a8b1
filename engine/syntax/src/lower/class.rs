//! Classes. Fields and static blocks become the statements of two initialiser functions.

use super::function::Head;
use super::{Context, Lowerer, list};
use crate::resolve::Synthetic;
use crate::token::{Kind, Token};
use crate::*;
use boa_ast::Expression;
use boa_ast::function::{ClassElement, ClassFieldDefinition, ClassMethodDefinition};

/// An initialiser whose statements are still being gathered.
struct Initializer {
    context: Context,
    private_methods: Vec<StmtId>,
    fields: Vec<StmtId>,
}

#[derive(Default)]
struct ClassBody {
    is_derived: bool,
    constructor: Option<FunctionId>,
    members: Vec<ClassMember>,
    /// The instance's, then the static one.
    initializers: [Option<Initializer>; 2],
}

impl ClassBody {
    fn constructor_kind(&self) -> FunctionKind {
        if self.is_derived {
            FunctionKind::DerivedConstructor
        } else {
            FunctionKind::BaseConstructor
        }
    }
}

impl Lowerer<'_> {
    /// Only a default export has no name.
    pub(super) fn class_declaration(&mut self, heritage: Option<&Expression>) -> Fallible<StmtId> {
        let (start, identifier) = (self.position(), self.tokens[self.at + 1]);
        let class = self.class(heritage)?;
        let value = self.add_expr(Expr::Class(class), start);
        if identifier.kind != Kind::Name {
            return self.default_export(value, start);
        }
        let target = self.declare(identifier.name(), BindingKind::Class, identifier.start)?;
        self.initialize(target);
        let declarators = self.list([Declarator { target, value: Some(value) }]);
        Ok(self.add_stmt(Stmt::Declaration { kind: DeclarationKind::Let, declarators }, start))
    }

    pub(super) fn class(&mut self, heritage: Option<&Expression>) -> Fallible<ClassId> {
        let start = self.expect(Kind::Class)?;
        let outer = self.context;
        self.context.strict = true;
        let scope = self.enter(ScopeKind::Class);
        let name =
            if self.sees(Kind::Name) { Some(self.binding_identifier()?.name()) } else { None };
        let binding = name.map(|name| self.scopes.declare_once(name, BindingKind::ClassName).0);
        self.eat(Kind::Extends);
        let heritage = self.optional_expression(heritage)?;
        self.scopes.mark_class_body(scope);

        let has_fields = self.peek().has(Token::DECLARES);
        let fields =
            has_fields.then(|| self.scopes.synthetic(scope, Synthetic::InstanceInitializer));
        let mut body = ClassBody { is_derived: heritage.is_some(), ..ClassBody::default() };
        self.class_elements(&mut body)?;
        let constructor =
            body.constructor.unwrap_or_else(|| self.default_constructor(&body, start));
        self.scopes.arenas[constructor].name = name.unwrap_or(Name::EMPTY);
        self.scopes.arenas[constructor].range = start..self.end();
        let [instance_initializer, static_initializer] = body.initializers.map(|initializer| {
            let Initializer { context, private_methods, fields } = initializer?;
            let statements = self.list(private_methods.into_iter().chain(fields));
            self.context = context;
            self.finish_function(statements);
            Some(context.function)
        });
        let class = Class {
            scope,
            binding,
            heritage,
            constructor,
            default_constructor: body.constructor.is_none(),
            members: self.list(body.members),
            home_object: self.scopes.find_synthetic(scope, Synthetic::Home { is_static: false }),
            static_home_object: self
                .scopes
                .find_synthetic(scope, Synthetic::Home { is_static: true }),
            instance_initializer: instance_initializer.zip(fields),
            static_initializer,
        };
        self.scopes.leave();
        self.context = outer;
        Ok(self.scopes.arenas.add(class))
    }

    fn class_elements(&mut self, body: &mut ClassBody) -> Fallible<()> {
        self.expect(Kind::OpenBrace)?;
        while !self.eat(Kind::CloseBrace) {
            if self.eat(Kind::Semicolon) {
                continue;
            }
            self.next_items(&list::CLASS_MEMBERS, |this, element| match element {
                ClassElement::MethodDefinition(method) => this.class_method(method, body),
                ClassElement::FieldDefinition(field)
                | ClassElement::StaticFieldDefinition(field) => this.class_field(field, body),
                _ => this.static_block(body),
            })?;
        }
        Ok(())
    }

    fn default_constructor(&mut self, body: &ClassBody, start: u32) -> FunctionId {
        let outer = self.context;
        self.begin_function(Head::new(body.constructor_kind(), start), ScopeKind::Function, true);
        let call = body.is_derived.then(|| {
            let call = self.super_call(None);
            let call = self.add_expr(call, start);
            self.add_stmt(Stmt::Expression(call), start)
        });
        let statements = self.list(call);
        self.finish_function(statements);
        self.scopes.leave();
        std::mem::replace(&mut self.context, outer).function
    }

    /// Runs `lower` inside one of the class's initialisers, for the member at `start`.
    fn in_initializer(
        &mut self,
        body: &mut ClassBody,
        is_static: bool,
        start: u32,
        lower: impl FnOnce(&mut Self, &mut Initializer) -> Fallible<()>,
    ) -> Fallible<()> {
        let outer = (self.context, self.scopes.scope, self.uses_arguments);
        let initializer = body.initializers[usize::from(is_static)].get_or_insert_with(|| {
            let head = Head { is_static, ..Head::new(FunctionKind::Initializer, start) };
            self.begin_function(head, ScopeKind::Function, true);
            Initializer { context: self.context, private_methods: Vec::new(), fields: Vec::new() }
        });
        self.context = Context { first_label: self.labels.len(), ..initializer.context };
        self.scopes.scope = self.context.var_scope;
        lower(self, initializer)?;
        (self.context, self.scopes.scope, self.uses_arguments) = outer;
        Ok(())
    }

    /// Whether the key is `word`.
    fn is_key(&self, key: PropertyKey, word: &str) -> bool {
        matches!(key, PropertyKey::Named(name) if self.scopes.names.is(name, word))
    }

    fn check_static_key(&self, key: PropertyKey, is_static: bool, position: u32) -> Fallible<()> {
        if is_static && self.is_key(key, "prototype") {
            let message = "Classes may not have a static property named 'prototype'";
            return Err(Error::syntax(message, position));
        }
        Ok(())
    }

    fn class_method(&mut self, node: &ClassMethodDefinition, body: &mut ClassBody) -> Fallible<()> {
        let mut head = self.method_head();
        if self.sees(Kind::PrivateName) {
            return self.private_method(head, node, body);
        }
        let position = self.position();
        head.key = self.property_key()?;
        let Head { key, is_static, .. } = head;
        self.check_static_key(key, is_static, position)?;
        if is_static || !self.is_key(key, "constructor") {
            let function = self.function(head, node.parameters(), node.body())?;
            body.members.push(ClassMember::Method { key, function, is_static });
        } else if head.kind != FunctionKind::Method || head.is_async || head.is_generator {
            let message = "Class constructor may not be an accessor, async or a generator";
            return Err(Error::syntax(message, position));
        } else if body.constructor.is_some() {
            return Err(Error::syntax("A class may only have one constructor", position));
        } else {
            head.kind = body.constructor_kind();
            body.constructor = Some(self.function(head, node.parameters(), node.body())?);
        }
        Ok(())
    }

    fn private_method(
        &mut self,
        head: Head,
        node: &ClassMethodDefinition,
        body: &mut ClassBody,
    ) -> Fallible<()> {
        let token = self.take();
        let label = self.scopes.names.latin1(b"<private method>");
        let binding = self.scopes.add_binding(self.scopes.scope, label, BindingKind::PrivateMethod);
        self.scopes.capture(binding);
        let kind = match head.kind {
            FunctionKind::Getter => PrivateKind::Accessor { getter: Some(binding), setter: None },
            FunctionKind::Setter => PrivateKind::Accessor { getter: None, setter: Some(binding) },
            _ => PrivateKind::Method(binding),
        };
        if let Some(name) =
            self.declare_private(token, Private { kind, is_static: head.is_static })?
        {
            self.in_initializer(body, head.is_static, head.start, |this, initializer| {
                let add = Stmt::AddPrivateMethod(this.scopes.reference_to(name));
                initializer.private_methods.push(this.add_stmt(add, token.start));
                Ok(())
            })?;
        }
        let head = Head { key: PropertyKey::Named(token.name()), ..head };
        let function = self.function(head, node.parameters(), node.body())?;
        body.members.push(ClassMember::PrivateMethod { function, binding });
        Ok(())
    }

    /// Gives the name's binding, or `None` if this completes an accessor pair.
    fn declare_private(&mut self, token: Token, private: Private) -> Fallible<Option<BindingId>> {
        use PrivateKind::Accessor;
        if self.scopes.names.is(token.name(), "#constructor") {
            return Err(Error::syntax(
                "Classes may not have a field named '#constructor'",
                token.start,
            ));
        }
        let id = self.scopes.arenas.add(private);
        let (binding, is_new) =
            self.scopes.declare_once(token.name(), BindingKind::PrivateName(id));
        self.scopes.capture(binding);
        if is_new {
            return Ok(Some(binding));
        }
        if let BindingKind::PrivateName(first) = self.scopes.arenas[binding].kind
            && let first = &mut self.scopes.arenas[first]
            && first.is_static == private.is_static
            && let (Accessor { getter, setter: None }, Accessor { getter: None, setter })
            | (Accessor { getter: None, setter }, Accessor { getter, setter: None }) =
                (first.kind, private.kind)
        {
            first.kind = Accessor { getter, setter };
            return Ok(None);
        }
        Err(self.scopes.redeclared(token.name(), token.start))
    }

    fn class_field(&mut self, node: &ClassFieldDefinition, body: &mut ClassBody) -> Fallible<()> {
        let (start, is_static) = (self.position(), self.eat(Kind::Static));
        let token = self.peek();
        let (key, mut holder) = if self.eat(Kind::PrivateName) {
            let binding =
                self.declare_private(token, Private { kind: PrivateKind::Field, is_static })?;
            (PropertyKey::Named(token.name()), binding)
        } else {
            (self.property_key()?, None)
        };
        self.check_static_key(key, is_static, token.start)?;
        if self.is_key(key, "constructor") {
            return Err(Error::syntax(
                "Classes may not have a field named 'constructor'",
                token.start,
            ));
        }
        if let PropertyKey::Computed(key) = key {
            let label = self.scopes.names.latin1(b"<key>");
            let binding = self.scopes.add_binding(self.scopes.scope, label, BindingKind::FieldKey);
            body.members.push(ClassMember::FieldKey { key, binding });
            holder = Some(binding);
        }
        self.in_initializer(body, is_static, start, |this, initializer| {
            let field = match (key, holder.map(|binding| this.scopes.reference_to(binding))) {
                (PropertyKey::Named(name), None) => FieldKey::Named(name),
                (PropertyKey::Named(_), Some(name)) => FieldKey::Private(name),
                (PropertyKey::Computed(_), key) => {
                    FieldKey::Computed(key.ok_or_else(|| this.unexpected())?)
                }
            };
            this.eat(Kind::Assign);
            let value = this.optional_expression(node.initializer())?;
            value.inspect(|&value| this.name_function(value, key));
            initializer
                .fields
                .push(this.add_stmt(Stmt::DefineField { key: field, value }, token.start));
            Ok(())
        })
    }

    fn static_block(&mut self, body: &mut ClassBody) -> Fallible<()> {
        let start = self.expect(Kind::Static)?;
        self.in_initializer(body, true, start, |this, initializer| {
            let scope = this.enter(ScopeKind::StaticBlock);
            this.context.var_scope = scope;
            this.context.reserves_await = true;
            let block = Stmt::Block { scope: Some(scope), body: this.braced_statements()? };
            initializer.fields.push(this.add_stmt(block, start));
            Ok(())
        })
    }
}
