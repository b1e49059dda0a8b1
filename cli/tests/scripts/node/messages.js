function refusal(work) {
  try {
    work();
  } catch (error) {
    console.log(error.name);
  }
}

const { port1, port2 } = new MessageChannel(), inner = new MessageChannel();
refusal(() => port1.postMessage(() => {}));
refusal(() => port1.postMessage(null, [port1]));
refusal(() => structuredClone(inner.port1));

inner.port1.postMessage("sent before its port was");
port1.postMessage({ file: new Blob(["a", Uint8Array.of(98), new Blob(["c"])], { type: "A/B" }) }, [inner.port2]);
port2.onmessage = async ({ data: { file }, ports: [port] }) => {
  console.log(file.type, await file.slice(-2).text(), await file.bytes());
  port.onmessage = ({ data }) => {
    console.log(data);
    port.close();
    port2.close();
  };
};
