//! Loops. A test comes at the bottom, so that a round takes one jump.

use super::control::Enclosure;
use super::pattern::Mode;
use super::*;

/// What a `for…in` or `for…of` does with each item.
#[derive(Clone, Copy)]
pub(super) struct Round {
    pub declaration: Option<DeclarationKind>,
    pub scope: Option<ScopeId>,
    pub target: PatternId,
    pub body: StmtId,
}

impl Round {
    fn mode(self) -> Mode {
        match self.declaration {
            None | Some(DeclarationKind::Var) => Mode::Assign,
            Some(_) => Mode::Initialize,
        }
    }
}

impl Compiler<'_> {
    /// `renewed` is a heap scope of which each round gets its own copy.
    pub(super) fn repeat(
        &mut self,
        test: Option<ExprId>,
        update: Option<ExprId>,
        body: StmtId,
        tests_first: bool,
        renewed: Option<Reg>,
    ) {
        let (next, check, end) = (self.label(), self.label(), self.label());
        let is_endless = test
            .is_none_or(|test| self.constant(test).and_then(constant::truthiness) == Some(true));
        if tests_first && !is_endless {
            self.jump(check);
        }
        let top = self.here();
        self.enclosed(Enclosure::Breakable(end), |this| {
            this.enclosed(Enclosure::Continuable(next), |this| this.statement(body));
        });
        self.bind(next);
        renewed.inspect(|&scope| self.emit(CopyScope { scope }));
        if let Some(update) = update {
            self.begin_statement(self.tree.position(update));
            self.effect(update);
        }
        self.bind(check);
        match test {
            Some(test) => {
                self.begin_statement(self.tree.position(test));
                self.branch(test, true, top);
            }
            None => self.jump(top),
        }
        self.bind(end);
    }

    pub(super) fn for_loop(
        &mut self,
        scope: Option<ScopeId>,
        init: Option<StmtId>,
        test: Option<ExprId>,
        update: Option<ExprId>,
        body: StmtId,
    ) {
        self.scoped(scope, |this| {
            let completion = this.completion.take();
            init.inspect(|&init| this.statement(init));
            this.completion = completion;
            let per_iteration =
                scope.filter(|&scope| this.tree[scope].kind == ScopeKind::PerIteration);
            let renewed = per_iteration.and_then(|scope| this.heap_scopes.get(&scope).copied());
            renewed.inspect(|&scope| this.emit(CopyScope { scope }));
            this.repeat(test, update, body, true, renewed);
        });
    }

    pub(super) fn for_each(
        &mut self,
        kind: ForEachKind,
        value_scope: Option<ScopeId>,
        source: ExprId,
        round: Round,
    ) {
        let state = self.temporaries(if kind == ForEachKind::In { 3 } else { 2 });
        let (mark, subject) = (self.mark(), Some(source));
        self.scoped(value_scope, |this| {
            let value = this.value(source);
            this.at(source);
            match kind {
                ForEachKind::In => this.emit(ForInStart { state, object: value }),
                ForEachKind::Of => {
                    this.emit_about(subject, GetIterator { record: state, value, exposed: false })
                }
                ForEachKind::AwaitOf => this.get_async_iterator(state, value, source),
            }
        });
        self.release(mark);
        let (done, end, outer) = (self.label(), self.label(), self.code.guard);
        self.enclosed(Enclosure::Breakable(end), |this| {
            if kind != ForEachKind::In {
                this.open_iteration(state, kind == ForEachKind::AwaitOf);
            }
            let (top, dst) = (this.here(), this.item_register(round));
            this.begin_statement(this.tree.pattern_position(round.target));
            this.under(outer.catch, |this| match kind {
                ForEachKind::In => this.emit(ForInNext { dst, state, done }),
                ForEachKind::Of => {
                    this.emit_about(subject, IteratorNext { dst, record: state, skip: false, done })
                }
                ForEachKind::AwaitOf => {
                    this.nested(|this| this.async_iterator_next(dst, state, done))
                }
            });
            this.enclosed(Enclosure::Continuable(top), |this| this.round(round, dst));
            this.jump(top);
            this.bind(done);
            if kind != ForEachKind::In {
                this.close_region();
            }
        });
        self.bind(end);
    }

    /// Where each item arrives: in its variable, if that can be.
    fn item_register(&mut self, round: Round) -> Reg {
        if round.mode() == Mode::Assign {
            let element = Element { target: round.target, default: None };
            return self.direct_register(element, Mode::Assign).unwrap_or_else(|| self.temporary());
        }
        let item = self.temporary();
        self.adopt(round.target, item);
        item
    }

    fn round(&mut self, round: Round, item: Reg) {
        self.scoped(round.scope, |this| {
            round.declaration.inspect(|&kind| this.add_resource(kind, item));
            this.destructure(round.target, item, None, round.mode());
            this.statement(round.body);
        });
    }
}
