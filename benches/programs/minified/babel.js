// Babel, three megabytes minified, inside a function that is never called.
// module: @babel/standalone/babel.min.js
print(typeof modules["@babel/standalone/babel.min.js"]);
