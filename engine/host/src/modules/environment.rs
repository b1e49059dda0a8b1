//! `process.env`, for packages that count on a bundler to replace it.
//!
//! A global `process` would make them take cairn for node. So `process.env` in an imported file is rewritten to start from
//! another global, whose name is as long, so that every position in the file holds. That global gives the real `process`
//! if a script has defined one, and otherwise an object with nothing but `env.NODE_ENV`.

use crate::budget::Text;
use crate::{Host, tokens};
use cairn::{CompileOptions, Context, Function, Result};

const NAME: &str = "__cairn";

const DEFINE: &str = r#"
const fallback = { env: { NODE_ENV } };
Reflect.defineProperty(globalThis, name, { get: () => globalThis.process ?? fallback, configurable: true });
"#;

/// Whether the text has been rewritten.
pub fn is_used_by(text: &str) -> bool {
    text.contains(NAME)
}

pub fn define(cx: &mut Context) -> Result<()> {
    if cx.globals().has(cx, NAME)? {
        return Ok(());
    }
    let (name, host) = (format!("{}environment", crate::web::SCHEME), Host::of(cx));
    let script = cx.compile_with(&name, DEFINE, &CompileOptions::function("name, NODE_ENV"))?;
    cx.run::<Function>(&script)?.call(cx, (NAME, host.node_env.as_deref().unwrap_or("production")))
}

pub fn rewrite(cx: &mut Context, text: Text) -> Result<Text> {
    let places = if text.contains("process.env") { places(&text) } else { Vec::new() };
    if places.is_empty() {
        return Ok(text);
    }
    define(cx)?;
    let (mut rewritten, mut start) = (Text::default(), 0);
    for place in places {
        rewritten.push(cx, &text[start..place])?;
        rewritten.push(cx, NAME)?;
        start = place + NAME.len();
    }
    rewritten.push(cx, &text[start..]).map(|()| rewritten)
}

/// Where `process.env` starts. There are none in a file that seems to have a variable called `process`.
fn places(source: &str) -> Vec<usize> {
    let (mut tokens, mut before, mut places) = (tokens::split(source), [""; 2], Vec::new());
    while let Some(token) = tokens.next_token() {
        let is_property = before[1] == "." && before[0] != ".";
        if token.text == "process" && !is_property {
            let mut rest = tokens.all().filter(|token| !token.is_blank()).map(|token| token.text);
            match (before, [(); 2].map(|()| rest.next().unwrap_or_default())) {
                (_, [".", "env"]) => places.push(token.start),
                (_, ["=", "="]) | (["if", "("], _) => {}
                ([_, "var" | "let" | "const" | "import" | "as"], _)
                | (_, ["=", _] | ["}", "=" | "from"])
                | ([_, "(" | "," | "{"], [",", _] | [")", "{" | "="]) => return Vec::new(),
                _ => {}
            }
        }
        if !token.is_blank() {
            before = [before[1], token.text];
        }
    }
    places
}
