//! Matching the locales that a script asks for with those that have data.

use super::{Tag, canonical_keyword};
use crate::data;
use icu_locale::subtags::Language;
use icu_locale::{LanguageIdentifier, LocaleExpander};

/// ICU4X leaves out a locale whose data is all inherited, so there is no list to look in. A locale counts if it has data
/// of its own, or if its subtags are the likely ones for each other, as those of `de-DE` and `fr-MC` are.
fn is_available(id: &LanguageIdentifier) -> bool {
    if id.language.is_unknown() || !data::is_covered(id.into()) {
        return false;
    }
    let likely = |language, script, region| {
        let mut id = LanguageIdentifier::from((language, script, region));
        LocaleExpander::new_common().maximize(&mut id);
        id
    };
    let is_likely = || {
        id.region.is_none()
            || likely(id.language, id.script, None).region == id.region
            || likely(Language::UNKNOWN, None, id.region).language == id.language
    };
    data::has_tables(&id.into()) || id.variants.is_empty() && is_likely()
}

/// <https://tc39.es/ecma402/#sec-lookupmatchinglocalebyprefix>
fn lookup(tag: &Tag) -> Option<LanguageIdentifier> {
    let mut id = tag.locale.id.clone();
    while !is_available(&id) {
        if !id.variants.is_empty() {
            id.variants.clear();
        } else if id.region.take().is_none() && id.script.take().is_none() {
            return None;
        }
    }
    Some(id)
}

/// <https://tc39.es/ecma402/#sec-resolvelocale>, one key at a time.
#[derive(Clone)]
pub struct Resolver {
    requested: Tag,
    resolved: Tag,
    /// The text of `resolved`.
    locale: String,
}

impl Resolver {
    /// `None` if the tag is not supported.
    pub fn new(requested: &Tag) -> Option<Resolver> {
        let resolved = Tag { locale: lookup(requested)?.into(), long_language: None };
        Some(Resolver { requested: requested.clone(), locale: resolved.to_string(), resolved })
    }

    /// For a host's default locale, whose extensions are ignored. It is `en-US` if the text names none that is supported.
    pub fn for_default(text: &str) -> Resolver {
        let resolver = |text| Resolver::new(&Tag::parse(&Tag::parse(text)?.base_name())?);
        resolver(text).or_else(|| resolver("en-US")).expect("English has data")
    }

    /// The option if it is supported, or else the requested tag's keyword if that is. The locale keeps a keyword that
    /// is used.
    pub fn choose(
        &mut self,
        key: &str,
        option: Option<&str>,
        is_supported: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let option = option.map(|it| canonical_keyword(key, it)).filter(|it| is_supported(it));
        match self.requested.keyword(key).filter(|keyword| is_supported(keyword)) {
            Some(keyword) if option.as_ref().is_none_or(|option| *option == keyword) => {
                self.resolved.set_keyword(key, &keyword);
                self.locale = self.resolved.to_string();
                Some(keyword)
            }
            _ => option,
        }
    }

    pub fn locale(&self) -> &str {
        &self.locale
    }
}
