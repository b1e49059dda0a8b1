// Prettier's parser for Flow, two megabytes minified, inside a function that is never called.
// module: prettier/plugins/flow.js
print(typeof modules["prettier/plugins/flow.js"]);
