//! The bookkeeping of `Promise.all`, `allSettled` and `any`.

use crate::builtins::prelude::*;

/// `$newGroup(kind, Constructor, promise, finish)`. The kinds are numbered in the order above.
pub fn new(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let [kind, constructor, promise, finish] = vm.arguments(call);
    let method = ["all", "allSettled", "any"][kind.as_int().unwrap_or(0) as usize];
    let results = vm.new_array(&[]);
    let group = Group { method, constructor, promise, finish, results, remaining: 1.into() };
    Ok(Record::new(vm, group).internal())
}

fn group_argument(vm: &Vm, call: Call) -> Record<Group> {
    Record::from_internal(vm.arg(call, 0)).expect("`$newGroup` made it")
}

fn open_place(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let group = group_argument(vm, call);
    let index = group.results.dense_length() as u32;
    group.results.push_element(vm, Value::UNDEFINED)?;
    group.remaining.update(|remaining| remaining + 1);
    Ok(Record::new(vm, Place { group, index, is_filled: false.into() }).internal())
}

/// `$openPlace(group)` returns the function that fills it.
pub fn open(vm: &mut Vm, call: Call) -> JsResult<Value> {
    open_place(vm, call).map(|place| vm.new_native(&FILL, place).into())
}

/// `$openSettledPlace(group)` returns two: one for a value, and one for a reason.
pub fn open_settled(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let place = open_place(vm, call)?;
    let functions = [&FULFILL, &REJECT].map(|native| vm.new_native(native, place).into());
    Ok(vm.new_array(&functions).into())
}

fn report(vm: &mut Vm, call: Call, status: &str, key: &str) -> JsResult<Value> {
    let keys = ["status", key].map(|name| vm.key(name));
    let values = [vm.key(status).value(), vm.arg(call, 0)];
    let outcome = vm.new_record(keys, values);
    fill(vm, call, outcome.into())
}

fn fill(vm: &mut Vm, call: Call, result: Value) -> JsResult<Value> {
    let place = Place::filled_by(vm.callee(call).into()).expect("it was made with a place");
    if place.is_filled.replace(true) {
        return Ok(Value::UNDEFINED);
    }
    place.group.results.set_element(vm, place.index as usize, result);
    count_down(place.group).map_or(Ok(Value::UNDEFINED), |results| {
        vm.redirect(call, place.group.finish, Value::UNDEFINED, &[results])
    })
}

/// `$closeGroup(group)` follows the last opening. It returns the results if they are already complete.
pub fn close(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(count_down(group_argument(vm, call)).unwrap_or_default())
}

fn count_down(group: Record<Group>) -> Option<Value> {
    group.remaining.update(|remaining| remaining - 1);
    (group.remaining.get() == 0).then(|| group.results.into())
}

pub static FILL: Native = Native::new("", 1, |vm, call| fill(vm, call, vm.arg(call, 0)));
pub static FULFILL: Native = Native::new("", 1, |vm, call| report(vm, call, "fulfilled", "value"));
pub static REJECT: Native = Native::new("", 1, |vm, call| report(vm, call, "rejected", "reason"));
