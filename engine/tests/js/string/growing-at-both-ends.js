// Strings that share a buffer keep their own text, whichever end of which one is extended.
let seed = 1;
const below = (count) => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) % 0x7fff % count;
const pieces = ["x", "yz", "0123456789", "é", "ā"];
const kept = [{ text: "-".repeat(40), units: [..."-".repeat(40)] }];
for (let round = 0; round < 300; round++) {
  const { text, units } = kept[below(4) ? kept.length - 1 : below(kept.length)];
  const piece = () => (below(3) ? pieces[below(round < 200 ? 4 : 5)] : "");
  const [before, after, start] = [piece(), piece(), below(10) ? 0 : 1];
  const made = { text: before + text.slice(start) + after, units: [...before, ...units.slice(start), ...after] };
  if (below(4)) assert.equal(made.text[5], made.units[5]);
  kept.push(made);
}
for (const { text, units } of kept) assert.equal(text, units.join(""));
