// Sorts names of plain letters with localeCompare.
const COUNT = 100000;
const SYLLABLES = "a an bel car da e fi go han i jo ka li mar no o pe ri son tu vi wal".split(" ");

function main() {
  let seed = 1;
  const syllable = () => SYLLABLES[(seed = (seed * 48271) % 2147483647) % SYLLABLES.length];
  const word = () => syllable().toUpperCase() + syllable() + syllable();
  const names = Array.from({ length: COUNT }, () => [word(), word()].join(" "));
  names.sort((a, b) => a.localeCompare(b));
  return names.filter((_, index) => index % 20000 === 0).join();
}
print(main());
