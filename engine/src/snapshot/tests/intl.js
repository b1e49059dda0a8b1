// Holds every kind of object of Intl and Temporal, and uses each afterwards.
const { compare } = new Intl.Collator("sv", { numeric: true });
const number = new Intl.NumberFormat("de", { minimumFractionDigits: 2 }).format;
const date = new Intl.DateTimeFormat("en", { timeZone: "Asia/Tokyo", weekday: "long" }).format;
const legacy = Intl.NumberFormat.call(Object.create(Intl.NumberFormat.prototype), "de");
const names = new Intl.DisplayNames("en", { type: "region" }), lists = new Intl.ListFormat("en", { type: "disjunction" });
const durations = new Intl.DurationFormat("en", { style: "long" }), plurals = new Intl.PluralRules("en", { type: "ordinal" });
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" }), locale = new Intl.Locale("de-CH-u-hc-h12");
const segmenter = new Intl.Segmenter("en", { granularity: "word" }), segments = segmenter.segment("one two");
const words = segments[Symbol.iterator]();
words.next();

const times = [
  [Temporal.Duration, "P1Y2M3DT4H5M6.007008009S"],
  [Temporal.Instant, "1969-12-31T23:59:59.000000001Z"],
  [Temporal.PlainDate, "-000001-02-03[u-ca=hebrew]"],
  [Temporal.PlainDateTime, "2024-02-29T01:02:03.004"],
  [Temporal.PlainMonthDay, "02-29"],
  [Temporal.PlainTime, "23:59:59.999999999"],
  [Temporal.PlainYearMonth, "2024-12"],
  [Temporal.ZonedDateTime, "2024-11-03T01:30:00-05:00[America/New_York]"],
].map(([Type, text]) => [Type.from(text), text]);

now(0);

for (const [value, text] of times) assert.equal(value.toString(), text);
assert.deepEqual([compare("ä", "z"), compare("2", "10"), number(1234.5), date(86e6)], [1, -1, "1.234,50", "Friday"]);
assert.deepEqual([legacy.format(0.5), names.of("FR"), lists.format(["a", "b"])], ["0,5", "France", "a or b"]);
assert.deepEqual([durations.format({ days: 2 }), plurals.select(2), relative.format(-1, "day")], ["2 days", "two", "yesterday"]);
assert.deepEqual([locale.hourCycle, words.next().value.segment, segments.containing(5).segment], ["h12", " ", "two"]);
assert.equal(segmenter.resolvedOptions().granularity, "word");
"ok";
