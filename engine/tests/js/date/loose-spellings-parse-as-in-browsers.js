const local = (...fields) => new Date(...fields).getTime();
for (const [text, expected] of [
  ["March 9, 2008 5:40 PM", local(2008, 2, 9, 17, 40)],
  ["9-Mar-2008", local(2008, 2, 9)],
  ["Mar 2008", local(2008, 2, 1)],
  ["8/3/99", local(1999, 7, 3)],
  ["2011/08/23 14:05:09.25", local(2011, 7, 23, 14, 5, 9, 250)],
  ["2011-8-3", local(2011, 7, 3)],
  ["Sun, 09 Mar 2008 17:40:12 EST", Date.UTC(2008, 2, 9, 22, 40, 12)],
  ["Sun Mar 09 2008 17:40:12 GMT+0530 (India (Standard) Time)", Date.UTC(2008, 2, 9, 12, 10, 12)],
  ["Sun Mar 09 17:40:12 +0100 2008", Date.UTC(2008, 2, 9, 16, 40, 12)],
  ["2011-08-23 14:05:09-0330", Date.UTC(2011, 7, 23, 17, 35, 9)],
  ["2011-13-01", NaN],
  ["March 9, 2008 at noon", NaN],
  ["March 9, 2008 13:00 PM", NaN],
]) {
  assert.equal(`${text}: ${Date.parse(text)}`, `${text}: ${expected}`);
}
