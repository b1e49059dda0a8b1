//! Finding what a CommonJS file exports and what a file requires without running it, by the forms that people and compilers write.

use crate::tokens::{self, Kind, Token};
use std::collections::{BTreeSet, HashMap};

/// Babel's loop that copies a module's exports names `exports` within this many tokens.
const LOOP_LENGTH: usize = 100;

#[derive(Default)]
pub struct Exports<'a> {
    pub names: BTreeSet<&'a str>,
    /// The specifiers of the files whose exports are this one's too.
    pub forwarded: Vec<&'a str>,
    /// It has an `import` or `export` declaration, so it is no CommonJS. The search has stopped there.
    pub is_module: bool,
    /// The specifier that each variable has been set by, as in `name = require("specifier")`.
    required: HashMap<&'a str, &'a str>,
}

pub fn find(source: &str) -> Exports<'_> {
    let (mut exports, mut rest) = (Exports::default(), Cursor(tokens::split(source)));
    let mut before = [""; 2];
    while let Some(token) = rest.next() {
        match (token.text, before) {
            ("exports", ["module", "."]) => exports.after_exports(rest, true),
            ("defineProperty", [_, "."]) => exports.names.extend(rest.defined_name()),
            ("keys", ["Object", "."]) => {
                let copied = rest.copied_variable().and_then(|name| exports.required.get(name));
                exports.forwarded.extend(copied);
            }
            // TypeScript's `export *`.
            ("__exportStar" | "__export", _) => {
                exports.forwarded.extend(rest.after(&["("]).and_then(Cursor::required));
            }
            (_, [_, "."]) => {}
            ("exports", _) => exports.after_exports(rest, false),
            ("require" | "_interopRequireWildcard", [name, "="]) => {
                let inner = rest.after(&["(", "require"]).unwrap_or(rest);
                exports.required.extend(inner.argument().map(|specifier| (name, specifier)));
            }
            ("import" | "export", _) if rest.0.depth() == 0 && rest.after(&["("]).is_none() => {
                exports.is_module = true;
                break;
            }
            _ => {}
        }
        before = [before[1], token.text];
    }
    exports
}

impl<'a> Exports<'a> {
    fn after_exports(&mut self, rest: Cursor<'a>, is_of_module: bool) {
        if let Some((name, rest)) = rest.member() {
            self.names.extend(rest.assigned().map(|_| name));
        } else if let Some(value) = rest.assigned().filter(|_| is_of_module) {
            self.forwarded = Vec::from_iter(value.required());
            value.after(&["{"]).inspect(|&properties| self.add_properties(properties));
        }
    }

    /// `rest` is just inside an object literal.
    fn add_properties(&mut self, mut rest: Cursor<'a>) {
        let depth = rest.0.depth();
        while rest.0.depth() == depth {
            match rest.after(&[".", ".", "."]) {
                Some(spread) => self.forwarded.extend(spread.required()),
                None => self.names.extend(rest.property_name()),
            }
            // To the next property. An `exports` in a value is found by the main search.
            loop {
                let Some(token) = rest.next() else { return };
                let is_nested = token.text == "exports" && rest.after(&["=", "{"]).is_some();
                if is_nested || rest.0.depth() < depth {
                    return;
                } else if token.text == "," && rest.0.depth() == depth {
                    break;
                }
            }
        }
    }
}

/// The tokens that are left, without the blank ones. Looking ahead is done on a copy.
#[derive(Clone, Copy)]
struct Cursor<'a>(tokens::Tokens<'a>);

