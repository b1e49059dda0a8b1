// The trees of old `eval`s are freed once many have piled up. Their functions must still compile, and name what fails.
const padding = "if (text === null) [text, text, text, text, text, text, text, text];".repeat(300);
const make = (id) => {
  const captured = id;
  return eval(`({
    later(text) { ${padding} return text + captured + ${id}; },
    fails({ missing }) {},
  })`);
};
const made = Array.from({ length: 70 }, (_, id) => make(id));
made.forEach(({ later }, id) => assert.equal(later("="), `=${id}${id}`));
assert.throws(TypeError, () => made[0].fails(null), "Cannot destructure property 'missing' of 'null' as it is null.");
