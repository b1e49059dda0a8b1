// Formats prices with one NumberFormat.
const COUNT = 100000;

function main() {
  const prices = new Intl.NumberFormat("de-DE", { style: "currency", currency: "EUR" });
  let length = 0;
  let text = "";
  for (let i = 0; i < COUNT; i++) {
    text = prices.format(i * 37.125);
    length += text.length;
  }
  return `${length} ${text}`;
}
print(main());
