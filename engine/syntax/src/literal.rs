//! The values of literals and of unusual identifiers. Plain ones are read off the source; the rest go to
//! `boa_parser`'s lexer.

use crate::Text;
use boa_interner::{Interner, Sym};
use boa_parser::Lexer;
use boa_parser::lexer::TokenKind;
use boa_parser::lexer::token::{EscapeSequence, Numeric};
use boa_parser::source::UTF16Input;

/// The one token that `units` spell.
fn lex(units: impl Iterator<Item = u16>, interner: &mut Interner) -> Option<TokenKind> {
    let units: Vec<u16> = units.collect();
    let token = Lexer::new(UTF16Input::new(&units)).next(interner).ok()??;
    (token.linear_span().end().pos() == units.len()).then(|| token.kind().clone())
}

fn text_of(symbol: Sym, interner: &Interner) -> Text {
    interner.resolve_expect(symbol).utf16().into()
}

/// An IdentifierName with escapes or letters beyond ASCII.
pub(crate) fn identifier(spelling: &Text) -> Option<Text> {
    let interner = &mut Interner::new();
    Some(match lex(spelling.units(), interner)? {
        TokenKind::IdentifierName((name, _)) => text_of(name, interner),
        TokenKind::Keyword((keyword, _)) => keyword.as_str().0.into(),
        TokenKind::BooleanLiteral((value, _)) => value.to_string().as_str().into(),
        TokenKind::NullLiteral(_) => "null".into(),
        _ => return None,
    })
}

/// The value of a quoted string, and whether it has an escape that strict code forbids.
pub(crate) fn string(spelling: &Text, interner: &mut Interner) -> Option<(Text, bool)> {
    let TokenKind::StringLiteral((value, escapes)) = lex(spelling.units(), interner)? else {
        return None;
    };
    let legacy = EscapeSequence::LEGACY_OCTAL | EscapeSequence::NON_OCTAL_DECIMAL;
    Some((text_of(value, interner), escapes.intersects(legacy)))
}

/// The cooked and raw values of a template's text between delimiters.
pub(crate) fn template(spelling: &Text, interner: &mut Interner) -> Option<(Option<Text>, Text)> {
    let backtick = [u16::from(b'`')];
    let quoted = backtick.into_iter().chain(spelling.units()).chain(backtick);
    let TokenKind::TemplateNoSubstitution(string) = lex(quoted, interner)? else { return None };
    Some((string.cooked().map(|cooked| text_of(cooked, interner)), text_of(string.raw(), interner)))
}

pub(crate) enum Number {
    Double(f64),
    /// In hexadecimal.
    BigInt(String),
}

/// Whether a number starts like `010` or `09`, which strict code forbids.
pub(crate) fn has_leading_zero(spelling: &[u8]) -> bool {
    matches!(spelling, [b'0', b'0'..=b'9', ..])
}

pub(crate) fn number(spelling: &[u8], interner: &mut Interner) -> Option<Number> {
    let text = str::from_utf8(spelling).ok()?;
    if !has_leading_zero(spelling) {
        let hexadecimal = || u32::from_str_radix(text.strip_prefix("0x")?, 16).ok().map(f64::from);
        if let Some(value) = text.parse().ok().or_else(hexadecimal) {
            return Some(Number::Double(value));
        }
    }
    let TokenKind::NumericLiteral(value) = lex(text.encode_utf16(), interner)? else { return None };
    Some(match value {
        Numeric::Rational(value) => Number::Double(value),
        Numeric::Integer(value) => Number::Double(value.into()),
        Numeric::BigInt(value) => Number::BigInt(value.to_str_radix(16)),
    })
}
