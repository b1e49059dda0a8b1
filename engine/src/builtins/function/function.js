// Calls whose arguments come from an array-like object that may have getters.

function functionApply(callee, receiver, arrayLike) {
  return $apply(callee, receiver, listFromArrayLike(arrayLike));
}

function functionConstruct(callee, newTarget, arrayLike) {
  return $construct(callee, newTarget, listFromArrayLike(arrayLike));
}
