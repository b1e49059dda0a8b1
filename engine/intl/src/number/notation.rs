//! Notations: the power of ten that is taken out of a number before it is rounded and shown.

use super::decimal::{Decimal, Digits};
use crate::Word;
use crate::data::{Data, Topic, groups};

crate::words! {
    pub enum Notation {
        Standard = "standard",
        Scientific = "scientific",
        Engineering = "engineering",
        Compact = "compact",
    }

    pub enum CompactDisplay {
        Short = "short",
        Long = "long",
    }
}

/// How numbers from one magnitude up are shortened.
pub struct CompactStep {
    magnitude: i64,
    exponent: i64,
    pub forms: &'static str,
}

pub struct Rounder {
    pub notation: Notation,
    pub digits: Digits,
    steps: Vec<CompactStep>,
}

impl Rounder {
    pub fn new(
        locale: &str,
        notation: Notation,
        display: CompactDisplay,
        digits: Digits,
    ) -> Rounder {
        let key = || format!("compact/{}/", display.word());
        let steps =
            (notation == Notation::Compact).then(|| Data::new(Topic::Number, locale).get(&key()));
        let steps = groups(steps.flatten().unwrap_or_default()).filter_map(|step| {
            let mut items = step.splitn(3, '\x1F');
            let (magnitude, exponent) = (items.next()?.parse().ok()?, items.next()?.parse().ok()?);
            Some(CompactStep { magnitude, exponent, forms: items.next()? })
        });
        Rounder { notation, digits, steps: steps.collect() }
    }

    pub fn step(&self, magnitude: i64) -> Option<&CompactStep> {
        self.steps.iter().rfind(|step| step.magnitude <= magnitude)
    }

    /// <https://tc39.es/ecma402/#sec-computeexponentformagnitude>
    fn exponent(&self, magnitude: i64) -> i64 {
        match self.notation {
            Notation::Standard => 0,
            Notation::Scientific => magnitude,
            Notation::Engineering => magnitude.div_euclid(3) * 3,
            Notation::Compact => self.step(magnitude).map_or(0, |step| step.exponent),
        }
    }

    /// The rounded significand, and the exponent: <https://tc39.es/ecma402/#sec-computeexponent>.
    pub fn round(&self, number: Decimal) -> (Decimal, i64) {
        if self.notation == Notation::Standard {
            return (self.digits.round(number), 0);
        }
        let scaled = |magnitude| {
            let (mut number, exponent) = (number.clone(), self.exponent(magnitude));
            number.shift(-exponent);
            (self.digits.round(number), exponent)
        };
        let (rounded, exponent) = scaled(number.magnitude());
        match rounded.is_zero() || rounded.magnitude() + exponent == number.magnitude() {
            true => (rounded, exponent),
            false => scaled(number.magnitude() + 1),
        }
    }
}
