// An own property is enough to send a regular expression through the specification's steps.
const operations = [
  (text, regexp) => regexp.test(text),
  (text, regexp) => text.match(regexp),
  (text, regexp) => [...regexp[Symbol.matchAll](text)].map((match) => [match.index, ...match]),
  (text, regexp) => text.search(regexp),
  (text, regexp) => text.split(regexp),
  (text, regexp) => text.split(regexp, 2),
  (text, regexp) => text.replace(regexp, "-"),
  (text, regexp) => text.replace(regexp, "[$1|$&|$`|$'|$<x>|$$|$0|$01|$10|$<]"),
  (text, regexp) => text.replace(regexp, (...parts) => JSON.stringify(parts)),
];
for (const source of ["", "a", "a*", "(a)|(b)", "(?<x>b)?", "\\b", "$", "(?=b)", "."]) {
  for (const flags of ["", "g", "y", "gy", "gu"]) {
    for (const text of ["", "aab", "b a😀ab"]) {
      for (const operation of operations) {
        const [plain, observed] = [{}, { extra: true }].map((extra) => {
          const regexp = Object.assign(new RegExp(source, flags), { lastIndex: 1 }, extra);
          return JSON.stringify([source, flags, text, operation(text, regexp), regexp.lastIndex]);
        });
        assert.equal(plain, observed);
      }
    }
  }
}
