//! Tokens, and the stand-in that `boa_parser` is shown for each.

use crate::Name;

macro_rules! kinds {
    (
        words { $($word:ident $spelling:literal => $word_stand_in:literal,)* }
        others { $($(#[$doc:meta])* $other:ident => $stand_in:literal,)* }
    ) => {
        /// A word has its own kind only where it acts as a keyword. Elsewhere it is a `Name` or a `Property`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Kind {
            $($word,)*
            $($(#[$doc])* $other,)*
        }

        impl Kind {
            pub fn of_word(word: &[u8]) -> Kind {
                match word {
                    $($spelling => Kind::$word,)*
                    b"implements" | b"interface" | b"package" | b"private" | b"protected"
                    | b"public" => Kind::StrictReserved,
                    _ => Kind::Name,
                }
            }

            /// Text that plays the same part in the grammar. `_` is any primary expression.
            pub fn stand_in(self) -> &'static [u8] {
                const STAND_INS: &[&str] = &[$($word_stand_in,)* $($stand_in,)*];
                STAND_INS[self as usize].as_bytes()
            }
        }
    };
}

kinds! {
    words {
        Break b"break" => "debugger",
        Case b"case" => "case",
        Catch b"catch" => "catch",
        Class b"class" => "class",
        Const b"const" => "const",
        Continue b"continue" => "debugger",
        Debugger b"debugger" => "debugger",
        Default b"default" => "default",
        Delete b"delete" => "!",
        Do b"do" => "debugger",
        Else b"else" => "else",
        Enum b"enum" => "enum",
        Export b"export" => "export",
        Extends b"extends" => "extends",
        False b"false" => "_",
        Finally b"finally" => "finally",
        For b"for" => "for",
        Function b"function" => "function",
        If b"if" => "if",
        Import b"import" => "export",
        In b"in" => "in",
        InstanceOf b"instanceof" => "<",
        New b"new" => "new",
        Null b"null" => "_",
        Return b"return" => "return",
        Super b"super" => "_",
        Switch b"switch" => "switch",
        This b"this" => "_",
        Throw b"throw" => "throw",
        True b"true" => "_",
        Try b"try" => "try",
        TypeOf b"typeof" => "!",
        Var b"var" => "var",
        Void b"void" => "!",
        While b"while" => "while",
        With b"with" => "with",

        Arguments b"arguments" => "",
        Async b"async" => "async",
        Await b"await" => "!",
        Eval b"eval" => "",
        Get b"get" => "get",
        Let b"let" => "let",
        Of b"of" => "of",
        Set b"set" => "set",
        Static b"static" => "static",
        Using b"using" => "const",
        Yield b"yield" => "yield",
    }
    others {
        /// No token's kind: the class of the words that only strict code reserves.
        StrictReserved => "",
        /// The `await` of `for await` or `await using`.
        AwaitModifier => "",
        /// The `new` of `new.target`.
        NewMeta => "_",
        /// The `import` of `import(…)` or `import.meta`.
        ImportMeta => "_",
        /// After `break` or `continue`.
        Label => "",
        /// After `.` or `?.`.
        Property => "_",
        Name => "_",

        PrivateName => "_",
        Number => "_",
        String => "_",
        RegExp => "_",
        Template => "``",
        TemplateHead => "`${",
        TemplateMiddle => "}${",
        TemplateTail => "}`",
        OpenParen => "(",
        CloseParen => ")",
        OpenBracket => "[",
        CloseBracket => "]",
        OpenBrace => "{",
        CloseBrace => "}",
        /// A `{` around statements or `case` clauses.
        OpenBlock => "{",
        /// A `(` around a long expression, which gets an outline of its own: `boa_parser` copies whatever it finds
        /// in parentheses, which is quadratic when they nest.
        OpenGroup => "(_",
        /// The `[` of a computed key, which is shown as a plain one: `boa_parser` refuses `({ [a]: b = 1 } = c)`.
        OpenKey => "_",
        Semicolon => ";",
        Comma => ",",
        Colon => ":",
        Question => "?",
        Dot => ".",
        OptionalDot => "?.",
        Ellipsis => "...",
        Arrow => "=>",
        Not => "!",
        Tilde => "!",
        Increment => "++",
        Decrement => "++",
        Assign => "=",
        /// Such as `+=`. The token has the operator.
        CompoundAssign => "+=",
        Plus => "+",
        Minus => "+",
        Star => "*",
        Slash => "%",
        Percent => "%",
        StarStar => "**",
        Ampersand => "&",
        Bar => "|",
        Caret => "^",
        Shl => "<<",
        Shr => "<<",
        UShr => "<<",
        Eq => "==",
        NotEq => "==",
        StrictEq => "==",
        StrictNotEq => "==",
        Lt => "<",
        LtEq => "<",
        Gt => "<",
        GtEq => "<",
        And => "&&",
        /// `boa_parser` recurses once for each `||`, but loops over `&&`s. The lowering restores the precedence.
        Or => "&&",
        Coalesce => "??",
        /// Where scanning failed. Only the closers of the open brackets follow.
        Invalid => "@",
        End => "",
    }
}

impl Kind {
    pub fn is_word(self) -> bool {
        self <= Kind::Name
    }

    /// Never an identifier.
    pub fn is_reserved(self) -> bool {
        self <= Kind::With
    }

    pub fn is_binary_operator(self) -> bool {
        (Kind::Plus..=Kind::Coalesce).contains(&self) || matches!(self, Kind::In | Kind::InstanceOf)
    }

    /// A `++` does only if it follows one.
    pub fn ends_operand(self, follows_operand: bool) -> bool {
        use Kind::*;
        match self {
            CloseParen | CloseBracket | CloseBrace | Template | TemplateTail => true,
            Increment | Decrement => follows_operand,
            _ => self != OpenKey && self.stand_in() == b"_",
        }
    }

    /// Whether it can extend a member or call expression.
    pub fn is_link(self) -> bool {
        use Kind::*;
        matches!(self, Dot | OptionalDot | OpenParen | OpenBracket | Template | TemplateHead)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    /// Of a `CompoundAssign`.
    pub operator: Kind,
    pub flags: u8,
    pub start: u32,
    pub end: u32,
    /// The name of a word or private name, the index of a bracket's partner, or where a regex's flags start.
    pub data: u32,
}

impl Token {
    /// A line ends before it.
    pub const NEWLINE: u8 = 1;
    /// It starts a statement, a `case` clause, an `else`, either part of a `do` loop or a class member, so
    /// what precedes it can be parsed alone.
    pub const BOUNDARY: u8 = 2;
    /// A word with a `\u` escape, or a string or template with any escape or a carriage return.
    pub const ESCAPED: u8 = 4;
    /// On a block: it may have lexical declarations. On a class body: it has instance fields or private instance
    /// methods. On an object: it has methods.
    pub const DECLARES: u8 = 8;
    /// A `)` that may end an assignment target. `boa_parser` refuses `f() = 1` and `[(a)] = b`, so it is shown
    /// `f()._ = 1` and `[(a)._] = b`.
    pub const ENDS_TARGET: u8 = 16;
    /// A `(` or `[` that starts an operand, as opposed to arguments or an index.
    pub const STARTS_OPERAND: u8 = 32;
    /// Left out of the outline, with the token after it, because it does not change the grammar: the `.b` and `.c`
    /// of `a.b.c`.
    pub const OMITTED: u8 = 64;
    /// It opens a class body, a template or a long list, which is shown empty. Each item gets an outline of its own. On an
    /// operator, it does the same for the middle of a long chain.
    pub const SPLIT: u8 = 128;

    pub fn has(self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    pub fn name(self) -> Name {
        Name::from_index(self.data as usize)
    }

    pub fn partner(self) -> usize {
        self.data as usize
    }
}
