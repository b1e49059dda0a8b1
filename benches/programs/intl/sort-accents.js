// Sorts names with accents, in a given language, with localeCompare.
const COUNT = 100000;
const SYLLABLES = "a än bel ça da é fi gö han í jo ka łu mar ño ø pe ři son tü vi ž".split(" ");

function main() {
  let seed = 1;
  const syllable = () => SYLLABLES[(seed = (seed * 48271) % 2147483647) % SYLLABLES.length];
  const word = () => syllable().toUpperCase() + syllable() + syllable();
  const names = Array.from({ length: COUNT }, () => [word(), word()].join(" "));
  names.sort((a, b) => a.localeCompare(b, "de"));
  return names.filter((_, index) => index % 20000 === 0).join();
}
print(main());
