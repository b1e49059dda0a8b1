// Moment parses, shifts, compares and formats dates.
// module: moment/moment.js
const ROUNDS = 5000;
const moment = load("moment/moment.js");

const start = moment.utc("2020-01-15T08:30:00Z");
const lines = [];
for (let i = 0; i < ROUNDS; i++) {
  const text = start.clone().add(i * 7, "hours").format("DD/MM/YYYY HH:mm");
  const date = moment.utc(text, "DD/MM/YYYY HH:mm", true);
  const due = date.clone().add(1, "month").endOf("isoWeek");
  lines.push(`${due.format("dddd, MMMM Do YYYY [week] W")} ${due.diff(date, "days")} ${date.from(start)}`);
}
print(digest(lines.join("\n")));
