//! Array, object and template literals. A long one starts from a run of registers and grows an item at a time.

use super::assignment::Key;
use super::*;

impl Compiler<'_> {
    pub(super) fn array(&mut self, items: &[ExprId], dst: Reg) {
        let constant = |&item| self.constant(item).filter(|&value| value != Constant::Hole);
        match items.iter().map(constant).collect::<Option<Box<[_]>>>() {
            Some(constants) if !constants.is_empty() => {
                self.emit(NewConstantArray {
                    dst,
                    elements: self.unit.constant_lists.len() as u32,
                });
                self.unit.constant_lists.push(constants);
            }
            _ => self.gather(items, dst),
        }
    }

    /// Makes an array of `items`, which may be holes and spreads.
    pub(super) fn gather(&mut self, items: &[ExprId], dst: Reg) {
        let is_plain = |item: &&ExprId| !matches!(self.tree[**item], Expr::Spread(_));
        let (leading, rest) =
            items.split_at(items.iter().take(self.max_run()).take_while(is_plain).count());
        let first = self.topmost(dst);
        let array = if rest.is_empty() { dst } else { first };
        self.nested(|this| {
            for (index, &item) in leading.iter().enumerate() {
                let register = this.next_in_run(first, index);
                this.evaluate(item, register);
            }
            this.emit(NewArray { dst: array, first, count: leading.len() as u16 });
        });
        self.append_all(array, rest);
        self.copy(dst, array);
    }

    /// The register for item `index` of a run, of which only `first` was taken beforehand.
    fn next_in_run(&mut self, first: Reg, index: usize) -> Reg {
        if index == 0 { first } else { self.temporary() }
    }

    pub(super) fn append_all(&mut self, array: Reg, items: &[ExprId]) {
        for &item in items {
            self.nested(|this| {
                if let Expr::Spread(source) = this.tree[item] {
                    let value = this.value(source);
                    this.at(source);
                    this.emit_about(Some(source), AppendSpread { array, value });
                } else {
                    let value = this.value(item);
                    this.emit(Append { array, value });
                }
            });
        }
    }

    pub(super) fn template(&mut self, expr: ExprId, parts: &[ExprId], dst: Reg) {
        let (head, rest) = match *parts {
            [] => return self.load(dst, Constant::String(Name::EMPTY)),
            [sole] => return self.string_of(sole, dst),
            [head, ref rest @ ..] => (head, rest),
        };
        let first = self.topmost(dst);
        self.string_of(head, first);
        let mut pieces = rest.chunks(self.max_run()).peekable();
        while let Some(piece) = pieces.next() {
            let dst = if pieces.peek().is_some() { first } else { dst };
            self.nested(|this| {
                for &part in piece {
                    let register = this.temporary();
                    this.string_of(part, register);
                }
                this.emit_at(expr, Concat { dst, first, count: piece.len() as u16 + 1 });
            });
        }
    }

    fn string_of(&mut self, expr: ExprId, dst: Reg) {
        match self.tree[expr] {
            Expr::String(_) | Expr::Template(_) => self.evaluate(expr, dst),
            _ => self.unary(UnaryOp::ToString, expr, expr, dst),
        }
    }

    pub(super) fn object(&mut self, properties: &[Property], scope: Option<ScopeId>, dst: Reg) {
        let tree = self.tree;
        self.scoped(scope, |this| {
            let keys = this.leading_keys(properties);
            let (leading, rest) = properties.split_at(keys.len());
            let home = scope.and_then(|scope| tree[tree[scope].bindings].first());
            let first = this.topmost(dst);
            let object = if rest.is_empty() { dst } else { first };
            this.nested(|this| {
                for (index, &property) in leading.iter().enumerate() {
                    let register = this.next_in_run(first, index);
                    match property {
                        Property::Method { function, .. } => this.closure(function, register),
                        Property::Value { value, .. }
                        | Property::Spread(value)
                        | Property::Prototype(value) => {
                            this.evaluate(value, register);
                        }
                    }
                }
                this.new_object(object, first, keys, rest.len());
            });
            home.inspect(|&&home| this.write(home, object));
            for &property in rest {
                this.nested(|this| this.add_property(object, property));
            }
            this.copy(dst, object);
        });
    }

    pub(super) fn new_object(&mut self, dst: Reg, first: Reg, keys: Vec<Name>, spare: usize) {
        let spare = spare.min(self.max_run()) as u16;
        self.emit(NewObject { dst, first, spare, keys: self.unit.key_lists.len() as u32 });
        self.unit.key_lists.push(keys.into());
    }

    /// The keys of the data properties that the literal starts with, as long as they are plain and distinct.
    fn leading_keys(&self, properties: &[Property]) -> Vec<Name> {
        let mut keys = Vec::new();
        for property in properties.iter().take(self.max_run()) {
            let name = match *property {
                Property::Value { key: PropertyKey::Named(name), .. } => name,
                Property::Method { key: PropertyKey::Named(name), function }
                    if self.tree[function].kind == FunctionKind::Method =>
                {
                    name
                }
                _ => break,
            };
            if keys.contains(&name) || constant::array_index(&self.tree[name]).is_some() {
                break;
            }
            keys.push(name);
        }
        keys
    }

    fn add_property(&mut self, object: Reg, property: Property) {
        match property {
            Property::Value { key, value } => {
                let key = self.property_key(key);
                let value = self.value_named_by(value, key);
                self.set_property(object, key, value, Store::Define);
            }
            Property::Method { key, function } => self.define_method(object, key, function, true),
            Property::Spread(source) => {
                let value = self.value(source);
                self.at(source);
                self.run_builtin("$copyDataProperties", &[object.into(), value.into()]);
            }
            Property::Prototype(prototype) => {
                let prototype = self.value(prototype);
                self.run_builtin("$setLiteralPrototype", &[object.into(), prototype.into()]);
            }
        }
    }

    /// Evaluates `expr`, which takes its name from `key` if that is computed and it is an anonymous function.
    pub(super) fn value_named_by(&mut self, expr: ExprId, key: Key) -> Reg {
        let (true, Key::Value(key)) = (self.tree.is_named_by_key(expr), key) else {
            return self.value(expr);
        };
        let dst = self.temporary();
        if let Expr::Class(class) = self.tree[expr] {
            self.nested(|this| this.class(expr, class, Some(key), dst));
        } else {
            self.evaluate(expr, dst);
            self.set_function_name(dst, key, FunctionKind::Method);
        }
        dst
    }

    pub(super) fn set_function_name(&mut self, function: Reg, key: Reg, kind: FunctionKind) {
        self.run_builtin(
            "$setFunctionName",
            &[function.into(), key.into(), method_kind(kind).into()],
        );
    }

    pub(super) fn define_method(
        &mut self,
        object: Reg,
        key: PropertyKey,
        function: FunctionId,
        enumerable: bool,
    ) {
        let FunctionInfo { kind, named_by_key, ref range, .. } = self.tree[function];
        let key = self.property_key(key);
        let method = self.temporary();
        self.at_offset(range.start);
        self.closure(function, method);
        if named_by_key && let Key::Value(key) = key {
            self.set_function_name(method, key, kind);
        }
        if enumerable && kind == FunctionKind::Method {
            return self.set_property(object, key, method, Store::Define);
        }
        let key = match key {
            Key::Named(name) => Constant::String(name).into(),
            Key::Value(key) => key.into(),
        };
        let (kind, enumerable) = (method_kind(kind).into(), Constant::Boolean(enumerable).into());
        self.run_builtin("$defineMethod", &[object.into(), key, method.into(), kind, enumerable]);
    }
}

/// The number by which the intrinsics know a kind of method.
fn method_kind(kind: FunctionKind) -> Constant {
    Constant::Number(match kind {
        FunctionKind::Getter => 1.0,
        FunctionKind::Setter => 2.0,
        _ => 0.0,
    })
}
