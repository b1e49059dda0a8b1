//! Patterns: fields, with the text between them. A field's letter and width mean what they do in
//! <https://unicode.org/reports/tr35/tr35-dates.html#Date_Field_Symbol_Table>.

use super::options::{Components, HourCycle, MonthStyle, Padding, ZoneStyle};
use crate::{Kind, Width};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Field {
    pub letter: u8,
    pub width: u8,
    /// The letter of the numerals that it uses in place of the locale's: see `numerals.rs`.
    pub numerals: Option<u8>,
}

impl Field {
    pub fn kind(self) -> Kind {
        match self.letter {
            b'G' => Kind::Era,
            b'y' | b'Y' | b'u' => Kind::Year,
            b'r' => Kind::RelatedYear,
            b'U' => Kind::YearName,
            b'M' | b'L' => Kind::Month,
            b'd' => Kind::Day,
            b'E' | b'e' | b'c' => Kind::Weekday,
            b'a' | b'b' | b'B' => Kind::DayPeriod,
            b'h' | b'H' | b'k' | b'K' => Kind::Hour,
            b'm' => Kind::Minute,
            b's' => Kind::Second,
            b'S' => Kind::FractionalSecond,
            _ => Kind::TimeZoneName,
        }
    }

    pub fn is_text(self) -> bool {
        self.width > 2
    }

    fn name_width(self) -> Width {
        match self.width {
            4 => Width::Long,
            5 => Width::Narrow,
            _ => Width::Short,
        }
    }

