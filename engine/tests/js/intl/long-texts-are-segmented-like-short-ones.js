// Segments are found in batches, and one may be longer than any batch.
const sentence = "It's 3.5 km, e\u0301h? 👩‍👩‍👧 🇩🇪🇫🇷 Yes. ";
for (const granularity of ["grapheme", "word", "sentence"]) {
  const segmenter = new Intl.Segmenter("en", { granularity });
  const texts = (text) => Array.from(segmenter.segment(text), (it) => it.segment);
  assert.deepEqual(texts(sentence.repeat(40)), Array(40).fill(texts(sentence)).flat());

  const segments = segmenter.segment(sentence.repeat(40));
  for (const { segment, index } of [...segments].reverse()) {
    assert.equal(segments.containing(index + segment.length - 1).index, index);
  }
}
const words = new Intl.Segmenter("en", { granularity: "word" }).segment(`a ${"b".repeat(5000)} c`);
assert.deepEqual(Array.from(words, (it) => it.segment.length), [1, 1, 5000, 1, 1]);
