//! Properties and elements against simple models, on seeded random input.
//!
//! Each value that is stored is a new string, and collections come in between, so a missed write barrier shows too.

use super::*;
use crate::Engine;
use crate::vm::{OnFailure, Vm};
use fastrand::Rng;
use std::collections::BTreeMap;

fn value_for(vm: &mut Vm, number: u32) -> Value {
    vm.string(&number.to_string()).into()
}

fn number_in(value: Value) -> u32 {
    value.as_flat_string().unwrap().to_string().parse().unwrap()
}

fn sometimes_collect(vm: &mut Vm, rng: &mut Rng) {
    match rng.u8(..100) {
        0 => vm.collect_garbage(&[]).unwrap(),
        1..5 => {
            vm.heap.wants_collection = true;
            vm.safepoint(&[]).unwrap();
        }
        _ => {}
    }
}

/// A key. The variants are in the order in which `[[OwnPropertyKeys]]` lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Name {
    Index(u32),
    Text(u32),
    Symbol(bool),
}

impl Name {
    fn key(self, vm: &mut Vm) -> Key {
        match self {
            Name::Index(index) => Key::index(index),
            Name::Text(number) => vm.key(&format!("key{number}")),
            Name::Symbol(is_first) => [vm.symbols.split, vm.symbols.search][usize::from(is_first)],
        }
    }
}

/// The specification's ordinary object or array, with data properties alone.
#[derive(Default)]
struct Model {
    properties: BTreeMap<Name, (u32, Attributes)>,
    /// The keys, the oldest first.
    order: Vec<Name>,
    is_closed: bool,
    /// `Some` for an array.
    length: Option<u32>,
}

impl Model {
    fn define(&mut self, name: Name, value: u32, attributes: Attributes) -> bool {
        match self.properties.get(&name) {
            None if self.is_closed => return false,
            None => self.order.push(name),
            Some(&(_, old)) if old.has(Attributes::CONFIGURABLE) => {}
            Some(&(_, old)) if old.has(Attributes::WRITABLE) => {
                if old != attributes | Attributes::WRITABLE {
                    return false;
                }
            }
            Some(&old) => return old == (value, attributes),
        }
        if let Name::Index(index) = name {
            self.length = self.length.map(|length| length.max(index + 1));
        }
        self.properties.insert(name, (value, attributes));
        true
    }

    fn set(&mut self, name: Name, value: u32) -> bool {
        let attributes = self.properties.get(&name).map_or(Attributes::ALL, |old| old.1);
        attributes.has(Attributes::WRITABLE) && self.define(name, value, attributes)
    }

    fn delete(&mut self, name: Name) -> bool {
        if self.properties.get(&name).is_some_and(|old| !old.1.has(Attributes::CONFIGURABLE)) {
            return false;
        }
        self.properties.remove(&name);
        self.order.retain(|&other| other != name);
        true
    }

    fn set_length(&mut self, wanted: u32) -> bool {
        while let Some((&Name::Index(last), _)) = self.properties.range(..Name::Text(0)).next_back()
            && last >= wanted
        {
            if !self.delete(Name::Index(last)) {
                self.length = Some(last + 1);
                return false;
            }
        }
        self.length = Some(wanted);
        true
    }

    fn restrict(&mut self, lost: Attributes) {
        self.is_closed = true;
        self.properties.values_mut().for_each(|property| property.1 = property.1.without(lost));
    }

    fn check_property(&self, vm: &mut Vm, object: Object, name: Name) {
        let key = name.key(vm);
        let found = vm.own_property(object, key).unwrap();
        let found = found.map(|property| (number_in(property.value), property.attributes));
        assert_eq!(found.as_ref(), self.properties.get(&name), "{name:?}");
    }

