// fast-xml-parser writes and reads XML.
const { XMLBuilder, XMLParser } = require("fast-xml-parser");
const text = new XMLBuilder({ format: true }).build({ orders: { order: sampleOrders(1200) } });
print(digest(JSON.stringify(new XMLParser().parse(text))));
