// One step of an array iterator, when reading the length or the element may run a script.

function arrayIteratorNext(object, index, withKey, withValue) {
  if (index >= $toLength(object.length)) {
    $moveArrayIterator(this, undefined);
    return { value: undefined, done: true };
  }
  $moveArrayIterator(this, index + 1);
  const value = withValue ? object[index] : index;
  return { value: withKey && withValue ? [index, value] : value, done: false };
}
