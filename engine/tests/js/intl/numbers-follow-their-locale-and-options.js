const euros = { style: "currency", currency: "EUR" };
for (const [number, locale, options, text] of [
  [1234.5, "en-US", { style: "currency", currency: "USD" }, "$1,234.50"],
  [-1234.5, "de", euros, "-1.234,50\u00a0€"],
  [-1234.5, "nl", euros, "€\u00a0-1.234,50"],
  [1234.5, "ja", { style: "currency", currency: "JPY" }, "￥1,235"],
  [5, "en", { ...euros, currencyDisplay: "code" }, "EUR\u00a05.00"],
  [1, "en", { ...euros, currencyDisplay: "name", maximumFractionDigits: 0 }, "1 euro"],
  [-5, "en", { ...euros, currencySign: "accounting" }, "(€5.00)"],
  [12345678.9, "en-IN", {}, "1,23,45,678.9"],
  [1234, "es", {}, "1234"],
  [1234.5, "ar-EG", {}, "١٬٢٣٤٫٥"],
  [1234.5, "en-u-nu-thai", {}, "๑,๒๓๔.๕"],
  [0.256, "tr", { style: "percent" }, "%26"],
  [999999, "en", { notation: "compact" }, "1M"],
  [15300000, "ja", { notation: "compact" }, "1530万"],
  [1000, "fr", { notation: "compact", compactDisplay: "long" }, "mille"],
  [0.00012, "en", { notation: "engineering" }, "120E-6"],
  [5, "ru", { style: "unit", unit: "day", unitDisplay: "long" }, "5 дней"],
  [90, "en", { style: "unit", unit: "kilometer-per-hour" }, "90 km/h"],
  [2, "en", { style: "unit", unit: "gigabyte", unitDisplay: "long" }, "2 gigabytes"],
]) {
  assert.equal(number.toLocaleString(locale, options), text);
  const parts = new Intl.NumberFormat(locale, options).formatToParts(number);
  assert.equal(parts.map((part) => part.value).join(""), text);
}
assert.equal([1234.5, 6n].toLocaleString("de", { minimumFractionDigits: 1 }), "1.234,5,6,0");
assert.equal(new Intl.NumberFormat("en", euros).formatRange(3, 5), "€3.00 – €5.00");
assert.equal(new Intl.NumberFormat("en", euros).formatRange(3, 3.001), "~€3.00");
