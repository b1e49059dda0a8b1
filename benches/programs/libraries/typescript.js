// TypeScript transpiles the source of RxJS's observables, as one file, to ES5.
// module: typescript/lib/typescript.js
// text: rxjs/src/internal/observable

// Under node it would set up a file system, which the other engines are spared.
delete globalThis.process;
const ts = load("typescript/lib/typescript.js");

const compilerOptions = { target: ts.ScriptTarget.ES5, module: ts.ModuleKind.CommonJS };
print(digest(ts.transpileModule(texts["rxjs/src/internal/observable"], { compilerOptions }).outputText));
