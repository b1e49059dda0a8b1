// Runs random programs, and prints a digest of what each does. Any two engines must print the same.
//
// Usage: ENGINE programs.js FIRST_SEED COUNT. A count of 1 prints the program and its whole log instead.

let state;
function below(limit) {
  state = (state + 0x9e3779b9) | 0;
  let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return ((mixed ^ (mixed >>> 16)) >>> 0) % limit;
}
const pick = (choices) => choices[below(choices.length)];
const word = (words) => pick(words.split(" "));
const several = (most, make, separator = ", ") => Array.from({ length: below(most + 1) }, make).join(separator);

// What may be written at the current point.
let context, names;
function within(changes, make) {
  const outer = context;
  context = { ...outer, depth: outer.depth - 1, ...changes };
  const text = make();
  context = outer;
  return text;
}
const fresh = () => `v${names++}`;
const declaring = (added, make) => within({ variables: [...context.variables, ...added, ...added] }, make);

const variable = () => pick(context.variables);
const number = () => word("0 1 2 3 5 7 31 32 255 (-1) (-0) 0.5 (-2.5) 65536 2147483647 (-2147483648) 4294967295 1e21 NaN");
const literal = () => (below(3) ? number() : word(`"" "a" "7" "x" "é" "ж" true false null undefined`));
const name = () => word("a b c d");
const key = () => pick([() => word("0 1 2 5 40 (-1) (-0) 0.5 4294967295 NaN"), () => word(`"a" "b" "c" "1"`), () => `${expression()} & 7`, () => `${variable()} & 3`])();
const holder = () => word("object object heir list list bytes floats proxy instance");
const target = () => pick([variable, variable, () => `${holder()}.${name()}`, () => `${holder()}[${key()}]`])();
const items = () => several(3, expression) + (below(5) ? "" : word(",...list ,...walk(2)")).replace(/^,/, " ,");
const argumentList = () => items().replace(/^ ,/, "");
const iterable = () => pick([() => `[${argumentList()}]`, () => `walk(${below(4)})`, () => word(`list "aж" set`), generator])();
const generator = () => `(${callable("function*")})(${argumentList()})`;

function pattern(leaf) {
  const element = () => (below(3) ? leaf() : `${leaf()} = ${expression()}`);
  const rest = () => (below(3) ? "" : `...${leaf()}`);
  return below(2) ? `[${element()}, ${word(", ")} ${element()}, ${rest()}]` : `{ ${name()}: ${element()}, 0: ${element()}, ${rest()} }`;
}

function callable(kind) {
  const [first, second] = [fresh(), fresh()];
  const isArrow = kind.endsWith("=>");
  const inner = { labels: [], inLoop: false, yields: kind.includes("*"), awaits: kind.includes("async") };
  return within({ ...inner, hasArguments: !isArrow || context.hasArguments }, () => {
    const initial = () => within({ yields: false, awaits: false, variables: [...context.variables, first] }, expression);
    const last = pick([() => second, () => second, () => `...${second}`, () => `${second} = ${initial()}`])();
    const head = isArrow ? `${kind.slice(0, -2)}(${first}, ${last}) =>` : `${kind}(${first}, ${last})`;
    return declaring([first, second], () => `${head} { tick(); ${statements()} return ${expression()}; }`);
  });
}

