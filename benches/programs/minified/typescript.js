// Prettier's parser for TypeScript, one megabyte minified, inside a function that is never called.
// module: prettier/plugins/typescript.js
print(typeof modules["prettier/plugins/typescript.js"]);
