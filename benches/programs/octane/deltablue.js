// support: octane.js
// script: benchmark-octane/lib/octane/base.js
// script: benchmark-octane/lib/octane/deltablue.js
runOctane([200]);
