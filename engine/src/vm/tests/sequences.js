// Writes a function for each sequence, from a template for each form, and finds arguments that take it to the last step.
//
// In a template, A, B and C are the inputs in the order of the instruction's operands, and # is the step's number.
// Beside it is a function that is given the value wanted of the step, and those inputs that later steps have already
// settled. It gives all the inputs.

const natives = {
  CallNative: Number, CallNativeMethod: String, CallCall: Function.prototype.call, CallApply: Function.prototype.apply,
  CallNext: (function* () {})().next, CallPush: [].push, CallPop: [].pop, CallCharCodeAt: "".charCodeAt, CallCharAt: "".charAt,
  CallFloor: Math.floor, CallAbs: Math.abs, CallSqrt: Math.sqrt, CallMin: Math.min, CallMax: Math.max, CallImul: Math.imul,
  CallIsArray: Array.isArray,
};
const argumentCounts = { CallPop: 0, CallApply: 2, CallMin: 2, CallMax: 2, CallImul: 2 };
function Callee() { return 1 }
const receivers = { CallPush: () => [1], CallPop: () => [1], CallCall: () => () => 1, CallNext: function* () {} };
const calleeOf = (form) => natives[form] ?? Callee;

// Objects take one of `count` shapes, by the round.
let sequenceRound = 0;
const varied = (count, object = {}) => Object.assign(object, { ["shape" + (sequenceRound % count)]: 0 });
const holding = (count) => (key, want = 1, object) => [Object.assign(varied(count, object), { [key]: want })];
const inheriting = (count) => (key, want = 1, object) => {
  Object.defineProperty(Object.prototype, key, { value: want, writable: true, configurable: true });
  return [typeof object === "string" ? object : varied(count, object)];
};
const storing = (count) => (key, _, object, value = 1) => [...holding(count)(key, 0, object), value];
const indexing = (make) => (key, want = 1, list = make(), index = +key.at(-1)) => ((list[index] = want), [list, index]);
const setting = (make) => (_, __, list = make(), index = 7, value = 1) => [list, index, value];
const passing = (_, want = 1, value = want) => [value];
const doubles = (_, __, a = 1.5, b = 2.5) => [a, b];
const list = () => Array(8).fill(1);

// Tries everyday values for the inputs that are free, until the template gives what is wanted.
const POOL = [1, 0, 2, 3, 4, 5, 6, -1, 9, undefined, "key", {}];
const searching = (code, pool = POOL) => {
  const evaluate = Function("A", "B", `return ${code}`);
  return [code, (_, want, a, b) => {
    const [lefts, rights] = [a === undefined ? pool : [a], b === undefined ? pool : [b]];
    if (want === undefined) return [lefts[0], rights[0]];
    for (let i = 0; i < lefts.length; i++) {
      for (let j = 0; j < rights.length; j++) if (evaluate(lefts[i], rights[j]) === want) return [lefts[i], rights[j]];
    }
    return [lefts[0], rights[0]];
  }];
};

// Forms with a result.
const producers = {
  Move: ["A", passing], ToNumber: ["+A", passing], Concat: ["`a${A}`"], Load: [], GetScoped: ["scoped#"],
  GetOuter0: ["outer0_#"], GetOuter1: ["outer1_#"], GetOuter2: ["outer2_#"], GetOuter: ["outer3_#"], GetGlobal: ["global#"],
  AddDoubles: ["A + B", doubles], SubDoubles: ["A - B", doubles], MulDoubles: ["A * B", doubles],
  AddConst: ["A + 0.5"], SubConst: ["A - 0.5"], MulConst: ["A * 0.5"], DivConst: ["A / 0.5"],
  AddText: ["A + 'b'", () => ["a"]], TypeOf: ["typeof A"],
  AddStrings: ["A + B", () => ["a", "b"]], GetCharacter: ["A[B]", () => ["key", 1]],
  GetOwn: ["A.key#", holding(1)], GetPolymorphic: ["A.key#", holding(2)], GetMegamorphic: ["A.key#", holding(8)],
  GetInherited: ["A.inherited#", (key, want, object) => inheriting(1)(key.replace("key", "inherited"), want, object)],
  GetAccessor: ["A.size", () => [new Set()]], GetByName: ["A[B]", () => [{ key: 1 }, "key"]],
  GetArrayLength: ["A.length", (_, want = 1, array = list().slice(0, want)) => [array]],
  GetTypedLength: ["A.length", (_, want = 1, array = new Uint8Array(want || 1)) => [array]],
  GetKeyed: ["A[B]", indexing(list)], GetIndex: ["A[#]", (key, want, array) => indexing(list)(key, want, array)],
  NewObject: ["({})"], NewArray: ["[]"], NewConstantArray: ["[1, 2, 3, 4, 5]"], NewClosure: ["() => scoped0"],
  ArgumentCount: ["arguments.length"], GetArgument: ["arguments[A]", () => [0]],
  Increment: ["++A", (_, want = 1, value = want - 1) => [value]], Decrement: ["--A", (_, want = 1, value = want + 1) => [value]],
  Not: searching("!A"), Negate: searching("-A"), BitNot: searching("~A"),
  SameConst: searching("A === 'key'"), NotSameConst: searching("A !== 'key'"),
};
const operators = { Add: "+", Sub: "-", Mul: "*", Div: "/", Rem: "%", BitAnd: "&", BitOr: "|", BitXor: "^", Shl: "<<", Shr: ">>", UShr: ">>>" };
const constants = { Add: 1, Sub: 1, Mul: 1, Div: 1, Rem: 8, BitAnd: 7 };
for (const [form, operator] of Object.entries(operators)) {
  producers[form] = searching(`A ${operator} B`);
  producers[`${form}Int`] = searching(`A ${operator} ${constants[form] ?? 0}`);
}

