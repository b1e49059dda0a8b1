//! Objects of each kind.

use super::layout::Block;
use super::names::{Names, text_field};
use super::quiet::{self, Held};
use super::{Inspector, copy_text, copy_units, count, position, primitive, text};
use crate::style::{Palette, Style};
use cairn::{Buffer, Context, Function, Object, ObjectKind as Kind, Result, Symbol, Value};

/// An object goes on one line only if it has fewer levels than this inside it.
const MAX_LEVELS_IN_A_LINE: usize = 3;
const MAX_BYTES: usize = 100;

impl Inspector<'_> {
    pub(super) fn object(&mut self, object: Object) -> Result<String> {
        let (mut target, mut kind) = (object.clone(), object.kind(self.cx)?);
        while let Kind::Proxy(inner) = kind {
            let Some(inner) = inner else {
                return Ok(self.paint(Style::Special, "<Revoked Proxy>"));
            };
            self.cx.check_limits()?;
            (kind, target) = (inner.kind(self.cx)?, inner);
        }
        if let Some(text) = self.custom(&object, &target)? {
            return Ok(text);
        } else if position(self.cx, &self.path, &target).is_none() {
            return self.open(&target, &kind);
        }
        let index = position(self.cx, &self.cycles, &target).unwrap_or_else(|| {
            self.cycles.push(target);
            self.cycles.len() - 1
        });
        Ok(self.paint(Style::Special, format_args!("[Circular *{}]", index + 1)))
    }

    /// What its `Symbol.for("nodejs.util.inspect.custom")` method makes of it.
    fn custom(&mut self, object: &Object, target: &Object) -> Result<Option<String>> {
        let key = Symbol::registered(self.cx, "nodejs.util.inspect.custom")?;
        let method = quiet::peek(self.cx, target, key)?;
        let Some(method) = method.and_then(|method| method.to::<Function>(self.cx).ok()) else {
            return Ok(None);
        };
        // A class's prototype has the method, but is no instance.
        if quiet::own_property(self.cx, target, "constructor")?.is_some() {
            return Ok(None);
        }
        let settings = self.settings.with_depth(self.settings.depth - self.path.len() as i32);
        let options = Object::new(self.cx);
        options.set(self.cx, "depth", settings.depth)?;
        options.set(self.cx, "colors", settings.palette.0)?;
        options.set_function(self.cx, "stylize", |_, text: Value| Ok(text))?;
        let show = Function::new(self.cx, "inspect", move |cx, value| settings.show(cx, &value));
        let result: Value = method.call_on(self.cx, object, (settings.depth, options, show))?;
        Ok(match result.as_object() {
            Some(result) if result.is_same(self.cx, object)? => None,
            Some(result) => {
                let kind = result.kind(self.cx)?;
                Some(self.open(&result, &kind)?)
            }
            None => Some(copy_text(self.cx, &result).and_then(|text| self.indented(&text))?),
        })
    }

    fn open(&mut self, object: &Object, kind: &Kind) -> Result<String> {
        let names = Names::of(self.cx, object)?;
        let mut keys = self.listed_keys(object, kind)?;
        let _room = self.room_for(keys.len() + item_count(kind).min(self.settings.max_items))?;
        let mut block = self.heading(object, kind, &names, &mut keys)?;
        let depth = self.path.len();
        if keys.is_empty() && !has_contents(kind) {
            return Ok(block.lay_out(0, true));
        } else if depth as i32 > self.settings.depth || self.length > super::MAX_LENGTH {
            let title = names.title(builtin_name(kind), "");
            let text = if names.class.is_some() { format!("[{title}]") } else { title };
            return Ok(self.paint(Style::Special, text));
        }
        self.path.push(object.clone());
        self.last_depth = depth;
        self.fill(object, kind, &mut block)?;
        block.entries.extend(self.properties(object, &keys)?);
        block.is_numeric = block.is_numeric.map(|is_numeric| is_numeric && keys.is_empty());
        self.path.pop();

        if let Some(index) = position(self.cx, &self.cycles, object) {
            let mark = self.paint(Style::Special, format_args!("<ref *{}>", index + 1));
            block.label = format!("{mark} {}", block.label).trim_end().into();
        }
        Ok(match self.settings.is_one_line {
            true => block.on_one_line(),
            false => block.lay_out(self.indent(), self.last_depth < depth + MAX_LEVELS_IN_A_LINE),
        })
    }

    /// Its enumerable keys, less the indices that are shown as elements.
    fn listed_keys(&mut self, object: &Object, kind: &Kind) -> Result<Vec<(Value, bool)>> {
        let mut keys = Vec::new();
        if !matches!(kind, Kind::Array(_) | Kind::TypedArray(_)) {
            let indices = object.indices(self.cx, usize::MAX)?;
            self.room_for(indices.len())?;
            keys.extend(indices.into_iter().map(|index| (index.into(), true)));
        }
        keys.extend(quiet::named_keys(self.cx, object)?.into_iter().filter(|key| key.1));
        Ok(keys)
    }

    /// The block without its entries.
    fn heading(
        &mut self,
        object: &Object,
        kind: &Kind,
        names: &Names,
        keys: &mut Vec<(Value, bool)>,
    ) -> Result<Block> {
        let builtin = builtin_name(kind);
        let titled = |title| Block { open: format!("{title} {{"), ..Block::default() };
        let labelled = |label| Block { label, open: "{".into(), ..Block::default() };
        Ok(match kind {
            Kind::Array(length) | Kind::TypedArray(length) => {
                let is_plain = matches!(kind, Kind::Array(_)) && names.prefix(builtin).is_empty();
                let title = names.title(builtin, &format!("({length})"));
                let open = if is_plain { "[".into() } else { title + " [" };
                Block { open, is_numeric: Some(true), ..Block::default() }
            }
            Kind::Map(size) | Kind::Set(size) => titled(names.title(builtin, &format!("({size})"))),
            Kind::CollectionIterator { has_pairs, .. } => {
                let tag = names.tag.as_deref().unwrap_or(builtin);
                titled(format!(
                    "[{}]",
                    if *has_pairs { tag.replace("Iterator", "Entries") } else { tag.into() }
                ))
            }
            Kind::Function { .. } => {
                let label = function_label(self.cx, object, kind)?;
                labelled(self.paint(Style::Special, label))
            }
            Kind::Boxed(value) => {
                let ((style, text), class) = (primitive(self.cx, value)?, value.type_of(self.cx)?);
                let class = class[..1].to_uppercase() + &class[1..].replace("int", "Int");
                labelled(self.paint(style, format_args!("[{class}: {text}]")))
            }
            Kind::Date { iso, .. } => {
                let text = names.prefix(builtin) + iso.as_deref().unwrap_or("Invalid Date");
                labelled(self.paint(Style::Date, text))
            }
            Kind::RegExp { source, flags, .. } => {
                let (prefix, source) = (names.prefix(builtin), copy_text(self.cx, source)?);
                labelled(self.paint(Style::RegExp, format_args!("{prefix}/{source}/{flags}")))
            }
            Kind::Namespace => titled("[Module: null prototype]".into()),
            Kind::Other("Arguments") => titled("[Arguments]".into()),
            Kind::Other(class) if *class == "Error" || names.inherits_error => {
                labelled(self.error_label(object, names, keys)?)
            }
            Kind::Other(class) if class.starts_with("Temporal.") => {
                let text: String = object.call_method(self.cx, "toString", ())?;
                labelled(format!("{class} {}", self.paint(Style::Date, text)))
            }
            _ => Block { open: names.prefix("Object") + "{", ..Block::default() },
        })
    }

    /// Adds the entries that are not properties.
    fn fill(&mut self, object: &Object, kind: &Kind, block: &mut Block) -> Result<()> {
        let entries = &mut block.entries;
        match kind {
            Kind::Array(length) | Kind::TypedArray(length) => {
                self.elements(object, *length, block)?
            }
            Kind::Map(_) | Kind::Set(_) | Kind::CollectionIterator { .. } => {
                for [key, value] in object.collection_entries(self.cx, self.settings.max_items)? {
                    entries.push(match kind {
                        Kind::Map(_) => format!("{} => {}", self.value(&key)?, self.value(&value)?),
                        Kind::CollectionIterator { has_pairs: true, .. } => {
                            let entries = vec![self.value(&key)?, self.value(&value)?];
                            let pair = Block {
                                open: "[".into(),
                                entries,
                                is_numeric: Some(false),
                                ..Block::default()
                            };
                            pair.lay_out(self.indent(), true)
                        }
                        _ => self.value(&value)?,
                    });
                }
                if let Kind::Map(size) | Kind::Set(size) = *kind
                    && size > entries.len()
                {
                    entries.push(format!("... {}", count(size - entries.len(), "more item")));
                }
            }
            Kind::Promise(None) => entries.push(self.paint(Style::Special, "<pending>")),
            Kind::Promise(Some(Ok(value))) | Kind::WeakRef(value) => {
                entries.push(self.value(value)?)
            }
            Kind::Promise(Some(Err(reason))) => {
                let mark = self.paint(Style::Special, "<rejected>");
                entries.push(format!("{mark} {}", self.value(reason)?));
            }
            Kind::Buffer(length) => {
                // A shared buffer shows none.
                let bytes = object.to::<Buffer>(self.cx)?.bytes(self.cx).unwrap_or_default();
                let bytes = bytes[..bytes.len().min(MAX_BYTES)].to_vec();
                let mut words: Vec<_> = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
                if let Some(rest) = length.map(|all| all - bytes.len()).filter(|&rest| rest > 0) {
                    words.push(format!("... {}", count(rest, "more byte")));
                }
                let name = self.paint(Style::Special, "[Uint8Contents]");
                entries.push(match length {
                    Some(_) => format!("{name}: <{}>", words.join(" ")),
                    None => self.paint(Style::Special, "(detached)"),
                });
                let length = self.paint(Style::Number, length.unwrap_or(0));
                entries.push(format!("byteLength: {length}"));
            }
            Kind::Other("DataView") => {
                for name in ["byteLength", "byteOffset", "buffer"] {
                    let value = object.get(self.cx, name).unwrap_or_default();
                    entries.push(format!("{name}: {}", self.value(&value)?));
                }
            }
            Kind::Other("WeakMap" | "WeakSet") => {
                entries.push(self.paint(Style::Special, "<items unknown>"))
            }
            _ => {}
        }
        Ok(())
    }

    fn elements(&mut self, array: &Object, length: usize, block: &mut Block) -> Result<()> {
        let limit = self.settings.max_items;
        let mut indices = array.indices(self.cx, limit)?.into_iter().peekable();
        let (mut next, mut is_numeric) = (0, true);
        while next < length && block.entries.len() < limit {
            let present = indices.peek().map_or(length, |&index| index as usize);
            if present > next {
                let holes = format!("<{}>", count(present - next, "empty item"));
                block.entries.push(self.paint(Style::Faint, holes));
                (next, is_numeric) = (present, false);
                continue;
            }
            let key = indices.next().map_or(Value::UNDEFINED, Value::from);
            let own = quiet::own_property(self.cx, array, &key)?;
            let contents = own.map_or(Held::Value(Value::UNDEFINED), |own| own.0);
            is_numeric &= matches!(&contents, Held::Value(value) if matches!(value.type_of(self.cx)?, "number" | "bigint"));
            block.entries.push(self.contents(&contents)?);
            next += 1;
        }
        (block.is_cut, block.is_numeric) = (next < length, Some(is_numeric));
        if block.is_cut {
            block.entries.push(format!("... {}", count(length - next, "more item")));
        }
        Ok(())
    }

    /// Each key comes with whether it is enumerable.
    pub(super) fn properties(
        &mut self,
        object: &Object,
        keys: &[(Value, bool)],
    ) -> Result<Vec<String>> {
        let mut entries = Vec::new();
        for (key, is_listed) in keys {
            match quiet::own_property(self.cx, object, key)? {
                Some((contents, is_enumerable)) if is_enumerable || !is_listed => {
                    let name = key_label(self.cx, key, is_enumerable, self.settings.palette)?;
                    self.count_entry(&name)?;
                    entries.push(format!("{name}: {}", self.contents(&contents)?));
                }
                _ => {}
            }
        }
        Ok(entries)
    }
}

