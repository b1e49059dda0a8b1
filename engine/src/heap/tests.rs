//! The collector against a model of reachability, on a graph that changes at random.
//!
//! Each node notes when it is freed. No collection may free one that the model can reach, and a major collection must
//! free those that were garbage when it began.

use super::{Field, Phase, Trace};
use crate::Engine;
use crate::object::{Attributes, Instance, Payload, Property, Scope};
use crate::value::{Ephemerons, Record, Value, Weak};
use crate::vm::Vm;
use fastrand::Rng;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::Instant;

type Id = usize;

#[derive(Trace)]
#[trace(name = "TestNode")]
struct Node {
    id: Id,
    #[trace(plain)]
    freed: Arc<Mutex<BTreeSet<Id>>>,
    direct: Value,
    fields: Record<Fields>,
    scope: Scope,
    weak: Weak,
    table: Ephemerons,
}

impl Payload for Node {
    const CLASS: &'static str = "Node";
}

impl Drop for Node {
    fn drop(&mut self) {
        assert!(self.freed.lock().unwrap().insert(self.id), "node {} was freed twice", self.id);
    }
}

#[derive(Default, Trace)]
#[trace(name = "TestFields")]
struct Fields {
    remembering: Field<Value>,
    promoting: Field<Value>,
}

/// One link of a long list, which keeps a major collection busy for some slices before it gets to what is at the end.
#[derive(Trace)]
#[trace(name = "TestDelay")]
struct Delay(Value);

/// Where a node can refer to another. Each has a write barrier of its own.
#[derive(Clone, Copy, Debug)]
enum Place {
    Payload,
    RememberingField,
    PromotingField,
    Scope,
    Property,
    FirstElement,
    LastElement,
}

const PLACES: [Place; 7] = {
    use Place::*;
    [Payload, RememberingField, PromotingField, Scope, Property, FirstElement, LastElement]
};

impl Place {
    fn read(self, vm: &Vm, node: Instance<Node>) -> Value {
        let (object, contents) = (node.object(), node.get(vm));
        match self {
            Place::Payload => contents.direct,
            Place::RememberingField => contents.fields.remembering.get(),
            Place::PromotingField => contents.fields.promoting.get(),
            Place::Scope => contents.scope.get(0),
            Place::Property => object.slot(0),
            Place::FirstElement => object.dense_at(0),
            Place::LastElement => object.dense_at(object.dense_length() - 1),
        }
    }

    fn write(self, vm: &mut Vm, node: Instance<Node>, value: Value) {
        let (object, &Node { fields, scope, .. }) = (node.object(), node.get(vm));
        match self {
            Place::Payload => node.get_mut(vm).direct = value,
            Place::RememberingField => fields.set(vm, &fields.remembering, value),
            Place::PromotingField => fields.promoting.set(vm, value),
            Place::Scope => scope.set(vm, 0, value),
            Place::Property => object.set_slot(vm, 0, value),
            Place::FirstElement => object.set_element(vm, 0, value),
            Place::LastElement => object.set_element(vm, object.dense_length() - 1, value),
        }
    }
}

/// A node in the model.
struct Vertex {
    /// This is no root, so it is used only while the node is reachable.
    node: Instance<Node>,
    edges: [Option<Id>; PLACES.len()],
    weak: Option<Id>,
    /// The keys and values in its table.
    entries: Vec<(Id, Id)>,
}

struct Graph<'a> {
    vm: &'a mut Vm,
    rng: Rng,
    vertices: Vec<Vertex>,
    /// The same as the start of `vm.held`. After them come the lists that lead to the anchors.
    roots: [Option<Id>; Graph::ROOTS],
    freed: Arc<Mutex<BTreeSet<Id>>>,
    /// The nodes that must have been freed when the major collection under way is over.
    doomed: BTreeSet<Id>,
}

