//! Spells expressions as error messages name them: `user.save`, `a[0].b(...)`, or `(intermediate value)` for what has
//! no short spelling.

use super::*;
use crate::bytecode::Subjects;

const UNNAMED: &str = "(intermediate value)";
/// What lies deeper, or comes after this much text, goes unnamed.
const MAX_DEPTH: u32 = 32;
const MAX_LENGTH: usize = 400;

impl Compiler<'_> {
    /// `None` in self-hosted code, whose names would mean nothing to a script's author.
    pub(super) fn subject(&mut self, expr: ExprId) -> Option<Subject> {
        if self.self_hosted {
            return None;
        }
        let (tree, subjects) = (self.tree, &mut self.unit.subjects);
        subjects.add(|out| Speller { tree, out, length: 0, depth: 0 }.expr(expr))
    }
}

struct Speller<'a> {
    tree: &'a Tree,
    out: &'a mut Subjects,
    /// Of the text so far, with its names spelled out.
    length: usize,
    depth: u32,
}

impl Speller<'_> {
    #[inline]
    fn text(&mut self, text: &str) {
        self.length += text.len();
        self.out.push_text(text);
    }

    #[inline]
    fn name(&mut self, before: &str, name: Name) {
        self.text(before);
        self.length += self.tree[name].len();
        self.out.push_name(name);
    }

    fn expr(&mut self, expr: ExprId) {
        if self.depth == MAX_DEPTH || self.length > MAX_LENGTH {
            return self.text(UNNAMED);
        }
        self.depth += 1;
        self.node(expr);
        self.depth -= 1;
    }

    fn node(&mut self, expr: ExprId) {
        let tree = self.tree;
        match tree[expr] {
            Expr::Null => self.text("null"),
            Expr::Boolean(value) => self.text(if value { "true" } else { "false" }),
            Expr::Number(value) => self.text(ryu_js::Buffer::new().format(value)),
            Expr::String(text) => {
                self.name("\"", text);
                self.text("\"");
            }
            Expr::RegExp { pattern, flags } => {
                self.name("/", pattern);
                self.name("/", flags);
            }
            Expr::Identifier(name) | Expr::This(name) | Expr::NewTarget(name) => {
                self.name("", tree[name].name)
            }
            Expr::Hole => {}
            Expr::Array(items) => self.list("[", &tree[items], ",", "]"),
            Expr::Object { properties, .. } if properties.is_empty() => self.text("{}"),
            Expr::Object { .. } => self.text("{(intermediate value)}"),
            Expr::Spread(inner) => self.list("(...", &[inner], "", ")"),
            Expr::Member { object, name, optional } => self.member(object, name, optional),
            Expr::PrivateMember { object, name, optional } => {
                self.member(object, tree[name].name, optional)
            }
            Expr::Index { object, key, optional } if let Expr::String(name) = tree[key] => {
                self.member(object, name, optional)
            }
            Expr::Index { object, key, optional } => {
                self.list("", &[object, key], if optional { "?.[" } else { "[" }, "]")
            }
            Expr::SuperMember { key, .. } if let Expr::String(name) = tree[key] => {
                self.name("(intermediate value).", name)
            }
            Expr::OptionalChain(inner) => self.expr(inner),
            Expr::Call { callee, .. } | Expr::Eval { callee, .. } => self.call(callee),
            Expr::TaggedTemplate { operands, .. } => self.call(tree[operands][0]),
            Expr::Unary { op, operand } => self.list(prefix_text(op), &[operand], "", ")"),
            Expr::Binary { op, left, right } => self.list("(", &[left, right], infix_text(op), ")"),
            Expr::Logical { op, left, right } => {
                let between = match op {
                    LogicalOp::And => " && ",
                    LogicalOp::Or => " || ",
                    LogicalOp::Coalesce => " ?? ",
                };
                self.list("(", &[left, right], between, ")")
            }
            Expr::Sequence(operands) => self.list("(", &tree[operands], " , ", ")"),
            Expr::Assign { target, .. } if let Pattern::Identifier(name) = tree[target] => {
                self.name("", tree[name].name)
            }
            _ => self.text(UNNAMED),
        }
    }

    fn member(&mut self, object: ExprId, name: Name, optional: bool) {
        self.expr(object);
        if optional {
            self.text("?");
        }
        self.name(".", name);
    }

    fn call(&mut self, callee: ExprId) {
        self.expr(callee);
        self.text("(...)");
    }

    fn list(&mut self, open: &str, items: &[ExprId], between: &str, close: &str) {
        self.text(open);
        for (index, &item) in items.iter().enumerate() {
            self.text(if index > 0 { between } else { "" });
            if self.length > MAX_LENGTH {
                self.text("...");
                break;
            }
            self.expr(item);
        }
        self.text(close)
    }
}

fn prefix_text(op: Prefix) -> &'static str {
    match op {
        Prefix::Minus => "(-",
        Prefix::Plus => "(+",
        Prefix::Not => "(!",
        Prefix::BitNot => "(~",
        Prefix::TypeOf => "(typeof ",
        Prefix::Void => "(void ",
        Prefix::Delete => "(delete ",
    }
}

fn infix_text(op: BinaryOp) -> &'static str {
    use BinaryOp::*;
    match op {
        Add => " + ",
        Sub => " - ",
        Mul => " * ",
        Div => " / ",
        Rem => " % ",
        Pow => " ** ",
        BitAnd => " & ",
        BitOr => " | ",
        BitXor => " ^ ",
        Shl => " << ",
        Shr => " >> ",
        UShr => " >>> ",
        Eq => " == ",
        NotEq => " != ",
        StrictEq => " === ",
        StrictNotEq => " !== ",
        Lt => " < ",
        LtEq => " <= ",
        Gt => " > ",
        GtEq => " >= ",
        In => " in ",
        InstanceOf => " instanceof ",
    }
}
