// Each part keeps new values in an unusual place while safepoints pass, and then logs them.
var log = [];

function main() {
  const note = (value) => void log.push(JSON.stringify(value));
  const fresh = (n) => ({ text: `value ${n}`, list: [n + 0.5, String(2n ** BigInt(64 + n))] });

  for (const name in routes) {
    let inside;
    note([fresh(1), typeof routes[name](() => void (inside = [fresh(2), new Error().stack])), inside]);
  }

  (function mapped(first, second) {
    arguments[0] = fresh(3);
    second = fresh(4);
    note([first, [...arguments]]);
  })(0, 0, fresh(5));

  const descend = (depth, own = fresh(depth)) => (depth === 0 ? 0 : descend(depth - 1) + own.text.length);
  note(descend(150));

  function count(left) {
    "use strict";
    return left === 0 ? [...arguments] : count(left - 1, [left], arguments[1]);
  }
  note(count(300));

  function unwind(depth) {
    const own = fresh(depth);
    try {
      if (depth === 0) throw fresh(6);
      unwind(depth - 1);
    } finally {
      note(own);
    }
  }
  try {
    unwind(3);
  } catch (error) {
    note(error);
  }

  function* numbers(from) {
    try {
      for (let n = from; n < from + 2; n++) note([fresh(n), yield () => n]);
    } finally {
      note(fresh(from));
    }
  }
  const all = (function* () {
    yield* numbers(0);
    yield* numbers(5);
  })();
  note([all.next(), all.next(fresh(7)), all.next(fresh(8)), all.return(fresh(9))].map(({ value }) => value.text ?? value()));

  class Box extends Map {
    #content = fresh(10);
    get content() {
      return [this.#content, ...this];
    }
  }
  note(new Box([[fresh(11), fresh(12)]]).content);

  note("a".concat({ toString: () => fresh(13).text }, { toString: () => fresh(14).text }));
  note("x1y22".replace(/(?<digits>\d+)/g, (...match) => fresh(Number(match.at(-1).digits)).text));
  note(JSON.parse(JSON.stringify([fresh(15)], (_, value) => value, 1), (key, value) => [key, value]));
  note([3, 1, 2].map(fresh).sort((left, right) => fresh(0).list[0] * (left.list[0] - right.list[0])));
  for (const key in { __proto__: fresh(16), [fresh(17).text]: 0 }) note(fresh(18)[key] ?? key);

  async function* stream() {
    await using _ = { [Symbol.asyncDispose]: async () => note(await fresh(19)) };
    yield fresh(20);
    yield { then: (resolve) => resolve(fresh(21)) };
  }
  (async () => {
    for await (const value of stream()) note([fresh(22), await value]);
    note(await Promise.allSettled([fresh(23), Promise.reject(fresh(24))]));
    log.push("the jobs are done");
  })();
}
