// The job that a collection asks for.

// https://tc39.es/ecma262/#sec-cleanup-finalization-registry
function cleanUpRegistry(registry) {
  const callback = $call($registryCallback, registry);
  for (let held; (held = $call($takeHeldValue, registry)) !== $hole; ) callback(held);
}
