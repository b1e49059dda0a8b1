// https://tc39.es/ecma402/#sec-createstringlistfromiterable
function stringListFromIterable(iterable) {
  const list = [];
  if (iterable === undefined) return list;
  for (const item of iterable) {
    if (typeof item !== "string") throw new TypeError(`${$show(item)} is not a string`);
    $append(list, item);
  }
  return list;
}
