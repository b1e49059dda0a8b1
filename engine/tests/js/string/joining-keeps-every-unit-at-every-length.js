const alphabet = "abcdefghijklmnopqrstuvwxyz0123456789éABCDEFGHIJ";
const unitsOf = (...texts) => texts.flatMap((text) => Array.from(text, (letter) => letter.charCodeAt(0))).join();

for (const letters of [alphabet, alphabet.replace("c", "€")]) {
  for (let first = 0; first <= 40; first++) {
    for (const second of [0, 1, 2, 3, 4, 7, 8, 15, 16, 17, 24, 31, 32, 33]) {
      const [left, right] = [letters.slice(0, first), alphabet.slice(5, 5 + second)];
      assert.equal(unitsOf(left + right), unitsOf(left, right));
      assert.equal(unitsOf(`${right}-${left}`), unitsOf(right, "-", left));
    }
  }
}

// Two strings that grow from one must not share what each adds.
let stem = "";
for (let round = 0; round < 60; round++) {
  stem += alphabet.slice(0, round % 35);
  const before = unitsOf(stem);
  const [one, other] = [stem + "one", stem + "other"];
  assert.equal(unitsOf(one), before ? `${before},${unitsOf("one")}` : unitsOf("one"));
  assert.equal(other.slice(-5) + other.length, `other${stem.length + 5}`);
}
