//! The library's own state in a snapshot: one plain object, with a property for each part.
//!
//! The names of those properties, and of the functions in each group, are a stored format.

use crate::modules::commonjs;
use crate::{console, tasks, web};
use cairn::{Context, Object, Result, SnapshotHooks, Value};

/// What a snapshot calls the library.
pub const LIBRARY: &str = "cairn-js-host";

/// An object with these properties.
macro_rules! record {
    ($cx:ident, $($name:ident: $value:expr),* $(,)?) => {{
        let record = cairn::Object::new($cx);
        $(
            let value = $value;
            record.define_hidden($cx, stringify!($name), value)?;
        )*
        record
    }};
}
pub(crate) use record;

pub struct Hooks;

impl SnapshotHooks for Hooks {
    fn save(&self, cx: &mut Context) -> Result<Value> {
        let state = record!(cx,
            web: web::save(cx)?,
            tasks: tasks::saved::save(cx)?,
            console: console::saved::save(cx)?,
            commonjs: commonjs::save(cx),
        );
        Ok(state.into())
    }

    fn provide(&self, cx: &mut Context, group: &str) -> Result<()> {
        match group {
            web::GROUP => web::provide(cx),
            commonjs::GROUP => commonjs::functions(cx).map(drop),
            _ => Ok(()),
        }
    }

    fn restore(&self, cx: &mut Context, state: Value) -> Result<()> {
        let state: Option<Object> = state.to(cx)?;
        let mut part = |name| state.as_ref().map_or(Ok(None), |state| state.get(cx, name));
        let [web, tasks, console, commonjs] =
            ["web", "tasks", "console", "commonjs"].map(&mut part);
        commonjs::restore(cx, commonjs?);
        tasks::saved::restore(cx, tasks?)?;
        console::saved::restore(cx, console?)?;
        web::restore(cx, web?)?;
        tasks::note_change(cx)
    }
}
