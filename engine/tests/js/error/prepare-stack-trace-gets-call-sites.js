const shop = {
  buy() {
    const holder = {};
    Error.prepareStackTrace = (error, sites) => ({ error, sites, nested: new Error("x").stack });
    Error.captureStackTrace(holder);
    delete Error.prepareStackTrace;
    return holder;
  },
};

const holder = shop.buy();
const { error, sites, nested } = holder.stack;
assert.equal(error, holder);
assert(nested.startsWith("Error: x\n    at "));

const [buy, top] = sites;
assert.deepEqual([buy.getTypeName(), buy.getFunctionName(), buy.getMethodName()], ["Object", "buy", "buy"]);
assert.deepEqual([buy.getLineNumber(), buy.getColumnNumber()], [5, 11]);
assert.equal(String(buy), `Object.buy (${buy.getFileName()}:5:11)`);
assert.deepEqual([buy.isToplevel(), top.isToplevel()], [false, true]);
assert.deepEqual([top.getFunctionName(), top.getFunction()], [null, undefined]);
assert.throws(TypeError, () => buy.getLineNumber.call({}));
