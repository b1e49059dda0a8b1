//! The `#[js(…)]` attribute.

use heck::ToLowerCamelCase;
use syn::ext::IdentExt;
use syn::{Attribute, Ident, LitStr, Result};

/// A name, and at most one word.
#[derive(Default)]
pub struct Options {
    pub name: Option<String>,
    pub word: Option<&'static str>,
}

impl Options {
    /// `words` are those that make sense in this place.
    pub fn read(attributes: &[Attribute], words: &[&'static str]) -> Result<Options> {
        let mut options = Options::default();
        for attribute in attributes.iter().filter(|attribute| is_ours(attribute)) {
            attribute.parse_nested_meta(|meta| {
                if meta.path.is_ident("name") {
                    options.name = Some(meta.value()?.parse::<LitStr>()?.value());
                    return Ok(());
                }
                let Some(&word) = words.iter().find(|word| meta.path.is_ident(word)) else {
                    let known: String = words.iter().map(|word| format!("`{word}` or ")).collect();
                    return Err(meta.error(format!("expected {known}`name = \"…\"`")));
                };
                match options.word.replace(word) {
                    Some(other) => Err(meta.error(format!("`{word}` cannot go with `{other}`"))),
                    None => Ok(()),
                }
            })?;
        }
        Ok(options)
    }

    /// The name that was given, or else the item's own in camel case.
    pub fn name_for(&self, item: &Ident) -> String {
        let own = item.unraw().to_string();
        let own = own.strip_prefix("set_").filter(|_| self.word == Some("set")).unwrap_or(&own);
        self.name.clone().unwrap_or_else(|| own.to_lower_camel_case())
    }
}

pub fn is_ours(attribute: &Attribute) -> bool {
    attribute.path().is_ident("js")
}
