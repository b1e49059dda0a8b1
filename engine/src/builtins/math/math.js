// Converts the first `count` of `values`, and calls the native again.
function mathRetryWithNumbers(native, values, count) {
  for (let index = 0; index < count; index++) values[index] = +values[index];
  return $apply(native, this, values);
}

// https://tc39.es/ecma262/#sec-math.sumprecise
function mathSumPrecise(items) {
  const numbers = [];
  for (const item of items) {
    if (typeof item !== "number") throw new TypeError(`${$show(item)} is not a number`);
    $append(numbers, item);
  }
  return $exactSum(numbers);
}
