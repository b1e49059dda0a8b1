// Drops about 300 MB, and waits for a timer.
// support: heap.js
goIdle(dropRecords(300));
