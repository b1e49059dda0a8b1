//! Classes that extend others, and members beyond methods.

use crate::failure;
use cairn::{
    Class, Context, DynamicProperties, Engine, Instance, PropertyKey, Result, Symbol, Value,
};

struct List(Vec<i32>);

/// A class that extends that of its field.
struct Child<T>(T);

impl<T> AsRef<T> for Child<T> {
    fn as_ref(&self) -> &T {
        &self.0
    }
}

impl<T> AsMut<T> for Child<T> {
    fn as_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl DynamicProperties for List {
    fn get(&self, _: &mut Context, key: &PropertyKey) -> Result<Option<Value>> {
        Ok(match key {
            PropertyKey::Index(index) => self.0.get(*index as usize).map(|&item| item.into()),
            PropertyKey::Name(name) => {
                self.0.last().filter(|_| name == "last").map(|&item| item.into())
            }
        })
    }

    fn set(&mut self, cx: &mut Context, key: &PropertyKey, value: Value) -> Result<bool> {
        let &PropertyKey::Index(index) = key else { return Ok(false) };
        let value = value.to(cx)?;
        Ok(self.0.get_mut(index as usize).map(|item| *item = value).is_some())
    }

    fn delete(&mut self, _: &mut Context, key: &PropertyKey) -> Result<bool> {
        Ok(matches!(key, PropertyKey::Name(_)) && self.0.pop().is_some())
    }

    fn keys(&self, _: &mut Context) -> Result<Vec<PropertyKey>> {
        Ok((0..self.0.len() as u32).map(PropertyKey::Index).collect())
    }
}

fn engine(is_dynamic: bool) -> Result<Engine> {
    let mut engine = Engine::new();
    let peek = Symbol::registered(&mut engine, "peek")?;
    let list = Class::new("List")
        .constructor(|_, items| Ok(List(items)))
        .method_mut("push", |_, list, item| {
            list.0.push(item);
            Ok(list.0.len())
        })
        .getter("length", |_, list| Ok(list.0.len()))
        .setter("length", |_, list, length| {
            list.0.resize(length, 0);
            Ok(())
        })
        .method("peek", |_, list, ()| Ok(list.0[0]))
        .symbol_key("peek", &peek)
        .method("[Symbol.toPrimitive]", |_, list, ()| Ok(list.0.iter().sum::<i32>()))
        .iterator(|_, list| Ok(list.0.clone()))
        .static_method("of", |cx, item| Instance::new(cx, List(vec![item])))
        .constant("LIMIT", 9);
    let list = if is_dynamic { list.dynamic_properties() } else { list }.build(&mut engine)?;
    let stack = Class::<Child<List>>::new("Stack").extends::<List>();
    let stack = stack.method_mut("pop", |_, stack, ()| Ok(stack.0.0.pop())).build(&mut engine)?;
    let deep = Class::new("Deep").constructor(|_, items| Ok(Child(Child(List(items)))));
    let deep = deep.extends::<Child<List>>().build(&mut engine)?;
    for (name, class) in [("List", list), ("Stack", stack), ("Deep", deep)] {
        engine.set_global(name, class)?;
    }
    Ok(engine)
}

#[test]
fn members_are_inherited_by_host_classes_and_by_scripts() -> Result<()> {
    for is_dynamic in [false, true] {
        let mut engine = engine(is_dynamic)?;
        let source =
            "class Own extends Deep { #two = 2; go() { super.push(this.#two); return this } }
            var own = new Own([1]).go(); own";
        assert_eq!(engine.eval::<Instance<List>>(source)?.borrow(&mut engine)?.0, [1, 2]);
        for check in [
            "own instanceof Stack && own instanceof List && own.length === 2",
            "+own === 3 && `${[...own]}` === '1,2' && own[Symbol.for('peek')]() === 1 && !('peek' in own)",
            "'use strict'; own.length = 3; own.pop() === 0",
            "Own.LIMIT = 0; Own.LIMIT === 9 && +Deep.of(4) === 4",
        ] {
            assert!(engine.eval::<bool>(check)?, "{check}");
        }
        for misuse in ["Stack.prototype.pop.call(List.of(1))", "new Proxy(own, {}).pop()"] {
            assert!(
                failure(engine.eval::<()>(misuse)).contains("incompatible receiver"),
                "{misuse}"
            );
        }
    }
    Ok(())
}

#[test]
fn dynamic_properties_act_like_own_ones() -> Result<()> {
    let mut engine = engine(true)?;
    for check in [
        "var list = new Deep([5, 6, 7]); list[1] === 6 && list.last === 7 && list[3] === undefined",
        "list[0]++; list.note = 'n'; JSON.stringify(list) === '{\"0\":6,\"1\":6,\"2\":7,\"note\":\"n\"}'",
        "2 in list && !(3 in list) && 'push' in list && Object.hasOwn(list, 'last')",
        "!Reflect.set(list, 'last', 0) && !Reflect.deleteProperty(list, 0)",
        "delete list.last && delete list.note && Array.prototype.join.call(list) === '6,6'",
        "!Reflect.preventExtensions(list) && Reflect.ownKeys(list).length === 2",
    ] {
        assert!(engine.eval::<bool>(check)?, "{check}");
    }
    assert_eq!(failure(engine.eval::<()>("list[0] = 'x'")), "TypeError: expected i32, found \"x\"");
    Ok(())
}

#[test]
fn with_two_classes_of_one_type_the_host_must_choose() -> Result<()> {
    let mut engine = Engine::new();
    let first = Class::<List>::new("First").build(&mut engine)?;
    Class::<List>::new("Second").build(&mut engine)?;
    assert!(failure(Instance::new(&mut engine, List(vec![]))).contains("More than one class"));
    assert_eq!(
        Instance::of(&mut engine, &first, List(vec![]))?.to_text(&mut engine)?,
        "[object First]"
    );
    assert!(failure(Instance::of(&mut engine, &first, 1)).starts_with("expected a class of i32"));
    Ok(())
}
