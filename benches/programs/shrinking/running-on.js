// Drops about 300 MB, and goes on allocating.
// support: heap.js
runOn(dropRecords(300));
