// LiquidJS renders a template. This is its ES5 build, since QuickJS cannot compile the modern one.
// module: liquidjs/dist/liquid.browser.umd.js
const ORDERS = 2000;
const { Liquid } = load("liquidjs/dist/liquid.browser.umd.js");

const template = `
{% for order in orders %}
  <h2 class="{% cycle 'odd', 'even' %}">{{ order.customer.name | capitalize }}</h2>
  {% assign total = 0 %}
  {% for item in order.items %}
    {% assign total = item.cents | times: item.quantity | plus: total %}
    <li>{{ forloop.index }}. {{ item.product | upcase | replace: "-", " " }}</li>
  {% endfor %}
  {% if order.paid and total > 20000 %}Large{% elsif order.paid %}Paid{% else %}Due{% endif %}
  <p>{{ order.note | escape | truncate: 40 }} {{ order.tags | join: ", " }} {{ total }}</p>
{% endfor %}`;

const liquid = new Liquid({ locale: "en-US" });
print(digest(liquid.parseAndRenderSync(template, { orders: sampleOrders(ORDERS) })));
