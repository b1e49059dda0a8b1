// markdown-it renders a document.
const markdown = require("markdown-it")({ typographer: true });
const section = ({ id, customer, note, items }) => `## Order ${id}

**${customer.name}** wrote "${note}" -- see [the *order*](/orders/${id}).

${items.map((item) => `- \`${item.product}\`, ${item.quantity} of them`).join("\n")}
`;
print(digest(markdown.render(sampleOrders(2000).map(section).join("\n"))));
