function sites() {
  const holder = {};
  Error.prepareStackTrace = (_, sites) => sites;
  Error.captureStackTrace(holder, sites);
  const { stack } = holder;
  delete Error.prepareStackTrace;
  return stack;
}
const names = (site) => [site.getTypeName(), site.getFunctionName(), site.getMethodName()];
const start = (site) => [site.getEnclosingLineNumber(), site.getEnclosingColumnNumber()];

class Shop {
  field = sites()[0];
  static shared = sites()[0];
  constructor() { this.made = sites()[0] }
  open() { return sites()[0] }
}
const shop = new Shop();
assert.deepEqual([names(shop.made), start(shop.made)], [[null, "Shop", null], [15, 3]]);
assert.deepEqual([names(shop.open()), start(shop.open())], [["Shop", "open", "open"], [16, 3]]);
assert.deepEqual([start(shop.field), start(Shop.shared)], [[13, 3], [14, 3]]);
assert.deepEqual([shop.made.isConstructor(), shop.made.isToplevel()], [true, false]);

let builtin;
new Promise(() => builtin = sites()[1]);
assert.deepEqual([...names(builtin), builtin.isToplevel(), builtin.getScriptHash()], [null, "Promise", null, true, ""]);

const boxed = function () { return sites()[0] }.call(5).getThis();
assert(boxed instanceof Number && boxed == 5);

const dynamic = Function("sites", "return sites()[0]")(sites);
assert.deepEqual([dynamic.getFunctionName(), dynamic.getPosition(), start(dynamic)], ["eval", 37, [1, 2]]);
assert.equal(eval("sites()[0]").getScriptHash(), "80ae7f966d2d6e5ea4e444f3e44178527dd128a3e5fb90d7877108ec9956b57a");
assert.equal(Object.getOwnPropertyDescriptor(Object.getPrototypeOf(dynamic), "getThis").writable, false);
