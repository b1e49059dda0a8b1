// Prints common formats in 20 locales, one to a line: a group, the call and its result, with tabs between.
// `compare.js` runs it in two engines.
const LOCALES = [
  "en-US", "en-GB", "en-IN", "de-DE", "fr-FR", "es-ES", "es-MX", "it-IT", "pt-BR", "nl-NL",
  "sv-SE", "pl-PL", "ru-RU", "tr-TR", "ja-JP", "zh-CN", "ko-KR", "ar-EG", "hi-IN", "th-TH",
];
const WIDTHS = ["long", "short", "narrow"];
const STYLES = ["full", "long", "medium", "short"];
const NUMBERS = [0, 1, -5, 0.256, 1234.5, 1234567.891, -98765.4321, 25e8];
const DATES = [Date.UTC(2023, 2, 5, 14, 7, 9, 123), Date.UTC(2024, 10, 23, 0, 30), Date.UTC(1999, 6, 14, 9, 5, 1)];
const [numeric, padded] = ["numeric", "2-digit"];

// Every way of choosing one value for each key.
function product(choices) {
  const extend = (all, [key, values]) => all.flatMap((some) => values.map((value) => ({ ...some, [key]: value })));
  return Object.entries(choices).reduce(extend, [{}]);
}

function show(group, settings, inputs, format) {
  for (const locale of LOCALES) {
    for (const options of settings) {
      for (const input of inputs) {
        const call = [locale, JSON.stringify(options), JSON.stringify(input)].join(" ");
        console.log([group, call, JSON.stringify(format(locale, options, input))].join("\t"));
      }
    }
  }
}

const number = (locale, options, value) => value.toLocaleString(locale, options);
show("decimals", [
  {},
  { minimumFractionDigits: 2, maximumFractionDigits: 2 },
  { maximumFractionDigits: 0 },
  { maximumSignificantDigits: 3 },
  { useGrouping: false, minimumIntegerDigits: 2 },
  { signDisplay: "always" },
  { style: "percent" },
  { style: "percent", maximumFractionDigits: 1, signDisplay: "exceptZero" },
  { notation: "compact" },
  { notation: "compact", compactDisplay: "long" },
  { notation: "compact", maximumFractionDigits: 1 },
  { notation: "scientific" },
], NUMBERS, number);
show("currencies", [
  ...product({ style: ["currency"], currency: ["USD", "EUR", "GBP", "JPY", "INR", "CHF"] }),
  ...product({ style: ["currency"], currency: ["USD"], currencyDisplay: ["code", "name", "narrowSymbol"] }),
  { style: "currency", currency: "USD", currencySign: "accounting" },
  { style: "currency", currency: "EUR", notation: "compact" },
], [1, -5, 1234.5, 1234567.891], number);
show("units", product({
  style: ["unit"],
  unit: ["kilometer", "kilogram", "liter", "hour", "day", "megabyte", "celsius", "kilometer-per-hour"],
  unitDisplay: WIDTHS,
}), [1, 16.5], number);
show("number ranges", [{}, { style: "currency", currency: "EUR" }, { style: "unit", unit: "meter" }], [[3, 5], [7, 7]],
  (locale, options, ends) => new Intl.NumberFormat(locale, options).formatRange(...ends));

