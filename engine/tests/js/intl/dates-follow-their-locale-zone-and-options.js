const date = new Date(Date.UTC(2023, 2, 5, 4, 7, 9, 120));
for (const [locale, options, text] of [
  ["en-US", {}, "3/5/2023, 4:07:09 AM"],
  ["en-US", { timeZone: "America/Los_Angeles" }, "3/4/2023, 8:07:09 PM"],
  ["en-US", { timeZone: "+05:30", timeStyle: "long" }, "9:37:09 AM GMT+5:30"],
  ["en-US", { timeZone: "Asia/Tokyo", timeStyle: "full" }, "1:07:09 PM Japan Standard Time"],
  ["en-US", { dateStyle: "full", timeStyle: "short" }, "Sunday, March 5, 2023 at 4:07 AM"],
  ["en-US", { minute: "2-digit", second: "2-digit", fractionalSecondDigits: 2 }, "07:09.12"],
  ["en-GB", {}, "05/03/2023, 04:07:09"],
  ["en-GB", { hour: "numeric", minute: "2-digit" }, "4:07"],
  ["de", {}, "5.3.2023, 04:07:09"],
  ["de", { year: "numeric", month: "short", day: "numeric" }, "5. März 2023"],
  ["ru", { month: "long" }, "март"],
  ["ru", { month: "long", day: "numeric" }, "5 марта"],
  ["ja", {}, "2023/3/5 4:07:09"],
  ["ja", { month: "short", day: "numeric", weekday: "short" }, "3月5日(日)"],
  ["ja-u-ca-japanese", { dateStyle: "long" }, "令和5年3月5日"],
  ["he-u-ca-hebrew", { dateStyle: "long" }, "י״ב באדר תשפ״ג"],
  ["zh-u-ca-chinese", { dateStyle: "medium" }, "2023年二月十四"],
  ["fa", { dateStyle: "long" }, "۱۴ اسفند ۱۴۰۱"],
]) {
  assert.equal(date.toLocaleString(locale, { timeZone: "UTC", ...options }), text);
}
assert.throws(RangeError, () => date.toLocaleString("en", { timeZone: "Nowhere/City" }));

const days = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeZone: "UTC" });
const range = (hours) => days.formatRange(date, +date + hours * 36e5).replaceAll("\u2009", " ");
assert.deepEqual([1, 48, 1000, 9000].map(range), [
  "Mar 5, 2023",
  "Mar 5 – 7, 2023",
  "Mar 5 – Apr 15, 2023",
  "Mar 5, 2023 – Mar 14, 2024",
]);

assert.equal(Temporal.PlainDate.from("2023-03-05").toLocaleString("fr", { dateStyle: "long" }), "5 mars 2023");
const zoned = date.toTemporalInstant().toZonedDateTimeISO("America/New_York");
assert.equal(zoned.toLocaleString("en-US"), "3/4/2023, 11:07:09 PM EST");

const noon = new Date(2008, 2, 9, 12, 4, 5);
assert.equal(noon.toLocaleString(), "3/9/2008, 12:04:05 PM");
assert.equal(Date.parse(noon.toLocaleString()), noon.getTime());
