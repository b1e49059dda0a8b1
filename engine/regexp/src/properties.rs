//! The Unicode properties of `\p{…}`. Names must be spelled exactly.

use std::{
    collections::BTreeMap,
    ops::RangeInclusive,
    sync::{Arc, Mutex, PoisonError},
};

use icu_properties::{
    CodePointMapData, CodePointSetData, EmojiSetData, PropertyParser,
    props::{BasicEmoji, GeneralCategory, GeneralCategoryGroup, Script},
    script::ScriptWithExtensions,
};

use crate::charset::{CharSet, MAX_CODE_POINT};

const RECOMMENDED_EMOJI: &str = include_str!(concat!(env!("OUT_DIR"), "/emoji.txt"));

#[derive(Debug, Default)]
pub(crate) struct Property {
    pub chars: CharSet,
    /// Members of several code points. Only a property of strings has any.
    pub strings: Vec<Vec<u32>>,
}

/// Finds the property that the text between the braces names.
pub(crate) fn lookup(expression: &str) -> Option<Arc<Property>> {
    // Listing a property walks a whole trie. Only valid spellings are kept, so the cache is bounded.
    static CACHE: Mutex<BTreeMap<String, Arc<Property>>> = Mutex::new(BTreeMap::new());
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(property) = cache.get(expression) {
        return Some(property.clone());
    }
    let property = match code_points(expression) {
        Some(chars) => Arc::new(Property { chars, strings: Vec::new() }),
        None => Arc::new(emoji(expression)?),
    };
    cache.insert(expression.to_owned(), property.clone());
    Some(property)
}

fn code_points(expression: &str) -> Option<CharSet> {
    let script = |name| PropertyParser::<Script>::new().get_strict(name);
    let set = match expression.split_once('=') {
        None => binary(expression).or_else(|| category(expression))?,
        Some(("General_Category" | "gc", name)) => category(name)?,
        Some(("Script" | "sc", name)) => {
            collect(CodePointMapData::<Script>::new().iter_ranges_for_value(script(name)?))
        }
        Some(("Script_Extensions" | "scx", name)) => {
            collect(ScriptWithExtensions::new().get_script_extensions_ranges(script(name)?))
        }
        Some(_) => return None,
    };
    // ICU also names ISO 15924 scripts that Unicode does not encode.
    (!set.ranges().is_empty()).then_some(set)
}

fn binary(name: &str) -> Option<CharSet> {
    match name {
        "Any" => Some(CharSet::new([(0, MAX_CODE_POINT)])),
        "ASCII" => Some(CharSet::new([(0, 0x7F)])),
        "Assigned" => Some(category("Unassigned")?.complement()),
        "space" => binary("White_Space"),
        _ => Some(collect(CodePointSetData::new_for_ecma262(name.as_bytes())?.iter_ranges())),
    }
}

fn category(name: &str) -> Option<CharSet> {
    let group = PropertyParser::<GeneralCategoryGroup>::new().get_strict(name)?;
    Some(collect(CodePointMapData::<GeneralCategory>::new().iter_ranges_for_group(group)))
}

fn collect(ranges: impl Iterator<Item = RangeInclusive<u32>>) -> CharSet {
    CharSet::new(ranges.map(RangeInclusive::into_inner).collect::<Vec<_>>())
}

/// <https://tc39.es/ecma262/#table-binary-unicode-properties-of-strings>
fn emoji(name: &str) -> Option<Property> {
    let wanted = |sequence: &Vec<u32>| name == "RGI_Emoji" || name == emoji_property(sequence);
    let sequences = RECOMMENDED_EMOJI.lines().scan(Vec::new(), |sequence, line| {
        let mut chars = line.chars();
        sequence.truncate(chars.next()?.to_digit(16)? as usize);
        sequence.extend(chars.map(u32::from));
        Some(sequence.clone())
    });
    let mut property = Property::default();
    property.strings.extend(sequences.filter(|sequence| sequence.len() > 1).filter(wanted));
    if matches!(name, "Basic_Emoji" | "RGI_Emoji") {
        let basic = EmojiSetData::new::<BasicEmoji>().static_to_owned();
        property.chars =
            collect(basic.to_code_point_inversion_list_string_list().code_points().iter_ranges());
    }
    (!property.strings.is_empty()).then_some(property)
}

/// Tells an emoji's kind from its form (Unicode Technical Standard 51).
fn emoji_property(sequence: &[u32]) -> &'static str {
    match sequence {
        _ if sequence.contains(&0x200D) => "RGI_Emoji_ZWJ_Sequence",
        [.., 0x20E3] => "Emoji_Keycap_Sequence",
        [.., 0x1F1E6..=0x1F1FF] => "RGI_Emoji_Flag_Sequence",
        [.., 0x1F3FB..=0x1F3FF] => "RGI_Emoji_Modifier_Sequence",
        [.., 0xE007F] => "RGI_Emoji_Tag_Sequence",
        _ => "Basic_Emoji",
    }
}
