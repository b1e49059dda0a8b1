//! What an object is called.

use super::quiet::{self, Held};
use super::{copy_text, position};
use cairn::{Context, Error, JsString, Object, ObjectKind as Kind, Result, Symbol};

/// How many prototypes are searched for a constructor.
const MAX_CHAIN: usize = 64;

pub struct Names {
    /// `None` if it inherits from no class.
    pub class: Option<String>,
    /// Its `Symbol.toStringTag`, where that adds something.
    pub tag: Option<String>,
    /// It inherits from a class called `Error`.
    pub inherits_error: bool,
}

impl Names {
    pub fn of(cx: &mut Context, object: &Object) -> Result<Names> {
        let mut names = Names { class: None, tag: None, inherits_error: false };
        let (mut next, mut passes_proxy) = (quiet::prototype(cx, object)?, false);
        for _ in 0..MAX_CHAIN {
            let Some(prototype) = next else { break };
            let class = class_of(cx, &prototype)?;
            names.inherits_error |= class.as_deref() == Some("Error");
            names.class = names.class.or(class);
            passes_proxy |= matches!(prototype.kind(cx)?, Kind::Proxy(_));
            next = quiet::prototype(cx, &prototype)?;
        }
        let key = Symbol::well_known(cx, "toStringTag")?;
        let is_listed = quiet::own_property(cx, object, &key)?.is_some_and(|own| own.1);
        if !is_listed && !passes_proxy {
            names.tag = match object.get::<JsString>(cx, key) {
                Ok(tag) => Some(copy_text(cx, &tag)?).filter(|tag| !tag.is_empty()),
                Err(Error::Exception(_) | Error::Conversion(_)) => None,
                Err(limit) => return Err(limit),
            };
        }
        Ok(names)
    }

    /// As in `Map(2)`, `Bag(2) [Map]` and `[Map(2): null prototype]`.
    pub fn title(&self, builtin: &str, size: &str) -> String {
        let (class, title) = match &self.class {
            Some(class) => (&**class, format!("{class}{size}")),
            None => (builtin, format!("[{builtin}{size}: null prototype]")),
        };
        match self.tag.as_deref().filter(|&tag| tag != class) {
            Some(tag) => format!("{title} [{tag}]"),
            None => title,
        }
    }

    /// The title and a space, unless it is an ordinary instance of `builtin`.
    pub fn prefix(&self, builtin: &str) -> String {
        let title = self.title(builtin, "");
        if title == builtin { String::new() } else { title + " " }
    }
}

/// The name of its class, or else its tag. No getter runs.
#[cfg(feature = "inspector")]
pub fn class_name(cx: &mut Context, object: &Object) -> Result<String> {
    let (mut next, mut class) = (quiet::prototype(cx, object)?, None);
    for _ in 0..MAX_CHAIN {
        let Some(prototype) = next.filter(|_| class.is_none()) else { break };
        class = class_of(cx, &prototype)?;
        next = quiet::prototype(cx, &prototype)?;
    }
    // These two are the ancestors of many things that have only a tag to tell them apart.
    if class.as_deref().is_none_or(|class| matches!(class, "Object" | "Iterator")) {
        let key = Symbol::well_known(cx, "toStringTag")?;
        let tag = quiet::peek(cx, object, key)?.and_then(|tag| tag.as_string());
        class = tag.map(|tag| copy_text(cx, &tag)).transpose()?.or(class);
    }
    Ok(class.unwrap_or_else(|| "Object".into()))
}

/// The name of the constructor whose `prototype` this is.
fn class_of(cx: &mut Context, prototype: &Object) -> Result<Option<String>> {
    let Some((Held::Value(constructor), _)) = quiet::own_property(cx, prototype, "constructor")?
    else {
        return Ok(None);
    };
    let Some(constructor) = constructor.as_object() else { return Ok(None) };
    let back = quiet::peek(cx, &constructor, "prototype")?.and_then(|value| value.as_object());
    if position(cx, back.as_slice(), prototype).is_none() {
        return Ok(None);
    }
    Ok(text_field(cx, &constructor, "name")?.filter(|name| !name.is_empty()))
}

pub fn text_field(cx: &mut Context, object: &Object, name: &str) -> Result<Option<String>> {
    let text = quiet::peek(cx, object, name)?.and_then(|value| value.as_string());
    text.map(|text| copy_text(cx, &text)).transpose()
}
