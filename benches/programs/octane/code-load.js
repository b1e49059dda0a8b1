// support: octane.js
// script: benchmark-octane/lib/octane/base.js
// script: benchmark-octane/lib/octane/code-load.js
runOctane([1000, 60]);
