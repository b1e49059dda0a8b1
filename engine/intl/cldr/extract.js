// Writes `extract.deflate`: the few parts of Unicode's CLDR that ECMA-402 needs and ICU4X's data lacks.
// Run `npm install && node extract.js` in this folder.
//
// Inflated, each line is a topic, a locale, a key and a value, with tabs between them.
// @ts-check

const fs = require("node:fs");
const path = require("node:path");
const zlib = require("node:zlib");

/** @typedef {[topic: string, locale: string, key: string, value: string]} Line */
/** @typedef {Record<string, [base: string, text: string][]>} RuleSets */

const ITEM = "\x1F";
const UNITS = `bit byte celsius degree fahrenheit gigabit gigabyte kilobit kilobyte megabit megabyte percent petabyte terabit
  terabyte kilometer-per-hour liter-per-kilometer meter-per-second mile-per-gallon mile-per-hour`.split(/\s+/);
/** In the order of the tables. A form that is the same as `other` is left empty. */
const PLURALS = ["other", "zero", "one", "two", "few", "many"];

/** @returns {Generator<Line>} */
function* units() {
  const levels = require("cldr-core/coverageLevels.json").effectiveCoverageLevels;
  for (const locale of Object.keys(levels).filter((locale) => levels[locale] !== "basic" || locale === "und").sort()) {
    const widths = require(`cldr-units-full/main/${locale}/units.json`).main[locale].units;
    for (const width of ["long", "short", "narrow"]) {
      for (const [name, patterns] of Object.entries(widths[width])) {
        const unit = name.slice(name.indexOf("-") + 1);
        if (!UNITS.includes(unit)) continue;
        const forms = PLURALS.map((plural) => patterns[`unitPattern-count-${plural}`] ?? "");
        const distinct = forms.map((form, index) => (index > 0 && form === forms[0] ? "" : form));
        yield ["unit", locale, `${width}-${unit}`, distinct.join(ITEM).replace(/\x1F+$/, "")];
      }
    }
  }
}

/**
 * Spells a positive integer by rules: https://www.unicode.org/reports/tr35/tr35-numbers.html#Rule-Based_Number_Formatting
 * @param {RuleSets} sets
 * @param {string} name
 * @param {number} number
 * @returns {string}
 */
function spell(sets, name, number) {
  const rule = sets[name].findLast(([base]) => parseInt(base) <= number && !base.includes("x"));
  if (!rule) throw new RangeError(`${name} has no rule for ${number}`);
  const divisor = 10 ** (String(parseInt(rule[0])).length - 1);
  /** @type {Record<string, number>} */
  const parts = { "=": number, "←": Math.floor(number / divisor), "→": number % divisor };
  return rule[1]
    .replace(/^'|;$/g, "")
    .replace(/\[(.*)\]/, number % divisor ? "$1" : "")
    .replace(/([=←→])(.*?)\1/g, (_, mark, other) => spell(sets, other || name, parts[mark]));
}

/** @returns {Generator<Line>} */
function* numerals() {
  const systems = require("cldr-core/supplemental/numberingSystems.json").supplemental.numberingSystems;
  // The letter that date patterns name each system by, and the largest number that a date needs of it.
  /** @type {[string, string, number][]} */
  const wanted = [["hanidays", "d", 30], ["hebr", "h", 999], ["jpanyear", "j", 1], ["romanlow", "r", 13]];
  for (const [system, letter, last] of wanted) {
    const [name, group = "NumberingSystemRules", locale = "und"] = systems[system]._rules.split("/").reverse();
    const sets = require(`cldr-rbnf/rbnf/${locale}.json`).rbnf.rbnf[group];
    const spelled = Array.from({ length: last }, (_, index) => spell(sets, `%${name}`, index + 1));
    yield ["numeral", "und", letter, spelled.join(ITEM)];
  }
}

/** @returns {Generator<Line>} */
function* keywords() {
  const folder = path.join(path.dirname(require.resolve("cldr-bcp47/package.json")), "bcp47");
  for (const file of fs.readdirSync(folder).sort()) {
    for (const [key, values] of Object.entries(require(path.join(folder, file)).keyword.u ?? {})) {
      for (const [value, about] of Object.entries(values).filter(([value]) => !value.startsWith("_"))) {
        if (about._preferred) yield ["keyword", "und", `${key}/${value}`, about._preferred];
        const aliases = about._deprecated ? [] : (about._alias?.toLowerCase().split(" ") ?? []);
        for (const alias of aliases.filter((alias) => /^[a-z\d]{3,8}(-[a-z\d]{3,8})*$/.test(alias))) {
          yield ["keyword", "und", `${key}/${alias}`, value];
        }
        const region = about._region ?? values[about._preferred]?._region;
        if (region) yield ["keyword", "und", `region/${value}`, region.toLowerCase()];
      }
    }
  }
}

const text = [...keywords(), ...numerals(), ...units()].map((line) => line.join("\t") + "\n").join("");
fs.writeFileSync(path.join(__dirname, "extract.deflate"), zlib.deflateRawSync(text, { level: 9 }));
