setTimeout((...values) => console.log("later", values), 60, 1, 2);
const cleared = setTimeout(() => console.log("never"), 0);
setTimeout(() => {
  console.log("first timer");
  Promise.resolve().then(() => console.log("its job"));
}, 0);
setTimeout(() => console.log("second timer"));
clearTimeout(cleared);
clearTimeout(undefined);
queueMicrotask(() => console.log("microtask"));
Promise.resolve().then(() => console.log("promise job"));
console.log("script");

setTimeout(() => {
  const started = performance.now();
  let rounds = 0;
  const interval = setInterval(() => {
    console.log("round", ++rounds);
    if (rounds < 3) return;
    clearInterval(interval);
    setImmediate(() => console.log("time has passed:", performance.now() - started > 20));
  }, 10);
}, 61);
