const format = (locale, unit, unitDisplay) => (2).toLocaleString(locale, { style: "unit", unit, unitDisplay });
assert.equal(format("fr", "megabyte", "short"), "2\u202fMo");
assert.equal(format("en", "celsius", "long"), "2 degrees Celsius");
assert.equal(format("de", "percent", "long"), "2 Prozent");
assert.equal(format("en", "mile-per-hour", "short"), "2 mph");

const day = (locale) => new Date(Date.UTC(2024, 0, 25)).toLocaleDateString(locale, { dateStyle: "long", timeZone: "UTC" });
assert.equal(day("he-u-ca-hebrew"), "ט״ו בשבט תשפ״ד");
assert.equal(day("zh-u-ca-chinese").slice(-2), "十五");

assert.deepEqual(Intl.getCanonicalLocales("en-u-ca-islamicc-kb-yes-tz-cnckg"), ["en-u-ca-islamic-civil-kb-tz-cnsha"]);
assert.deepEqual(new Intl.Locale("he-IL").getTimeZones(), ["Asia/Jerusalem"]);
