// support: octane.js
// script: benchmark-octane/lib/octane/base.js
// script: benchmark-octane/lib/octane/earley-boyer.js
runOctane([90, 6]);