    fn check(&self, vm: &mut Vm, object: Object) {
        let mut names = self.order.clone();
        names.sort_by_key(|&name| match name {
            Name::Index(_) => name,
            Name::Text(_) => Name::Text(0),
            Name::Symbol(_) => Name::Symbol(false),
        });
        let expected: Vec<Key> = names.iter().map(|name| name.key(vm)).collect();
        let keys = vm.own_keys(object).unwrap().into_iter();
        assert_eq!(keys.filter(|&key| key != vm.names.length).collect::<Vec<_>>(), expected);
        assert_eq!(object.is_array().then(|| vm.array_length(object)), self.length);
        names.into_iter().for_each(|name| self.check_property(vm, object, name));
    }

    /// Does one random operation with `name`, both to the model and to `object`.
    fn step(&mut self, vm: &mut Vm, object: Object, name: Name, habits: Habits, rng: &mut Rng) {
        let (key, number) = (name.key(vm), rng.u32(..3));
        let (value, quietly) = (value_for(vm, number), OnFailure::ReturnFalse);
        let (done, expected) = if rng.u8(..100) < habits.deletions {
            let step = vm.delete_step(object, key, quietly).unwrap();
            (vm.complete(step).unwrap().is_truthy(), self.delete(name))
        } else if rng.u8(..100) < habits.definitions {
            let attributes = Attributes(rng.u8(..=Attributes::ALL.0));
            let done = vm.define_own_property(object, key, &Descriptor::data(value, attributes));
            (done.unwrap(), self.define(name, number, attributes))
        } else {
            let step = vm.set_step(object, key, value, object.into(), quietly).unwrap();
            (vm.complete(step).unwrap().is_truthy(), self.set(name, number))
        };
        assert_eq!(done, expected, "{name:?}");
        self.check_property(vm, object, name);
    }
}

/// How many operations in a hundred are of each kind. The rest are assignments.
#[derive(Clone, Copy)]
struct Habits {
    deletions: u8,
    definitions: u8,
}

impl Habits {
    fn new(rng: &mut Rng) -> Habits {
        Habits { deletions: [0, 10, 85][rng.usize(..3)], definitions: [0, 0, 20][rng.usize(..3)] }
    }
}

#[test]
fn named_properties_keep_their_values_attributes_and_order() {
    let (mut engine, mut shared, mut dictionaries) = (Engine::new(), 0, 0);
    let vm = engine.vm();
    for seed in 0..60 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        // Several objects with the same few keys share shapes and tables. Many keys make a dictionary.
        let objects = [(); 3].map(|()| vm.new_object());
        let (mut models, keys) =
            ([(); 3].map(|()| Model::default()), [3, 12, 400][seed as usize % 3]);
        vm.held = objects.map(Value::from).into();
        for _ in 0..6 {
            let habits = Habits::new(rng);
            for _ in 0..keys * 2 {
                let is_symbol = rng.u8(..10) == 0;
                let name =
                    if is_symbol { Name::Symbol(rng.bool()) } else { Name::Text(rng.u32(..keys)) };
                let which = rng.usize(..3);
                models[which].step(vm, objects[which], name, habits, rng);
                sometimes_collect(vm, rng);
            }
            let (object, model) = (objects[0], &mut models[0]);
            match rng.u8(..12) {
                0 => {
                    object.restrict(vm, Integrity::Sealed);
                    model.restrict(Attributes::CONFIGURABLE);
                }
                1 => {
                    object.restrict(vm, Integrity::Frozen);
                    model.restrict(Attributes::CONFIGURABLE | Attributes::WRITABLE);
                }
                2..5 => {
                    let prototype = vm.new_object();
                    object.replace_prototype(vm, Some(prototype));
                }
                _ => {}
            }
            for (model, object) in models.iter().zip(objects) {
                model.check(vm, object);
                *if object.shape().is_dictionary() { &mut dictionaries } else { &mut shared } += 1;
            }
        }
    }
    assert!(
        shared > 50 && dictionaries > 50,
        "{shared} shared shapes, {dictionaries} dictionaries"
    );
}