// One side of a `+` is always short, so that no string grows exponentially.
const expressions = [
  () => `${expression()} ${word("- * / % & | ^ << >> >>> < <= > >= == != === !==")} ${expression()}`,
  () => `${variable()} ${word("+ - * / % & | ^ << >> >>> < <= > >= == != === !==")} ${literal()}`,
  () => `${expression()} + ${word("+ - ~")}${expression()}`,
  () => `${literal()} + ${expression()}`,
  () => `${expression()} ${word("&& || ?? ,")} ${expression()}`,
  () => `${expression()} ? ${expression()} : ${expression()}`,
  () => `${word("- + ~ ! typeof void")} ${expression()}`,
  () => `typeof ${variable()} ${word("== !==")} ${word(`"number" "string" "object" "undefined" "function"`)}`,
  () => `${target()} = ${expression()}`,
  () => `${target()} ${word("-= *= |= >>>= &&= ||= ??= +=-")} ${expression()}`,
  () => (below(2) ? `${target()}${word("++ --")}` : `${word("++ --")}${target()}`),
  () => `${pattern(target)} = ${iterable()}`,
  target,
  () => `${expression()}?.${name()}${word(" ?.b ?.[0] ?.length")}`,
  () => `delete ${holder()}[${key()}]`,
  () => `(${key()}) in ${holder()}`,
  () => `${expression()} instanceof ${word("Base Array Object")}`,
  () => `\`<\${${expression()}}>\``,
  () => `[${argumentList()}]`,
  () => `{ ${name()}: ${expression()}, [${key()}]: ${expression()}, ...${holder()} }`,
  () => `{ ${callable(word("valueOf toString"))} }`,
  () => `note(${expression()})`,
  () => `${pick(context.functions)}${word(" ?. .call .bind(1,2)")}(${argumentList()})`,
  () => `new ${pick(context.functions)}(${argumentList()})`,
  () => `(${callable(word("function =>"))})(${argumentList()})`,
  () => `(${callable(word("async=> async~function").replace("~", " "))})(${argumentList()}).then(note, note)`,
  () => `() => ${variable()}`,
  () => `Math.${word("floor abs min max imul round trunc sign clz32 fround")}(${expression()}, ${expression()})`,
  () => `"abcж".${word("charAt charCodeAt at slice substring indexOf")}(${expression()})`,
  () => `list.${word("push pop shift unshift indexOf includes at slice reverse")}(${expression()})`,
  () => `list.${word("splice copyWithin fill lastIndexOf")}(${number()}, ${expression()})`,
  () => `list.${word("map filter some find forEach reduce flatMap")}(${callable("=>")}, 0)`,
  () => `set.${word("add has delete")}(${expression()})`,
  () => `instance.method(${expression()})`,
  () => `new (class extends Base { #own = ${within({ yields: false, awaits: false, hasArguments: false }, expression)};
    method(value) { return super.method(this.#own ??= value); } })().method(${expression()})`,
  () => `eval("${variable()}${word("++ |1 =5")}")`,
  () => (context.hasArguments ? `arguments${word(".length [0] [1] [2] [0]++ [1]=4")}` : variable()),
  () => (context.yields ? (below(4) ? `yield ${expression()}` : `yield* ${iterable()}`) : variable()),
  () => (context.awaits ? `await ${expression()}` : variable()),
];

function expression() {
  if (context.depth <= 0 || below(3) === 0) return below(3) ? variable() : literal();
  return within({}, () => `(${pick(expressions)()})`);
}

function loop(head, added = []) {
  const label = fresh();
  const body = within({ inLoop: true, labels: [...context.labels, label] }, () => declaring(added, statements));
  return `${label}: ${head} { tick(); ${body} }`;
}

const block = () => `{ ${statements()} }`;
const guarded = (text) => `try { ${text} } catch (error) { note(error); }`;
const forms = [
  () => `note(${expression()});`,
  () => `note(${variable()});`,
  () => `${expression()};`,
  () => `${target()} = ${expression()};`,
  () => guarded(`${expression()};`),
  (own = fresh()) => `{ ${word("let let var const")} ${own} = ${expression()}; ${declaring([own], statements)} }`,
  (own = fresh()) => declaring([own], () => `{ ${guarded(statements())} ${word("let var")} ${own}; ${statements()} }`),
  (own = []) => `{ let ${pattern(() => own[own.push(fresh()) - 1])} = ${iterable()}; ${declaring(own, statements)} }`,
  () => `if (${expression()}) ${block()} else ${block()}`,
  (own = fresh()) => loop(`for (${word("let var")} ${own} = 0; ${own} < ${below(9)}; ${own}++)`, [own]),
  (own = fresh()) => loop(`for (let ${own} = ${below(9)}; ${own}-- > 0; later.push(() => ${own}))`, [own]),
  (own = fresh()) => loop(`for ${context.awaits && below(2) ? "await" : ""} (let ${own} of ${iterable()})`, [own]),
  (own = fresh()) => loop(`for (let ${own} in { __proto__: { d: 0, a: 0 }, ...${holder()} })`, [own]),
  () => loop(`while (${expression()} && ticks % 7)`),
  () => `switch (${expression()}) { ${several(5, () => `case ${below(5) ? below(6) : expression()}: ${block()} ${word(" break;")}`, " ")}
    default: ${block()} case ${literal()}: ${block()} }`,
  () => `try ${block()} finally ${block()}`,
  (own = fresh()) => `try ${block()} catch (${own}) { ${own} = note(${own}); ${declaring([own], statements)} } finally ${block()}`,
  () => `if (${expression()}) ${word("return throw")} ${expression()};`,
  () => (context.inLoop ? `if (${expression()}) ${word("break continue")} ${pick(["", ...context.labels])};` : ""),
  (own = fresh()) => `{ ${callable(`function ${own}`)} ${within({ functions: [...context.functions, own, own] }, statements)} }`,
  () => `Object.setPrototypeOf(heir, ${word("object instance proxy list null")});`,
  () => guarded(`Object.defineProperty(${word("object heir instance")}, ${key()}, { configurable: true,
    ${word("value:3 value:4,writable:true get(){return(note(1))},set(value){note(value)}")} });`),
  () => (below(4) ? `list.length = ${below(9)};` : `Object.${word("freeze seal preventExtensions")}(${word("object heir instance")});`),
];

