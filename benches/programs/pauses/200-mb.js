// Replaces old objects at random, with about 200 MB live.
// support: heap.js
watchPauses(200);
