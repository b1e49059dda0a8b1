//! `Intl.PluralRules`, and the choice among a pattern's plural forms.

use crate::Service;
use crate::data::items;
use crate::locale::parse_resolved;
use crate::number::{CompactDisplay, Digits, Notation, Number, Rounder};
use crate::provider::Provider;
use icu_plurals::{PluralCategory, PluralOperands, PluralRuleType, PluralRulesWithRanges};
use serde::{Deserialize, Serialize};

crate::words! {
    pub enum Category {
        Zero = "zero",
        One = "one",
        Two = "two",
        Few = "few",
        Many = "many",
        Other = "other",
    }

    pub enum Type {
        Cardinal = "cardinal",
        Ordinal = "ordinal",
    }
}

/// In the order of [`Category`].
const CATEGORIES: [(Category, PluralCategory); 6] = [
    (Category::Zero, PluralCategory::Zero),
    (Category::One, PluralCategory::One),
    (Category::Two, PluralCategory::Two),
    (Category::Few, PluralCategory::Few),
    (Category::Many, PluralCategory::Many),
    (Category::Other, PluralCategory::Other),
];

impl From<PluralCategory> for Category {
    fn from(category: PluralCategory) -> Category {
        CATEGORIES.iter().find(|pair| pair.1 == category).map_or(Category::Other, |pair| pair.0)
    }
}

impl Category {
    /// Chooses from a list that starts with `other`.
    pub(crate) fn form(self, forms: &str) -> &str {
        let own = items(forms).nth((self as usize + 1) % 6).filter(|form| !form.is_empty());
        own.or_else(|| items(forms).next()).unwrap_or_default()
    }
}

pub(crate) struct Plurals(PluralRulesWithRanges<icu_plurals::PluralRules>);

impl Plurals {
    fn new(locale: &str, kind: PluralRuleType) -> Plurals {
        // A language has the same rules in any script, but one in an unusual script inherits from the root.
        let mut id = parse_resolved(locale).id;
        id.script = None;
        let preferences = (&id).into();
        let rules = PluralRulesWithRanges::try_new_unstable(&Provider, preferences, kind.into());
        Plurals(rules.expect("the root has rules"))
    }

    pub fn cardinal(locale: &str) -> Plurals {
        Plurals::new(locale, PluralRuleType::Cardinal)
    }

    pub fn category(&self, operands: PluralOperands) -> Category {
        self.0.rules().category_for(operands).into()
    }

    pub fn range(&self, start: Category, end: Category) -> Category {
        self.0.resolve_range(CATEGORIES[start as usize].1, CATEGORIES[end as usize].1).into()
    }
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub locale: String,
    pub kind: Type,
    pub notation: Notation,
    pub compact_display: CompactDisplay,
    pub digits: Digits,
}

pub struct PluralRules {
    plurals: Plurals,
    rounder: Rounder,
}

impl Service for PluralRules {
    type Options = Options;

    fn new(options: &Options) -> PluralRules {
        let Options { locale, notation, compact_display, digits, .. } = options;
        let kind = match options.kind {
            Type::Cardinal => PluralRuleType::Cardinal,
            Type::Ordinal => PluralRuleType::Ordinal,
        };
        let rounder = Rounder::new(locale, *notation, *compact_display, *digits);
        PluralRules { plurals: Plurals::new(locale, kind), rounder }
    }
}

impl PluralRules {
    pub fn categories(&self) -> Vec<Category> {
        let mut categories: Vec<_> = self.plurals.0.rules().categories().map(Into::into).collect();
        categories.sort_unstable();
        categories
    }

    fn operands(&self, number: Number) -> Option<PluralOperands> {
        let Number::Finite(decimal) = number else { return None };
        let (rounded, exponent) = self.rounder.round(decimal);
        Some(rounded.operands(exponent))
    }

    fn category(&self, operands: Option<PluralOperands>) -> Category {
        operands.map_or(Category::Other, |operands| self.plurals.category(operands))
    }

    /// <https://tc39.es/ecma402/#sec-resolveplural>
    pub fn select(&self, number: Number) -> Category {
        self.category(self.operands(number))
    }

    /// <https://tc39.es/ecma402/#sec-resolvepluralrange>
    pub fn select_range(&self, start: Number, end: Number) -> Category {
        match (self.operands(start), self.operands(end)) {
            (start, end) if start == end => self.category(start),
            (start, end) => self.plurals.range(self.category(start), self.category(end)),
        }
    }
}
