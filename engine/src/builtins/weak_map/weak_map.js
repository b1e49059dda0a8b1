// The part of `getOrInsertComputed` that calls back.

function weakMapInsertComputed(key, callback) {
  const value = callback(key);
  $call($weakMapSet, this, key, value);
  return value;
}
