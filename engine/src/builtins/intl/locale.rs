//! `Intl.Locale`.

use super::options::{malformed, to_short_text};
use super::prelude::*;
use crate::builtins::prelude::{Payload, Trace};
use crate::snapshot::Saved;
use cairn_intl::collator::CaseFirst;
use cairn_intl::date::HourCycle;
use cairn_intl::locale::{Subtag, Tag, is_keyword_value, time_zones};

pub static CONSTRUCTOR: Intrinsic = Intrinsic::constructor("Locale", 1, construct, &PROTOTYPE, &[]);

static PROTOTYPE: Intrinsic = Intrinsic::object(&[
    alias("constructor", &CONSTRUCTOR),
    getter("baseName", |vm, call| text(vm, call, |tag| Some(tag.base_name()))),
    getter("calendar", |vm, call| text(vm, call, |tag| tag.keyword("ca"))),
    getter("caseFirst", |vm, call| text(vm, call, |tag| tag.keyword("kf"))),
    getter("collation", |vm, call| text(vm, call, |tag| tag.keyword("co"))),
    getter("firstDayOfWeek", |vm, call| text(vm, call, |tag| tag.keyword("fw"))),
    getter("hourCycle", |vm, call| text(vm, call, |tag| tag.keyword("hc"))),
    getter("language", |vm, call| text(vm, call, |tag| tag.subtag(Subtag::Language))),
    getter("numberingSystem", |vm, call| text(vm, call, |tag| tag.keyword("nu"))),
    getter("numeric", |vm, call| Ok((this(vm, call)?.keyword("kn").as_deref() == Some("")).into())),
    getter("region", |vm, call| text(vm, call, |tag| tag.subtag(Subtag::Region))),
    getter("script", |vm, call| text(vm, call, |tag| tag.subtag(Subtag::Script))),
    getter("variants", |vm, call| text(vm, call, |tag| tag.subtag(Subtag::Variants))),
    method("getCalendars", 0, |vm, call| list(vm, call, Tag::calendars)),
    method("getCollations", 0, |vm, call| list(vm, call, Tag::collations)),
    method("getHourCycles", 0, |vm, call| list(vm, call, Tag::hour_cycles)),
    method("getNumberingSystems", 0, |vm, call| list(vm, call, Tag::numbering_systems)),
    method("getTextInfo", 0, get_text_info),
    method("getTimeZones", 0, |vm, call| {
        time_zones(&this(vm, call)?).map_or(Ok(Value::UNDEFINED), |it| output::strings(vm, it))
    }),
    method("getWeekInfo", 0, get_week_info),
    method("maximize", 0, |vm, call| derive(vm, call, Tag::maximized)),
    method("minimize", 0, |vm, call| derive(vm, call, Tag::minimized)),
    method("toString", 0, |vm, call| text(vm, call, |tag| Some(tag.to_string()))),
    tag(Locale::CLASS),
]);

/// `[[Locale]]`, in canonical form.
#[derive(Trace, Saved)]
#[trace(name = "Intl.Locale", outside_bytes = |it: &Locale| it.0.len())]
pub struct Locale(#[trace(plain)] Box<str>);

impl Locale {
    fn new(tag: &Tag) -> Locale {
        Locale(tag.to_string().into())
    }
}

impl Payload for Locale {
    const CLASS: &'static str = "Intl.Locale";
}

/// `None` unless the value is an `Intl.Locale`.
pub fn tag_of(vm: &Vm, value: Value) -> Option<Tag> {
    Tag::parse_canonical(&value.downcast::<Locale>()?.get(vm).0)
}

fn this(vm: &mut Vm, call: Call) -> JsResult<Tag> {
    tag_of(vm, vm.this(call)).ok_or_else(|| vm.incompatible_receiver(call, Locale::CLASS))
}

/// <https://tc39.es/ecma402/#sec-Intl.Locale>
fn construct(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let new_target = vm.require_new(call)?;
    let (prototype, given) = (vm.prototype_for(Some(new_target), &PROTOTYPE)?, vm.arg(call, 0));
    let text = match tag_of(vm, given) {
        Some(tag) => tag.to_string(),
        None if given.is_string() || given.is_object() => to_short_text(vm, given)?,
        None => return Err(vm.is_not(given, "a language tag")),
    };
    let options = Options::coerce(vm, vm.arg(call, 1))?;
    let mut tag = Tag::parse(&text).ok_or_else(|| malformed(vm, "language tag", &text))?;
    for (key, subtag) in [
        ("language", Subtag::Language),
        ("script", Subtag::Script),
        ("region", Subtag::Region),
        ("variants", Subtag::Variants),
    ] {
        if let Some(text) = options.text(vm, key)? {
            tag.set_subtag(subtag, &text).ok_or_else(|| malformed(vm, key, &text))?;
        }
    }
    let keywords = [
        ("ca", options.keyword(vm, "calendar")?),
        ("co", options.keyword(vm, "collation")?),
        ("fw", first_day(vm, options)?),
        ("hc", options.word::<HourCycle>(vm, "hourCycle")?.map(|it| it.word().into())),
        ("kf", options.word::<CaseFirst>(vm, "caseFirst")?.map(|it| it.word().into())),
        ("kn", options.boolean(vm, "numeric")?.map(|it| it.to_string())),
        ("nu", options.keyword(vm, "numberingSystem")?),
    ];
    for (key, value) in keywords {
        value.inspect(|value| tag.set_keyword(key, value));
    }
    tag.canonicalize();
    Ok(vm.new_instance(prototype, Locale::new(&tag)).into())
}

/// <https://tc39.es/ecma402/#sec-weekdaytouvalue>
fn first_day(vm: &mut Vm, options: Options) -> JsResult<Option<String>> {
    let is_number = |text: &str| matches!(text.as_bytes(), [b'0'..=b'7']);
    let Some(text) = options.text(vm, "firstDayOfWeek")? else { return Ok(None) };
    if is_number(&text) {
        let day = usize::from(text.as_bytes()[0] - b'0') % 7;
        return Ok("sun mon tue wed thu fri sat".split(' ').nth(day).map(String::from));
    }
    if is_keyword_value(&text) {
        Ok(Some(text))
    } else {
        Err(malformed(vm, "firstDayOfWeek", &text))
    }
}

fn text(vm: &mut Vm, call: Call, read: fn(&Tag) -> Option<String>) -> JsResult<Value> {
    Ok(read(&this(vm, call)?).map_or(Value::UNDEFINED, |text| vm.string(&text).into()))
}

fn list(vm: &mut Vm, call: Call, read: fn(&Tag) -> Vec<String>) -> JsResult<Value> {
    let texts = read(&this(vm, call)?);
    output::strings(vm, texts)
}

fn derive(vm: &mut Vm, call: Call, change: fn(&Tag) -> Tag) -> JsResult<Value> {
    let tag = change(&this(vm, call)?);
    Ok(vm.instantiate(&PROTOTYPE, Locale::new(&tag)).into())
}

fn get_text_info(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let direction = this(vm, call)?.direction();
    let direction = direction.map_or(Value::UNDEFINED, |it| vm.string(it).into());
    Properties::new(vm).value("direction", direction)?.finish()
}

fn get_week_info(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let week = this(vm, call)?.week();
    let weekend: Vec<_> = week.weekend.iter().map(|&day| Value::int(day.into())).collect();
    let weekend = Value::from(vm.new_array(&weekend));
    Properties::new(vm).number("firstDay", week.first_day)?.value("weekend", weekend)?.finish()
}
