// The methods of search.rs, for any object.

function arrayAt(position) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  let index = $toInteger(position);
  if (index < 0) index += length;
  return index >= 0 && index < length ? object[index] : undefined;
}

function arrayIndexOf(wanted, from) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  if (length === 0) return -1;
  for (let index = arrayClampIndex(from, length); index < length; index++) {
    if (!(index in object)) index = $endOfHoles(object, index);
    else if (object[index] === wanted) return index;
  }
  return -1;
}

function arrayLastIndexOf(wanted, from) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  if (length === 0) return -1;
  from = $argumentCount() > 1 ? $toInteger(from) : -1;
  for (let index = from < 0 ? length + from : from < length ? from : length - 1; index >= 0; index--) {
    if (index in object && object[index] === wanted) return index;
  }
  return -1;
}

function arrayIncludes(wanted, from) {
  const object = $toObject(this);
  const length = $toLength(object.length);
  if (length === 0) return false;
  for (let index = arrayClampIndex(from, length); index < length; index++) {
    const value = object[index];
    if (value === wanted || (value !== value && wanted !== wanted)) return true;
    if (value === undefined) index = $endOfHoles(object, index);
  }
  return false;
}
