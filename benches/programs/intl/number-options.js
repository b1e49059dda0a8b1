// Calls a number's toLocaleString with options, which are read each time.
const COUNT = 100000;

function main() {
  let length = 0;
  let text = "";
  for (let i = 0; i < COUNT; i++) {
    text = (i * 37.125).toLocaleString("en-US", { style: "currency", currency: "USD" });
    length += text.length;
  }
  return `${length} ${text}`;
}
print(main());
