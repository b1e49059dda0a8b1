// https://tc39.es/ecma262/#sec-number-constructor-number-value
function numberFromObject(object) {
  return Number($toNumeric(object));
}