// Forms without one.
const consumers = {
  SetOwn: ["A.key# = B", storing(1)], SetPolymorphic: ["A.key# = B", storing(2)], SetMegamorphic: ["A.key# = B", storing(8)],
  SetNew: ["A.key# = B", (_, __, object = {}, value = 1) => [object, value]],
  SetKeyed: ["A[B] = C", setting(list)], SetByName: ["A[B] = C", () => [{}, "key", 1]], SetScoped: ["scoped# = B"],
  SetOuter0: ["outer0_# = A"], SetOuter1: ["outer1_# = A"], SetOuter: ["outer2_# = A"], SetGlobal: ["global# = A"],
  Require: ["({} = A)", (_, __, object = {}) => [object]],
};
for (const type of ["Int8", "Uint8", "Int16", "Uint16", "Int32", "Uint32", "Float32", "Float64"]) {
  const make = () => new globalThis[`${type}Array`](8);
  [producers[`Get${type}`], consumers[`Set${type}`]] = [["A[B]", indexing(make)], ["A[B] = C", setting(make)]];
}

// Jumps, each with the condition on which it is not taken.
const jumps = {
  JumpIfTruthy: "!A", JumpIfFalsy: "A", JumpIfLooselyNull: "A != null", JumpIfNotLooselyNull: "A == null",
  IfEq: "A != B", IfNotEq: "A == B", IfSame: "A !== B", IfNotSame: "A === B", IfEqInt: "A !== 7", IfNotEqInt: "A === 1",
  IfIdentical: "A !== null", IfNotIdentical: "A === undefined", IfString: "A !== 'other'", IfNotString: "A === 'key'",
};
for (const [name, operator, below] of [["Lt", "<", true], ["LtEq", "<=", true], ["Gt", ">", false], ["GtEq", ">=", false]]) {
  producers[name] = searching(`A ${operator} B`);
  [jumps[`If${name}`], jumps[`IfNot${name}`]] = [`!(A ${operator} B)`, `A ${operator} B`];
  [jumps[`If${name}Int`], jumps[`IfNot${name}Int`]] = [`!(A ${operator} ${below ? -5 : 50})`, `A ${operator} ${below ? 50 : -5}`];
}
for (const type of ["String", "Function", "Object", "Number", "Undefined"]) {
  jumps[`JumpBy${type}`] = `typeof A ${type === "Object" ? "=" : "!"}== '${type.toLowerCase()}'`;
}
[producers.StrictEq, producers.StrictNotEq] = [searching("A === B"), searching("A !== B")];
const conditions = Object.fromEntries(Object.entries(jumps).map(([form, code]) => {
  const search = searching(`!!(${code})`)[1];
  return [form, [code, (key, _, a, b) => search(key, true, a, b)]];
}));
conditions.IfIn = ["A in B", (_, __, index = 1, array = list()) => [index, array]];
conditions.IfInstanceOf = ["A instanceof B", (_, __, object = {}) => [object, Callee]];
conditions.JumpIf = ["typeof A !== 'symbol'"];

