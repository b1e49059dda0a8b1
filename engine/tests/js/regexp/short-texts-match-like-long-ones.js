// A short Latin-1 text is looked at before the matcher runs. A wide one never is, so it serves as the reference.
const widen = (text) => `€${text}`.slice(1);
const patterns = [/b/, /^b/, /b$/, /ab?c/, /\bc/, /(?<=a)b/, /[bc]{2}/, /x*/, /$/, /a|bc/];
const texts = ["", "b", "ab", "abc", "ac bc", "cab"].flatMap((text) => [text.padStart(21, "-"), text.padEnd(24, "-"), text.padStart(27, "-")]);

for (const { source } of patterns) {
  for (const flags of ["g", "y", "gm"]) {
    const search = (text, lastIndex) => {
      const pattern = Object.assign(new RegExp(source, flags), { lastIndex });
      return `${pattern.exec(text)?.index} ${pattern.lastIndex}`;
    };
    for (const text of texts) {
      for (const start of [0, 1, 2, text.length - 2, text.length, text.length + 1]) {
        assert.equal(search(text, start), search(widen(text), start), `/${source}/${flags} in "${text}" from ${start}`);
      }
    }
  }
}
