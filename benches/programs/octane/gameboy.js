// support: octane.js
// script: benchmark-octane/lib/octane/base.js
// script: benchmark-octane/lib/octane/gbemu-part1.js
// script: benchmark-octane/lib/octane/gbemu-part2.js
runOctane([3]);
