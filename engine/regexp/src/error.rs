//! Why a pattern is refused, or a match abandoned.

use std::{error::Error, fmt};

/// A fault in a pattern. It displays as the end of `Invalid regular expression: /…/: `.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SyntaxError {
    ClassRangeOutOfOrder,
    DuplicateGroupName,
    EscapeAtEnd,
    IncompleteQuantifier,
    InvalidCharacterInClass,
    InvalidClass,
    InvalidClassEscape,
    InvalidClassPropertyName,
    InvalidDecimalEscape,
    InvalidEscape,
    InvalidFlagGroup,
    InvalidGroup,
    InvalidGroupName,
    InvalidNamedReference,
    InvalidPropertyName,
    InvalidSetOperation,
    InvalidUnicodeEscape,
    LoneQuantifierBrackets,
    NegatedClassWithStrings,
    NothingToRepeat,
    QuantifierOutOfOrder,
    RepeatedFlag,
    /// No fault: the caller's interrupt asked for it.
    Stopped,
    TooDeep,
    TooLarge,
    TooManyGroups,
    UnknownGroupName,
    UnmatchedParenthesis,
    UnterminatedClass,
    UnterminatedGroup,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ClassRangeOutOfOrder => "Range out of order in character class",
            Self::DuplicateGroupName => "Duplicate capture group name",
            Self::EscapeAtEnd => "\\ at end of pattern",
            Self::IncompleteQuantifier => "Incomplete quantifier",
            Self::InvalidCharacterInClass => "Invalid character in character class",
            Self::InvalidClass => "Invalid character class",
            Self::InvalidClassEscape => "Invalid class escape",
            Self::InvalidClassPropertyName => "Invalid property name in character class",
            Self::InvalidDecimalEscape => "Invalid decimal escape",
            Self::InvalidEscape => "Invalid escape",
            Self::InvalidFlagGroup => "Invalid flag group",
            Self::InvalidGroup => "Invalid group",
            Self::InvalidGroupName => "Invalid capture group name",
            Self::InvalidNamedReference => "Invalid named reference",
            Self::InvalidPropertyName => "Invalid property name",
            Self::InvalidSetOperation => "Invalid set operation in character class",
            Self::InvalidUnicodeEscape => "Invalid Unicode escape",
            Self::LoneQuantifierBrackets => "Lone quantifier brackets",
            Self::NegatedClassWithStrings => "Negated character class may contain strings",
            Self::NothingToRepeat => "Nothing to repeat",
            Self::QuantifierOutOfOrder => "numbers out of order in {} quantifier",
            Self::RepeatedFlag => "Repeated flag in flag group",
            Self::Stopped => "Stopped",
            Self::TooDeep => "Regular expression too deeply nested",
            Self::TooLarge => "Regular expression too large",
            Self::TooManyGroups => "Too many captures",
            Self::UnknownGroupName => "Invalid named capture referenced",
            Self::UnmatchedParenthesis => "Unmatched ')'",
            Self::UnterminatedClass => "Unterminated character class",
            Self::UnterminatedGroup => "Unterminated group",
        })
    }
}

impl Error for SyntaxError {}

/// Why a match ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchError {
    /// The poll function asked for a stop.
    Interrupted,
    /// The poll function asked for a pause, and the search can go on.
    Paused,
    /// The backtrack stack reached its limit.
    StackFull,
}

impl fmt::Display for MatchError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Interrupted => "Regular expression interrupted",
            Self::Paused => "Regular expression paused",
            Self::StackFull => "Maximum regular expression backtrack stack size exceeded",
        })
    }
}

impl Error for MatchError {}
