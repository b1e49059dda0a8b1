const sorted = (words, locale) => words.split(" ").sort(new Intl.Collator(locale).compare).join(" ");
assert.equal(sorted("öl zon arm", "sv"), "arm zon öl");
assert.equal(sorted("öl zon arm", "de"), "arm öl zon");
assert.equal("i\ud800i".toLocaleUpperCase("tr"), "İ\ud800İ");

assert.equal(new Intl.ListFormat("en").format(["a", "b", "\ud800", "d", "e"]), "a, b, \ud800, d, and e");
assert.equal(new Intl.ListFormat("es").format(["Ana", "Iris"]), "Ana e Iris");
const either = (last) => new Intl.ListFormat("es", { type: "disjunction" }).format(["7", last]);
assert.deepEqual(["8", "11", "110", "Hoy"].map(either), ["7 u 8", "7 u 11", "7 o 110", "7 u Hoy"]);
assert.equal(new Intl.ListFormat("he").format(["א", "ב"]), "א וב");
assert.equal(new Intl.ListFormat("he").format(["א", "b"]), "א ו\u2011b");
assert.equal(new Intl.RelativeTimeFormat("de", { numeric: "auto" }).format(-2, "days"), "vorgestern");
assert.equal(new Intl.RelativeTimeFormat("en").format(1500, "year"), "in 1,500 years");
assert.equal(new Intl.PluralRules("en", { type: "ordinal" }).select(22), "two");
assert.equal(new Intl.DisplayNames("en", { type: "language" }).of("zh-Hant-TW"), "Chinese (Traditional, Taiwan)");
assert.equal(new Intl.DurationFormat("en", { style: "digital" }).format({ hours: 1, seconds: 5 }), "1:00:05");
assert.equal(new Intl.Locale("zh-TW").maximize().toString(), "zh-Hant-TW");
assert.deepEqual(Intl.Collator.supportedLocalesOf(["tlh", "IW", "de-ch"]), ["he", "de-CH"]);
