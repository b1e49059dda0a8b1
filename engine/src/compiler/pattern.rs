//! Binding and assignment patterns.

use super::assignment::Target;
use super::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Assign,
    /// The names are being declared, and take their first values.
    Initialize,
}

impl Compiler<'_> {
    /// Stores `value` to any pattern, which must not assign to that register. Errors name `subject`.
    pub(super) fn destructure(
        &mut self,
        pattern: PatternId,
        value: Reg,
        subject: Option<ExprId>,
        mode: Mode,
    ) {
        let tree = self.tree;
        self.nested(|this| {
            this.at_offset(tree.pattern_position(pattern));
            match tree[pattern] {
                Pattern::Array { elements, rest } => {
                    this.array_pattern(&tree[elements], rest, value, subject, mode)
                }
                Pattern::Object { properties, rest } => {
                    if let Some(first) = tree[properties].first() {
                        this.at_offset(tree.pattern_position(first.element.target));
                    }
                    this.emit_about(
                        subject,
                        Require { value, requirement: Requirement::Destructurable },
                    );
                    this.object_pattern(&tree[properties], rest, value, mode);
                }
                _ => {
                    let target =
                        this.pattern_target(Element { target: pattern, default: None }, mode);
                    target.inspect(|&target| this.write_target(target, value));
                }
            }
        });
    }

    /// Evaluates the element's target, unless that is a nested pattern.
    fn pattern_target(&mut self, element: Element, mode: Mode) -> Option<Target> {
        match self.tree[element.target] {
            Pattern::Identifier(reference) if mode == Mode::Initialize => {
                Some(Target::Declared(reference))
            }
            Pattern::Identifier(reference) => {
                Some(Target::Name { reference, holder: self.find_holder(reference, None) })
            }
            Pattern::Member(expr) | Pattern::Call(expr) => {
                Some(self.target(expr, element.default.unwrap_or(expr)))
            }
            Pattern::Array { .. } | Pattern::Object { .. } => None,
        }
    }

    /// The register of a lone name, if the element's value can go straight there.
    pub(super) fn direct_register(&mut self, element: Element, mode: Mode) -> Option<Reg> {
        let Pattern::Identifier(reference) = self.tree[element.target] else { return None };
        let binding = self.tree[reference].binding?;
        let has_default = element.default.is_some();
        match mode {
            Mode::Initialize if !(has_default && self.tree[binding].checked) => {
                self.home_register(binding)
            }
            Mode::Assign if !has_default => {
                self.assignable_register(reference).map(|variable| variable.1)
            }
            _ => None,
        }
    }

    /// Evaluates the target, has `fetch` put the value in a register, applies the default and stores the result.
    /// `fetch` may instead jump to its label, for `undefined`.
    fn element(&mut self, element: Element, mode: Mode, fetch: impl FnOnce(&mut Self, Reg, Label)) {
        let offset = self.tree.pattern_position(element.target);
        self.nested(|this| {
            let target = this.pattern_target(element, mode);
            let value = this.direct_register(element, mode).unwrap_or_else(|| this.temporary());
            let (missing, present) = (this.label(), this.label());
            this.at_offset(offset);
            this.nested(|this| fetch(this, value, missing));
            if let Some(default) = element.default {
                this.jump_if_same(value, Constant::Undefined, false, present);
                this.bind(missing);
                this.evaluate(default, value);
            } else {
                this.cold(missing, |this| {
                    this.load(value, Constant::Undefined);
                    this.jump(present);
                });
            }
            this.bind(present);
            this.at_offset(offset);
            match target {
                Some(target) => this.write_target(target, value),
                None => this.destructure(element.target, value, None, mode),
            }
        });
    }

    fn array_pattern(
        &mut self,
        elements: &[Option<Element>],
        rest: Option<PatternId>,
        value: Reg,
        subject: Option<ExprId>,
        mode: Mode,
    ) {
        let record = self.temporaries(2);
        subject.inspect(|&subject| self.at(subject));
        self.emit_about(subject, GetIterator { record, value, exposed: false });
        let rest = rest.map(|target| Element { target, default: None });
        let may_throw = elements.iter().flatten().chain(&rest).any(|&element| {
            element.default.is_some() || self.direct_register(element, mode).is_none()
        });
        let outer = self.code.guard;
        let advance = move |this: &mut Self, dst, skip, done| {
            this.under(outer.catch, |this| {
                this.emit_about(subject, IteratorNext { dst, record, skip, done })
            });
        };
        let step = move |this: &mut Self, dst, done| advance(this, dst, false, done);
        if may_throw {
            self.open_iteration(record, false);
        }
        for &element in elements {
            match element {
                Some(element) => self.element(element, mode, step),
                None => self.nested(|this| {
                    let (skipped, done) = (this.temporary(), this.label());
                    advance(this, skipped, true, done);
                    this.bind(done);
                }),
            }
        }
        if let Some(rest) = rest {
            self.element(rest, mode, |this, dst, _| {
                let (array, item, done) = (this.scratch(dst), this.temporary(), this.label());
                this.emit(NewArray { dst: array, first: array, count: 0 });
                let top = this.here();
                step(this, item, done);
                this.emit(Append { array, value: item });
                this.jump(top);
                this.bind(done);
                this.copy(dst, array);
            });
        }
        if may_throw {
            self.close_region();
        }
        if rest.is_none() {
            self.emit(IteratorClose { record, quiet: false });
        }
    }

    fn object_pattern(
        &mut self,
        properties: &[PatternProperty],
        rest: Option<PatternId>,
        object: Reg,
        mode: Mode,
    ) {
        let taken = rest.map(|_| self.temporary());
        taken.inspect(|&dst| self.emit(NewArray { dst, first: dst, count: 0 }));
        for &PatternProperty { key, element } in properties {
            self.nested(|this| {
                let key = this.property_key(key);
                if let Some(array) = taken {
                    let value = this.key_register(key);
                    this.emit(Append { array, value });
                }
                this.element(element, mode, |this, dst, _| this.get_property(dst, object, key));
            });
        }
        if let Some((target, taken)) = rest.zip(taken) {
            self.element(Element { target, default: None }, mode, |this, dst, _| {
                let copy = this.scratch(dst);
                this.new_object(copy, copy, Vec::new(), 0);
                this.run_builtin(
                    "$copyDataProperties",
                    &[copy.into(), object.into(), taken.into()],
                );
                this.copy(dst, copy);
            });
        }
    }
}