#[test]
fn elements_behave_alike_whether_dense_or_keyed() {
    let (mut engine, mut became_keyed, mut became_dense) = (Engine::new(), 0, 0);
    let vm = engine.vm();
    for seed in 0..80 {
        println!("seed {seed}");
        let (rng, is_array) = (&mut Rng::with_seed(seed), seed % 2 == 0);
        let object = if is_array { vm.new_array(&[]) } else { vm.new_object() };
        let mut model = Model { length: is_array.then_some(0), ..Model::default() };
        vm.held = vec![object.into()];
        for _ in 0..4 {
            let (habits, span) =
                (Habits::new(rng), [20, 300, 1500, 1500, u32::MAX][rng.usize(..5)]);
            for _ in 0..150 {
                let name = match rng.u8(..20) {
                    0 => Name::Text(rng.u32(..4)),
                    1..4 if !model.order.is_empty() => model.order[rng.usize(..model.order.len())],
                    4 => Name::Index(object.dense_length() as u32),
                    _ => Name::Index(span - 1 - rng.u32(..span.min(1500))),
                };
                let was_keyed = object.has(flag::ODD_ELEMENTS);
                model.step(vm, object, name, habits, rng);
                became_keyed += u32::from(!was_keyed && object.has(flag::ODD_ELEMENTS));
                became_dense += u32::from(was_keyed && !object.has(flag::ODD_ELEMENTS));
                sometimes_collect(vm, rng);
            }
            model.check(vm, object);
            if is_array && rng.bool() {
                let length = rng.u32(..2000);
                assert_eq!(vm.set_array_length(object, length).unwrap(), model.set_length(length));
            } else if rng.u8(..8) == 0 {
                object.restrict(vm, Integrity::Sealed);
                model.restrict(Attributes::CONFIGURABLE);
            }
            model.check(vm, object);
        }
    }
    assert!(became_keyed > 20 && became_dense > 5, "{became_keyed} keyed, {became_dense} dense");
}

#[test]
fn dense_storage_behaves_like_a_vector() {
    let mut engine = Engine::new();
    let vm = engine.vm();
    for seed in 0..20 {
        println!("seed {seed}");
        let (rng, array) = (&mut Rng::with_seed(seed), vm.new_array(&[]));
        let mut model: Vec<Option<u32>> = Vec::new();
        vm.held = vec![array.into()];
        for _ in 0..300 {
            let (length, most) = (model.len(), [2, 2, 20, 400][rng.usize(..4)]);
            let numbers: Vec<_> = (0..rng.usize(1..=most)).map(|_| Some(rng.u32(..))).collect();
            let values: Vec<_> =
                numbers.iter().map(|number| value_for(vm, number.unwrap())).collect();
            let start = [0, length, rng.usize(..=length)][rng.usize(..3)];
            let range = start..length.min(start + rng.usize(..=most));
            match rng.u8(..8) {
                0 => {
                    array.push_element(vm, values[0]).unwrap();
                    model.push(numbers[0]);
                }
                1 => {
                    let popped = array.pop_element(vm).map(|last| last.present().map(number_in));
                    assert_eq!(popped, model.pop());
                }
                2 => {
                    array.extend_from(vm, array, range.clone()).unwrap();
                    model.extend_from_within(range);
                }
                3 => {
                    array.fill_elements(vm, range.clone(), values[0]);
                    model[range].fill(numbers[0]);
                }
                4 if rng.u8(..4) == 0 => {
                    let length = rng.usize(..=most * 4);
                    array.resize_elements(vm, length).unwrap();
                    model.resize(length, None);
                }
                _ => {
                    let count = if rng.bool() { values.len() } else { 0 };
                    array.splice_elements(vm, range.clone(), &values[..count]).unwrap();
                    model.splice(range, numbers[..count].iter().copied());
                }
            }
            sometimes_collect(vm, rng);
            if rng.u8(..8) == 0 {
                let found = array.dense_values().map(|value| value.present().map(number_in));
                assert_eq!(found.collect::<Vec<_>>(), model);
            }
        }
    }
}