fn key_label(
    cx: &mut Context,
    key: &Value,
    is_enumerable: bool,
    palette: Palette,
) -> Result<String> {
    Ok(match key.as_string() {
        Some(name) if is_enumerable => text::key(&copy_units(cx, &name)?, palette),
        Some(_) => format!("[{}]", copy_text(cx, key)?),
        None if key.as_number().is_some() => {
            palette.paint(Style::String, format_args!("'{}'", key.to_text(cx)?))
        }
        None => format!("[{}]", palette.paint(Style::String, copy_text(cx, key)?)),
    })
}

fn function_label(cx: &mut Context, function: &Object, kind: &Kind) -> Result<String> {
    let name_of = |cx: &mut Context, function: &Object| {
        text_field(cx, function, "name").map(|name| name.filter(|name| !name.is_empty()))
    };
    let name = name_of(cx, function)?;
    if let Kind::Function { is_class: true, .. } = kind {
        let parent = quiet::prototype(cx, function)?.map(|parent| name_of(cx, &parent));
        let heritage = parent.transpose()?.flatten().map(|parent| format!(" extends {parent}"));
        let name = name.as_deref().unwrap_or("(anonymous)");
        return Ok(format!("[class {name}{}]", heritage.unwrap_or_default()));
    }
    let name = name.map_or(" (anonymous)".into(), |name| format!(": {name}"));
    Ok(format!("[{}{name}]", builtin_name(kind)))
}

fn builtin_name(kind: &Kind) -> &'static str {
    match kind {
        Kind::Array(_) => "Array",
        Kind::TypedArray(_) => "TypedArray",
        Kind::Function { is_async: true, is_generator: true, .. } => "AsyncGeneratorFunction",
        Kind::Function { is_async: true, .. } => "AsyncFunction",
        Kind::Function { is_generator: true, .. } => "GeneratorFunction",
        Kind::Function { .. } => "Function",
        Kind::Map(_) => "Map",
        Kind::Set(_) => "Set",
        Kind::Date { .. } => "Date",
        Kind::RegExp { .. } => "RegExp",
        _ => "Object",
    }
}

fn has_contents(kind: &Kind) -> bool {
    match *kind {
        Kind::CollectionIterator { .. } | Kind::Promise(_) | Kind::WeakRef(_) | Kind::Buffer(_) => {
            true
        }
        Kind::Other(class) => matches!(class, "DataView" | "WeakMap" | "WeakSet"),
        _ => item_count(kind) > 0,
    }
}

fn item_count(kind: &Kind) -> usize {
    match *kind {
        Kind::Array(size) | Kind::TypedArray(size) | Kind::Map(size) | Kind::Set(size) => size,
        _ => 0,
    }
}
