// Writes `extract.deflate`: the parts of Unicode's CLDR that ECMA-402 needs and ICU4X's data lacks.
// Run `npm install && node extract.js` in this folder.
//
// Inflated, it has a table for each topic and locale, with a form feed before each. A table's first line is its topic and its
// locale, and each other line a key and its value, with a tab between the two.
// @ts-check

const fs = require("node:fs");
const path = require("node:path");
const zlib = require("node:zlib");
const { LOCALES, supplemental } = require("./common.js");
const { dates, zones } = require("./dates.js");
const { keywords, names } = require("./names.js");
const { numbers, numerals, units } = require("./numbers.js");

const PARENTS = supplemental("parentLocales").parentLocales.parentLocale;

/** Leaves out a region that has just what it would inherit. */
function tables(
  /** @type {string} */ topic,
  /** @type {(locale: string) => import("./common.js").Entries} */ entries,
  locales = LOCALES,
) {
  const lines = (/** @type {string} */ locale) =>
    [...entries(locale)].filter(([, value]) => value).map((entry) => entry.join("\t") + "\n").join("");
  const texts = new Map(locales.map((locale) => [locale, lines(locale)]));
  return [...texts]
    .filter(([locale, text]) => {
      const withoutRegion = locale.match(/^(.*)-([A-Z]{2}|\d{3})$/)?.[1];
      return !withoutRegion || text !== texts.get(PARENTS[locale] ?? withoutRegion);
    })
    .map(([locale, text]) => `\f${topic}\t${locale}\n${text}`);
}

const all = [
  tables("date", dates),
  tables("keyword", keywords, ["und"]),
  tables("name", names),
  tables("number", numbers),
  tables("numeral", numerals, ["und"]),
  tables("unit", units),
  tables("zone", zones),
];
fs.writeFileSync(path.join(__dirname, "extract.deflate"), zlib.deflateRawSync(all.flat().join(""), { level: 9 }));
