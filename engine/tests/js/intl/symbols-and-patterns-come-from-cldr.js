const number = (value, locale, options) => value.toLocaleString(locale, options);
const currency = (value, locale, code) => number(value, locale, { style: "currency", currency: code });
assert.equal(number(NaN, "zh-TW"), "非數值");
assert.equal(number(1000, "sv", { notation: "scientific" }), "1×10^3");
assert.equal(number(1234.5, "en-u-nu-arab"), "١٬٢٣٤٫٥");
assert.equal(number(1234.5, "en-u-nu-hanidec"), "一,二三四.五");
assert.equal(number(1234.5, "te", { style: "percent" }), "123,450%");
assert.equal(number(2, "en", { style: "unit", unit: "megabyte-per-second" }), "2 MB/s");
assert.equal(currency(1, "pl", "USD"), "1,00\u00a0USD");
assert.equal(currency(1234.5, "de-AT", "EUR"), "€\u00a01.234,50");
assert.equal(new Intl.NumberFormat("ja").formatRange(3, 5), "3～5");
assert.equal(new Intl.PluralRules("sr-Latn").select(3), "few");

const date = (locale, options) => new Intl.DateTimeFormat(locale, { timeZone: "UTC", ...options }).format(Date.UTC(2023, 2, 5, 9, 7));
assert.equal(date("nl"), "5-3-2023");
assert.equal(date("es", { timeStyle: "short" }), "9:07");
assert.equal(date("ja", { timeStyle: "full" }), "9時07分00秒 協定世界時");
assert.equal(date("en", { dayPeriod: "long" }), "in the morning");
assert.equal(date("en", { timeZone: "Europe/London", timeZoneName: "longGeneric" }), "3/5/2023, United Kingdom Time");

const name = (locale, type, code) => new Intl.DisplayNames(locale, { type }).of(code);
assert.equal(name("de", "calendar", "gregory"), "Gregorianischer Kalender");
assert.equal(name("en", "dateTimeField", "timeZoneName"), "time zone");

const calendar = (locale) => new Intl.DateTimeFormat(locale, { calendar: "islamic" }).resolvedOptions().calendar;
assert.deepEqual(["ar-SA", "ar-EG"].map(calendar), ["islamic-umalqura", "islamic-civil"]);
assert.deepEqual(new Intl.Locale("ja").getCalendars(), ["gregory", "japanese"]);
assert.deepEqual(new Intl.Locale("und-GM").getTimeZones(), ["Africa/Banjul"]);
