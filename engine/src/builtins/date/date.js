// The methods of Date.prototype that work on any object.

// https://tc39.es/ecma262/#sec-date.prototype.tojson
function dateToJson() {
  const date = $toObject(this);
  const time = toPrimitive(date, "number");
  if (typeof time === "number" && time - time !== 0) return null;
  return date.toISOString();
}

// https://tc39.es/ecma262/#sec-date.prototype-%symbol.toprimitive%
function dateToPrimitive(hint) {
  if (!$isObject(this)) throw new TypeError("Date.prototype[Symbol.toPrimitive] called on non-object");
  if (hint !== "number" && hint !== "string" && hint !== "default") throw new TypeError(`Invalid hint: ${$show(hint)}`);
  for (let attempt = 0; attempt < 2; attempt++) {
    const method = (hint === "number") === (attempt === 0) ? this.valueOf : this.toString;
    if (!$isCallable(method)) continue;
    const result = $call(method, this);
    if (!$isObject(result)) return result;
  }
  throw new TypeError("Cannot convert object to primitive value");
}
