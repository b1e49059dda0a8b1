// Mustache renders a template.
const mustache = require("mustache");
const template = `{{#orders}}<h2>{{customer.name}}</h2>{{#items}}<li>{{product}} {{quantity}} {{region}}</li>{{/items}}
{{^paid}}Due{{/paid}}<p>{{note}}</p>{{/orders}}`;
const orders = sampleOrders(2000);
let page;
for (let round = 0; round < 10; round++) page = mustache.render(template, { orders });
print(digest(page));