impl<'a> Cursor<'a> {
    fn next(&mut self) -> Option<Token<'a>> {
        std::iter::from_fn(|| self.0.next_token()).find(|token| !token.is_blank())
    }

    fn after(mut self, texts: &[&str]) -> Option<Cursor<'a>> {
        texts.iter().all(|&text| self.next().is_some_and(|it| it.text == text)).then_some(self)
    }

    fn word(mut self) -> Option<(&'a str, Cursor<'a>)> {
        let token = self.next()?;
        matches!(token.kind, Kind::Name | Kind::Keyword | Kind::Constant)
            .then_some((token.text, self))
    }

    /// One without escapes.
    fn string(mut self) -> Option<(&'a str, Cursor<'a>)> {
        let text = self.next()?.text;
        let inside =
            ['"', '\'', '`'].into_iter().find_map(|it| text.strip_prefix(it)?.strip_suffix(it));
        inside.filter(|inside| !inside.contains('\\')).map(|inside| (inside, self))
    }

    /// `.name` or `["name"]`.
    fn member(self) -> Option<(&'a str, Cursor<'a>)> {
        self.after(&["."]).and_then(Cursor::word).or_else(|| {
            let (name, rest) = self.after(&["["])?.string()?;
            Some((name, rest.after(&["]"])?))
        })
    }

    /// `=`, and not `==`.
    fn assigned(self) -> Option<Cursor<'a>> {
        self.after(&["="]).filter(|value| value.after(&["="]).is_none())
    }

    /// `("specifier")`.
    fn argument(self) -> Option<&'a str> {
        let (specifier, rest) = self.after(&["("])?.string()?;
        rest.after(&[")"]).map(|_| specifier)
    }

    /// `("specifier")`, or `("specifier", { with: { type: "kind"`.
    fn call(self, is_require: bool) -> Option<Call<'a>> {
        let (specifier, rest) = self.after(&["("])?.string()?;
        rest.after(&[")"]).or_else(|| rest.after(&[","]))?;
        let kind = rest.after(&[",", "{", "with", ":", "{", "type", ":"]).and_then(Cursor::string);
        Some(Call { specifier, is_require, kind: kind.map(|(kind, _)| kind) })
    }

    /// `require("specifier")`.
    fn required(self) -> Option<&'a str> {
        self.after(&["require"])?.argument()
    }

    /// `(exports, "name"`.
    fn defined_name(self) -> Option<&'a str> {
        let target = self.after(&["("])?;
        let rest = target.after(&["module", "."]).unwrap_or(target).after(&["exports", ","])?;
        rest.string().map(|(name, _)| name)
    }

    /// `(name).forEach(`, in a loop that writes to `exports`.
    fn copied_variable(self) -> Option<&'a str> {
        let (name, rest) = self.after(&["("])?.word()?;
        let mut body = rest.after(&[")", ".", "forEach", "("])?;
        let mut body = std::iter::from_fn(|| body.next()).take(LOOP_LENGTH);
        body.any(|token| token.text == "exports").then_some(name)
    }

    /// The name at the start of a property of an object literal.
    fn property_name(self) -> Option<&'a str> {
        let modifiers = ["get", "set", "async"].into_iter();
        let modified = modifiers.filter_map(|modifier| self.after(&[modifier])).next();
        let name = |at: Cursor<'a>| {
            let at = at.after(&["*"]).unwrap_or(at);
            at.word().or_else(|| at.string()).map(|(name, _)| name)
        };
        modified.and_then(name).or_else(|| name(self))
    }
}

/// A call of `require` or `import` whose specifier is written out.
pub struct Call<'a> {
    pub specifier: &'a str,
    pub is_require: bool,
    /// The `type` among its attributes.
    pub kind: Option<&'a str>,
}

pub fn calls(source: &str) -> Vec<Call<'_>> {
    let (mut calls, mut rest, mut before) = (Vec::new(), Cursor(tokens::split(source)), [""; 2]);
    while let Some(token) = rest.next() {
        let is_property = before[1] == "." && !matches!(before[0], "." | "module");
        if matches!(token.text, "require" | "import") && !is_property {
            calls.extend(rest.call(token.text == "require"));
        }
        before = [before[1], token.text];
    }
    calls
}