const statements = () => (context.depth <= 0 ? `note(${variable()});` : several(4, () => within({}, pick(forms)), "\n"));

function program(seed) {
  [state, names] = [Math.imul(seed, 0x2545f491), 0];
  context = { depth: 6 + below(4), variables: ["p", "q", "r", "s"], functions: ["Base", "note"], labels: [] };
  const parts = Array.from({ length: 5 }, () => guarded(statements()));
  return `${word(` "use~strict";`).replace("~", " ")}
    const object = { a: 1, b: 2.5 }, heir = { __proto__: object, c: "c" }, list = [1, 2, , 4], set = new Set([1, "a"]);
    const bytes = new Int8Array(4), floats = new Float32Array(6), instance = new Base(3);
    const proxy = new Proxy({ a: 7 }, { get: (target, key) => (typeof key === "string" && note(key), target[key]) });
    let p = 1, q = 2.5;
    function main(r, s) { ${parts.join("\n")} note([p, q, r, s]); }
    for (let round = 0; round < 4; round++) main(round, [0, "s", -1.5, object][round]);
    note([object, heir, list, [...set], bytes, floats, instance]);`;
}

// Error messages and the text of functions differ between engines, and that of a nested array can be huge.
Error.prototype.toString = function () { return this.name; };
Function.prototype.toString = () => "function";
Array.prototype.toString = function () { return `${this.length}`; };

function show(value, depth = 2) {
  if (Object(value) !== value) return Object.is(value, -0) ? "-0" : `${typeof value} ${value}`;
  if (value instanceof Error) return value.name;
  if (typeof value === "function" || depth === 0) return typeof value;
  const own = (key) => `${key}: ${show(Object.getOwnPropertyDescriptor(value, key).value, depth - 1)}`;
  return `{ ${Object.keys(value).map(own).join(", ")} }`;
}

async function run(source) {
  const [log, later] = [[], []];
  const scope = {
    later,
    note: (value) => (log.push(show(value)), value instanceof Error ? value.name : value),
    *walk(count) {
      try {
        while (count > 0) yield count--;
      } finally {
        log.push(`closed at ${count}`);
      }
    },
    Base: function Base(a) {
      if (new.target) this.a = a;
    },
  };
  scope.Base.prototype.method = function (value) { return (this.b = value); };
  const ticking = `let ticks = 0; const tick = () => { if (++ticks > 600) throw "tired"; };`;
  try {
    Function(...Object.keys(scope), `${ticking} (() => { ${source} })()`)(...Object.values(scope));
  } catch (error) {
    log.push(`threw ${show(error)}`);
  }
  await new Promise((resolve) => setTimeout(resolve));
  return [...log, ...later.map((read) => show(read()))];
}

(async () => {
  const [first, count] = (globalThis.scriptArgs ?? process.argv).slice(-2).map(Number);
  for (let seed = first; seed < first + count; seed++) {
    const source = program(seed);
    const log = await run(source);
    const text = log.join("\n");
    let digest = 0;
    for (let index = 0; index < text.length; index++) digest = (Math.imul(digest, 31) + text.charCodeAt(index)) | 0;
    console.log(count === 1 ? `${source}\n${text}` : `${seed} ${log.length} ${digest} ${/^threw.*/m.exec(text) ?? ""}`);
  }
})();
