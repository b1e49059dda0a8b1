//! The languages that change case by rules of their own.

use crate::locale::parse_resolved;
use icu_casemap::CaseMapper;
use icu_locale::LanguageIdentifier;
use std::fmt;
use writeable::Writeable;

pub struct Casing(LanguageIdentifier);

impl Casing {
    /// `None` if Unicode's default rules are right for the locale.
    pub fn new(locale: &str) -> Option<Casing> {
        let is_special =
            include!(concat!(env!("OUT_DIR"), "/casing.rs")).contains(&locale.split('-').next()?);
        is_special.then(|| Casing(parse_resolved(locale).id))
    }

    pub fn write_upper(&self, text: &str, out: &mut dyn fmt::Write) -> fmt::Result {
        CaseMapper::new().uppercase(text, &self.0).write_to(out)
    }

    pub fn write_lower(&self, text: &str, out: &mut dyn fmt::Write) -> fmt::Result {
        CaseMapper::new().lowercase(text, &self.0).write_to(out)
    }
}
