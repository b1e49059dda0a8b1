//! Which languages change case by rules of their own. ICU4X shows that only by converting.

use crate::source::each;
use icu_casemap::CaseMapper;
use icu_list::provider::ListAndV1;
use icu_locale::LanguageIdentifier;
use std::collections::BTreeSet;

/// They come as the source of an array.
pub fn special_languages() -> String {
    // All such rules are about Latin, Greek, Cyrillic or Armenian letters, which come before Hebrew.
    let letters =
        String::from_iter(('A'..'\u{590}').filter(|it| it.is_lowercase() || it.is_uppercase()));
    let convert = |language: &LanguageIdentifier| {
        let mapper = CaseMapper::new();
        [
            mapper.lowercase_to_string(&letters, language),
            mapper.uppercase_to_string(&letters, language),
        ]
    };
    let (usual, mut languages) = (convert(&LanguageIdentifier::UNKNOWN), BTreeSet::new());
    // Every language that has any data has lists.
    each::<ListAndV1>(|locale, _, _| _ = languages.insert(locale.language));
    let special = languages.iter().filter(|&&language| convert(&language.into()) != usual);
    format!("{:?}", Vec::from_iter(special.map(|language| language.as_str())))
}
