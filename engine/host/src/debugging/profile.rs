//! Samples, gathered into a tree of calls: <https://chromedevtools.github.io/devtools-protocol/tot/Profiler/#type-Profile>

use cairn::{CallSite, Location};
use serde_json::json;
use std::collections::HashMap;
use std::io::{self, Write};
use std::time::{Duration, Instant};

/// What time spent waiting is called.
pub const IDLE: &str = "(idle)";

/// In microseconds. Any time would do but 0, which DevTools takes for none, and then shows an empty chart.
const START_TIME: u128 = 1_000_000;

/// Something that time goes on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Function {
    /// Empty for a function without one.
    pub name: String,
    /// Where it starts. `None` for a built-in.
    pub location: Option<Location>,
}

impl Function {
    /// A `Runtime.CallFrame`, as JSON.
    fn call_frame(&self, name_script: impl FnOnce(&Location) -> (u32, String)) -> String {
        let (script, url) = self.location.as_ref().map(name_script).unwrap_or_default();
        let from_zero = |count: fn(&Location) -> u32| {
            self.location.as_ref().map_or(-1, |place| i64::from(count(place)) - 1)
        };
        let frame = json!({
            "functionName": self.name, "scriptId": script.to_string(), "url": url,
            "lineNumber": from_zero(Location::line), "columnNumber": from_zero(Location::column),
        });
        frame.to_string()
    }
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
    pub fn start() -> Profile {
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

    /// The time that is in no sample yet.
    pub fn unbooked_time(&self) -> Duration {
        self.last_time.elapsed()
    }

    /// `name_script` gives the id and the URL of a place's script. There are many more nodes than functions, so the nodes
    /// are written by hand. A node's id is its index plus one.
    pub fn write_json(
        &self,
        mut out: impl Write,
        mut name_script: impl FnMut(&Location) -> (u32, String),
    ) -> io::Result<()> {
        let Profile { functions, nodes, samples, .. } = self;
        let (mut children, mut hits) = (vec![Vec::new(); nodes.len()], vec![0; nodes.len()]);
        (1..nodes.len()).for_each(|index| children[nodes[index].parent].push(index + 1));
        samples.iter().for_each(|sample| hits[sample.0] += 1);
        let frames = Vec::from_iter(functions.iter().map(|it| it.call_frame(&mut name_script)));
        write!(out, r#"{{"nodes":["#)?;
        for (index, node) in nodes.iter().enumerate() {
            let (comma, id, frame) =
                (if index > 0 { "," } else { "" }, index + 1, &frames[node.function]);
            let (hits, children) = (hits[index], &children[index]);
            write!(
                out,
                r#"{comma}{{"id":{id},"callFrame":{frame},"hitCount":{hits},"children":{children:?}}}"#
            )?;
        }
        let ids: Vec<usize> = samples.iter().map(|sample| sample.0 + 1).collect();
        let lengths = || samples.iter().map(|sample| sample.1.as_micros());
        // A viewer gives each sample the time up to the next one.
        let deltas: Vec<u128> = [0].into_iter().chain(lengths()).take(samples.len()).collect();
        let end = START_TIME + lengths().sum::<u128>();
        write!(
            out,
            r#"],"startTime":{START_TIME},"endTime":{end},"samples":{ids:?},"timeDeltas":{deltas:?}}}"#
        )?;
        out.flush()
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
