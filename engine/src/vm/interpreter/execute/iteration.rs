//! Iterator records and `for-in`.
//!
//! An *iterator record* is two registers:
//!
//! | First | Second | When |
//! | --- | --- | --- |
//! | The iterator | Its `next` method | In general |
//! | An array | The next index, an int32 | The array *stands in* for its iterator, which no script could observe |
//! | Either | A hole | It has run out |

use super::*;
use crate::vm::interpreter::coroutine::Phase;
use crate::vm::{Coroutine, CoroutineKind, Inline, Resumption};

impl Vm {
    /// `value` as an array, if iterating it would run only the original built-ins, so that it can be read by index
    /// instead.
    pub fn as_iterable_array(&mut self, value: Value) -> Option<Object> {
        let array = value.as_object().filter(|array| array.shape() == self.realm().array_shape)?;
        self.iterates_arrays_plainly().then_some(array)
    }

    fn iterates_arrays_plainly(&mut self) -> bool {
        let realm = self.realm();
        if realm.array_iteration_epoch.get() != self.epoch()
            && self.holds(self.library.plain_array_iteration)
        {
            realm.array_iteration_epoch.set(self.epoch());
        }
        realm.array_iteration_epoch.get() == self.epoch()
    }

    fn iterator_method(&mut self, iterable: Value) -> JsResult<Step> {
        if iterable.is_nullish() {
            return Err(self.subject_is_not(iterable, "iterable"));
        }
        match iterable.as_object() {
            Some(object) => self.get_often(object, self.symbols.iterator),
            None => self.get_value_step(iterable, self.symbols.iterator),
        }
    }

    fn waiting_next(&self) -> op::IteratorNext {
        // SAFETY: only that instruction uses the return modes that lead here.
        unsafe { self.pc.before::<op::IteratorNext>().read() }
    }

    /// Takes the result of one stage of iteration, which `resume.mode` names, and starts the next stage.
    pub(in crate::vm) fn continue_iteration(
        &mut self,
        resume: Resume,
        value: Value,
    ) -> JsResult<()> {
        let record = resume.target;
        let then = |mode| Resume::by(mode, record);
        match (resume.mode, value.as_object()) {
            (Mode::IteratorMethod, _) if !value.is_callable() => {
                Err(self.subject_is_not(self.reg(record), "iterable"))
            }
            (Mode::IteratorMethod, _) => {
                self.push_call(value, self.reg(record), &[], then(Mode::Iterator))
            }
            (Mode::Iterator, None) => {
                Err(self.type_error("Result of the Symbol.iterator method is not an object"))
            }
            (Mode::Iterator, Some(iterator)) => {
                self.set_reg(record, iterator);
                let step = self.get_often(iterator, self.names.next)?;
                self.proceed(step, then(Mode::NextMethod))
            }
            (Mode::NextMethod, _) => {
                // An int32 there would be taken for an array's next index, so a `next` that is one is stored as a
                // double.
                self.set_reg(
                    record.plus(1),
                    value.as_int().map_or(value, |int| Value::double(int.into())),
                );
                Ok(())
            }
            (Mode::IteratorResult, None) => Err(self.not_iterator_result(value)),
            (Mode::IteratorResult, Some(result)) if result.shape() == self.realm().result_shape => {
                let [value, done] = [0, 1].map(|slot| result.slot(slot));
                self.continue_iteration(
                    then(Mode::IteratorValue),
                    if done.is_truthy() { Value::HOLE } else { value },
                )
            }
            (Mode::IteratorResult, Some(result)) => {
                let skip = self.waiting_next().skip;
                let next = match self.peek(result, self.names.done) {
                    Some(done) if done.is_truthy() => Some(Value::HOLE),
                    Some(_) if skip => Some(Value::UNDEFINED),
                    Some(_) => self.peek(result, self.names.value),
                    None => None,
                };
                match next {
                    Some(next) => self.continue_iteration(then(Mode::IteratorValue), next),
                    None => self.push_hosted(
                        Helper::IteratorUnpack,
                        &[value, skip.into()],
                        then(Mode::IteratorValue),
                    ),
                }
            }
            _ if value.is_hole() => {
                self.set_reg(record.plus(1), Value::HOLE);
                self.take_jump();
                Ok(())
            }
            _ => {
                self.set_reg(self.waiting_next().dst, value);
                Ok(())
            }
        }
    }