impl Graph<'_> {
    const ROOTS: usize = 3;
    /// The first nodes are always reachable, but each only through a long list.
    const ANCHORS: usize = 4;
    const LIST_LENGTH: usize = if cfg!(feature = "gc-stress") { 60 } else { 15_000 };

    fn new(vm: &mut Vm, seed: u64) -> Graph<'_> {
        vm.held = vec![Value::UNDEFINED; Graph::ROOTS];
        let mut graph = Graph {
            vm,
            rng: Rng::with_seed(seed),
            vertices: Vec::new(),
            roots: [None; Graph::ROOTS],
            freed: Arc::default(),
            doomed: BTreeSet::new(),
        };
        for _ in 0..Graph::ANCHORS {
            let anchor = Some(graph.add_node());
            let list = (0..Graph::LIST_LENGTH)
                .fold(graph.value(anchor), |next, _| Record::new(graph.vm, Delay(next)).internal());
            graph.vm.held.push(list);
        }
        graph
    }

    fn value(&self, id: Option<Id>) -> Value {
        id.map_or(Value::UNDEFINED, |id| self.vertices[id].node.into())
    }

    fn add_node(&mut self) -> Id {
        let (id, vm) = (self.vertices.len(), &mut *self.vm);
        let contents = Node {
            id,
            freed: self.freed.clone(),
            direct: Value::UNDEFINED,
            fields: Record::new(vm, Fields::default()),
            scope: Scope::from_values(vm, &[Value::UNDEFINED]),
            weak: Weak::new(Value::UNDEFINED),
            table: Ephemerons::default(),
        };
        let node = vm.instantiate(vm.library.object_prototype, contents);
        let key = vm.names.next;
        node.object().add_property(vm, key, Property::new(Value::UNDEFINED, Attributes::ALL));
        // The barrier notes single addresses in the longer two, and the longest is marked in parts.
        let length = [2, 2, 2, 2, 200, 5000][self.rng.usize(..6)];
        node.object().extend_elements(vm, &vec![Value::UNDEFINED; length]).unwrap();
        self.vertices.push(Vertex {
            node,
            edges: Default::default(),
            weak: None,
            entries: Vec::new(),
        });
        id
    }

    fn reachable(&self) -> BTreeSet<Id> {
        let mut found = BTreeSet::new();
        let mut waiting: Vec<Id> =
            self.roots.into_iter().flatten().chain(0..Graph::ANCHORS).collect();
        while !waiting.is_empty() {
            while let Some(id) = waiting.pop() {
                if found.insert(id) {
                    waiting.extend(self.vertices[id].edges.iter().flatten());
                }
            }
            let entries = found.iter().flat_map(|&id| &self.vertices[id].entries);
            let kept = entries.filter(|(key, value)| found.contains(key) && !found.contains(value));
            waiting.extend(kept.map(|entry| entry.1));
        }
        found
    }

    /// The nodes that not even weak references lead to. A sliced collection may keep the others: the minor collections
    /// between its slices treat the weak references of the cells that they visit as strong ones.
    fn out_of_sight(&self) -> BTreeSet<Id> {
        let mut hidden: BTreeSet<Id> = (0..self.vertices.len()).collect();
        let mut waiting = Vec::from_iter(self.reachable());
        while let Some(id) = waiting.pop() {
            if hidden.remove(&id) {
                let Vertex { edges, weak, entries, .. } = &self.vertices[id];
                waiting.extend(edges.iter().chain([weak]).flatten());
                waiting.extend(entries.iter().flat_map(|&(key, value)| [key, value]));
            }
        }
        hidden
    }

    fn link(&mut self, from: Id, place: usize, to: Option<Id>) {
        let value = self.value(to);
        PLACES[place].write(self.vm, self.vertices[from].node, value);
        self.vertices[from].edges[place] = to;
    }

    fn mutate(&mut self) {
        let live: Vec<Id> = self.reachable().into_iter().collect();
        let [a, b, c] = [(); 3].map(|()| live[self.rng.usize(..live.len())]);
        let (place, node) = (self.rng.usize(..PLACES.len()), self.vertices[a].node);
        match self.rng.u8(..20) {
            0..6 if live.len() < 60 => {
                let new = self.add_node();
                self.link(a, place, Some(new));
            }
            // Moving the only reference from a node that marking has yet to see, to one that it has, tests the barrier.
            0..14 => {
                if let Some(from) =
                    (0..PLACES.len()).rfind(|&from| self.vertices[b].edges[from].is_some())
                {
                    let moved = self.vertices[b].edges[from];
                    self.link(b, from, None);
                    self.link(a, place, moved);
                }
            }
            14 => self.link(a, place, Some(b)),
            15 => {
                let root = self.rng.usize(..Graph::ROOTS);
                self.roots[root] = self.vertices[b].edges[place];
                self.vm.held[root] = self.value(self.roots[root]);
                self.link(b, place, None);
            }
            16 => {
                node.get_mut(self.vm).weak = Weak::new(self.value(Some(b)));
                self.vertices[a].weak = Some(b);
            }
            // Reading a weak reference can make an unreachable node reachable again.
            17..19 if !node.get(self.vm).weak.get().is_undefined() => {
                self.link(b, place, self.vertices[a].weak)
            }
            17..19 => {}
            _ => {
                let value = if self.rng.bool() { c } else { self.add_node() };
                let entry = [b, value].map(|id| self.value(Some(id)));
                node.with_promoter(self.vm, |node, promoter| {
                    node.table.insert(promoter, entry[0], entry[1])
                });
                self.vertices[a].entries.retain(|entry| entry.0 != b);
                self.vertices[a].entries.push((b, value));
            }
        }
    }

    fn collect(&mut self) {
        let orphan = self.add_node();
        let (live, before) = (self.reachable(), self.vm.heap.phase());
        let dead: BTreeSet<Id> = (0..self.vertices.len()).filter(|id| !live.contains(id)).collect();
        match self.rng.u8(..40) {
            0 => {
                self.vm.collect_garbage(&[]).unwrap();
                self.doomed = dead;
            }
            1..12 => {
                // Idle time starts a major collection only if some fuel has been used since the last.
                self.vm.poll().unwrap();
                self.vm.collect_until(Some(Instant::now())).unwrap();
            }
            _ => {
                self.vm.heap.wants_collection = true;
                self.vm.safepoint(&[]).unwrap();
            }
        }
        let freed = self.freed.lock().unwrap().clone();
        assert_eq!(freed.intersection(&live).next(), None, "a reachable node was freed");
        assert!(freed.contains(&orphan), "a young node that nothing refers to was kept");
        match (before, self.vm.heap.phase()) {
            (_, Phase::Idle) => {
                assert_eq!(self.doomed.difference(&freed).next(), None, "garbage was kept")
            }
            (Phase::Idle, _) => self.doomed = self.out_of_sight(),
            _ => {}
        }
        live.iter().for_each(|&id| self.check_node(id, &live, &freed));
    }

    fn check_node(&self, id: Id, live: &BTreeSet<Id>, freed: &BTreeSet<Id>) {
        let Vertex { node, edges, weak, entries } = &self.vertices[id];
        let contents = node.get(self.vm);
        assert_eq!(contents.id, id);
        for (place, &edge) in PLACES.iter().zip(edges) {
            assert_eq!(place.read(self.vm, *node), self.value(edge), "{place:?} of {id}");
        }
        match *weak {
            Some(target) if live.contains(&target) => {
                assert_eq!(contents.weak.get(), self.value(*weak))
            }
            Some(target) if freed.contains(&target) => assert!(contents.weak.get().is_undefined()),
            _ => {}
        }
        for &(key, value) in entries.iter().filter(|entry| live.contains(&entry.0)) {
            assert_eq!(contents.table.get(self.value(Some(key))), Some(self.value(Some(value))));
        }
    }
}

#[test]
fn collections_free_what_is_unreachable_and_nothing_else() {
    let mut rounds_while_marking = 0;
    for seed in 0..8 {
        println!("seed {seed}");
        let mut engine = Engine::new();
        let mut graph = Graph::new(engine.vm(), seed);
        for _ in 0..250 {
            (0..graph.rng.usize(..16)).for_each(|_| graph.mutate());
            rounds_while_marking += u32::from(graph.vm.heap.phase() == Phase::Marking);
            graph.collect();
        }
        let (count, freed) = (graph.vertices.len(), graph.freed);
        drop(engine);
        assert_eq!(freed.lock().unwrap().len(), count, "dropping the engine frees the rest");
    }
    assert!(rounds_while_marking > 500, "only {rounds_while_marking} rounds came during marking");
}
