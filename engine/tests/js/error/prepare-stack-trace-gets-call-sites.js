const shop = {
  buy() {
    const holder = {};
    Error.captureStackTrace(holder);
    return holder;
  },
};

const holder = shop.buy();
Error.prepareStackTrace = (error, sites) => ({ error, sites, nested: new Error("x").stack });
const { error, sites, nested } = holder.stack;
delete Error.prepareStackTrace;
assert.equal(error, holder);
assert(nested.startsWith("Error: x\n    at "));

const [buy, top] = sites;
assert.deepEqual([buy.getTypeName(), buy.getFunctionName(), buy.getMethodName()], ["Object", "buy", "buy"]);
assert.deepEqual([buy.getLineNumber(), buy.getColumnNumber()], [4, 11]);
assert.equal(String(buy), `Object.buy (${buy.getFileName()}:4:11)`);
assert.deepEqual([buy.isToplevel(), top.isToplevel()], [false, true]);
assert.deepEqual([top.getFunctionName(), top.getFunction()], [null, undefined]);
assert.throws(TypeError, () => buy.getLineNumber.call({}));
