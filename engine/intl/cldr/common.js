// Reading Unicode's CLDR packages.
// @ts-check

const fs = require("node:fs");
const path = require("node:path");

/** @typedef {Generator<[key: string, value: string | undefined]>} Entries An entry without a value is left out. */

/** Separates the items of a value. */
const ITEM = "\x1F";
/** Separates the lists in a value that has several. */
const GROUP = "\x1E";

const levels = require("cldr-core/coverageLevels.json").effectiveCoverageLevels;
/** Those that CLDR has at least basic data for, and the root. */
const LOCALES = [...new Set(["und", ...Object.keys(levels)])].sort();

/** One of a locale's files. It is empty if the locale has no such file. */
function localeData(/** @type {string} */ topic, /** @type {string} */ locale, /** @type {string} */ file) {
  const folder = path.dirname(require.resolve(`cldr-${topic}-full/package.json`));
  const name = path.join(folder, "main", locale, `${file}.json`);
  return fs.existsSync(name) ? require(name).main[locale] : {};
}

function supplemental(/** @type {string} */ file) {
  return require(`cldr-core/supplemental/${file}.json`).supplemental;
}

/**
 * Each value of each key of a language tag's extension, `u` or `t`.
 * @returns {Generator<[key: string, value: string, about: Record<string, string>]>}
 */
function* keywordValues(/** @type {string} */ extension) {
  const folder = path.join(path.dirname(require.resolve("cldr-bcp47/package.json")), "bcp47");
  for (const file of fs.readdirSync(folder).sort()) {
    for (const [key, values] of Object.entries(require(path.join(folder, file)).keyword[extension] ?? {})) {
      for (const [value, about] of Object.entries(values)) {
        if (!value.startsWith("_")) yield [key, value, about];
      }
    }
  }
}

/** A calendar's name in a language tag, from the one that CLDR's files use. */
const calendarId = (/** @type {string} */ name) =>
  Object.entries(require("cldr-bcp47/bcp47/calendar.json").keyword.u.ca)
    .find(([, about]) => about._alias === name && !about._deprecated)?.[0] ?? name;

module.exports = { GROUP, ITEM, LOCALES, calendarId, keywordValues, localeData, supplemental };