const methods = {
  MethodOwn: holding(1), MethodPolymorphic: holding(2), MethodMegamorphic: holding(8),
  MethodInherited: inheriting(1), MethodOfString: (key, want) => inheriting(1)(key, want, "\x01\x01\x01\x01"),
};
const isMethodCall = (form) => /^(Tail)?CallMethod$/.test(form) || (form in natives && form !== "CallNative");
const isPlainCall = (form) => ["Call", "CallNative", "TailCall", "Construct"].includes(form);

// Names each step's inputs and result. An input with a source has the name that it had there.
function nameSteps(listed) {
  const steps = [];
  for (const [form, ...sources] of listed) {
    const index = steps.length;
    const inputs = [0, 1, 2].map((place) => {
      const [kind, back] = sources[place] ?? "No";
      return kind === "R" ? steps[index - back].result : kind === "I" ? steps[index - back].inputs[0] : `in${index}_${place}`;
    });
    steps.push({ form, index, inputs, result: `out${index}` });
  }
  const open = [];
  for (const step of steps) {
    if (step.form in methods) open.push(step);
    if (isMethodCall(step.form) && (step.method = open.pop())) step.method.call = step;
  }
  return steps;
}

// The value of each name in this round, from the last step back to the first.
function settle(steps) {
  const values = { __proto__: null };
  for (const { form, index, inputs, result, call } of steps.toReversed()) {
    const given = inputs.map((name) => values[name]);
    let found;
    if (form in methods) {
      const receiver = given[0] ?? receivers[call?.form]?.();
      found = methods[form](methodKey(form, index), calleeOf(call?.form), receiver);
    } else if (isPlainCall(form)) {
      found = [calleeOf(form), calleeOf(form)];
    } else {
      found = (producers[form] ?? consumers[form] ?? conditions[form])?.[1]?.(`key${index}`, values[result], ...given);
    }
    inputs.forEach((name, place) => name in values || (found && place >= found.length) || (values[name] = found ? found[place] : 1));
  }
  return values;
}
const methodKey = (form, index) => (/Inherited|OfString/.test(form) ? "inherited" : "key") + index;

// An instruction that is in no sequence.
const BARRIER = "barrier = barrier ** barrier";

