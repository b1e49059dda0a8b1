// Throwing through frames and a finally block: mostly plain values, sometimes a new Error.
const ROUNDS = 2000000;

let cleanups = 0;

function fail(code, depth) {
  if (depth > 0) return fail(code, depth - 1) + 1;
  throw code % 8 === 0 ? new RangeError("out of range") : code;
}
function guarded(code) {
  try {
    return fail(code, 3);
  } finally {
    cleanups++;
  }
}

function main() {
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    try {
      guarded(i);
    } catch (error) {
      total += error instanceof RangeError ? error.message.length : error & 3;
    }
  }
  return total;
}
print(main() + " " + cleanups);
