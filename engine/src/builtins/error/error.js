// https://tc39.es/ecma262/#sec-error.prototype.tostring
function errorToString() {
  if (!$isObject(this)) {
    throw new TypeError(`Method Error.prototype.toString called on incompatible receiver ${$show(this)}`);
  }
  let name = this.name;
  name = name === undefined ? "Error" : $toString(name);
  let message = this.message;
  message = message === undefined ? "" : $toString(message);
  return name === "" || message === "" ? name + message : `${name}: ${message}`;
}

// The last step of the AggregateError constructor, which has made room for `errors`.
function errorAggregate(error, errors) {
  error.errors = [...errors];
  return error;
}