    fn padding(self) -> Padding {
        if self.width == 2 { Padding::TwoDigit } else { Padding::Numeric }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Item {
    Literal(char),
    Field(Field),
}

#[derive(Clone, Default)]
pub struct Pattern(pub Vec<Item>);

pub fn width_of_name(width: Width) -> u8 {
    match width {
        Width::Short => 3,
        Width::Long => 4,
        Width::Narrow => 5,
    }
}

impl Pattern {
    /// Reads the tables' spelling, in which a field is like `{M2}`.
    pub fn parse(text: &str) -> Pattern {
        let (mut items, mut chars) = (Vec::new(), text.chars());
        while let Some(c) = chars.next() {
            items.push(match (c, chars.as_str().as_bytes()) {
                ('{', &[letter, width, b'}', ..]) => {
                    chars.nth(2);
                    Item::Field(match width {
                        b'1'..=b'9' => Field { letter, width: width - b'0', numerals: None },
                        _ => Field { letter, width: 1, numerals: Some(width) },
                    })
                }
                // Browsers write a plain space here, since much code splits the text at one.
                ('\u{202F}', _) => Item::Literal(' '),
                _ => Item::Literal(c),
            });
        }
        Pattern(items)
    }

    pub fn of_field(letter: u8, width: u8) -> Pattern {
        Pattern(vec![Item::Field(Field { letter, width, numerals: None })])
    }

    /// Fills a text such as `{1} at {0}`. If one of the two is empty, it is the other alone.
    pub fn join(glue: &str, first: Pattern, second: Pattern) -> Pattern {
        if first.0.is_empty() || second.0.is_empty() {
            return Pattern([first.0, second.0].concat());
        }
        let (mut items, mut chars) = (Vec::new(), glue.chars());
        while let Some(c) = chars.next() {
            match c {
                '{' => {
                    items.extend(if chars.next() == Some('0') { &first.0 } else { &second.0 });
                    chars.next();
                }
                _ => items.push(Item::Literal(if c == '\u{202F}' { ' ' } else { c })),
            }
        }
        Pattern(items)
    }

    /// With their indices.
    pub fn fields(&self) -> impl DoubleEndedIterator<Item = (usize, Field)> + Clone {
        self.0.iter().enumerate().filter_map(|(index, item)| match item {
            Item::Field(field) => Some((index, *field)),
            Item::Literal(_) => None,
        })
    }

    pub fn find(&self, kind: Kind) -> Option<(usize, Field)> {
        self.fields().find(|(_, field)| field.kind() == kind)
    }

    /// Whether it is only numbers and punctuation, as far as the month goes.
    pub fn is_numeric(&self) -> bool {
        let is_letter = |item: &Item| matches!(item, Item::Literal(c) if c.is_alphabetic());
        let is_ideograph =
            |item: &Item| is_letter(item) && !matches!(item, Item::Literal(..'\u{1100}'));
        self.find(Kind::Month).is_some_and(|(index, month)| {
            !month.is_text() && !self.0.get(index + 1).is_some_and(is_ideograph)
        })
    }

    pub fn change(&mut self, kind: Kind, change: impl Fn(&mut Field)) {
        for item in &mut self.0 {
            match item {
                Item::Field(field) if field.kind() == kind => change(field),
                _ => {}
            }
        }
    }

    /// Gives each field the width that is asked for. A number that the locale pads stays padded, and a month that it
    /// writes as a number or as a word stays that.
    pub fn adjust(&mut self, asked: &Components) {
        for (kind, width) in [(Kind::Era, asked.era), (Kind::Weekday, asked.weekday)] {
            self.change(kind, |field| field.width = width.map_or(field.width, width_of_name));
        }
        self.change(Kind::Month, |field| match (asked.month, field.is_text()) {
            (Some(MonthStyle::TwoDigit), false) => field.width = 2,
            (Some(MonthStyle::Short), true) => field.width = 3,
            (Some(MonthStyle::Long), true) => field.width = 4,
            (Some(MonthStyle::Narrow), true) => field.width = 5,
            _ => {}
        });
        for (kind, padding) in
            [(Kind::Year, asked.year), (Kind::Day, asked.day), (Kind::Hour, asked.hour)]
        {
            if padding == Some(Padding::TwoDigit) {
                self.change(kind, |field| field.width = 2);
            }
        }
    }

    pub fn set_hour_cycle(&mut self, cycle: HourCycle) {
        self.change(Kind::Hour, |field| field.letter = b"KhHk"[cycle as usize]);
    }

    pub fn hour_cycle(&self) -> Option<HourCycle> {
        Some(match self.find(Kind::Hour)?.1.letter {
            b'K' => HourCycle::H11,
            b'h' => HourCycle::H12,
            b'k' => HourCycle::H24,
            _ => HourCycle::H23,
        })
    }

    /// What it shows.
    pub fn components(&self) -> Components {
        let mut shown = Components::default();
        for (_, field) in self.fields() {
            match field.kind() {
                Kind::Era => shown.era = Some(field.name_width()),
                Kind::Year | Kind::RelatedYear | Kind::YearName => {
                    shown.year = Some(field.padding())
                }
                Kind::Month => {
                    shown.month = Some(match field.width {
                        1 => MonthStyle::Numeric,
                        2 => MonthStyle::TwoDigit,
                        3 => MonthStyle::Short,
                        4 => MonthStyle::Long,
                        _ => MonthStyle::Narrow,
                    });
                }
                Kind::Day => shown.day = Some(field.padding()),
                Kind::Weekday => shown.weekday = Some(field.name_width()),
                Kind::DayPeriod if field.letter == b'a' => {}
                Kind::DayPeriod => shown.day_period = Some(field.name_width()),
                Kind::Hour => shown.hour = Some(field.padding()),
                Kind::Minute => shown.minute = Some(field.padding()),
                Kind::Second => shown.second = Some(field.padding()),
                Kind::FractionalSecond => shown.fractional_second_digits = Some(field.width),
                _ => shown.time_zone_name = Some(ZoneStyle::of_field(field)),
            }
        }
        shown
    }
}

impl ZoneStyle {
    pub(super) fn pattern(self) -> Pattern {
        let index = self as usize;
        Pattern::of_field(b"zOv"[index / 2], [1, 4][index % 2])
    }

    pub(super) fn of_field(field: Field) -> ZoneStyle {
        match (field.letter, field.width == 4) {
            (b'O', false) => ZoneStyle::ShortOffset,
            (b'O', true) => ZoneStyle::LongOffset,
            (b'v', false) => ZoneStyle::ShortGeneric,
            (b'v', true) => ZoneStyle::LongGeneric,
            (_, false) => ZoneStyle::Short,
            (_, true) => ZoneStyle::Long,
        }
    }
}
