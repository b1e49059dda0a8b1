// A million frames deep, and none of them on the native stack.
const depth = (n) => (n === 0 ? 0 : 1 + depth(n - 1));

console.log(`Hello from ${depth(1_000_000)} frames down.`);
