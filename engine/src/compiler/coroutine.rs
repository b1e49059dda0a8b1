//! `await`, `yield`, `yield*` and asynchronous iteration.
//!
//! An async generator settles its own requests, by calling the helpers of `async_generator.js`.

use super::control::Exit;
use super::*;

/// How a generator was resumed, as `Suspend` reports it.
const NEXT: Constant = Constant::Number(0.0);
const THROW: Constant = Constant::Number(1.0);
const RETURN: Constant = Constant::Number(2.0);

impl Compiler<'_> {
    pub(super) fn coroutine(&self) -> Reg {
        self.unit.coroutine.expect("only generators and async functions suspend")
    }

    pub(super) fn await_value(&mut self, dst: Reg, value: Reg) {
        self.nested(|this| {
            let awaitable = this.scratch(dst);
            this.emit(ToAwaitable { dst: awaitable, value });
            this.emit(Await { dst, value: awaitable });
        });
    }

    pub(super) fn yield_value(&mut self, expr: ExprId, operand: Option<ExprId>, dst: Reg) {
        let (received, abrupt) = (self.scratch(dst), self.label());
        let value = match operand {
            Some(operand) => self.value_toward(operand, received),
            None => self.loaded(Constant::Undefined),
        };
        self.at(expr);
        if self.function.is_async {
            let how = self.temporary();
            self.await_value(received, value);
            self.async_yield(received, how);
            self.jump_if_same(how, NEXT, false, abrupt);
            self.cold(abrupt, |this| {
                let returns = this.label();
                this.jump_if_same(how, RETURN, true, returns);
                this.emit(Throw { value: received });
                this.bind(returns);
                this.await_value(received, received);
                this.exit(Exit::Return(received));
            });
        } else {
            self.emit(Yield { dst: received, value, on_return: abrupt });
            self.cold(abrupt, |this| this.exit(Exit::Return(received)));
        }
        self.copy(dst, received);
    }

    /// Answers the current request with `value`, and puts the next one in `value` and `how`. It suspends only if there
    /// is none yet.
    fn async_yield(&mut self, value: Reg, how: Reg) {
        let (generator, queued, end) = (self.coroutine(), self.label(), self.label());
        self.call_builtin(how, "asyncGeneratorYield", &[generator.into(), value.into()]);
        self.jump_if_same(how, Constant::Undefined, false, queued);
        self.emit(Suspend { dst: value, how, value: how });
        self.cold(queued, |this| {
            this.call_builtin(value, "asyncGeneratorSent", &[generator.into()]);
            this.jump(end);
        });
        self.bind(end);
    }

    /// `yield*`.
    pub(super) fn delegate(&mut self, expr: ExprId, source: ExprId, dst: Reg) {
        let (is_async, record) = (self.function.is_async, self.temporaries(2));
        self.nested(|this| {
            let value = this.value(source);
            this.at(source);
            if is_async {
                this.get_async_iterator(record, value, source);
            } else {
                this.emit_about(Some(source), GetIterator { record, value, exposed: true });
            }
        });
        self.at(expr);
        let (received, how, result) =
            (self.loaded(Constant::Undefined), self.loaded(NEXT), self.temporary());
        let (top, abrupt, called, done, end) =
            (self.here(), self.label(), self.label(), self.label(), self.label());
        self.jump_if_same(how, NEXT, false, abrupt);
        self.call_value(result, record.plus(1), record, &[received.into()]);
        self.cold(abrupt, |this| {
            this.find_delegate_method(result, record, how, received);
            this.call_value(result, result, record, &[received.into()]);
            this.jump(called);
        });
        self.bind(called);
        self.check_step(result, is_async, done);
        if is_async {
            self.emit(GetProp { dst: received, object: result, key: Name::VALUE });
            self.async_yield(received, how);
            self.jump_if_same(how, RETURN, false, top);
            self.attempt(
                |this| this.await_value(received, received),
                |this, exception| {
                    this.copy(received, exception);
                    this.load(how, THROW);
                },
            );
        } else {
            self.emit(Suspend { dst: received, how, value: result });
        }
        self.jump(top);
        self.bind(done);
        self.emit(GetProp { dst: result, object: result, key: Name::VALUE });
        self.jump_if_same(how, RETURN, false, end);
        self.exit(Exit::Return(result));
        self.bind(end);
        self.copy(dst, result);
    }

    /// Gets the iterator's `throw` or `return`. Without one, the delegation ends here.
    fn find_delegate_method(&mut self, dst: Reg, record: Reg, how: Reg, received: Reg) {
        let (returns, found) = (self.label(), self.label());
        self.jump_if_same(how, RETURN, true, returns);
        self.emit(GetProp { dst, object: record, key: Name::THROW });
        self.jump_if(dst, Test::Nullish, false, found);
        self.close_iterator(record, self.function.is_async);
        self.emit(ThrowFault { fault: Fault::NoThrowMethod, name: Name::EMPTY });
        self.bind(returns);
        self.emit(GetProp { dst, object: record, key: Name::RETURN });
        self.jump_if(dst, Test::Nullish, false, found);
        if self.function.is_async {
            self.await_value(received, received);
        }
        self.exit(Exit::Return(received));
        self.bind(found);
    }

    /// Makes sure that what an iterator's method gave is a result, and jumps if it is the last.
    fn check_step(&mut self, result: Reg, is_async: bool, done: Label) {
        if is_async {
            self.await_value(result, result);
        }
        self.emit(Require { value: result, requirement: Requirement::IteratorResult });
        self.nested(|this| {
            let dst = this.temporary();
            this.emit(GetProp { dst, object: result, key: Name::DONE });
            this.jump_if(dst, Test::Truthy, true, done);
        });
    }

    pub(super) fn get_async_iterator(&mut self, record: Reg, value: Reg, source: ExprId) {
        let (symbol, synchronous, end) =
            (self.builtin("$symbolAsyncIterator"), self.label(), self.label());
        let method = self.loaded(symbol);
        self.jump_if(value, Test::Nullish, true, synchronous);
        self.emit(GetKeyed { dst: method, object: value, key: method });
        self.jump_if(method, Test::Nullish, true, synchronous);
        self.call_value(record, method, value, &[]);
        self.emit(Require { value: record, requirement: Requirement::IteratorResult });
        self.jump(end);
        self.bind(synchronous);
        self.emit_about(Some(source), GetIterator { record, value, exposed: true });
        self.call_builtin(record, "asyncFromSyncIterator", &[record.into(), record.plus(1).into()]);
        self.bind(end);
        self.emit(GetProp { dst: record.plus(1), object: record, key: Name::NEXT });
    }

    pub(super) fn async_iterator_next(&mut self, dst: Reg, record: Reg, done: Label) {
        let result = self.temporary();
        self.call_value(result, record.plus(1), record, &[]);
        self.check_step(result, true, done);
        self.emit(GetProp { dst, object: result, key: Name::VALUE });
    }

    /// IteratorClose or AsyncIteratorClose, with no throw in progress.
    pub(super) fn close_iterator(&mut self, record: Reg, is_async: bool) {
        if !is_async {
            return self.emit(IteratorClose { record, quiet: false });
        }
        self.nested(|this| {
            let (window, end) = (this.temporaries(2), this.label());
            this.emit(GetMethod { dst: window, object: record, key: Name::RETURN });
            this.jump_if(window, Test::Nullish, true, end);
            this.emit(CallMethod { dst: window, window, argc: 0, tail: false });
            this.await_value(window, window);
            this.emit(Require { value: window, requirement: Requirement::IteratorResult });
            this.bind(end);
        });
    }
}