function writeSteps(steps, values) {
  const closers = [];
  let calls = 0, text = "";
  const open = (opening, closing) => ((text += opening), closers.push(closing));
  const head = ({ form, result }) => (form.startsWith("Tail") ? "return " : `${result} = `);
  for (const { form, index } of steps.filter((step) => isMethodCall(step.form) && !step.method).reverse()) {
    const receiver = { CallPush: "[]", CallCharCodeAt: "'\\x01\\x01\\x01'", CallCharAt: "'key'", CallCall: "Callee" }[form] ?? "Math";
    Object.defineProperty(Object.prototype, `method${form}`, { value: calleeOf(form), configurable: true });
    open(`${head(steps[index])}${receiver}.method${form}(${argumentCounts[form] === 2 ? "1, " : ""}(${BARRIER}, `, "))");
    calls++;
  }
  for (const step of steps) {
    const { form, index, inputs, result, call } = step;
    const next = steps[index + 1]?.form, end = () => (isMethodCall(next) ? "" : calls ? ", " : "; ");
    const fill = (code) => code.replace(/\b[ABC]\b|#/g, (mark) => (mark === "#" ? index : inputs["ABC".indexOf(mark)]));
    if (form in methods) {
      const start = call && !isMethodCall(steps[call.index + 1]?.form) ? head(call) : "";
      const [opening, closing] = isMethodCall(next) ? ["(", ")"] : [argumentCounts[call?.form] === 2 ? "((" : "((", call ? "))" : `${BARRIER}))`];
      open(`${start}${inputs[0]}.${methodKey(form, index)}${opening}`, closing);
      calls++;
    } else if (isMethodCall(form)) {
      // A jump among the arguments would land between the last of them and the call.
      if (closers.at(-1).endsWith(": 0, ")) return undefined;
      text += (index === 0 ? "barrier ** 0" : "") + closers.pop();
      calls--;
      text += end();
    } else if (isPlainCall(form)) {
      text += `${head(step)}${form === "Construct" ? "new " : ""}${inputs[0]}()${end()}`;
    } else if (form in producers) {
      const code = form === "Load" ? JSON.stringify(values[result] ?? (result in values ? undefined : 1)) : fill(producers[form][0]);
      text += (isMethodCall(next) || /crement$/.test(form) ? code : `${result} = ${code}`) + end();
    } else if (form in consumers) {
      text += (form === "SetScoped" && steps.slice(0, index).some((it) => it.form === "NewScope") ? "let " : "") + fill(consumers[form][0]) + end();
    } else if (form in conditions) {
      calls ? open(`${fill(conditions[form][0])} ? (`, `${BARRIER}) : 0, `) : open(`if (${fill(conditions[form][0])}) { `, `; ${BARRIER} }`);
    } else if (form === "NewScope") {
      open("{ ", `; ${BARRIER}; let unused; keep(() => [unused, ${steps.map((it) => `scoped${it.index}`)}]) }`);
    } else if (form === "SetHandlerDepth") {
      open("try { ", `; ${BARRIER} } catch (error) { throw error }`);
    } else if (form === "Return" || form === "ReturnConst") {
      text += form === "Return" ? `return ${inputs[0]};` : "return 1;";
    } else if (form === "Switch") {
      text += `switch (${inputs[0]}) { ${[0, 1, 2, 3, 4, 5].map((n) => `case ${n}: return ${n};`).join(" ")} }`;
    } else if (!/^(Jump|Loop|CoerceThis|EnterConstructor|EnterVariadic)$/.test(form)) {
      return undefined;
    }
  }
  return text + closers.reverse().join("");
}

// A function that takes the values of the outer variables, and gives one that runs the steps.
function compileSteps(steps, names) {
  let body = writeSteps(steps, settle(steps));
  if (body === undefined) return undefined;
  const has = (pattern) => steps.some((step) => pattern.test(step.form));
  const numbered = (prefix) => steps.map(({ index }) => prefix + index).join(", ");
  if (!has(/^(Enter|Coerce)/)) {
    const start = has(/Scoped|Closure/) ? steps.map(({ index, result }) => `scoped${index} = ${result};`).join(" ") : "";
    body = `${start} ${BARRIER}; ${body}`;
  }
  if (has(/^Jump$/)) body = `if (barrier) { ${body} } else { ${BARRIER} }`;
  if (has(/^Loop$/)) body = `for (let rounds = 0; ; ) { if (rounds++) { ${BARRIER}; break } ${body} }`;
  const uses = [has(/CoerceThis/) && "typeof this", has(/Variadic/) && "arguments.length", has(/Scoped|Closure/) && `(() => [${numbered("scoped")}])()`];
  const parameters = [...names, "barrier", ...(has(/Scoped|Closure/) ? [numbered("scoped")] : [])];
  const inner = `(${parameters}) { ${has(/^Tail/) ? "'use strict';" : ""} ${body}; ${BARRIER}; return [${[...names, ...uses.filter(Boolean)]}] }`;
  const nest = (code, depth) => `((${numbered(`outer${depth}_`)}) => (keep(() => [${numbered(`outer${depth}_`)}]), ${code}))(...wanted)`;
  return Function("...wanted", `return ${[0, 1, 2, 3].reduce(nest, has(/EnterConstructor/) ? `function ${inner}` : `({ run${inner} }).run`)}`);
}
function keep() {}

// Runs the steps until their forms have settled and been fused, and then with an odd value for each input in turn.
function exerciseSequence(listed) {
  const steps = nameSteps(listed);
  // `++` changes its input in place.
  for (const step of steps.filter(({ form }) => /crement$/.test(form))) {
    const stale = step.result;
    for (const later of steps.slice(step.index)) later.inputs = later.inputs.map((name) => (name === stale ? step.inputs[0] : name));
    step.result = step.inputs[0];
  }
  const names = [...new Set(steps.flatMap(({ inputs, result }) => [...inputs, result]))];
  const make = compileSteps(steps, names), outcomes = [];
  const show = (value) => (Array.isArray(value) ? Object.values(value).map(show).join() : Object(value) === value ? typeof value : String(value));
  function call(round, oddName, odd) {
    sequenceRound = round;
    const values = settle(steps);
    if (oddName) values[oddName] = odd;
    const wanted = steps.map(({ index, result }) => (globalThis[`global${index}`] = result in values ? values[result] : 1));
    const run = make(...wanted), given = names.map((name) => values[name]);
    try {
      expireCountdown();
      outcomes.push(show(Reflect.apply(run, {}, [...given, 1])));
    } catch (error) {
      outcomes.push(error.message);
    }
  }
  if (make) {
    // A megamorphic site caches a young shape only after several misses, and a collection may just have freed the old ones.
    const rounds = steps.some(({ form }) => form.endsWith("Megamorphic")) ? 160 : 20;
    for (let round = 0; round < rounds; round++) call(round);
    for (const name of Object.keys(settle(steps))) [0x7fffffff, "1"].forEach((odd, round) => call(round, name, odd));
  }
  return outcomes.join("\n");
}
