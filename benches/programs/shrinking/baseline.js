// Has nothing to drop: this is the size that the others should come back to.
// support: heap.js
runOn(dropRecords(0));
