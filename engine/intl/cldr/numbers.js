// The tables of numbers, numerals and units.
// @ts-check

const { ITEM, LOCALES, localeData, supplemental } = require("./common.js");

/** @typedef {import("./common.js").Entries} Entries */
/** @typedef {Record<string, [base: string, text: string][]>} RuleSets */

/** The units that ECMA-402 allows: first those that ICU4X has no names for, then the others. */
const UNNAMED_UNITS = `bit byte celsius degree fahrenheit gigabit gigabyte kilobit kilobyte megabit megabyte percent petabyte
  terabit terabyte kilometer-per-hour liter-per-kilometer meter-per-second mile-per-gallon mile-per-hour`.split(/\s+/);
const NAMED_UNITS = `acre centimeter day fluid-ounce foot gallon gram hectare hour inch kilogram kilometer liter meter microsecond
  mile mile-scandinavian milliliter millimeter millisecond minute month nanosecond ounce pound second stone week yard
  year`.split(/\s+/);
/** In the order of the tables. A form that is the same as `other` is left empty. */
const PLURALS = ["other", "zero", "one", "two", "few", "many"];

/**
 * `WIDTH-UNIT` has a unit's plural forms, and `per/WIDTH-UNIT` its own pattern for dividing by it.
 * @returns {Entries}
 */
function* units(/** @type {string} */ locale) {
  const widths = localeData("units", locale, "units").units;
  for (const width of ["long", "short", "narrow"]) {
    for (const [name, patterns] of Object.entries(widths[width])) {
      const unit = name.slice(name.indexOf("-") + 1);
      if (NAMED_UNITS.includes(unit)) yield [`per/${width}-${unit}`, patterns.perUnitPattern];
      if (!UNNAMED_UNITS.includes(unit)) continue;
      const forms = PLURALS.map((plural) => patterns[`unitPattern-count-${plural}`] ?? "");
      const distinct = forms.map((form, index) => (index > 0 && form === forms[0] ? "" : form));
      yield [`${width}-${unit}`, distinct.join(ITEM).replace(/\x1F+$/, "")];
    }
  }
}

/**
 * The numbering systems that a locale has symbols for.
 * @returns {[system: string, symbols: Record<string, string>][]}
 */
function symbolsOf(/** @type {string} */ locale) {
  return Object.entries(localeData("numbers", locale, "numbers").numbers).flatMap(([key, symbols]) => {
    const system = key.match(/^symbols-numberSystem-(\w+)$/)?.[1];
    return system ? [[system, symbols]] : [];
  });
}

/** The currencies that a locale has a symbol for. */
function withSymbols(/** @type {string} */ locale) {
  const { currencies } = localeData("numbers", locale, "currencies").numbers;
  return Object.keys(currencies).filter((code) => (currencies[code].symbol ?? code) !== code);
}

/** @returns {Entries} */
function* numbers(/** @type {string} */ locale) {
  const all = localeData("numbers", locale, "numbers").numbers;
  for (const [system, symbols] of symbolsOf(locale)) {
    const of = (/** @type {string} */ kind) => all[`${kind}-numberSystem-${system}`];
    const variant = system === all.defaultNumberingSystem ? "" : system;
    const range = of("miscPatterns").range.replace(/\{\d\}/g, "");
    const spacing = of("currencyFormats").currencySpacing.beforeCurrency.insertBetween;
    yield [`marks/${variant}`, [symbols.nan, symbols.infinity, symbols.exponential, range, spacing].join(ITEM)];
    // `{0}` is the number, and `{1}` its sign.
    const percent = of("percentFormats").standard.replace(/[#0,.]+/g, "{0}").replace("-", "{1}");
    const [unsigned, signed = `{1}${unsigned}`] = percent.replaceAll("%", symbols.percentSign).split(";");
    yield [`percent/${variant}`, [unsigned, signed, symbols.approximatelySign].join(ITEM)];
    // A style may have separators of its own, and its own size for the groups before the last.
    const size = (/** @type {string} */ pattern) => pattern.match(/[#0,]+/)?.[0].split(",")[1]?.length;
    const separators = [symbols.currencyDecimal, symbols.currencyGroup];
    yield [`percent-groups/${variant}`, size(of("percentFormats").standard)?.toString()];
    for (const sign of ["standard", "accounting"]) {
      yield [`${sign}-groups/${variant}`, [size(of("currencyFormats")[sign]), ...separators].join(ITEM)];
    }
  }
  // ICU4X has no entry for a currency that a locale writes as its code, so the locale would inherit a symbol.
  const relatives = LOCALES.filter((other) => other === "und" || other.split("-")[0] === locale.split("-")[0]);
  const own = withSymbols(locale);
  yield ["without-symbol", [...new Set(relatives.flatMap(withSymbols))].filter((code) => !own.includes(code)).sort().join(ITEM)];
}

/**
 * Some digits bring their own separators and signs to any locale. The packages leave that out of the root, so this finds it:
 * the commonest symbols of each system, if no locale has that decimal separator with Latin digits.
 * @returns {Entries}
 */
function* ownSeparators() {
  const bySystem = Map.groupBy(LOCALES.flatMap(symbolsOf), ([system]) => system);
  const latin = new Set(bySystem.get("latn")?.map(([, { decimal }]) => decimal));
  for (const [system, uses] of bySystem) {
    const values = uses.map(([, it]) => [it.decimal, it.group, it.minusSign, it.plusSign].join(ITEM));
    const [[commonest]] = [...Map.groupBy(values, (value) => value).values()].sort((a, b) => b.length - a.length);
    if (!latin.has(commonest.split(ITEM)[0])) yield [`separators/${system}`, commonest];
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

/**
 * `digits/SYSTEM` has a system's ten digits. A single letter has the numerals that date patterns name by it, from 1 on.
 * @returns {Entries}
 */
function* numerals() {
  const systems = supplemental("numberingSystems").numberingSystems;
  for (const [system, { _digits }] of Object.entries(systems)) yield [`digits/${system}`, _digits];
  yield* ownSeparators();
  // Each with its letter, and the largest number that a date needs of it.
  /** @type {[string, string, number][]} */
  const wanted = [["hanidays", "d", 30], ["hebr", "h", 999], ["jpanyear", "j", 1], ["romanlow", "r", 13]];
  for (const [system, letter, last] of wanted) {
    const [name, group = "NumberingSystemRules", locale = "und"] = systems[system]._rules.split("/").reverse();
    const sets = require(`cldr-rbnf/rbnf/${locale}.json`).rbnf.rbnf[group];
    yield [letter, Array.from({ length: last }, (_, index) => spell(sets, `%${name}`, index + 1)).join(ITEM)];
  }
}

module.exports = { numbers, numerals, units };
