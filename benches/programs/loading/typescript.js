// Nine megabytes of script, inside a function that is never called.
// module: typescript/lib/typescript.js
print(typeof modules["typescript/lib/typescript.js"]);
