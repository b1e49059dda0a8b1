//! Iteration, in both directions.

use super::function::HostFunction;
use super::value::handle_conversions;
use super::{Context, FromJs, Function, IntoJs, Object, Result, Value};
use crate::builtins::iterator;

/// A JavaScript iterator. It converts from anything iterable, as [`Value::iterate`] does.
///
/// ```
/// # use cairn::{Engine, Iter};
/// # let mut engine = Engine::new();
/// let naturals = Iter::new(&mut engine, 1..)?;
/// engine.set_global("naturals", naturals)?;
/// let squares: Iter = engine.eval("naturals.map(n => n * n).drop(2)")?;
/// assert_eq!(squares.next::<i32>(&mut engine)?, Some(9));
/// # Ok::<(), cairn::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Iter(Object, Function);

handle_conversions!(Iter: Object);

impl Iter {
    /// An iterator that converts each of `items` when a script asks for it. It has `map`, `filter` and the other helpers.
    pub fn new<I>(cx: &mut Context, items: I) -> Result<Iter>
    where
        I: IntoIterator<IntoIter: Send + 'static, Item: IntoJs>,
    {
        let mut items = items.into_iter().fuse();
        let next = Function::new_mut(cx, "next", move |cx, ()| {
            let item = items.next().map(|item| item.into_js(cx)).transpose()?;
            let value = item.as_ref().map(|item| cx.unroot(item)).transpose()?;
            Ok(cx.create(|vm| vm.iterator_result(value.unwrap_or_default(), value.is_none())))
        });
        // Another engine's iterator of that name would not be at the same place.
        HostFunction::of(next.raw.as_native().expect("it is one")).is_late.set(true);
        let object = Object(cx.create(|vm| {
            let prototype = vm.intrinsic(&iterator::PROTOTYPE);
            vm.new_object_from(Some(prototype)).into()
        }));
        object.define_hidden(cx, "next", &next)?;
        Ok(Iter(object, next))
    }

    /// The next value, or `None` at the end.
    pub fn next<T: FromJs>(&self, cx: &mut Context) -> Result<Option<T>> {
        let mut is_done = false;
        let value: Value = cx.operate(|cx| {
            let result: Object = self.1.call_on(cx, &self.0, ())?;
            is_done = result.get::<Value>(cx, "done")?.is_truthy(cx)?;
            if is_done { Ok(Value::UNDEFINED) } else { result.get(cx, "value") }
        })?;
        (!is_done).then(|| value.to(cx)).transpose()
    }

    /// Ends it early, as `break` does, so that a generator runs its `finally` blocks.
    pub fn close(self, cx: &mut Context) -> Result<()> {
        let close: Option<Function> = self.get(cx, "return")?;
        close.map_or(Ok(()), |close| close.call_on(cx, &self.0, ()))
    }
}

impl FromJs for Iter {
    fn from_js(value: Value, cx: &mut Context) -> Result<Iter> {
        cx.enter(|cx, _| {
            let raw = cx.unroot(&value)?;
            let method = match raw.is_nullish() {
                true => None,
                false => cx.attempt(|vm| vm.get_method(raw, vm.symbols.iterator))?,
            };
            let method = method.ok_or_else(|| cx.mismatch("something iterable", &value))?;
            let iterator: Object = Function(Object(cx.root(method))).call_on(cx, &value, ())?;
            Ok(Iter(iterator.clone(), iterator.get(cx, "next")?))
        })
    }
}

impl Value {
    /// Starts iterating over it, as `for`-`of` does.
    pub fn iterate(&self, cx: &mut Context) -> Result<Iter> {
        self.to(cx)
    }
}
