// Replaces old objects at random, with about 500 MB live.
// support: heap.js
watchPauses(500);
