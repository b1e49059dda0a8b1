// The parts of the module system that call scripts. A `module` or `script` here is a record that no script may see.

// Runs the bodies of the task that the caller has begun.
function moduleRunBodies() {
  for (let body = $nextModuleBody(); body !== undefined; body = $nextModuleBody()) {
    try {
      $moduleBodyReturned(body());
    } catch (error) {
      $moduleBodyThrew(error);
    }
  }
}

// https://tc39.es/ecma262/#sec-moduleevaluation
function moduleEvaluate(module) {
  const promise = $beginModuleEvaluation(module);
  moduleRunBodies();
  return promise;
}

// The same, for a module that cannot be linked until the host has fulfilled the promises in `waits`.
async function moduleEvaluateLater(module, waits) {
  for (; waits !== null; waits = $linkModule(module)) {
    for (let index = 0; index < waits.length; index++) await waits[index];
  }
  await moduleEvaluate(module);
}

// Runs the modules that were waiting for `module`.
function moduleRelease(module) {
  $beginModuleRelease(module);
  moduleRunBodies();
}

// https://tc39.es/ecma262/#sec-evaluate-import-call
function moduleImport(specifier, options, script) {
  const promise = $newPromise();
  const reject = (error) => $rejectPromise(promise, error);
  try {
    const text = $toString(specifier);
    const type = moduleImportType(options);
    const load = () => {
      try {
        const module = $loadModule(script, text, type);
        if ($isObject(module)) return $performThen(module, load, reject);
        const waits = $linkModule(module);
        const evaluation = waits === null ? moduleEvaluate(module) : moduleEvaluateLater(module, waits);
        $performThen(evaluation, () => $resolvePromise(promise, $moduleNamespace(module)), reject);
      } catch (error) {
        reject(error);
      }
    };
    $performThen($promiseResolve(undefined), load, undefined);
  } catch (error) {
    reject(error);
  }
  return promise;
}

// Checks the options of `import()`, and gives their `type` attribute.
function moduleImportType(options) {
  if (options === undefined) return undefined;
  if (!$isObject(options)) throw new TypeError("The second argument of import() must be an object");
  const attributes = options.with;
  if (attributes === undefined) return undefined;
  if (!$isObject(attributes)) throw new TypeError("The 'with' option must be an object");
  const keys = $ownKeys(attributes);
  let type, unsupported, allStrings = true;
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index];
    if (typeof key === "symbol" || !$isEnumerable(attributes, key)) continue;
    const value = attributes[key];
    if (typeof value !== "string") allStrings = false;
    if (key === "type") type = value;
    else unsupported ??= key;
  }
  if (!allStrings) throw new TypeError("Import attribute values must be strings");
  if (unsupported !== undefined) throw new TypeError(`The import attribute "${unsupported}" is not supported`);
  return type;
}
