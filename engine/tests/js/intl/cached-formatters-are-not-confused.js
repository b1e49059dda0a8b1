// More locales than are cached, twice over, and each method that shares the cache.
const locales = "ar bg ca cs da de el en es et fa fi fr he hi hr hu id it ja ko lt nl pl pt ro ru sv th tr".split(" ");
const date = new Date(2023, 2, 5, 4, 7, 9);
const time = { hour: "numeric", minute: "numeric", second: "numeric" };
for (const locale of [...locales, ...locales]) {
  assert.equal(date.toLocaleDateString(locale), new Intl.DateTimeFormat(locale).format(date));
  assert.equal(date.toLocaleTimeString(locale), new Intl.DateTimeFormat(locale, time).format(date));
}

// Options are read each time, since they may have changed.
const options = { maximumFractionDigits: 1 };
assert.equal((1.25).toLocaleString("en", options), "1.3");
options.maximumFractionDigits = 2;
assert.equal((1.25).toLocaleString("en", options), "1.25");
