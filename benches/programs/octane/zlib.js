// support: octane.js
// script: benchmark-octane/lib/octane/base.js
// script: benchmark-octane/lib/octane/zlib.js
// script: benchmark-octane/lib/octane/zlib-data.js

// Its main function takes no count below 60 round trips, so lower that in the source that it evaluates.
zlibEval = function (source) {
  var parts = source.split("{g=60;break}");
  if (parts.length !== 2) throw new Error("cannot find zlib's count of round trips");
  return (0, eval)(parts.join("{g=5;break}"));
};

runOctane([1]);
