//! Calls and `new`. Each builds its window in the topmost registers, starting at its destination if it can.

use super::assignment::Target;
use super::*;

/// An argument of a call that the compiler makes of its own accord.
#[derive(Clone, Copy)]
pub(super) enum Argument {
    Register(Reg),
    Constant(Constant),
}

impl From<Reg> for Argument {
    fn from(register: Reg) -> Argument {
        Argument::Register(register)
    }
}

impl From<Constant> for Argument {
    fn from(constant: Constant) -> Argument {
        Argument::Constant(constant)
    }
}

/// A window, as far as its receiver.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub start: Reg,
    /// Where the callee is, for a call without a receiver. With `None`, both are in the window.
    pub bare_callee: Option<Reg>,
}

/// How a window holds its arguments.
#[derive(Clone, Copy)]
pub(super) enum Passed {
    Count(u16),
    Array,
}

impl Compiler<'_> {
    pub(super) fn call_builtin(&mut self, dst: Reg, name: &str, arguments: &[Argument]) {
        self.nested(|this| {
            let is_read = arguments
                .iter()
                .any(|argument| matches!(argument, &Argument::Register(read) if read == dst));
            let window = if is_read { this.temporary() } else { this.topmost(dst) };
            let builtin = this.builtin(name);
            this.load(window, builtin);
            this.temporary();
            let argc = this.push_arguments(arguments);
            this.emit(Call { dst, callee: window, window, argc, tail: false });
        });
    }

    /// Calls a built-in for its effect.
    pub(super) fn run_builtin(&mut self, name: &str, arguments: &[Argument]) {
        self.nested(|this| {
            let dst = this.temporary();
            this.call_builtin(dst, name, arguments);
        });
    }

    pub(super) fn call_value(
        &mut self,
        dst: Reg,
        callee: Reg,
        receiver: Reg,
        arguments: &[Argument],
    ) {
        self.nested(|this| {
            let window = this.copied(callee);
            this.copied(receiver);
            let argc = this.push_arguments(arguments);
            this.emit(CallMethod { dst, window, argc, tail: false });
        });
    }

    fn push_arguments(&mut self, arguments: &[Argument]) -> u16 {
        for &argument in arguments {
            match argument {
                Argument::Register(value) => self.copied(value),
                Argument::Constant(value) => self.loaded(value),
            };
        }
        arguments.len() as u16
    }

    pub(super) fn call(
        &mut self,
        expr: ExprId,
        callee: ExprId,
        arguments: &[ExprId],
        optional: bool,
        dst: Reg,
    ) {
        if self.special_value(expr, dst) {
            return;
        }
        let start = self.topmost(dst);
        let mut window = self.callee(callee, start, expr);
        self.link(window.bare_callee.unwrap_or(start), optional);
        if let [receiver, list] = *arguments
            && let Some(object) = self.as_lazy_arguments(list)
        {
            self.pushed(receiver);
            self.temporary();
            self.at(expr);
            return self.emit_about(Some(callee), ApplyArguments { dst, object, window: start });
        }
        let passed = self.arguments(arguments);
        self.at(expr);
        if matches!(self.tree[expr], Expr::Eval { .. }) && !arguments.is_empty() {
            window = self.fill(window);
            let (source, spread) = (start.plus(2), matches!(passed, Passed::Array));
            self.emit(PrepareEval {
                window: start,
                source,
                scope: self.heap,
                spread,
                syntax: self.scope,
            });
        }
        self.finish_call(expr, callee, window, passed, dst);
    }

    /// Evaluates the callee and receiver of the call `call`, for a window at the topmost register `start`.
    fn callee(&mut self, expr: ExprId, start: Reg, call: ExprId) -> Window {
        let receiver = start.plus(1);
        match self.tree[expr] {
            Expr::Member { object, name: key, optional } => {
                let object = self.value_toward(object, start);
                self.link(object, optional);
                self.temporary();
                self.emit_at(expr, GetMethod { dst: start, object, key });
            }
            Expr::Index { object, key, optional } => {
                self.pushed(object);
                self.link(receiver, optional);
                self.nested(|this| {
                    let key = this.key(key, key);
                    this.at(expr);
                    this.get_property(start, receiver, key);
                });
            }
            Expr::PrivateMember { object, name, optional } => {
                self.pushed(object);
                self.link(receiver, optional);
                self.at(expr);
                self.read_target(Target::Private { object: receiver, name }, start);
            }
            Expr::SuperMember { this, .. } => {
                self.evaluate(expr, start);
                self.temporary();
                self.name_into(this, receiver, false);
            }
            Expr::OptionalChain(chain) => self.optional_chain(
                |this| {
                    let window = with_stack(|| this.callee(chain, start, call));
                    this.fill(window);
                },
                |this| {
                    [start, receiver]
                        .into_iter()
                        .for_each(|dst| this.load(dst, Constant::Undefined))
                },
            ),
            Expr::Identifier(name) if self.tree[name].through.is_some() => {
                self.loaded(Constant::Undefined);
                self.at(expr);
                self.nested(|this| {
                    let holder = this.find_holder(name, Some(receiver));
                    this.read_name(name, holder, start, false);
                });
            }
            _ => return Window { start, bare_callee: Some(self.bare_callee(expr, start, call)) },
        }
        Window { start, bare_callee: None }
    }

    /// Evaluates a callee without a receiver, and takes the window's second register.
    fn bare_callee(&mut self, expr: ExprId, start: Reg, call: ExprId) -> Reg {
        let mut callee = self.value_toward(expr, start);
        if self.owner(callee).is_some_and(|binding| self.may_assign(binding, expr, call)) {
            self.copy(start, callee);
            callee = start;
        }
        self.temporary();
        callee
    }

    /// Puts the callee and receiver in the window itself.
    fn fill(&mut self, Window { start, bare_callee }: Window) -> Window {
        if let Some(callee) = bare_callee {
            self.copy(start, callee);
            self.load(start.plus(1), Constant::Undefined);
        }
        Window { start, bare_callee: None }
    }

    pub(super) fn arguments(&mut self, arguments: &[ExprId]) -> Passed {
        let tree = self.tree;
        if let [sole] = *arguments
            && let Expr::Spread(list) = tree[sole]
            && self.self_hosted
        {
            self.pushed(list);
        } else if arguments.len() > self.max_run()
            || arguments.iter().any(|&item| matches!(tree[item], Expr::Spread(_)))
        {
            let list = self.temporary();
            self.nested(|this| this.gather(arguments, list));
        } else {
            arguments.iter().for_each(|&argument| _ = self.pushed(argument));
            return Passed::Count(arguments.len() as u16);
        }
        Passed::Array
    }

    pub(super) fn finish_call(
        &mut self,
        expr: ExprId,
        callee: ExprId,
        window: Window,
        passed: Passed,
        dst: Reg,
    ) {
        let (start, tail) = (window.start, self.tail_call == Some(expr));
        let instr = match (passed, window.bare_callee) {
            (Passed::Count(argc), Some(callee)) => Call { dst, callee, window: start, argc, tail },
            (Passed::Count(argc), None) => CallMethod { dst, window: start, argc, tail },
            (Passed::Array, _) => CallSpread { dst, window: self.fill(window).start, tail },
        };
        self.at(expr);
        self.emit_about(Some(callee), instr);
        if tail {
            self.emit(Return { value: dst });
        }
    }

    pub(super) fn tagged_template(
        &mut self,
        expr: ExprId,
        operands: List<ExprId>,
        template: TemplateId,
        dst: Reg,
    ) {
        let (&tag, substitutions) = self.tree[operands].split_first().expect("it has a tag");
        let start = self.topmost(dst);
        let window = self.callee(tag, start, expr);
        let first = self.temporary();
        self.emit_at(expr, GetTemplate { dst: first, template });
        let passed = if substitutions.len() < self.max_run() {
            substitutions.iter().for_each(|&substitution| _ = self.pushed(substitution));
            Passed::Count(substitutions.len() as u16 + 1)
        } else {
            self.emit(NewArray { dst: first, first, count: 1 });
            self.append_all(first, substitutions);
            Passed::Array
        };
        self.finish_call(expr, tag, window, passed, dst);
    }

    pub(super) fn construct(
        &mut self,
        expr: ExprId,
        source: ExprId,
        arguments: &[ExprId],
        dst: Reg,
    ) {
        let window = self.topmost(dst);
        let callee = self.bare_callee(source, window, expr);
        let passed = self.arguments(arguments);
        self.at(expr);
        self.finish_construct(Some(source), (callee, callee), window, passed, dst);
    }

    pub(super) fn finish_construct(
        &mut self,
        subject: Option<ExprId>,
        (callee, new_target): (Reg, Reg),
        window: Reg,
        passed: Passed,
        dst: Reg,
    ) {
        let instr = match passed {
            Passed::Count(argc) => Construct { dst, callee, new_target, window, argc },
            Passed::Array => {
                self.copy(window, callee);
                self.copy(window.plus(1), new_target);
                ConstructSpread { dst, window }
            }
        };
        self.emit_about(subject, instr);
    }
}
