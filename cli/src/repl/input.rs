//! What one entry means: a script that may await, with any `import` declarations taken out to run as a module.

use cairn::{CompileOptions, Syntax};
use cairn_host::shell::tokens::{self, Kind, Token};

pub struct Input {
    /// A module that exports what the entry imports.
    pub imports: Option<String>,
    pub script: String,
    /// It is in braces, and is taken for an object and not a block.
    pub is_object: bool,
    /// More lines are to be read.
    pub is_unfinished: bool,
}

impl Input {
    pub fn new(text: &str) -> Input {
        let tokens = tokens::significant(text);
        let (mut script, mut module, mut names) = (String::new(), String::new(), Vec::new());
        let mut taken = 0;
        for declaration in import_declarations(&tokens) {
            let (start, end) = (declaration[0].start, declaration[declaration.len() - 1].end());
            // Each part keeps its lines and columns.
            script += &(text[taken..start].to_owned() + &blank(&text[start..end]));
            module += &(blank(&text[taken..start]) + &text[start..end]);
            names.extend(bound_names(declaration));
            taken = end;
        }
        script += &text[taken..];

        let is_braced = tokens.first().is_some_and(|first| first.text == "{")
            && tokens.last().is_some_and(|last| last.text != ";");
        let as_object = is_braced.then(|| format!("({script}\n)"));
        let as_object = as_object.filter(|object| check(object, false) == Syntax::Valid);
        let is_unfinished = |text: &str, is_module| check(text, is_module) == Syntax::Unfinished;
        Input {
            is_unfinished: as_object.is_none()
                && (is_unfinished(&script, false)
                    || is_unfinished(&module, true)
                    || (is_braced
                        && is_open(&tokens)
                        && is_unfinished(&format!("({script}"), false))),
            is_object: as_object.is_some(),
            imports: (taken > 0).then(|| format!("{module}\nexport {{ {} }};", names.join(", "))),
            script: as_object.unwrap_or(script),
        }
    }
}

fn check(text: &str, is_module: bool) -> Syntax {
    let script = || CompileOptions::script().top_level_await(true);
    if is_module { CompileOptions::module() } else { script() }.check(text)
}

fn blank(text: &str) -> String {
    text.chars().map(|letter| if letter == '\n' { letter } else { ' ' }).collect()
}

/// How a token changes the number of brackets that are open.
fn nesting(token: &Token) -> i32 {
    match token.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

fn is_open(tokens: &[Token]) -> bool {
    tokens.iter().map(nesting).sum::<i32>() > 0
}

fn import_declarations<'a>(tokens: &'a [Token<'a>]) -> Vec<&'a [Token<'a>]> {
    let (mut declarations, mut rest, mut depth) = (Vec::new(), tokens, 0);
    while let [first, after @ ..] = rest {
        let is_expression = after.first().is_some_and(|next| matches!(next.text, "(" | "."));
        if depth == 0 && first.kind == Kind::Keyword && first.text == "import" && !is_expression {
            let (declaration, after) = rest.split_at(declaration_length(rest));
            declarations.push(declaration);
            rest = after;
        } else {
            (depth, rest) = (depth + nesting(first), after);
        }
    }
    declarations
}

/// Up to its specifier, with any attributes and semicolon.
fn declaration_length(tokens: &[Token]) -> usize {
    let is_specifier =
        |pair: &[Token]| pair[1].kind == Kind::String && matches!(pair[0].text, "import" | "from");
    let mut length = tokens.windows(2).position(is_specifier).map_or(tokens.len(), |at| at + 2);
    let is_at = |index: usize, text| tokens.get(index).is_some_and(|token| token.text == text);
    if is_at(length, "with") && is_at(length + 1, "{") {
        length =
            (length..tokens.len()).find(|&at| is_at(at, "}")).map_or(tokens.len(), |at| at + 1);
    }
    if is_at(length, ";") { length + 1 } else { length }
}

fn bound_names<'a>(declaration: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    let is_bound = |pair: &&[Token]| {
        matches!(pair[0].kind, Kind::Name | Kind::Keyword)
            && matches!(pair[1].text, "," | "}" | "from")
    };
    declaration
        .windows(2)
        .skip(1)
        .filter(is_bound)
        .filter(|pair| pair[0].text != "as")
        .map(|pair| pair[0].text)
}
