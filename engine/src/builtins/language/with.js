// Name lookup in the object of a `with` statement.

// https://tc39.es/ecma262/#sec-object-environment-records-hasbinding-n
function withHasBinding(object, name) {
  if (!(name in object)) return false;
  const unscopables = object[$symbolUnscopables];
  return !($isObject(unscopables) && unscopables[name]);
}
