for (const size of [0, 200]) {
  const padding = Object.fromEntries(Array.from({ length: size }, (_, i) => [`p${i}`, undefined]));
  const object = {
    ...padding,
    a: {
      toJSON() {
        delete object.b;
        object.late = 0;
        object.c = 30;
        Object.defineProperty(object, "d", { get: () => 40 });
        gc();
        return 1;
      },
    },
    b: 2,
    c: 3,
    d: 4,
  };
  assert.equal(JSON.stringify(object), '{"a":1,"c":30,"d":40}');
}

const array = [{ toJSON: () => (array.length = 1) }, 2];
assert.equal(JSON.stringify(array), "[1,null]");
