import * as os from "os";

os.signal(os.SIGUSR1, () => {});
const child = os.exec(["sh", "-c", `while kill -USR1 ${os.getpid()}; do sleep 0.05; done`], { block: false });
print(os.sleep(1e6));
os.kill(child, os.SIGTERM);
os.waitpid(child, 0);

const month = os.setTimeout(() => print("too early"), 30 * 86400e3);
os.setTimeout(() => (os.clearTimeout(month), print("in time")), 20);
