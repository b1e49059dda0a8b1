// parse5 parses and prints HTML.
const { parse, serialize } = require("parse5");
const part = ({ id, customer, region, items }) => `<div id=o${id} class="${region}"><h2>${customer.name} &amp; co</h2>
  <table>${items.map((item) => `<tr><td>${item.product}<td>${item.cents}`).join("")}</table></div>`;
print(digest(serialize(parse(sampleOrders(1800).map(part).join("\n")))));
