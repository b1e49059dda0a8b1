//! Language tags: their canonical form, and the choice of a locale among those that a script asks for.

mod info;
mod resolve;

pub use info::{Week, time_zones};
pub use resolve::Resolver;

use crate::data::{Data, Topic};
use icu_locale::extensions::unicode::{Key, Value};
use icu_locale::subtags::{Language, Variant, Variants};
use icu_locale::{Locale, LocaleCanonicalizer, LocaleExpander};
use std::fmt;

/// Far longer than any tag in use. ICU4X sorts a tag's variants and keywords in quadratic time.
const LONGEST_TAG: usize = 1024;

/// A well-formed language tag, in canonical form.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Tag {
    locale: Locale,
    /// A language of five to eight letters, which ICU4X cannot hold. The locale's own is then `und`.
    long_language: Option<Box<str>>,
}

/// The parts of a tag before its extensions.
#[derive(Clone, Copy)]
pub enum Subtag {
    Language,
    Script,
    Region,
    Variants,
}

impl Tag {
    /// <https://tc39.es/ecma402/#sec-isstructurallyvalidlanguagetag>
    pub fn parse(text: &str) -> Option<Tag> {
        let mut tag = Tag::parse_canonical(text).filter(|_| text.len() <= LONGEST_TAG)?;
        tag.canonicalize();
        Some(tag)
    }

    /// For text that a `Tag` has written.
    pub fn parse_canonical(text: &str) -> Option<Tag> {
        let (language, rest) = text.split_at(text.find('-').unwrap_or(text.len()));
        Some(match is_long_language(language) {
            true => Tag {
                locale: format!("und{rest}").parse().ok()?,
                long_language: Some(language.to_ascii_lowercase().into()),
            },
            false => Tag { locale: text.parse().ok()?, long_language: None },
        })
    }

    /// <https://tc39.es/ecma402/#sec-canonicalizeunicodelocaleid>
    pub fn canonicalize(&mut self) {
        LocaleCanonicalizer::new_extended().canonicalize(&mut self.locale);
        let keywords = &mut self.locale.extensions.unicode.keywords;
        for (key, value) in keywords.clone().iter() {
            if let Ok(value) = canonical_keyword(key.as_str(), &value.to_string()).parse() {
                keywords.set(*key, value);
            }
        }
        // ICU4X cannot list a transform's fields, but writes each as a key of a letter and a digit, and then its value.
        let fields = &mut self.locale.extensions.transform.fields;
        for key in fields.to_string().split('-').filter_map(|subtag| subtag.parse().ok()) {
            let alias = fields.get(&key).map(|value| format!("{key}/{value}"));
            let canonical = alias.and_then(|alias| Data::of_root(Topic::Keyword).get(&alias));
            if let Some(value) = canonical.and_then(|it| it.parse().ok()) {
                fields.set(key, value);
            }
        }
    }

    pub fn base_name(&self) -> String {
        Tag { locale: self.locale.id.clone().into(), ..self.clone() }.to_string()
    }

    pub fn subtag(&self, subtag: Subtag) -> Option<String> {
        let id = &self.locale.id;
        match subtag {
            Subtag::Language => {
                Some(self.long_language.as_deref().unwrap_or(id.language.as_str()).into())
            }
            Subtag::Script => id.script.map(|script| script.to_string()),
            Subtag::Region => id.region.map(|region| region.to_string()),
            Subtag::Variants => (!id.variants.is_empty()).then(|| id.variants.to_string()),
        }
    }

    /// `None` if the text is not well formed. The tag needs [`Tag::canonicalize`] afterwards.
    pub fn set_subtag(&mut self, subtag: Subtag, text: &str) -> Option<()> {
        let id = &mut self.locale.id;
        match subtag {
            Subtag::Language if is_long_language(text) => {
                id.language = Language::UNKNOWN;
                self.long_language = Some(text.to_ascii_lowercase().into());
            }
            Subtag::Language => (id.language, self.long_language) = (text.parse().ok()?, None),
            Subtag::Script => id.script = Some(text.parse().ok()?),
            Subtag::Region => id.region = Some(text.parse().ok()?),
            Subtag::Variants => {
                (text.len() <= LONGEST_TAG).then_some(())?;
                let variants = text.split('-').map(|variant| variant.parse().ok());
                let mut variants: Vec<Variant> = variants.collect::<Option<_>>()?;
                variants.sort_unstable();
                variants.windows(2).all(|pair| pair[0] != pair[1]).then_some(())?;
                id.variants = Variants::from_vec_unchecked(variants);
            }
        }
        Some(())
    }

    /// The value of a key in the `-u-` extension. `true` is the empty string.
    pub fn keyword(&self, key: &str) -> Option<String> {
        self.locale.extensions.unicode.keywords.get(&unicode_key(key)).map(Value::to_string)
    }

    /// The value must be [well formed](is_keyword_value).
    pub fn set_keyword(&mut self, key: &str, value: &str) {
        if let Ok(value) = value.parse() {
            self.locale.extensions.unicode.keywords.set(unicode_key(key), value);
        }
    }

    /// Adds the likely script and region.
    pub fn maximized(&self) -> Tag {
        let mut tag = self.clone();
        if tag.long_language.is_none() {
            let (expander, id) = (LocaleExpander::new_extended(), &mut tag.locale.id);
            expander.maximize(id);
            // ICU4X leaves the last resort of UTS 35's table to its caller.
            if id.language.is_unknown() && id.script.is_none() {
                let language = Data::of_root(Topic::Keyword).get("likely-language");
                id.language = language.and_then(|it| it.parse().ok()).unwrap_or(id.language);
                expander.maximize(id);
            }
        }
        tag
    }

    /// Removes the script and the region if they are the likely ones.
    pub fn minimized(&self) -> Tag {
        let mut tag = self.maximized();
        if tag.long_language.is_none() {
            LocaleExpander::new_extended().minimize(&mut tag.locale.id);
        }
        tag
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.locale.to_string();
        match &self.long_language {
            Some(language) => write!(out, "{language}{}", &text["und".len()..]),
            None => out.write_str(&text),
        }
    }
}

fn is_long_language(text: &str) -> bool {
    (5..=8).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphabetic())
}

fn unicode_key(key: &str) -> Key {
    key.parse().expect("a key of two letters")
}

/// Whether the text matches UTS 35's `type`, as the name of a calendar or a collation must.
pub fn is_keyword_value(text: &str) -> bool {
    let is_subtag = |subtag: &str| {
        (3..=8).contains(&subtag.len()) && subtag.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    text.len() <= LONGEST_TAG && text.split('-').all(is_subtag)
}

/// <https://tc39.es/ecma402/#sec-canonicalizeuvalue>, which ICU4X does for `rg` and `sd` alone.
fn canonical_keyword(key: &str, value: &str) -> String {
    let value = value.to_ascii_lowercase();
    match Data::of_root(Topic::Keyword).get(&format!("{key}/{value}")).unwrap_or(&value) {
        "true" => String::new(),
        canonical => canonical.into(),
    }
}

/// For the `locale` of some resolved options.
pub(crate) fn parse_resolved(locale: &str) -> Locale {
    locale.parse().unwrap_or(Locale::UNKNOWN)
}
