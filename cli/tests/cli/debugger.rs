//! `--debug`, on a terminal.

use crate::Folder;
use crate::terminal::Terminal;

const PROMPT: &str = "(debug) ";

const SHOP: &str = "\
const rate = 2;
function total(prices) {
  let sum = 0;
  for (const price of prices) {
    // A line without a statement.
    sum += cost(price);
  }
  return sum;
}
function cost(price) {
  const taxed = price * rate;
  return taxed;
}
print(total([1, 10]));
";

/// Gives what it shows at its first stop too.
fn start(folder: &Folder, file: &str) -> (Terminal, String) {
    let mut command = folder.command(&["--debug", file]);
    command.env("NO_COLOR", "1");
    let mut terminal = Terminal::start(command);
    let first = terminal.until("\x1b[?2004h");
    terminal.expect(PROMPT);
    (terminal, first)
}

/// Each answer is what the command's output starts with.
#[track_caller]
fn converse(terminal: &mut Terminal, exchanges: &[(&str, &str)]) {
    for (command, expected) in exchanges {
        let answer = terminal.answer(command, PROMPT);
        assert!(answer.starts_with(expected), "{command:?} gave {answer:?}, not {expected:?}");
    }
}

#[test]
fn it_stops_first_and_steps() {
    let folder = Folder::with(&[("shop.js", SHOP)]);
    let (mut terminal, first) = start(&folder, "shop.js");
    assert_eq!(
        first,
        "Stopped at shop.js:1:1\n> 1 | const rate = 2;\n  2 | function total(prices) {\n  3 |   let sum = 0;\n"
    );
    converse(
        &mut terminal,
        &[
            ("locals", "rate = <uninitialized>\n"),
            ("next", "Stopped at shop.js:14:1\n"),
            ("step", "Stopped at total (shop.js:3:3)\n"),
            ("locals", "prices = [ 1, 10 ]\nsum = <uninitialized>\n"),
            ("next", "Stopped at total (shop.js:4:3)\n"),
            ("", "Stopped at total (shop.js:4:14)\n"),
            ("", "Stopped at total (shop.js:6:5)\n"),
            ("next", "Stopped at total (shop.js:4:14)\n"),
            ("next", "Stopped at total (shop.js:6:5)\n"),
            ("step", "Stopped at cost (shop.js:11:3)\n"),
            ("finish", "Stopped at total (shop.js:6:12)\n"),
            ("next", "Stopped at total (shop.js:4:14)\n"),
            ("next", "Stopped at total (shop.js:8:3)\n"),
        ],
    );
    assert_eq!(terminal.press("continue\r").expect("22\n").status(), Some(0));
}

#[test]
fn breakpoints_frames_and_variables() {
    let folder = Folder::with(&[("shop.js", SHOP)]);
    let mut terminal = start(&folder, "shop.js").0;
    converse(
        &mut terminal,
        &[
            ("break shop.js:12", "Breakpoint 1 at shop.js:12\n"),
            ("break 5", "Breakpoint 2 at shop.js:6\n"),
            ("break 99", "There is no statement from line 99 on\n"),
            ("break here", "Expected FILE:LINE or LINE\n"),
            ("continue", "Breakpoint 2 at total (shop.js:6:5)\n"),
            ("delete 2", ""),
            ("c", "Breakpoint 1 at cost (shop.js:12:3)\n"),
            ("c", "Breakpoint 1 at cost (shop.js:12:3)\n"),
            ("bt", "> #0 cost (shop.js:12:3)\n  #1 total (shop.js:6:12)\n  #2 shop.js:14:7\n"),
            ("locals", "price = 10\ntaxed = 20\n"),
            ("print sum", "Uncaught ReferenceError: sum is not defined\n"),
            ("up", "#1 total (shop.js:6:12)\n"),
            ("locals", "price = 10\nprices = [ 1, 10 ]\nsum = 2\n"),
            (
                "print { twice: prices.map(cost), count: arguments.length }",
                "{ twice: [ 2, 20 ], count: 1 }\n",
            ),
            ("print prices.push(100)", "3\n"),
            ("down", "#0 cost"),
            ("down", "This is the innermost call\n"),
            ("delete", ""),
        ],
    );
    assert_eq!(terminal.press("c\r").expect("222\n").status(), Some(0));
}

