// Nunjucks compiles and renders a template.
const nunjucks = require("nunjucks/browser/nunjucks.js");
const template = `{% for order in orders %}<h2>{{ order.customer.name | title }}</h2>
  {% for item in order.items %}<li>{{ loop.index }} {{ item.product | upper }} {{ item.cents * item.quantity }}{% endfor %}
  {% if not order.paid %}Due{% endif %}{{ order.note | truncate(40) }} {{ order.tags | join(", ") }}{% endfor %}`;
const orders = sampleOrders(2000);
for (let round = 0; round < 4; round++) print(digest(new nunjucks.Environment([]).renderString(template, { orders })));
