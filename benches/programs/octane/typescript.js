// support: octane.js
// script: benchmark-octane/lib/octane/base.js
// script: benchmark-octane/lib/octane/typescript.js
// script: benchmark-octane/lib/octane/typescript-input.js
// script: benchmark-octane/lib/octane/typescript-compiler.js
runOctane([1]);
