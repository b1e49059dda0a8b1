const frame = (error) => error.stack.split("\n")[1].trim();
function site(make) {
  Error.prepareStackTrace = (_, sites) => sites[0];
  const { stack } = make();
  delete Error.prepareStackTrace;
  return stack;
}

assert.equal(frame(new Error()), "at renamed.js:9:20");
const own = site(() => new Error());
assert(own.getFileName().endsWith("a-source-url-names-its-code.js"));
assert.deepEqual([own.getScriptNameOrSourceURL(), own.getEvalOrigin()], ["renamed.js", undefined]);

const named = "\n new Error()\n//# sourceURL=plugin";
for (const evaluate of [(code) => eval(code), eval, eval]) assert.equal(frame(evaluate(named)), "at eval (plugin:2:2)");
const inEval = site(() => eval(named));
assert.deepEqual([inEval.getFileName(), inEval.getScriptNameOrSourceURL(), inEval.getEvalOrigin()], [undefined, "plugin", "plugin"]);

assert.equal(frame(Function("return new Error()\n//# sourceURL=template")()), "at eval (template:3:8)");
assert(/^at eval \(eval at .*-its-code\.js:20:\d+\), <anonymous>:3:8\)$/.test(frame(Function("return new Error()")())));

const nested = eval("(function load() { return eval('new Error()') })()\n//# sourceURL=loader");
assert.equal(frame(nested), "at eval (eval at load (loader), <anonymous>:1:1)");
//# sourceURL=renamed.js
