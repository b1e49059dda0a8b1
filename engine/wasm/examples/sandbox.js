// Runs scripts that are not trusted, within limits, and with one function of the host's.
import { Engine, LimitError, ScriptError } from "../index.js";

const engine = await Engine.create({ memoryLimit: 16 << 20, timeLimit: 10_000 });

const prices = new Map([["tea", 3.5], ["cake", 4]]);
engine.setFunction("priceOf", (item) => {
  if (!prices.has(item)) throw new RangeError(`We have no ${item}`);
  return prices.get(item);
});
engine.setGlobal("order", ["tea", "tea", "cake"]);

for (const source of [
  "({ total: order.reduce((sum, item) => sum + priceOf(item), 0) })",
  "priceOf('coffee')",
  "typeof process + ' ' + typeof fetch",
  "for (;;) try { for (;;); } catch {}",
  "Array.from({ length: 100 }, () => new Float64Array(1e6))",
  "order.length",
]) {
  engine.fuel = 1_000_000;
  try {
    console.log(engine.eval(source, { name: "order.js" }));
  } catch (error) {
    if (error instanceof LimitError) console.log(`stopped by the ${error.limit} limit`);
    else if (error instanceof ScriptError) console.log(`threw ${error}`);
    else throw error;
  }
}
