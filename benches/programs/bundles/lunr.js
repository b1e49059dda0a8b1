// Lunr indexes and searches orders.
const lunr = require("lunr");
const index = lunr(function () {
  this.field("note");
  this.field("name");
  for (const { id, note, customer } of sampleOrders(2000)) this.add({ id, note, name: customer.name });
});
for (const query of ["amber", "jun*", "knol~1", "+larch -ember"]) print(index.search(query).length);
