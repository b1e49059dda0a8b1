// Handlebars compiles a template to a function, and renders records with it.
// module: handlebars/dist/handlebars.js
const ROUNDS = 50;
const Handlebars = load("handlebars/dist/handlebars.js");

Handlebars.registerHelper("money", (cents) => (cents / 100).toFixed(2));
Handlebars.registerPartial("item", "<li>{{@index}}. {{product}} at {{money cents}}</li>\n");
const template = `
{{#each orders}}
  {{#with customer}}<h2>{{name}} ({{email}}, {{../region}})</h2>{{/with}}
  {{#each items}}{{> item}}{{/each}}
  {{#if paid}}Paid{{else}}Due{{/if}} <p>{{note}}</p>
{{/each}}`;

const orders = sampleOrders(20);
let html;
for (let i = 0; i < ROUNDS; i++) html = Handlebars.compile(template.repeat(4))({ orders });
print(digest(html));
