// Large heaps, for the suites that watch the collector. Every engine gets the same records.

// In cairn a record takes about 240 bytes, with its place in the table.
const RECORDS_PER_MEGABYTE = 4300;

function record(id) {
  return { id, name: "record " + id, position: { x: id, y: 0.5 }, scores: [id, 1, 2, 3] };
}

function records(megabytes) {
  const table = [];
  for (let id = 0; id < megabytes * RECORDS_PER_MEGABYTE; id++) table.push(record(id));
  return table;
}

function finish(table) {
  const isWhole = ({ name, position, scores }, id) => name === "record " + id && position.x === id && scores[0] === id;
  if (!table.every(isWhole)) throw new Error("a record is damaged");
  console.log("ok");
}

// Replaces records at random, and prints the longest time between two readings of the clock. It allocates twice
// the live size, so that a collector that lets the heap double must go through all of it.
function watchPauses(megabytes) {
  const RECORDS_PER_READING = 20;
  const table = records(megabytes);
  let seed = 1;
  let longest = 0;
  let last = performance.now();
  for (let replaced = 0; replaced < 2 * table.length; replaced += RECORDS_PER_READING) {
    for (let i = 0; i < RECORDS_PER_READING; i++) {
      seed = (seed * 48271) % 2147483647;
      table[seed % table.length] = record(seed % table.length);
    }
    const now = performance.now();
    longest = Math.max(longest, now - last);
    last = now;
  }
  console.log(`longest gap: ${longest} ms`);
  finish(table);
}

// The benchmark reads the process's size a second after it prints "dropped", so it must outlast that.
const MILLISECONDS_AFTER_DROP = 1300;

// Makes records and drops them, and gives 10 MB of others that stay.
function dropRecords(megabytes) {
  const tables = { kept: records(10), dropped: records(megabytes) };
  tables.dropped = null;
  console.log("dropped");
  return tables.kept;
}

// Goes on making objects that die young.
function runOn(kept) {
  const recent = [];
  for (const end = performance.now() + MILLISECONDS_AFTER_DROP; performance.now() < end; ) {
    for (let id = 0; id < 100; id++) recent[id] = record(id);
  }
  finish(kept);
}

function goIdle(kept) {
  (globalThis.setTimeout ?? os.setTimeout)(() => finish(kept), MILLISECONDS_AFTER_DROP);
}
