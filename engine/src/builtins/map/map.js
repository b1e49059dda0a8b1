// The methods of `Map` that call back.

function mapForEach(callback, receiver) {
  if (!$isCallable(callback)) requireCallable(callback);
  for (const entry of $call($mapEntries, this)) $call(callback, receiver, entry[1], entry[0], this);
}

function mapInsertComputed(key, callback) {
  const value = callback(key);
  $call($mapSet, this, key, value);
  return value;
}

// https://tc39.es/ecma262/#sec-map.groupby
function mapGroupBy(items, callback) {
  if (items === undefined || items === null) throw new TypeError("Map.groupBy called on null or undefined");
  requireCallable(callback);
  const groups = new Map();
  let index = 0;
  for (const value of items) {
    const key = callback(value, index++);
    const group = $call($mapGet, groups, key);
    if (group === undefined) $call($mapSet, groups, key, [value]);
    else $append(group, value);
  }
  return groups;
}
