// Calls a Date's toLocaleString.
const COUNT = 100000;

function main() {
  let length = 0;
  let text = "";
  for (let i = 0; i < COUNT; i++) {
    text = new Date(i * 12345678).toLocaleString();
    length += text.length;
  }
  return `${length} ${text}`;
}
print(main());
