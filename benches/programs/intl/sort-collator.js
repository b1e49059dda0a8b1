// Sorts Cyrillic names with a Collator's compare.
const COUNT = 100000;
const SYLLABLES = "а ан бел ва да е жи го ё и ко ла ми но о пе ри сон ту фи ша я".split(" ");

function main() {
  let seed = 1;
  const syllable = () => SYLLABLES[(seed = (seed * 48271) % 2147483647) % SYLLABLES.length];
  const word = () => syllable().toUpperCase() + syllable() + syllable();
  const names = Array.from({ length: COUNT }, () => [word(), word()].join(" "));
  names.sort(new Intl.Collator("ru").compare);
  return names.filter((_, index) => index % 20000 === 0).join();
}
print(main());
