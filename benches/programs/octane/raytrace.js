// support: octane.js
// script: benchmark-octane/lib/octane/base.js
// script: benchmark-octane/lib/octane/raytrace.js
runOctane([20]);
