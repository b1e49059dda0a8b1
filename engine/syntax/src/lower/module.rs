//! Imports and exports. Their clauses are flat, and are read straight from the tokens: `boa_parser` would take them
//! only as part of a whole module, and then run its quadratic scope analysis.

use super::Lowerer;
use crate::outline::rules::wrappers::Wrapper;
use crate::token::{Kind, Token};
use crate::*;
use boa_ast::Expression;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(super) struct ModuleBuilder {
    module: Module,
    /// Indices by specifier and sorted attributes.
    requests: FxHashMap<(Name, Vec<u64>), u32>,
    exported: FxHashSet<Name>,
    /// The export name, the local name and its position.
    locals: Vec<(Name, Name, u32)>,
}

/// `name` or `name as alias`, in braces.
struct Specifier {
    /// The index of the first name's token.
    first: usize,
    name: Name,
    alias: Name,
    alias_token: Token,
}

impl Lowerer<'_> {
    fn builder(&mut self) -> &mut ModuleBuilder {
        self.module.get_or_insert_default()
    }

    pub(super) fn module_items(&mut self) -> Fallible<List<StmtId>> {
        let mut body = super::Items::new();
        while !self.sees(Kind::End) {
            if self.eat(Kind::Import) {
                self.import()?;
            } else if self.eat(Kind::Export) {
                body.extend(self.export()?);
            } else {
                self.next_statements(&mut body)?;
            }
        }
        Ok(self.list(body))
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.skip_if(self.spells(self.peek(), word))
    }

    fn expect_word(&mut self, word: &str) -> Fallible<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn end_clause(&mut self) -> Fallible<()> {
        let ends =
            self.eat(Kind::Semicolon) || self.sees(Kind::End) || self.peek().has(Token::NEWLINE);
        if ends { Ok(()) } else { Err(self.unexpected()) }
    }

    fn string_literal(&mut self) -> Fallible<Name> {
        let token = self.peek();
        self.expect(Kind::String)?;
        self.string(token)
    }

    /// Any word, or a string.
    fn export_name(&mut self) -> Fallible<Name> {
        let token = self.peek();
        if token.kind.is_word() {
            return Ok(self.take().name());
        }
        let name = self.string_literal()?;
        if char::decode_utf16(self.scopes.names.text(name).units()).any(|unit| unit.is_err()) {
            return Err(Error::syntax(
                "Invalid module export name: contains unpaired surrogate",
                token.start,
            ));
        }
        Ok(name)
    }

    /// Items between braces.
    fn braced<T>(&mut self, mut item: impl FnMut(&mut Self) -> Fallible<T>) -> Fallible<Vec<T>> {
        let mut items = Vec::new();
        self.expect(Kind::OpenBrace)?;
        while !self.eat(Kind::CloseBrace) {
            items.push(item(self)?);
            self.comma_or(Kind::CloseBrace)?;
        }
        Ok(items)
    }

    fn specifier(&mut self) -> Fallible<Specifier> {
        let first = self.at;
        let name = self.export_name()?;
        let alias = if self.eat_word("as") { self.export_name()? } else { name };
        Ok(Specifier { first, name, alias, alias_token: self.tokens[self.at - 1] })
    }

    /// The module's specifier, its attributes and the end of the statement.
    fn request(&mut self) -> Fallible<u32> {
        let position = self.position();
        let specifier = self.string_literal()?;
        let (mut attributes, mut keys) = (Vec::new(), FxHashSet::default());
        if self.eat(Kind::With) {
            attributes = self.braced(|this| {
                let token = this.peek();
                let key =
                    if token.kind.is_word() { this.take().name() } else { this.string_literal()? };
                if !keys.insert(key) {
                    let key = this.scopes.names.text(key);
                    return Err(Error::syntax(
                        format!("Duplicate import attribute '{key}'"),
                        token.start,
                    ));
                }
                this.expect(Kind::Colon)?;
                Ok((key, this.string_literal()?))
            })?;
        }
        self.end_clause()?;
        let key = |&(key, value): &(Name, Name)| (key.index() as u64) << 32 | value.index() as u64;
        let mut sorted: Vec<_> = attributes.iter().map(key).collect();
        sorted.sort_unstable();
        let ModuleBuilder { module, requests, .. } = self.builder();
        Ok(*requests.entry((specifier, sorted)).or_insert_with(|| {
            module.requests.push(ModuleRequest { specifier, attributes, position });
            module.requests.len() as u32 - 1
        }))
    }

    fn import(&mut self) -> Fallible<()> {
        // Each with its position and the token of its local name.
        let mut imports = Vec::new();
        if !self.sees(Kind::String) {
            let has_default = self.peek().kind.is_word();
            if has_default {
                let default = self.scopes.names.latin1(b"default");
                imports.push((ImportName::Named(default), self.position(), self.take()));
            }
            if !has_default || self.eat(Kind::Comma) {
                if self.eat(Kind::Star) {
                    self.expect_word("as")?;
                    imports.push((ImportName::Namespace, self.position(), self.take()));
                } else {
                    imports.extend(self.braced(Self::specifier)?.iter().map(|item| {
                        (
                            ImportName::Named(item.name),
                            self.tokens[item.first].start,
                            item.alias_token,
                        )
                    }));
                }
            }
            self.expect_word("from")?;
        }
        let request = self.request()?;
        for (import, position, local) in imports {
            if !local.kind.is_word() {
                return Err(Error::unexpected(local, self.text));
            }
            self.check_identifier(local)?;
            self.check_assignable(local.name(), local.start)?;
            let binding =
                self.scopes.declare_lexical(local.name(), BindingKind::Import, local.start)?;
            let entry = binding.map(|binding| ImportEntry { request, import, binding, position });
            self.builder().module.imports.extend(entry);
        }
        Ok(())
    }

    fn claim_export(&mut self, export: Name, position: u32) -> Fallible<()> {
        if self.builder().exported.insert(export) {
            return Ok(());
        }
        let name = self.scopes.names.text(export);
        Err(Error::syntax(format!("Duplicate export of '{name}'"), position))
    }

    fn export_local(&mut self, export: Name, local: Name, position: u32) -> Fallible<()> {
        self.builder().locals.push((export, local, position));
        self.claim_export(export, position)
    }

    fn export_indirect(&mut self, entry: IndirectExport) -> Fallible<()> {
        self.builder().module.indirect_exports.push(entry);
        self.claim_export(entry.export, entry.position)
    }

    fn export(&mut self) -> Fallible<Option<StmtId>> {
        use Kind::*;
        match self.peek().kind {
            Star => self.export_star().map(|()| None),
            OpenBrace => self.export_list().map(|()| None),
            Default => self.export_default().map(Some),
            Var | Let | Const | Class | Function | Async => self.export_declaration().map(Some),
            _ => Err(self.unexpected()),
        }
    }

    fn export_star(&mut self) -> Fallible<()> {
        let position = self.take().start;
        let export = if self.eat_word("as") { Some(self.export_name()?) } else { None };
        self.expect_word("from")?;
        let request = self.request()?;
        let Some(export) = export else {
            self.builder().module.star_exports.push(request);
            return Ok(());
        };
        self.export_indirect(IndirectExport {
            export,
            request,
            import: ImportName::Namespace,
            position,
        })
    }

    fn export_list(&mut self) -> Fallible<()> {
        let specifiers = self.braced(Self::specifier)?;
        let request = if self.eat_word("from") {
            Some(self.request()?)
        } else {
            self.end_clause().map(|()| None)?
        };
        for Specifier { first, name, alias: export, .. } in specifiers {
            let token = self.tokens[first];
            if let Some(request) = request {
                let import = ImportName::Named(name);
                self.export_indirect(IndirectExport {
                    export,
                    request,
                    import,
                    position: token.start,
                })?;
            } else if token.kind.is_word() {
                self.check_identifier(token)?;
                self.export_local(export, name, token.start)?;
            } else {
                return Err(self.refuse(first));
            }
        }
        Ok(())
    }

    fn export_declaration(&mut self) -> Fallible<StmtId> {
        let (first, own_name) = (self.at, self.declared_name(self.at));
        let parsed = self.outline(Wrapper::Statement)?;
        let item = parsed.statements().first().ok_or_else(|| self.unexpected())?;
        let statement = self.item(item)?;
        match self.scopes.arenas[statement] {
            Stmt::Declaration { declarators, .. } => {
                for index in 0..declarators.len() {
                    let target = self.scopes.arenas[declarators][index].target;
                    for (reference, pattern) in self.bound_names(target) {
                        let name = self.scopes.arenas[reference].name;
                        let position = self.scopes.arenas.pattern_positions[pattern.index()];
                        self.export_local(name, name, position)?;
                    }
                }
            }
            Stmt::Empty if let Some(name) = own_name => {
                self.export_local(name.name(), name.name(), name.start)?;
            }
            _ => return Err(self.refuse(first)),
        }
        Ok(statement)
    }

    /// The name of the function or class whose first token is at `index`.
    fn declared_name(&self, index: usize) -> Option<Token> {
        let is_keyword =
            |kind| matches!(kind, Kind::Async | Kind::Function | Kind::Star | Kind::Class);
        let after = self.tokens.starting_at(index).iter().find(|token| !is_keyword(token.kind));
        after.copied().filter(|token| token.kind == Kind::Name)
    }

    pub(super) fn default_binding_name(&mut self) -> Name {
        self.scopes.names.latin1(b"*default*")
    }

    fn export_default(&mut self) -> Fallible<StmtId> {
        let keyword = self.take();
        let is_declaration = self.sees(Kind::Function)
            || self.sees(Kind::Class)
            || (self.sees(Kind::Async) && self.ahead(1) == Kind::Function);
        let own_name = self.declared_name(self.at).filter(|_| is_declaration);
        let local = own_name.map_or_else(|| self.default_binding_name(), Token::name);
        self.export_local(keyword.name(), local, keyword.start)?;
        if is_declaration {
            let parsed = self.outline(Wrapper::Operand)?;
            return match self.wrapped_expression(&parsed)? {
                Expression::ClassExpression(class) => self.class_declaration(class.super_ref()),
                function => {
                    let (parameters, body) = self.function_parts(function)?;
                    self.function_declaration(parameters, body)
                }
            };
        }
        let value = self.next_operand()?;
        self.eat(Kind::Semicolon);
        self.default_export(value, keyword.start)
    }

    /// The declaration that holds the value of `export default`.
    pub(super) fn default_export(&mut self, value: ExprId, position: u32) -> Fallible<StmtId> {
        let (default, local) = (self.scopes.names.latin1(b"default"), self.default_binding_name());
        self.name_function(value, PropertyKey::Named(default));
        let target = self.declare(local, BindingKind::Const, position)?;
        let declarators = self.list([Declarator { target, value: Some(value) }]);
        Ok(self.add_stmt(Stmt::Declaration { kind: DeclarationKind::Const, declarators }, position))
    }

    pub(super) fn finish_module(&mut self) -> Fallible<Option<Module>> {
        let Some(ModuleBuilder { mut module, locals, .. }) = self.module.take() else {
            return Ok(None);
        };
        let imports: FxHashMap<_, _> =
            module.imports.iter().map(|entry| (entry.binding, *entry)).collect();
        for (export, local, position) in locals {
            let Some(binding) = self.scopes.find(self.context.var_scope, local) else {
                let name = self.scopes.names.text(local);
                return Err(Error::syntax(
                    format!("Export '{name}' is not defined in module"),
                    position,
                ));
            };
            match imports.get(&binding) {
                Some(&ImportEntry { request, import, .. }) => {
                    module.indirect_exports.push(IndirectExport {
                        export,
                        request,
                        import,
                        position,
                    });
                }
                None => module.local_exports.push(LocalExport { export, binding }),
            }
        }
        module.has_top_level_await = self.scopes.arenas[self.context.function].is_async;
        Ok(Some(module))
    }
}
