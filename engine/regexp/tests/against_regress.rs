//! Random patterns give the same groups as they do under `regress`.

mod common;

use common::{Groups, compile, exec, utf16};
use fastrand::Rng;

const PATTERNS: u64 = 4000;
const TEXTS_PER_PATTERN: usize = 8;

const LETTERS: &[&str] = &["a", "a", "a", "b", "b", "c", "A", "1", " ", "\n", "é", "É", "ж"];
const SETS: &[&str] = &[".", "[ab]", "[^a]", "[a-c]", "[^]", r"\w", r"\W", r"\d", r"\s", r"\S"];
const ASSERTIONS: &[&str] = &["^", "$", r"\b", r"\B"];
const LOOKAROUNDS: &[&str] = &["(?=", "(?!", "(?<=", "(?<!"];
const QUANTIFIERS: &[&str] =
    &["*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{1,3}?", "{2,}", "{0}"];

struct Generator {
    rng: Rng,
    unicode: bool,
    closed_groups: Vec<usize>,
    groups: usize,
    repeated_groups: usize,
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn letter(&mut self) -> &'static str {
        if self.unicode && self.rng.u8(..10) == 0 { "😀" } else { self.pick(LETTERS) }
    }

    fn disjunction(&mut self, depth: u8) -> String {
        let count = [1, 1, 1, 2, 2, 4][self.rng.usize(..6)];
        let alternative = |_| (0..self.rng.usize(..4)).map(|_| self.term(depth)).collect();
        (0..count).map(alternative).collect::<Vec<String>>().join("|")
    }

    fn term(&mut self, depth: u8) -> String {
        let repeated_before = self.repeated_groups;
        let atom = match self.rng.u8(..if depth == 0 { 9 } else { 14 }) {
            0 => return self.pick(ASSERTIONS).into(),
            1 if let Some(group) = self.rng.choice(&self.closed_groups) => {
                format!(r"(?:\{group})")
            }
            1..6 => self.letter().into(),
            6..9 => self.pick(SETS).into(),
            9 => return format!("{}{})", self.pick(LOOKAROUNDS), self.disjunction(depth - 1)),
            10..12 => format!("(?:{})", self.disjunction(depth - 1)),
            _ => {
                self.groups += 1;
                let group = self.groups;
                let body = self.disjunction(depth - 1);
                self.closed_groups.push(group);
                format!("({body})")
            }
        };
        // Loops nested three deep can keep `regress` busy for minutes.
        if self.repeated_groups > repeated_before || self.rng.bool() {
            return atom;
        }
        self.repeated_groups += usize::from(atom.starts_with('('));
        atom + self.pick(QUANTIFIERS)
    }
}

#[test]
fn random_patterns_match_alike() {
    for seed in 0..PATTERNS {
        let mut rng = Rng::with_seed(seed);
        let flags: String = "imsu".chars().filter(|_| rng.u8(..3) == 0).collect();
        let unicode = flags.contains('u');
        let mut generator =
            Generator { rng, unicode, closed_groups: Vec::new(), groups: 0, repeated_groups: 0 };
        let pattern = generator.disjunction(2);
        let ours = compile(&pattern, &flags).unwrap();
        let theirs = regress::Regex::with_flags(&pattern, &flags[..]).unwrap();
        for _ in 0..TEXTS_PER_PATTERN {
            let text: String = (0..generator.rng.usize(..8)).map(|_| generator.letter()).collect();
            let units = utf16(&text);
            let expected: Option<Groups> =
                theirs.find_from_utf16(&units, 0).next().map(|found| found.groups().collect());
            assert_eq!(exec(&ours, &units, 0, false), expected, "{pattern:?} {flags} on {text:?}");
        }
    }
}
