// A made-up script, with a class and a function for each order.
function sampleScript(count) {
  const part = ({ id, region, note, tags, items }) => `
/** The order from ${region}. */
class Order${id} extends Base {
  constructor({ owner, limit = ${items.length} }, ...rest) {
    super(owner, ${JSON.stringify(note)}, ...rest);
    this.items = ${JSON.stringify(items)}.slice(0, limit);
  }
  get total() {
    return this.items.reduce((sum, item) => sum + item.cents * item.quantity, 0) / 100;
  }
}
async function ship_${id}(order, ${tags[0]}) {
  for (let i = 0; i < order.items.length && !/^${tags[1]}-\\d+$/.test(${tags[0]}); i++) {
    if (order.items[i]?.cents > ${id} || typeof ${tags[0]} === "string") await send(\`\${i}: \${order.total}\`);
    else throw new Error("Too cheap: " + i); // Nothing is sent.
  }
}`;
  return sampleOrders(count).map(part).join("\n");
}

// A made-up style sheet, with a rule for each order.
function sampleStyles(count) {
  const rule = ({ id, region, tags, items }) => `
.${region} > .${tags[0]}, #${tags[1]}-${id} a:hover {
  margin: ${items.map((item) => item.quantity + "px").join(" ")};
  color: rgb(${id % 256} 40 90); /* ${region} */
}`;
  return sampleOrders(count).map(rule).join("\n");
}
