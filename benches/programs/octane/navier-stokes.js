// support: octane.js
// script: benchmark-octane/lib/octane/base.js
// script: benchmark-octane/lib/octane/navier-stokes.js

// It checks its result on the fifteenth frame.
runOctane([15]);