const inUtc = (options) => ({ timeZone: "UTC", ...options });
const date = (locale, options, time) => new Intl.DateTimeFormat(locale, inUtc(options)).format(time);
show("default dates", product({ method: ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"] }), DATES,
  (locale, { method }, time) => new Date(time)[method](locale, inUtc({})));
show("date styles", [
  ...product({ dateStyle: STYLES }),
  ...product({ timeStyle: STYLES }),
  ...product({ dateStyle: STYLES, timeStyle: ["short"] }),
], DATES, date);
show("date fields", [
  ...product({ year: [numeric], month: ["long", "short"], day: [numeric, padded, undefined] }),
  ...product({ year: [numeric, padded], month: [padded], day: [padded] }),
  ...product({ month: ["long", "short", numeric], day: [numeric, undefined] }),
  ...product({ weekday: WIDTHS }),
  { year: numeric },
  { year: numeric, month: numeric },
  { weekday: "long", year: numeric, month: "long", day: numeric },
  { weekday: "short", year: numeric, month: "short", day: numeric },
  { weekday: "long", month: "long", day: numeric },
  { weekday: "short", month: "short", day: numeric },
  { era: "short", year: numeric },
], DATES, date);
show("time fields", [
  ...product({ hour: [numeric, padded], minute: [padded], second: [padded, undefined], hour12: [undefined, true, false] }),
  { hour: numeric },
  { minute: padded, second: padded, fractionalSecondDigits: 3 },
  { weekday: "short", hour: numeric, minute: numeric },
  ...product({ year: [numeric], month: ["long", "short"], day: [numeric], hour: [numeric], minute: [padded] }),
  { year: numeric, month: padded, day: padded, hour: padded, minute: padded, second: padded, hourCycle: "h23" },
], DATES, date);
show("zone names", product({
  timeZone: ["America/New_York", "Europe/London", "Europe/Berlin", "Asia/Kolkata", "Asia/Tokyo", "UTC"],
  timeZoneName: ["short", "long", "shortOffset", "longOffset", "shortGeneric", "longGeneric"],
}), DATES.slice(1), (locale, options, time) => {
  const parts = new Intl.DateTimeFormat(locale, options).formatToParts(time);
  return parts.find((part) => part.type === "timeZoneName").value;
});
show("date ranges", [
  {},
  { dateStyle: "medium" },
  { year: numeric, month: "long", day: numeric },
  { month: "short", day: numeric },
  { hour: numeric, minute: numeric },
  { dateStyle: "medium", timeStyle: "short" },
], [2, 48, 24 * 40, 24 * 400], (locale, options, hours) =>
  new Intl.DateTimeFormat(locale, inUtc(options)).formatRange(DATES[0], DATES[0] + hours * 36e5));

show("relative times", product({ style: WIDTHS, numeric: ["always", "auto"] }),
  [[-1, "day"], [2, "day"], [-3, "hour"], [0, "second"], [1, "month"], [-21, "year"], [1.5, "week"]],
  (locale, options, input) => new Intl.RelativeTimeFormat(locale, options).format(...input));
show("durations", product({ style: [...WIDTHS, "digital"] }),
  [{ hours: 1, minutes: 46, seconds: 40 }, { years: 1, months: 2, days: 3 }],
  (locale, options, duration) => new Intl.DurationFormat(locale, options).format(duration));
show("lists", product({ type: ["conjunction", "disjunction", "unit"], style: WIDTHS }),
  [["Ana", "Iris"], ["a", "b", "c", "d", "otro"]],
  (locale, options, list) => new Intl.ListFormat(locale, options).format(list));
show("plurals", product({ type: ["cardinal", "ordinal"] }), [0, 1, 2, 3, 11, 22, 1.5, 1e6],
  (locale, options, value) => new Intl.PluralRules(locale, options).select(value));
show("display names", [{}], [
  ...["de", "en-GB", "zh-Hant", "pt-BR", "fr-CA", "sr-Latn-RS"].map((code) => ["language", code]),
  ...["US", "DE", "419"].map((code) => ["region", code]),
  ["script", "Cyrl"], ["currency", "EUR"], ["currency", "JPY"], ["calendar", "gregory"], ["dateTimeField", "month"],
], (locale, _, [type, code]) => new Intl.DisplayNames(locale, { type }).of(code));
show("sorting", [{}, { numeric: true }, { sensitivity: "base" }, { caseFirst: "upper" }],
  ["z Ä a ä Z å ñ n ı I ch c b10 b9 É e _x ё е 中 文 あ ア 가"],
  (locale, options, words) => words.split(" ").sort(new Intl.Collator(locale, options).compare).join(" "));
show("segments", product({ granularity: ["grapheme", "word", "sentence"] }),
  ["Hello, world! It's 3.5 km. 👩‍👩‍👧 Fine?", "今日は晴れです。明日は雨。"],
  (locale, options, text) => Array.from(new Intl.Segmenter(locale, options).segment(text), (it) => it.segment));
