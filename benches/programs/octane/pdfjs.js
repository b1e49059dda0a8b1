// support: octane.js
// script: benchmark-octane/lib/octane/base.js
// script: benchmark-octane/lib/octane/pdfjs.js
runOctane([4]);
