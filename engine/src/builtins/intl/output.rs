//! Making strings, arrays and objects of results.

use crate::builtins::prelude::*;
use cairn_intl::{Parts, Word};

/// Of any length.
pub fn string(vm: &mut Vm, text: &str) -> JsResult<Value> {
    vm.check_string_length(text.len())?;
    Ok(vm.string(text).into())
}

pub fn strings(vm: &mut Vm, texts: impl IntoIterator<Item = impl AsRef<str>>) -> JsResult<Value> {
    let array = vm.new_array(&[]);
    for text in texts {
        let text = vm.string(text.as_ref());
        vm.push_new(array, text.into())?;
    }
    Ok(array.into())
}

/// How a method gives its result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Text,
    Parts,
    /// Parts that say which end they belong to.
    RangeParts,
}

impl Form {
    pub fn make(self, vm: &mut Vm, parts: &Parts) -> JsResult<Value> {
        if self == Form::Text {
            return string(vm, parts.text());
        }
        let array = vm.new_array(&[]);
        for (part, text) in parts.iter() {
            let (text, mut object) = (string(vm, text)?, Properties::new(vm));
            object.word("type", part.kind)?.value("value", text)?.text("unit", part.unit)?;
            object.maybe_word("source", Some(part.source).filter(|_| self == Form::RangeParts))?;
            let object = object.finish()?;
            vm.push_new(array, object)?;
        }
        Ok(array.into())
    }
}

/// Fills a new object. A property whose value is `None` is left out.
pub struct Properties<'a> {
    vm: &'a mut Vm,
    object: Object,
}

impl<'a> Properties<'a> {
    pub fn new(vm: &'a mut Vm) -> Properties<'a> {
        Properties { object: vm.new_object(), vm }
    }

    pub fn value(&mut self, key: &str, value: impl Into<Option<Value>>) -> JsResult<&mut Self> {
        if let Some(value) = value.into() {
            let key = self.vm.key(key);
            self.vm.create_data_property(self.object, key, value)?;
        }
        Ok(self)
    }

    pub fn text<'b>(&mut self, key: &str, text: impl Into<Option<&'b str>>) -> JsResult<&mut Self> {
        let value = text.into().map(|text| self.vm.string(text).into());
        self.value(key, value)
    }

    pub fn word(&mut self, key: &str, word: impl Word) -> JsResult<&mut Self> {
        self.text(key, word.word())
    }

    pub fn maybe_word(&mut self, key: &str, word: Option<impl Word>) -> JsResult<&mut Self> {
        self.text(key, word.map(Word::word))
    }

    pub fn number(&mut self, key: &str, number: impl Into<Option<u8>>) -> JsResult<&mut Self> {
        self.value(key, number.into().map(|number| Value::int(number.into())))
    }

    pub fn boolean(&mut self, key: &str, value: impl Into<Option<bool>>) -> JsResult<&mut Self> {
        self.value(key, value.into().map(Value::from))
    }

    pub fn finish(&mut self) -> JsResult<Value> {
        Ok(self.object.into())
    }
}
