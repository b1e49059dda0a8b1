//! `Intl.DisplayNames`.

use crate::data::{Data, Topic, fields};
use crate::locale::{Subtag, Tag, is_keyword_value};
use crate::number::currency_symbol;
use crate::{Service, Width};
use icu_locale::subtags::{Region, Script};
use serde::{Deserialize, Serialize};

crate::words! {
    pub enum Type {
        Language = "language",
        Region = "region",
        Script = "script",
        Currency = "currency",
        Calendar = "calendar",
        DateTimeField = "dateTimeField",
    }

    pub enum Fallback {
        Code = "code",
        None = "none",
    }

    pub enum LanguageDisplay {
        Dialect = "dialect",
        Standard = "standard",
    }
}

/// <https://tc39.es/ecma402/#table-validcodefordatetimefield>
const FIELDS: &str =
    "era year quarter month weekOfYear weekday day dayPeriod hour minute second timeZoneName";

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub locale: String,
    pub style: Width,
    pub kind: Type,
    pub fallback: Fallback,
    pub language_display: LanguageDisplay,
}

pub struct DisplayNames {
    options: Options,
    data: Data,
}

impl Service for DisplayNames {
    type Options = Options;

    fn new(options: &Options) -> DisplayNames {
        let topic = match options.kind {
            Type::Currency => Topic::Currency,
            _ => Topic::Name,
        };
        DisplayNames { options: options.clone(), data: Data::new(topic, &options.locale) }
    }
}

/// <https://tc39.es/ecma402/#sec-iswellformedcurrencycode>
pub fn is_currency_code(code: &str) -> bool {
    code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_alphabetic())
}

impl DisplayNames {
    /// <https://tc39.es/ecma402/#sec-canonicalcodefordisplaynames>
    pub fn canonical_code(&self, code: &str) -> Option<String> {
        match self.options.kind {
            Type::Language => {
                let has_extension = code.split('-').any(|subtag| subtag.len() == 1);
                Tag::parse(code).filter(|_| !has_extension).map(|tag| tag.to_string())
            }
            Type::Region => Some(code.parse::<Region>().ok()?.to_string()),
            Type::Script => Some(code.parse::<Script>().ok()?.to_string()),
            Type::Currency => is_currency_code(code).then(|| code.to_ascii_uppercase()),
            Type::Calendar => is_keyword_value(code).then(|| code.to_ascii_lowercase()),
            Type::DateTimeField => FIELDS.split(' ').any(|it| it == code).then(|| code.into()),
        }
    }

    /// Takes a canonical code.
    pub fn of(&self, code: &str) -> Option<String> {
        let Options { locale, style, .. } = &self.options;
        let name = match self.options.kind {
            Type::Language => self.language(&Tag::parse(code)?),
            Type::Region => self.name('r', code).map(String::from),
            Type::Script => self.name('s', code).map(String::from),
            Type::Currency => {
                let symbol =
                    |is_narrow| currency_symbol(&Data::new(Topic::Number, locale), code, is_narrow);
                self.data.get(code).map(|name| match style {
                    Width::Long => name.into(),
                    _ => symbol(*style == Width::Narrow).unwrap_or(code).into(),
                })
            }
            Type::Calendar => self.name('c', code).map(String::from),
            Type::DateTimeField => {
                self.data.list(&format!("f{code}")).get(*style as usize).map(|&name| name.into())
            }
        };
        name.or_else(|| (self.options.fallback == Fallback::Code).then(|| code.into()))
    }

    fn name(&self, kind: char, code: &str) -> Option<&'static str> {
        let short = || self.data.get(&format!("short/{kind}{code}"));
        let short = (self.options.style != Width::Long).then(short).flatten();
        short.or_else(|| self.data.get(&format!("{kind}{code}")))
    }

    /// <https://unicode.org/reports/tr35/tr35-general.html#locale_display_name_algorithm>
    fn language(&self, tag: &Tag) -> Option<String> {
        let language = tag.subtag(Subtag::Language)?;
        let mut details: Vec<_> = [('s', Subtag::Script), ('r', Subtag::Region)]
            .into_iter()
            .filter_map(|(kind, subtag)| Some((kind, tag.subtag(subtag)?)))
            .collect();
        // A dialect's own name stands for the script and the region.
        let code = details.iter().fold(language.clone(), |code, (_, subtag)| code + "-" + subtag);
        let is_dialect = self.options.language_display == LanguageDisplay::Dialect;
        let dialect = self.name('l', &code).filter(|_| is_dialect).inspect(|_| details.clear());
        let name = dialect.or_else(|| self.name('l', &language))?;
        let variants = tag.subtag(Subtag::Variants).unwrap_or_default();
        details.extend(variants.split_terminator('-').map(|variant| ('v', variant.into())));

        let [pattern, separator] = fields(self.data.get("patterns")?);
        let fill = |pattern: &str, first: &str, second: &str| {
            pattern.replace("{0}", first).replace("{1}", second)
        };
        // Each bracket, followed by the one that takes its place inside the pattern's own.
        let brackets = self.data.list("brackets");
        let may_show_codes = self.options.fallback == Fallback::Code;
        let names = details.iter().map(|(kind, code)| {
            let name = self.name(*kind, code).or(may_show_codes.then_some(code))?;
            let swaps = brackets.as_chunks().0.iter();
            Some(swaps.fold(name.to_owned(), |name, [outer, nested]| name.replace(outer, nested)))
        });
        let names = names.collect::<Option<Vec<_>>>()?.into_iter();
        let details = names.reduce(|all, next| fill(separator, &all, &next));
        Some(details.map_or(name.into(), |details| fill(pattern, name, &details)))
    }
}
