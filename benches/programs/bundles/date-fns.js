// date-fns formats, parses and adds to dates.
const { addMonths, differenceInDays, format, parse, startOfWeek } = require("date-fns");
const pattern = "EEEE, do MMMM yyyy HH:mm";
const origin = new Date(2020, 0, 15, 12);
const lines = [];
for (let i = 0; i < 2500; i++) {
  const text = format(addMonths(origin, i % 200), pattern);
  lines.push(text + differenceInDays(startOfWeek(parse(text, pattern, origin)), origin));
}
print(digest(lines.join()));
