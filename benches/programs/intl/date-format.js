// Formats times in a zone with one DateTimeFormat.
const COUNT = 100000;

function main() {
  const times = new Intl.DateTimeFormat("en-US", { dateStyle: "long", timeStyle: "long", timeZone: "America/Chicago" });
  let length = 0;
  let text = "";
  for (let i = 0; i < COUNT; i++) {
    text = times.format(1e12 + i * 7654321);
    length += text.length;
  }
  return `${length} ${text}`;
}
print(main());
