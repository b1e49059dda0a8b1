const sorted = (words, options) => words.split(" ").reverse().sort((a, b) => a.localeCompare(b, "en", options)).join(" ");
for (const words of [
  "_ - 1 10 2 a A ab aB Ab b B",
  "cote coté côte côté cotes",
  "eclair Eclair éclair Éclair edge zebra Zebra",
  "Strasse Straße Strassen",
  "ob øb oc",
]) {
  assert.equal(sorted(words), words);
}
assert.equal(sorted("f1 f2 f02b f10 F11", { numeric: true }), "f1 f2 f02b f10 F11");
assert.equal("a".localeCompare("Á", undefined, { sensitivity: "base" }), 0);
assert.equal("a".localeCompare("A", undefined, { sensitivity: "accent" }), 0);
assert.equal("a".localeCompare("á", undefined, { sensitivity: "accent" }), -1);
assert.equal("\u00e9".localeCompare("e\u0301"), 0);

const long = "a".repeat(70_000);
assert.equal((long + "b").localeCompare(long + "C"), -1);
assert.equal(("A" + long).localeCompare("a" + long), 1);
