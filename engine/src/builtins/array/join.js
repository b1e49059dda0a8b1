// Turning an array into text, when that may run a script.

function arrayJoin(separator) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  return arrayJoinElements(object, length, separator === undefined ? "," : $toString(separator), false);
}

function arrayToLocaleString(locales, options) {
  const object = $toObject(this);
  return arrayJoinElements(object, $toLength(object.length), ",", true, locales, options);
}

function arrayJoinElements(object, length, separator, isLocalized, locales, options) {
  if ((length - 1) * separator.length > $longestJoin) throw new RangeError("Invalid string length");
  if (!$enterJoin(object)) return "";
  try {
    let text = "";
    for (let index = 0; index < length; index++) {
      if (index > 0) text += separator;
      const value = object[index];
      if (value === undefined || value === null) continue;
      text += $toString(isLocalized ? value.toLocaleString(locales, options) : value);
    }
    return text;
  } finally {
    $leaveJoin();
  }
}

function arrayToString() {
  const object = $toObject(this);
  const join = object.join;
  return $call($isCallable(join) ? join : $objectToString, object);
}
