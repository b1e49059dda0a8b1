// Calls a number's toLocaleString.
const COUNT = 100000;

function main() {
  let length = 0;
  let text = "";
  for (let i = 0; i < COUNT; i++) {
    text = (i * 37.125).toLocaleString();
    length += text.length;
  }
  return `${length} ${text}`;
}
print(main());
