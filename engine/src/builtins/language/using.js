// The resources of a scope with `using` declarations. The compiled code does the awaiting, so that disposal takes
// exactly the specification's turns of the job queue.

function usingScope() {
  return { last: undefined, failed: false, error: undefined, needsAwait: false, hasAwaited: false };
}

// https://tc39.es/proposal-explicit-resource-management/#sec-adddisposableresource
function usingAdd(scope, value) {
  if (value === undefined || value === null) return;
  if (!$isObject(value)) throw new TypeError("An object is expected with `using` declarations");
  const method = value[$symbolDispose];
  if (!$isCallable(method)) throw new TypeError("Symbol(Symbol.dispose) is not a function");
  scope.last = { value, method, isAsync: false, previous: scope.last };
}

function usingAddAsync(scope, value) {
  const method = value === undefined || value === null ? undefined : usingAsyncMethod(value);
  scope.last = { value, method, isAsync: true, previous: scope.last };
}

// https://tc39.es/proposal-explicit-resource-management/#sec-getdisposemethod
function usingAsyncMethod(value) {
  if (!$isObject(value)) throw new TypeError("An object is expected with `using` declarations");
  const method = value[$symbolAsyncDispose];
  if ($isCallable(method)) return method;
  const fallback = method === undefined || method === null ? value[$symbolDispose] : undefined;
  if (!$isCallable(fallback)) throw new TypeError("Symbol(Symbol.asyncDispose) is not a function");
  return async () => {
    $call(fallback, value);
  };
}

function usingFail(scope, error) {
  if (scope.failed) {
    error = new SuppressedError(error, scope.error, "An error was suppressed during disposal");
  }
  scope.error = error;
  scope.failed = true;
}

// Disposes of resources until there is something to await, and returns that. At the end it throws what went wrong, or
// returns the scope.
// https://tc39.es/proposal-explicit-resource-management/#sec-disposeresources
function usingDispose(scope) {
  for (;;) {
    const resource = scope.last;
    if (scope.needsAwait && !scope.hasAwaited && !resource?.isAsync) {
      scope.needsAwait = false;
      return undefined;
    }
    if (resource === undefined) break;
    scope.last = resource.previous;
    if (resource.method === undefined) {
      scope.needsAwait = true;
      continue;
    }
    try {
      const result = $call(resource.method, resource.value);
      if (resource.isAsync) {
        scope.hasAwaited = true;
        return result;
      }
    } catch (error) {
      usingFail(scope, error);
    }
  }
  if (scope.failed) throw scope.error;
  return scope;
}
