// Elements move between dense and keyed storage as these steps go. A Map says what should be there.
let seed = 1;
const random = (bound) => (seed = (seed * 48271) % 2147483647) % bound;

function mapped(first, second) {
  return arguments;
}

for (let round = 0; round < 8; round++) {
  for (const object of [[1, 2, 3], { 0: 1, 1: 2, 2: 3 }, mapped(1, 2, 3)]) {
    const model = new Map([1, 2, 3].entries());
    const put = (index) => model.set(index, (object[index] = random(100)));
    const remove = (index) => delete object[index] && model.delete(index);
    let top = 2;
    const steps = [
      () => put((top += random(1100))),
      () => put((top += random(40))),
      () => put(random(top + 1)),
      () => remove(random(top + 1)),
      () => remove(top > 0 ? top-- : top),
      () => Array.from({ length: random(60) }, () => put(++top)),
    ];
    if (round % 2) remove(2);
    for (let count = 0; count < 30; count++) steps[random(steps.length)]();
    remove(1);
    const expected = [...model].sort(([left], [right]) => left - right);
    assert.equal(Object.entries(object).join(";"), expected.join(";"));
  }
}
