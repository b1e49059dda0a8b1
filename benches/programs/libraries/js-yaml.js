// js-yaml writes records and reads them back.
// module: js-yaml/dist/js-yaml.cjs.js
const ROUNDS = 2;
const yaml = load("js-yaml/dist/js-yaml.cjs.js");

let orders = sampleOrders(700);
let written;
for (let i = 0; i < ROUNDS; i++) {
  written = yaml.dump(orders);
  orders = yaml.load(written);
}
print(digest(written) + " " + digest(JSON.stringify(orders)));
