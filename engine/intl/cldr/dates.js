// The tables of dates, times and zones.
// @ts-check

const { GROUP, ITEM, keywordValues, localeData, supplemental } = require("./common.js");

/** @typedef {import("./common.js").Entries} Entries */

const STYLES = ["full", "long", "medium", "short"];
/** A quoted text, or a field. */
const TOKEN = /'((?:[^']|'')*)'|([a-zA-Z])\2*/g;
/** The sets of fields of a date that ECMA-402 can ask for. */
const SKELETON = /^G?y?M{0,4}(E|EEEE)?d{0,2}$/;

/**
 * Spells a pattern as the tables do, where a field is its letter and its width in braces. One that has other numerals than
 * the locale's is no string, and is left out.
 */
function spell(/** @type {unknown} */ pattern) {
  if (typeof pattern !== "string") return undefined;
  return pattern.replace(TOKEN, (token, quoted, letter) =>
    letter ? `{${letter}${token.length}}` : quoted.replaceAll("''", "'") || "'");
}

/** The skeleton of a style's pattern. */
function skeletonOf(/** @type {string} */ pattern) {
  const fields = [...pattern.matchAll(TOKEN)].filter((token) => token[2]).map(([field]) => field.replaceAll("L", "M"));
  return [..."GyMEd"].map((letter) => fields.find((field) => field[0] === letter) ?? "").join("");
}

/** The name of the period of each hour: https://unicode.org/reports/tr35/tr35-dates.html#Day_Period_Rule_Sets */
function periodsByHour(/** @type {string} */ locale, /** @type {Record<string, string>} */ names) {
  const sets = supplemental("dayPeriods").dayPeriodRuleSet;
  const [language, second] = locale.split("-");
  const rules = Object.entries(sets[`${language}-${second}`] ?? sets[language] ?? {});
  return Array.from({ length: 24 }, (_, hour) => {
    const period = rules.find(([, { _from, _before }]) => {
      const [from, before] = [parseInt(_from), parseInt(_before)];
      return from < before ? from <= hour && hour < before : from <= hour || hour < before;
    });
    return names[period?.[0] ?? ""] ?? names[hour < 12 ? "am" : "pm"];
  });
}

/** The patterns of the calendar that the locale uses by default. For times, all but the Gregorian have the generic ones. */
function timeFormats(/** @type {string} */ locale) {
  const { likelySubtags } = supplemental("likelySubtags");
  const region = (likelySubtags[locale] ?? locale).split("-").at(-1);
  const [preferred] = supplemental("calendarPreferenceData").calendarPreferenceData[region] ?? ["gregorian"];
  const calendar = preferred === "gregorian" ? preferred : "generic";
  return localeData("dates", locale, `ca-${calendar}`).dates.calendars[calendar].dateTimeFormats;
}

/**
 * The patterns of dates are the Gregorian calendar's. `format/SKELETON` is for a set of fields, and `interval/SKELETON`
 * for a range of times, by their greatest difference: the minute, the hour, or the half of the day.
 * @returns {Entries}
 */
function* dates(/** @type {string} */ locale) {
  const calendar = localeData("dates", locale, "ca-gregorian").dates.calendars.gregorian;
  const { appendItems, availableFormats, medium } = calendar.dateTimeFormats;
  // The widths have the numbers that ICU4X gives them for other names.
  for (const [width, number] of [["abbreviated", 3], ["narrow", 4], ["wide", 5]]) {
    const names = calendar.dayPeriods.format[width];
    const all = [names.am, names.pm, names.noon ?? "", ...periodsByHour(locale, names)];
    // Browsers write a plain space here, as they do in patterns.
    yield [`periods/${number}`, all.join(ITEM).replaceAll("\u202F", " ")];
  }
  for (const style of STYLES) {
    yield [`date-style/${style}`, spell(calendar.dateFormats[style])];
    yield [`time-style/${style}`, spell(calendar.timeFormats[style])];
    yield [`at/${style}`, spell(calendar["dateTimeFormats-atTime"].standard[style])];
  }
  const patterns = STYLES.map((style) => calendar.dateFormats[style]).filter((pattern) => typeof pattern === "string");
  const ofStyles = Object.fromEntries(patterns.map((pattern) => [skeletonOf(pattern), pattern]));
  for (const [skeleton, pattern] of Object.entries({ ...ofStyles, ...availableFormats })) {
    if (SKELETON.test(skeleton)) yield [`format/${skeleton}`, spell(pattern)];
  }
  const times = timeFormats(locale);
  for (const skeleton of ["h", "H", "hm", "Hm", "hms", "Hms", "ms"]) {
    // A locale that spells a time out in words may have a pattern of digits for padded fields.
    const padded = times.availableFormats[skeleton.replace(/./g, "$&$&")];
    yield [`format/${skeleton}`, spell((skeleton.length > 1 && padded) || times.availableFormats[skeleton])];
    if (!times.intervalFormats[skeleton]) continue;
    const { m, h, H, a = H } = times.intervalFormats[skeleton];
    yield [`interval/${skeleton}`, [m, h ?? H, a].map(spell).join(GROUP)];
  }
  yield ["range", times.intervalFormats.intervalFormatFallback];
  yield ["date-and-range", spell(medium)];
  yield ["append/era", spell(appendItems.Era)];
  yield ["append/weekday", spell(appendItems["Day-Of-Week"])];
}

/** Each zone that is a place, with its region. */
const ZONES = [...keywordValues("u")]
  .filter(([key, , about]) => key === "tz" && !about._deprecated && !about._alias.startsWith("Etc/"))
  .map(([, zone, about]) => ({ zone, region: about._region ?? zone.slice(0, 2).toUpperCase() }));

/**
 * ICU4X has a country's short name for its zone, where there is one. `ZONE/P` is the full name.
 * @returns {Entries}
 */
function* zones(/** @type {string} */ locale) {
  const { hourFormat } = localeData("dates", locale, "timeZoneNames").dates.timeZoneNames;
  const [[, plus, separator], [, minus]] = hourFormat.split(";").map((/** @type {string} */ it) => it.match(/(.*?)H+(.*?)m/));
  yield ["offset-marks", [plus, minus, separator].join(ITEM)];
  const regions = localeData("localenames", locale, "territories").localeDisplayNames?.territories ?? {};
  for (const region of Object.keys(regions).filter((region) => `${region}-alt-short` in regions)) {
    const own = ZONES.filter((it) => it.region === region);
    if (own.length === 1) yield [`${own[0].zone}/P`, regions[region]];
  }
}

module.exports = { dates, zones };
