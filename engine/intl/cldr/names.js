// The tables of names and of keywords.
// @ts-check

const { ITEM, calendarId, keywordValues, localeData, supplemental } = require("./common.js");

/** @typedef {import("./common.js").Entries} Entries */

/** The fields that ECMA-402 names, and what CLDR calls those that it calls otherwise. */
const FIELDS = "era year quarter month weekOfYear:week weekday day dayPeriod:dayperiod hour minute second timeZoneName:zone";

/** @returns {Entries} */
function* names(/** @type {string} */ locale) {
  const calendars = localeData("localenames", locale, "localeDisplayNames").localeDisplayNames?.types?.calendar ?? {};
  for (const [name, text] of Object.entries(calendars)) {
    if (name !== "core" && !name.includes("-alt-")) yield [`c${calendarId(name)}`, text];
  }
  const { fields } = localeData("dates", locale, "dateFields").dates;
  for (const [field, name = field] of FIELDS.split(" ").map((pair) => pair.split(":"))) {
    yield [`f${field}`, ["", "-short", "-narrow"].map((width) => fields[name + width].displayName).join(ITEM)];
  }
  const brackets = localeData("misc", locale, "characters").characters?.nestedBracketReplacement ?? {};
  yield ["brackets", Object.entries(brackets).flat().join(ITEM)];
}

/**
 * `KEY/VALUE` is the canonical form of a keyword's value, `region/ZONE` the region of a zone whose identifier does not start
 * with it, and `calendars/REGION` the calendars in use there.
 * @returns {Entries}
 */
function* keywords() {
  const all = [...keywordValues("u"), ...keywordValues("t")];
  for (const [key, value, about] of all) {
    yield [`${key}/${value}`, about._preferred];
    const aliases = about._deprecated ? [] : (about._alias?.toLowerCase().split(" ") ?? []);
    for (const alias of aliases.filter((alias) => /^[a-z\d]{3,8}(-[a-z\d]{3,8})*$/.test(alias))) {
      yield [`${key}/${alias}`, value];
    }
    const preferred = about._preferred && all.find((other) => other[0] === key && other[1] === about._preferred)?.[2];
    const region = about._region ?? (preferred ? preferred._region : undefined);
    yield [`region/${value}`, about._alias?.startsWith("Etc/") ? "none" : region?.toLowerCase()];
  }
  for (const [region, calendars] of Object.entries(supplemental("calendarPreferenceData").calendarPreferenceData)) {
    yield [`calendars/${region}`, calendars.map(calendarId).join(ITEM)];
  }
  yield ["likely-language", supplemental("likelySubtags").likelySubtags.und.split("-")[0]];
}

module.exports = { keywords, names };
