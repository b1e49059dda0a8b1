//! Built-ins from a realm of the debugger's own. No script can have replaced them, or see that they were used.

use cairn::{Context, Function, Object, Realm, Result};

#[derive(Default)]
struct Pristine(Option<Realm>);

fn class(cx: &mut Context, name: &str) -> Result<Function> {
    let realm = cx.data::<Pristine>().0.take().unwrap_or_else(|| Realm::new(cx));
    cx.data::<Pristine>().0.insert(realm).clone().enter(cx, |cx| cx.global(name))
}

/// Such as `Date.prototype.toString`.
pub fn method(cx: &mut Context, class_name: &str, name: &str) -> Result<Function> {
    class(cx, class_name)?.get::<Object>(cx, "prototype")?.get(cx, name)
}

/// A regular expression, in JavaScript's syntax.
#[derive(Clone)]
pub struct Pattern(Object);

impl Pattern {
    pub fn new(cx: &mut Context, source: &str, flags: &str) -> Result<Pattern> {
        class(cx, "RegExp")?.construct(cx, (source, flags)).map(Pattern)
    }

    /// A limit that ends the search goes on to end the script, so here it is merely no match.
    pub fn matches(&self, cx: &mut Context, text: &str) -> bool {
        self.0.call_method(cx, "test", (text,)).unwrap_or(false)
    }
}
