//! Tokens, and the marks that the scanner leaves on them.

use crate::Name;

macro_rules! kinds {
    (
        words { $($word:ident $spelling:literal,)* }
        others { $($(#[$doc:meta])* $other:ident,)* }
    ) => {
        /// A word has its own kind only where it acts as a keyword. Elsewhere it is a `Name` or a `Property`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Kind {
            $($word,)*
            $($(#[$doc])* $other,)*
        }

        impl Kind {
            pub const ALL: &[Kind] = &[$(Kind::$word,)* $(Kind::$other,)*];

            pub fn of_word(word: &[u8]) -> Kind {
                match word {
                    $($spelling => Kind::$word,)*
                    b"implements" | b"interface" | b"package" | b"private" | b"protected"
                    | b"public" => Kind::StrictReserved,
                    _ => Kind::Name,
                }
            }
        }
    };
}

kinds! {
    words {
        Break b"break",
        Case b"case",
        Catch b"catch",
        Class b"class",
        Const b"const",
        Continue b"continue",
        Debugger b"debugger",
        Default b"default",
        Delete b"delete",
        Do b"do",
        Else b"else",
        Enum b"enum",
        Export b"export",
        Extends b"extends",
        False b"false",
        Finally b"finally",
        For b"for",
        Function b"function",
        If b"if",
        Import b"import",
        In b"in",
        InstanceOf b"instanceof",
        New b"new",
        Null b"null",
        Return b"return",
        Super b"super",
        Switch b"switch",
        This b"this",
        Throw b"throw",
        True b"true",
        Try b"try",
        TypeOf b"typeof",
        Var b"var",
        Void b"void",
        While b"while",
        With b"with",

        Arguments b"arguments",
        Async b"async",
        Await b"await",
        Eval b"eval",
        Get b"get",
        Let b"let",
        Of b"of",
        Set b"set",
        Static b"static",
        Using b"using",
        Yield b"yield",
    }
    others {
        /// No token's kind: the class of the words that only strict code reserves.
        StrictReserved,
        /// The `await` of `for await` or `await using`.
        AwaitModifier,
        /// The `new` of `new.target`.
        NewMeta,
        /// The `import` of `import(…)` or `import.meta`.
        ImportMeta,
        /// After `break` or `continue`.
        Label,
        /// After `.` or `?.`.
        Property,
        Name,

        PrivateName,
        Number,
        String,
        RegExp,
        Template,
        TemplateHead,
        TemplateMiddle,
        TemplateTail,
        OpenParen,
        CloseParen,
        OpenBracket,
        CloseBracket,
        OpenBrace,
        CloseBrace,
        /// A `{` around statements or `case` clauses.
        OpenBlock,
        /// A `(` around a long expression, which gets an outline of its own.
        OpenGroup,
        /// The `[` of a computed key.
        OpenKey,
        Semicolon,
        Comma,
        Colon,
        Question,
        Dot,
        OptionalDot,
        Ellipsis,
        Arrow,
        Not,
        Tilde,
        Increment,
        Decrement,
        Assign,
        /// Such as `+=`. The token has the operator.
        CompoundAssign,
        Plus,
        Minus,
        Star,
        Slash,
        Percent,
        StarStar,
        Ampersand,
        Bar,
        Caret,
        Shl,
        Shr,
        UShr,
        Eq,
        NotEq,
        StrictEq,
        StrictNotEq,
        Lt,
        LtEq,
        Gt,
        GtEq,
        And,
        Or,
        Coalesce,
        /// Where scanning failed. Only the closers of the open brackets follow.
        Invalid,
        End,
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

    /// Whether it is a name, a literal or a keyword that is an operand by itself.
    pub fn is_atom(self) -> bool {
        use Kind::*;
        matches!(self, False | Null | Super | This | True | NewMeta | ImportMeta)
            || matches!(self, Property | Name | PrivateName | Number | String | RegExp)
    }

    /// Whether [`Token::partner`] is the index of what closes it.
    pub fn is_opener(self) -> bool {
        use Kind::*;
        matches!(
            self,
            OpenParen | OpenBracket | OpenBrace | OpenBlock | OpenGroup | OpenKey | TemplateHead
        )
    }

    pub fn is_closer(self) -> bool {
        matches!(
            self,
            Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace | Kind::TemplateTail
        )
    }

    /// A `++` does only if it follows one.
    pub fn ends_operand(self, follows_operand: bool) -> bool {
        use Kind::*;
        match self {
            CloseParen | CloseBracket | CloseBrace | Template | TemplateTail => true,
            Increment | Decrement => follows_operand,
            _ => self.is_atom(),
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
    /// Lets a function that is not inlined change it. That gets a copy, so the scanner's own can stay in machine registers.
    /// In memory, each token would wait for its narrow fields to be stored before it could be moved as a whole.
    #[inline(always)]
    pub fn by_copy<T>(&mut self, change: impl FnOnce(&mut Token) -> T) -> T {
        let Token { kind, operator, flags, start, end, data } = *self;
        let mut copy = Token { kind, operator, flags, start, end, data };
        let result = change(&mut copy);
        let Token { kind, operator, flags, start, end, data } = copy;
        *self = Token { kind, operator, flags, start, end, data };
        result
    }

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
    /// A `)` that may end an assignment target.
    pub const ENDS_TARGET: u8 = 16;
    /// A `(` or `[` that starts an operand, as opposed to arguments or an index.
    pub const STARTS_OPERAND: u8 = 32;
    /// It starts a *link* that is left out of the outline: the `.b`, the `(c)` or the `[d]` of `a.b(c)[d]`.
    pub const OMITTED: u8 = 64;
    /// What lies between it and its partner is left out of the outline, and each item there gets an outline of its
    /// own. It is on the bracket of a list, or on an operator near the start of a long chain.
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
