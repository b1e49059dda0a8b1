import * as std from "std";
import * as os from "os";

const show = (...values) => print(JSON.stringify(values));
show(os.exec(["true"]), os.exec(["sh", "-c", "exit 3"]), os.exec(["sh", "-c", "kill $$"]), os.exec(["./missing"]));
show(os.exec(["any name"], { file: "true" }), os.exec(["true"], { usePath: false }), os.exec(["/bin/sh", "-c", ":"], { usePath: false }));

const [reader, writer] = os.pipe();
const options = { block: false, stdout: writer, cwd: "/", env: { GREETING: "hello" } };
const child = os.exec(["sh", "-c", 'echo "$GREETING $HOME$0"; pwd; exit 2', "a b;c"], options);
os.close(writer);
show(std.fdopen(reader, "r").readAsString());
const [waited, status] = os.waitpid(child, 0);
show(waited === child, status >> 8, os.waitpid(child, os.WNOHANG)[0]);

const [input, feed] = os.pipe();
const cat = os.exec(["cat"], { block: false, stdin: input });
show(os.waitpid(cat, os.WNOHANG)[0], os.kill(cat, os.SIGTERM), os.waitpid(cat, 0)[1] === os.SIGTERM);
os.close(feed);

let pipe = std.popen("echo one; echo two; exit 1", "r");
show(pipe.getline(), pipe.readAsString(), pipe.close());
pipe = std.popen("tr a-z A-Z > upper", "w");
pipe.puts("shout");
show(pipe.close(), std.loadFile("upper"));