#[test]
fn closures_classes_modules_and_awaits() {
    let folder = Folder::with(&[
        (
            "lib/box.js",
            "const unused = 'kept';\nexport class Box {\n  #secret = 7;\n  open(key) {\n    debugger;\n    return key;\n  }\n}",
        ),
        (
            "main.mjs",
            "import { Box } from './lib/box.js';
async function main() {
  const got = new Box().open(1);
  await new Promise(done => setTimeout(() => { new URL('a:b'); done() }, 1));
  print('got', got);
}
setTimeout(main);",
        ),
    ]);
    let (mut terminal, first) = start(&folder, "main.mjs");
    assert!(first.starts_with("Stopped at lib/box.js:1:1\n"), "{first}");
    converse(
        &mut terminal,
        &[
            ("c", "Debugger statement at open (lib/box.js:5:5)\n"),
            ("locals", "this = Box {}\nkey = 1\n"),
            ("closure", "Box = [class Box]\nunused = 'kept'\n"),
            ("p key = this.#secret", "7\n"),
            ("finish", "Stopped at main (main.mjs:3:"),
            ("p Box.name", "'Box'\n"),
            ("next", "Stopped at main (main.mjs:4:3)\n"),
            ("next", "Stopped at main (main.mjs:5:3)\n"),
        ],
    );
    terminal.press("c\r").expect("got 7\n");
}

#[test]
fn it_stops_on_an_error_that_nothing_catches() {
    for call in [
        "fail(2)",
        "(async () => { await 0; for (const n of [2]) fail(n) })()",
        "await 0; fail(2)",
        "await Promise.all([Promise.resolve(2).then(fail)])",
    ] {
        let code = format!(
            "function fail(n) {{\n  return n.x.y;\n}}\ntry {{ fail(1) }} catch {{}}\n{call}"
        );
        let folder = Folder::with(&[("a.js", &code)]);
        let mut terminal = start(&folder, "a.js").0;
        let answer = terminal.answer("c", PROMPT);
        assert!(
            answer.contains("TypeError") && answer.contains("uncaught error at fail (a.js:2:"),
            "{answer}"
        );
        converse(&mut terminal, &[("locals", "n = 2\n")]);
        assert_eq!(terminal.press("c\r").status(), Some(1));
    }
}

#[test]
fn ctrl_c_stops_the_program_or_an_evaluation() {
    let folder = Folder::with(&[(
        "a.js",
        "console.log(6 * 7);\nlet isOn = true;\nwhile (isOn) {\n  Math.random();\n}\nprint('out')",
    )]);
    let mut terminal = start(&folder, "a.js").0;
    converse(&mut terminal, &[("n", "42\n"), ("n", "Stopped at a.js:3:1")]);
    terminal
        .press("c\r")
        .expect("\x1b[?2004l\n")
        .press("\x03")
        .expect("Stopped at a.js:")
        .expect(PROMPT);
    terminal.press("p console.log(111 * 5); for (;;);\r").expect("555").press("\x03");
    terminal.expect("Interrupted").expect(PROMPT);
    converse(&mut terminal, &[("p isOn = false", "false\n")]);
    assert_eq!(terminal.press("c\r").expect("out\n").status(), Some(0));
}

#[test]
fn commands_can_be_piped() {
    let outcome = Folder::with(&[("shop.js", SHOP)])
        .feed(&["--debug", "shop.js"], "b 8\r\nc\r\np sum * 2\r\n");
    assert!(outcome.output.ends_with("\n44\n") && outcome.status == Some(0), "{outcome:?}");
}