    fn step_iterator(&mut self, record: Reg) -> JsResult<()> {
        let (iterator, next) = (self.reg(record), self.reg(record.plus(1)));
        let with_value = Resume::by(Mode::IteratorValue, record);
        if next.is_hole() {
            return self.deliver(with_value, Value::HOLE);
        } else if let Some(index) = next.as_int().map(|index| index as u32) {
            if index >= self.array_length(self.object_in(record)) {
                return self.deliver(with_value, Value::HOLE);
            }
            self.set_reg(record.plus(1), Value::int((index + 1) as i32));
            let step = self.get_value_step(iterator, Key::index(index))?;
            return self.proceed(step, Resume::to(self.waiting_next().dst));
        } else if let Some(native) = next.as_native().map(|cell| cell.native()) {
            if let Some(value) = native.step.map_or(Ok(None), |step| step(self, iterator))? {
                return self.deliver(with_value, value);
            } else if native.inline == Inline::GeneratorNext
                && let Some(generator) = iterator.downcast::<Coroutine>()
                && let Coroutine { kind: CoroutineKind::Generator, phase, .. } =
                    *generator.get(self)
                && phase != Phase::Finished
            {
                return self.resume(
                    generator,
                    Resumption::Next,
                    Value::UNDEFINED,
                    self.top(),
                    with_value,
                );
            }
        }
        self.push_call(next, iterator, &[], Resume::by(Mode::IteratorResult, record))
    }
}

instructions! {
    GetIterator(vm, op) {
        let iterable = vm.reg(op.value);
        vm.set_reg(op.record, iterable);
        if !op.exposed && vm.as_iterable_array(iterable).is_some() {
            vm.set_reg(op.record.plus(1), 0);
        } else {
            let step = vm.iterator_method(iterable)?;
            vm.proceed(step, Resume::by(Mode::IteratorMethod, op.record))?
        }
    }
    IteratorNext(vm, op) { vm.step_iterator(op.record)? }
    IteratorClose(vm, op) {
        let (iterator, next) = (vm.reg(op.record), vm.reg(op.record.plus(1)));
        if next.is_int() {
            // No iterator was made for this array. If array iterators have gained a `return` since, one has to be.
            if vm.iterates_arrays_plainly() {
                return Ok(());
            }
            let values = vm.intrinsic(vm.library.array_values).into();
            vm.push_hosted(Helper::CloseStandIn, &[values, iterator, next, op.quiet.into()], Resume::DISCARD)?
        } else if !next.is_hole() && !vm.lacks(vm.object_in(op.record), vm.names.return_) {
            vm.push_hosted(if op.quiet { Helper::IteratorCloseQuietly } else { Helper::IteratorClose }, &[iterator], Resume::DISCARD)?
        }
    }
    AppendSpread(vm, op) {
        let (list, iterable) = (vm.object_in(op.array), vm.reg(op.value));
        let (array, mut has_holes) = (vm.as_iterable_array(iterable), false);
        let elements = array.map_or(&[][..], |array| array.dense(vm));
        vm.stop.pace(elements.len(), |part| has_holes |= elements[part].contains(&Value::HOLE))?;
        match array.filter(|_| !has_holes) {
            Some(array) => {
                vm.work(array.dense_length())?;
                list.extend_from(vm, array, 0..array.dense_length())?
            }
            None if matches!(vm.iterator_method(iterable)?, Step::Done(method) if !method.is_callable()) => {
                Err(vm.subject_is_not(iterable, "iterable"))?
            }
            None => vm.push_hosted(Helper::AppendAll, &[list.into(), iterable], Resume::DISCARD)?,
        }
    }
    ForInStart(vm, op) {
        let value = vm.reg(op.object);
        let object = if value.is_nullish() { vm.new_object_from(None) } else { vm.to_object(value)? };
        let keys = vm.for_in_keys(object)?;
        vm.set_reg(op.state, object);
        vm.set_reg(op.state.plus(2), 0);
        match keys {
            Some(keys) => vm.set_reg(op.state.plus(1), keys),
            None => vm.push_hosted(Helper::ForInStart, &[object.into()], Resume::to(op.state.plus(1)))?,
        }
    }
    ForInNext(vm, op) {
        let (object, keys) = (vm.object_in(op.state), vm.object_in(op.state.plus(1)));
        for index in vm.reg(op.state.plus(2)).as_int().unwrap_or(0) as usize..keys.dense_length() {
            let name = keys.dense_at(index);
            // With a Proxy in the chain there is no list of keys, but one object that tracks the walk.
            if name.is_object() {
                return vm.push_hosted(Helper::ForInNext, &[name], Resume::by(Mode::ForInKey, op.dst));
            }
            let key = vm.to_property_key(name)?;
            // A key that has been deleted meanwhile is skipped.
            if !vm.lacks(object, key) {
                vm.set_reg(op.state.plus(2), index + 1);
                vm.set_reg(op.dst, name);
                return Ok(());
            }
            vm.poll()?;
        }
        vm.jump(op.done);
    }
}
