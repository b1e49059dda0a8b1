//! The way from a root to a value that cannot be saved, in a script's terms: `globalThis.jobs[2] › variable file`.

use super::Saver;
use super::save::Holder;
use crate::object::{Object, Scope};
use crate::value::Value;
use cairn_syntax::Storage;
use std::fmt::Write;

/// What holds some of the values that a graph starts from.
pub enum Root {
    Part(&'static str),
    Named(String),
    /// The frame of this function.
    Call(Value),
}

const STEP: &str = " › ";

impl Saver<'_> {
    /// The path to the external at this position.
    pub fn external_path(&self, position: usize) -> String {
        self.path(self.externals[position].1, Value::UNDEFINED)
    }

    /// `last` is what `holder` refers to, or `undefined` for the path to the holder itself.
    pub(super) fn path(&self, mut holder: Holder, last: Value) -> String {
        let mut chain = Vec::from_iter(last.defined());
        let root = loop {
            match holder {
                Holder::Root(position) => break &self.roots[position as usize],
                Holder::Queued(position) => {
                    let (value, _, above) = self.queue[position as usize];
                    chain.push(value);
                    holder = above;
                }
            }
        };
        chain.reverse();
        let mut path = match root {
            Root::Part(part) => part.to_string(),
            Root::Named(name) => format!("the root '{name}'"),
            Root::Call(function) => format!("a variable of {}", function_name(*function)),
        };
        for (index, &value) in chain.iter().enumerate() {
            if let Some(name) =
                value.as_object().and_then(|it| self.realms.title(self.catalogue, it))
            {
                path = name;
            } else if let Some(&before) = index.checked_sub(1).map(|before| &chain[before]) {
                let _ = match (before.as_object(), Scope::from_internal(before)) {
                    // The list inside a collection has indices that mean nothing to a script.
                    _ if chain[..index - 1].last().is_some_and(is_collection)
                        && before.as_object().is_some_and(|it| it.is_array()) =>
                    {
                        Ok(())
                    }
                    (Some(object), _) => write!(path, "{}", step_from_object(object, value)),
                    (_, Some(scope)) if !value.is_internal() => {
                        let name = variable_name(&chain[..index], scope, value);
                        write!(path, "{STEP}{}", name.unwrap_or_else(|| "a variable".into()))
                    }
                    _ => Ok(()),
                };
            }
        }
        path.trim_start_matches('.').into()
    }
}

fn is_collection(value: &Value) -> bool {
    matches!(value.as_object().and_then(|object| object.class_name()), Some("Map" | "Set"))
}

fn function_name(function: Value) -> String {
    let code = function.as_function().map(|function| function.code());
    let name = code.and_then(|code| Some(code.tables()?[code.info()?.name].to_string()));
    name.filter(|name| !name.is_empty()).unwrap_or_else(|| "a running function or script".into())
}

fn step_from_object(object: Object, value: Value) -> String {
    let holds = |key| {
        let property = object.stored_property(key).expect("its shape has the key");
        let halves = property.accessor().map(|pair| [pair.getter, pair.setter]);
        property.value == value || halves.is_some_and(|halves| halves.contains(&value))
    };
    match object.shape().entries().map(|entry| entry.1).find(|&key| holds(key)) {
        Some(key) if key.as_atom().is_some() || key.is_private() => format!(".{key}"),
        Some(key) => format!("[{key}]"),
        None if let Some(index) = object.dense_values().position(|it| it == value) => {
            format!("[{index}]")
        }
        None if object.prototype().map(Value::from) == Some(value) => ".__proto__".into(),
        None if let Some(class) = object.class_name() => format!("{STEP}inside the {class}"),
        None if object.is_proxy() => format!("{STEP}inside the Proxy"),
        None => String::new(),
    }
}

/// `chain` ends with a closure, and then its scopes as far as `scope`.
fn variable_name(chain: &[Value], scope: Scope, value: Value) -> Option<String> {
    let hops = chain.iter().rev().take_while(|&&it| Scope::from_internal(it).is_some()).count();
    let code = chain[chain.len().checked_sub(hops + 1)?].as_function()?.code();
    let (tables, slot) = (code.tables()?, scope.slots().iter().position(|it| it.get() == value)?);
    let outward = std::iter::successors(tables[code.info()?.scope].parent, |&id| tables[id].parent);
    let record = outward.map(|id| &tables[id]).filter(|scope| scope.slots > 0).nth(hops - 1)?;
    let mut bindings = tables[record.bindings].iter().map(|&id| &tables[id]);
    let binding = bindings.find(|binding| binding.storage == Storage::Slot(slot as u32))?;
    Some(format!("variable {}", tables[binding.name]))
}
