//! Samples, gathered into a tree of calls.

use cairn::{CallSite, Location};
use std::collections::HashMap;
use std::time::{Duration, Instant};

/// Something that time goes on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Function {
    /// Empty for a function without one.
    pub name: String,
    /// Where it starts. `None` for a built-in.
    pub location: Option<Location>,
}

/// A function, as called by way of its ancestors.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Node {
    /// Its caller's index. The root has its own.
    pub parent: usize,
    /// An index into [`Profile::functions`].
    pub function: usize,
}

pub struct Profile {
    /// The first is the root's.
    pub functions: Vec<Function>,
    /// The first is the root. Each comes after its parent.
    pub nodes: Vec<Node>,
    /// The index of a node, and the time that the sample stands for.
    pub samples: Vec<(usize, Duration)>,
    function_indices: HashMap<Function, usize>,
    node_indices: HashMap<Node, usize>,
    /// The nodes of the last sample, the outermost first. The next one mostly starts with the same.
    last_path: Vec<usize>,
    /// The time since then is in no sample yet.
    last_time: Instant,
}

impl Profile {
    pub fn new() -> Profile {
        Profile {
            functions: vec![Function { name: "(root)".into(), location: None }],
            nodes: vec![Node::default()],
            samples: Vec::new(),
            function_indices: HashMap::new(),
            node_indices: HashMap::new(),
            last_path: Vec::new(),
            last_time: Instant::now(),
        }
    }

    /// `calls` has the innermost first.
    pub fn add_sample(&mut self, calls: &[CallSite]) {
        let elapsed = self.last_time.elapsed();
        let is_same = |&(call, &node): &(&CallSite, &usize)| {
            let function = &self.functions[self.nodes[node].function];
            call.function_location() == function.location.as_ref()
                && call.function_name() == function.name
        };
        let shared = calls.iter().rev().zip(&self.last_path).take_while(is_same).count();
        self.last_path.truncate(shared);
        let mut node = self.last_path.last().copied().unwrap_or(0);
        for call in calls.iter().rev().skip(shared) {
            node = self.child(node, call.function_name(), call.function_location());
            self.last_path.push(node);
        }
        self.samples.push((node, elapsed));
        self.last_time = Instant::now();
    }

    /// Books time in which no script has run.
    pub fn add_aside(&mut self, label: &str, time: Duration) {
        let node = self.child(0, label, None);
        self.samples.push((node, time));
        self.last_time += time;
    }

    fn child(&mut self, parent: usize, name: &str, location: Option<&Location>) -> usize {
        let function = Function { name: name.into(), location: location.cloned() };
        let known = self.function_indices.entry(function);
        let function = *known.or_insert_with_key(|it| add(&mut self.functions, it.clone()));
        let node = Node { parent, function };
        *self.node_indices.entry(node).or_insert_with(|| add(&mut self.nodes, node))
    }
}

/// Gives its index.
fn add<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}
