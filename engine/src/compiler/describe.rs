//! Expressions as error messages name them.

use super::*;
use std::fmt::{self, Write};

const UNNAMED: &str = "(intermediate value)";
/// What lies deeper, or comes after this much text, goes unnamed.
const MAX_DEPTH: u32 = 32;
const MAX_LENGTH: usize = 400;

/// `user.save`, `a[0].b(...)`, or `(intermediate value)` for what has no short spelling.
pub fn describe(tree: &Tree, expr: ExprId) -> String {
    let mut describer = Describer { tree, text: String::new(), depth: 0 };
    describer.expr(expr).expect("writing to a string cannot fail");
    describer.text
}

struct Describer<'t> {
    tree: &'t Tree,
    text: String,
    depth: u32,
}

impl Describer<'_> {
    fn expr(&mut self, expr: ExprId) -> fmt::Result {
        if self.depth == MAX_DEPTH || self.text.len() > MAX_LENGTH {
            return self.text.write_str(UNNAMED);
        }
        self.depth += 1;
        self.node(expr)?;
        self.depth -= 1;
        Ok(())
    }

    fn node(&mut self, expr: ExprId) -> fmt::Result {
        let tree = self.tree;
        match tree[expr] {
            Expr::Null => self.text.write_str("null"),
            Expr::Boolean(value) => write!(self.text, "{value}"),
            Expr::Number(value) => self.text.write_str(ryu_js::Buffer::new().format(value)),
            Expr::String(text) => write!(self.text, "\"{}\"", tree[text]),
            Expr::RegExp { pattern, flags } => {
                write!(self.text, "/{}/{}", tree[pattern], tree[flags])
            }
            Expr::Identifier(name) | Expr::This(name) | Expr::NewTarget(name) => {
                write!(self.text, "{}", tree[tree[name].name])
            }
            Expr::Hole => Ok(()),
            Expr::Array(items) => self.list("[", &tree[items], ",", "]"),
            Expr::Object { properties, .. } => {
                write!(self.text, "{{{}}}", UNNAMED.repeat(properties.len().min(1)))
            }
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
                write!(self.text, "{UNNAMED}.{}", tree[name])
            }
            Expr::OptionalChain(inner) => self.expr(inner),
            Expr::Call { callee, .. }
            | Expr::Eval { callee, .. }
            | Expr::TaggedTemplate { tag: callee, .. } => self.list("", &[callee], "", "(...)"),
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
                write!(self.text, "{}", tree[tree[name].name])
            }
            _ => self.text.write_str(UNNAMED),
        }
    }

    fn member(&mut self, object: ExprId, name: Name, optional: bool) -> fmt::Result {
        self.expr(object)?;
        write!(self.text, "{}{}", if optional { "?." } else { "." }, self.tree[name])
    }

    fn list(&mut self, open: &str, items: &[ExprId], between: &str, close: &str) -> fmt::Result {
        self.text.write_str(open)?;
        for (index, &item) in items.iter().enumerate() {
            self.text.write_str(if index > 0 { between } else { "" })?;
            if self.text.len() > MAX_LENGTH {
                self.text.write_str("...")?;
                break;
            }
            self.expr(item)?;
        }
        self.text.write_str(close)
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
