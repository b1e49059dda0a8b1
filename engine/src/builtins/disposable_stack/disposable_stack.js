// https://tc39.es/proposal-explicit-resource-management/#sec-disposablestack-objects

function disposableStackCreate(prototype, brand) {
  return $createBranded(prototype, brand, { scope: usingScope(), disposed: false });
}

// The slots of a stack that has not been disposed of.
function disposableStackPending(stack, brand, method) {
  const slots = $slotsOf(stack, brand);
  if (slots.disposed) throw new ReferenceError(`Cannot call ${brand}.prototype.${method} on a disposed stack`);
  return slots;
}

function disposableStackPush({ scope }, method, isAsync) {
  scope.last = { value: undefined, method, isAsync, previous: scope.last };
}

function disposableStackHandOver(slots, prototype, brand) {
  const moved = { scope: slots.scope, disposed: false };
  slots.scope = undefined;
  slots.disposed = true;
  return $createBranded(prototype, brand, moved);
}

function disposableStackUse(value) {
  usingAdd(disposableStackPending(this, "DisposableStack", "use").scope, value);
  return value;
}

function disposableStackAdopt(value, onDispose) {
  const slots = disposableStackPending(this, "DisposableStack", "adopt");
  requireCallable(onDispose);
  disposableStackPush(slots, () => onDispose(value), false);
  return value;
}

function disposableStackDefer(onDispose) {
  const slots = disposableStackPending(this, "DisposableStack", "defer");
  requireCallable(onDispose);
  disposableStackPush(slots, onDispose, false);
}

function disposableStackMove() {
  const slots = disposableStackPending(this, "DisposableStack", "move");
  return disposableStackHandOver(slots, DisposableStack.prototype, "DisposableStack");
}

function disposableStackDispose() {
  const slots = $slotsOf(this, "DisposableStack");
  if (slots.disposed) return;
  slots.disposed = true;
  usingDispose(slots.scope);
}

function asyncDisposableStackUse(value) {
  usingAddAsync(disposableStackPending(this, "AsyncDisposableStack", "use").scope, value);
  return value;
}

function asyncDisposableStackAdopt(value, onDispose) {
  const slots = disposableStackPending(this, "AsyncDisposableStack", "adopt");
  requireCallable(onDispose);
  disposableStackPush(slots, () => onDispose(value), true);
  return value;
}

function asyncDisposableStackDefer(onDispose) {
  const slots = disposableStackPending(this, "AsyncDisposableStack", "defer");
  requireCallable(onDispose);
  disposableStackPush(slots, onDispose, true);
}

function asyncDisposableStackMove() {
  const slots = disposableStackPending(this, "AsyncDisposableStack", "move");
  return disposableStackHandOver(slots, AsyncDisposableStack.prototype, "AsyncDisposableStack");
}

async function asyncDisposableStackDispose() {
  const slots = $slotsOf(this, "AsyncDisposableStack");
  if (slots.disposed) return;
  slots.disposed = true;
  const scope = slots.scope;
  for (let pending; (pending = usingDispose(scope)) !== scope; ) {
    try {
      await pending;
    } catch (error) {
      usingFail(scope, error);
    }
  }
}
