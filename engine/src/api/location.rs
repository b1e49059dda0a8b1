//! Places in source text, and calls at them.

use super::raw::{self, Vm};
use cairn_syntax::Source;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A place in a script. It displays as `file:line:column`, where a `//# sourceURL=` comment in the script overrides
/// the file.
#[derive(Clone)]
pub struct Location {
    pub(super) source: Arc<Source>,
    pub(super) offset: u32,
}

impl Location {
    pub(super) fn new(source: Arc<Source>, offset: u32) -> Location {
        Location { source, offset }
    }

    /// The name of the script or module.
    pub fn file(&self) -> &str {
        &self.source.name
    }

    /// Counted from 1.
    pub fn line(&self) -> u32 {
        self.source.location(self.offset).line
    }

    /// Counted from 1, in UTF-16 code units.
    pub fn column(&self) -> u32 {
        self.source.location(self.offset).column
    }

    /// The start of its script, which is the same for all places in that, and for no other.
    pub fn script_start(&self) -> Location {
        Location::new(self.source.clone(), 0)
    }

    /// The text of its line.
    pub fn source_line(&self) -> String {
        self.text_of_line(self.line()).unwrap_or_default()
    }

    /// The text of any line of its script, counted from 1. `None` past the last.
    pub fn text_of_line(&self, line: u32) -> Option<String> {
        self.source.line_text(line).map(|text| text.to_string())
    }
}

/// Two are equal if they are the same place in the same compiled script.
impl PartialEq for Location {
    fn eq(&self, other: &Location) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && self.offset == other.offset
    }
}

impl Eq for Location {}

impl Hash for Location {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (Arc::as_ptr(&self.source), self.offset).hash(hasher);
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}:{}", self.source.url_or_name(), self.line(), self.column())
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{self}")
    }
}

/// One line of a stack trace. It displays as `name (file:line:column)`.
#[derive(Clone, Debug)]
pub struct CallSite {
    function_name: String,
    location: Option<Location>,
    function_location: Option<Location>,
    is_constructor: bool,
    is_async: bool,
}

impl CallSite {
    pub(super) fn read(vm: &mut Vm, site: &raw::CallSite) -> CallSite {
        let code = site.code();
        let code = code.as_ref().and_then(|code| Some((code.tables()?, code.info()?)));
        let name = site
            .callee
            .as_object()
            .and_then(|callee| vm.peek(callee, vm.names.name)?.as_flat_string());
        let inferred = || {
            code.map(|(tables, function)| tables[function.inferred_name].to_string())
                .filter(|name| !name.is_empty())
                .or_else(|| site.builtin().map(|builtin| builtin.0.into()))
                .unwrap_or_default()
        };
        let function_name = match site.method.filter(|_| site.promise_index.is_some()) {
            Some(combinator) => format!("Promise.{combinator}"),
            None => {
                name.filter(|name| !name.is_empty()).map_or_else(inferred, |name| name.to_string())
            }
        };
        CallSite {
            function_name,
            location: code
                .zip(site.source_offset())
                .map(|(code, offset)| Location::new(code.0.source().clone(), offset)),
            function_location: code.map(|(tables, function)| {
                Location::new(tables.source().clone(), function.range.start)
            }),
            is_constructor: site.is_constructor,
            is_async: site.is_async,
        }
    }

    /// Empty for top-level code and for a function without a name.
    pub fn function_name(&self) -> &str {
        &self.function_name
    }

    /// `None` for a built-in or a host function.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// Where the function itself starts, which tells two of one name apart. `None` for a built-in or a host function.
    pub fn function_location(&self) -> Option<&Location> {
        self.function_location.as_ref()
    }

    /// Whether it was called with `new`.
    pub fn is_constructor(&self) -> bool {
        self.is_constructor
    }

    /// Whether it was not on the stack, but awaiting what was.
    pub fn is_async(&self) -> bool {
        self.is_async
    }
}

impl fmt::Display for CallSite {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if self.is_async {
            "async "
        } else if self.is_constructor {
            "new "
        } else {
            ""
        })?;
        let place = self.location.as_ref().map_or("<anonymous>".into(), Location::to_string);
        if self.function_name.is_empty() {
            out.write_str(&place)
        } else {
            write!(out, "{} ({place})", self.function_name)
        }
    }
}
