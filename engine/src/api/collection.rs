//! Maps and Sets, reached through their internal slots. No method that a script has replaced is called.

use super::raw::{self, Instance, Intrinsic};
use super::value::handle;
use super::{Context, FromJs, IntoJs, Object, Result, Value};
use crate::builtins::collection::Table;
use crate::builtins::{map, set};

/// A JavaScript `Map`. [`Value::iterate`] gives its entries, and it converts to a `HashMap`.
///
/// ```
/// # use cairn::{Engine, Map};
/// # let mut engine = Engine::new();
/// let ages = Map::new(&mut engine);
/// ages.insert(&mut engine, "Ada", 36)?;
/// assert_eq!(ages.lookup::<i32>(&mut engine, "Ada")?, 36);
/// # Ok::<(), cairn::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Map(Object);

/// A JavaScript `Set`. [`Value::iterate`] gives its members, and it converts to a `Vec`.
#[derive(Clone, Debug)]
pub struct Set(Object);

handle!(Map: Object, "a Map", Object, |_, value| value.downcast::<Table<2>>().is_some());
handle!(Set: Object, "a Set", Object, |_, value| value.downcast::<Table<1>>().is_some());

impl Map {
    /// `new Map()`.
    pub fn new(cx: &mut Context) -> Map {
        Map(create::<2>(cx, &map::PROTOTYPE))
    }

    /// `map.size`.
    pub fn len(&self, cx: &mut Context) -> Result<usize> {
        Ok(table::<2>(cx, self)?.get(cx.vm()).len())
    }

    /// `map.get(key)`, which is `undefined` if there is no such entry.
    pub fn lookup<T: FromJs>(&self, cx: &mut Context, key: impl IntoJs) -> Result<T> {
        cx.operate(|cx| lookup::<2>(cx, self, key).map(|found| cx.root(found.unwrap_or_default())))
    }

    /// `map.has(key)`.
    pub fn contains(&self, cx: &mut Context, key: impl IntoJs) -> Result<bool> {
        lookup::<2>(cx, self, key).map(|found| found.is_some())
    }

    /// `map.set(key, value)`.
    pub fn insert(&self, cx: &mut Context, key: impl IntoJs, value: impl IntoJs) -> Result<()> {
        let (key, value) = (key.into_js(cx)?, value.into_js(cx)?);
        let (table, entry) = (table(cx, self)?, [cx.unroot(&key)?, cx.unroot(&value)?]);
        cx.allocate(|vm| table.insert(vm, entry))
    }

    /// `map.delete(key)`.
    pub fn remove(&self, cx: &mut Context, key: impl IntoJs) -> Result<bool> {
        remove::<2>(cx, self, key)
    }
}

impl Set {
    /// `new Set()`.
    pub fn new(cx: &mut Context) -> Set {
        Set(create::<1>(cx, &set::PROTOTYPE))
    }

    /// `set.size`.
    pub fn len(&self, cx: &mut Context) -> Result<usize> {
        Ok(table::<1>(cx, self)?.get(cx.vm()).len())
    }

    /// `set.has(member)`.
    pub fn contains(&self, cx: &mut Context, member: impl IntoJs) -> Result<bool> {
        lookup::<1>(cx, self, member).map(|found| found.is_some())
    }

    /// `set.add(member)`.
    pub fn insert(&self, cx: &mut Context, member: impl IntoJs) -> Result<()> {
        let member = member.into_js(cx)?;
        let (table, entry) = (table(cx, self)?, [cx.unroot(&member)?]);
        cx.allocate(|vm| table.insert(vm, entry))
    }

    /// `set.delete(member)`.
    pub fn remove(&self, cx: &mut Context, member: impl IntoJs) -> Result<bool> {
        remove::<1>(cx, self, member)
    }
}

fn create<const WIDTH: usize>(cx: &mut Context, prototype: &'static Intrinsic) -> Object {
    Object(cx.create(|vm| Table::<WIDTH>::instantiate(vm, prototype).into()))
}

fn table<const WIDTH: usize>(cx: &mut Context, handle: &Value) -> Result<Instance<Table<WIDTH>>> {
    Ok(cx.unroot(handle)?.downcast().expect("the handle is a collection's"))
}

fn lookup<const WIDTH: usize>(
    cx: &mut Context,
    handle: &Value,
    key: impl IntoJs,
) -> Result<Option<raw::Value>> {
    let key = key.into_js(cx)?;
    let (table, key) = (table::<WIDTH>(cx, handle)?, cx.unroot(&key)?);
    cx.allocate(|vm| table.lookup(vm, key))
}

fn remove<const WIDTH: usize>(cx: &mut Context, handle: &Value, key: impl IntoJs) -> Result<bool> {
    let key = key.into_js(cx)?;
    let (table, key) = (table::<WIDTH>(cx, handle)?, cx.unroot(&key)?);
    cx.allocate(|vm| table.remove(vm, key))
}