#[test]
fn finish_and_bt_follow_awaits() {
    let code = "async function inner() {
  await new Promise((done) => setTimeout(done, 1));
  debugger;
  return 1;
}
async function outer() {
  const got = await inner();
  got.x.y;
}
async function main() { await outer(); }
main();";
    let folder = Folder::with(&[("a.js", code)]);
    let mut terminal = start(&folder, "a.js").0;
    converse(
        &mut terminal,
        &[
            ("c", "Debugger statement at inner (a.js:3:3)\n"),
            (
                "bt",
                "> #0 inner (a.js:3:3)\n  #1 async outer (a.js:7:15)\n  #2 async main (a.js:10:25)\n",
            ),
            ("up", "#1 async outer (a.js:7:15)\n  5 | }\n"),
            ("locals", "This call is waiting"),
            ("down", "#0 inner"),
            ("finish", "Stopped at outer (a.js:8:3)\n"),
            ("c", "Unhandled promise rejection: TypeError"),
            ("bt", "> #0 outer (a.js:8:9)\n  #1 async main (a.js:10:25)\n"),
        ],
    );
}

#[test]
fn the_first_stop_is_in_no_package() {
    let folder = Folder::with(&[
        ("main.mjs", "import one from 'one';\nprint(one);"),
        ("node_modules/one/index.js", "module.exports = eval('1');"),
        ("node_modules/one/bin.js", "print(require('./index.js'));"),
    ]);
    assert!(start(&folder, "main.mjs").1.starts_with("Stopped at main.mjs:2:1\n"));
    assert!(
        start(&folder, "node_modules/one/bin.js")
            .1
            .starts_with("Stopped at node_modules/one/bin.js:1:1")
    );
}

#[test]
fn breakpoints_have_conditions_and_are_reached_once_on_a_line() {
    let code = "let sum = 0;\nfor (let n = 0; n < 9; n++) sum += n;\nfor (const n of [1, 2]) {\n  sum++; sum++;\n}\nprint(sum);";
    let folder = Folder::with(&[("a.js", code)]);
    let mut terminal = start(&folder, "a.js").0;
    converse(
        &mut terminal,
        &[
            ("b 2 if n ==", "The condition is not an expression\n"),
            ("b 2 if n == 4 && sum == 6", "Breakpoint 1 at a.js:2 if n == 4 && sum == 6\n"),
            ("b a.js:4", "Breakpoint 2 at a.js:4\n"),
            ("b", "1 a.js:2 if n == 4 && sum == 6\n2 a.js:4\n"),
            ("c", "Breakpoint 1 at a.js:2:"),
            ("p [n, sum]", "[ 4, 6 ]\n"),
            ("d 1", ""),
            ("c", "Breakpoint 2 at a.js:4:3\n"),
            ("c", "Breakpoint 2 at a.js:4:3\n"),
        ],
    );
    assert_eq!(terminal.press("c\r").expect("40\n").status(), Some(0));
}

#[test]
fn source_maps_are_followed() {
    let source = "type Price = number;\n\nfunction twice(n: Price) {\n  // Doubles it.\n  return n * 2;\n}\nprint(twice(4));\n";
    let map = r#"{"version":3,"sources":["../src/a.ts"],"names":[],"mappings":"AAEA,oBAEE,gBAEF"}"#;
    let built =
        "function twice(n) { return n * 2; } print(twice(4));\n//# sourceMappingURL=a.js.map";
    let folder = Folder::with(&[("src/a.ts", source), ("out/a.js.map", map), ("out/a.js", built)]);
    let (mut terminal, first) = start(&folder, "out/a.js");
    assert!(first.starts_with("Stopped at src/a.ts:7:1\n  5 |   return n * 2;\n"), "{first}");
    converse(
        &mut terminal,
        &[
            ("b 4", "Breakpoint 1 at src/a.ts:5\n"),
            ("b a.ts:8", "There is no statement from line 8 on\n"),
            ("c", "Breakpoint 1 at twice (src/a.ts:5:3)\n  3 | function twice(n: Price) {\n"),
            ("bt", "> #0 twice (src/a.ts:5:3)\n  #1 src/a.ts:7:1\n"),
        ],
    );
}

#[test]
fn tab_completes_commands_files_and_names() {
    let folder = Folder::with(&[("shop.js", SHOP)]);
    converse(
        &mut start(&folder, "shop.js").0,
        &[
            ("br\t sh\t6", "Breakpoint 1 at shop.js:6\n"),
            ("cont\t", "Breakpoint 1 at total"),
            ("p prices.len\t + ra\t", "4\n"),
            ("b 8 if ra\t > 1", "Breakpoint 2 at shop.js:8 if rate > 1\n"),
        ],
    );
}
