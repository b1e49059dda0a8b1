// jsdiff makes a patch between two texts, applies it, and compares their words.
// module: diff/dist/diff.js
const ROUNDS = 4;
const Diff = load("diff/dist/diff.js");

const orders = sampleOrders(300);
const edited = orders
  .filter((order) => order.id % 23 !== 0)
  .map((order) => (order.id % 5 ? order : { ...order, paid: !order.paid, note: order.note.replace("gate", "door") }));
const [before, after] = [orders, edited].map((list) => JSON.stringify(list, null, 2));
const notes = (list) => list.map((order) => order.note).join("\n");

let report;
for (let i = 0; i < ROUNDS; i++) {
  const patch = Diff.createPatch("orders.json", before, after);
  const words = Diff.diffWords(notes(orders), notes(edited));
  report = `${digest(patch)} ${Diff.applyPatch(before, patch) === after} ${words.length}`;
}
print(report);
