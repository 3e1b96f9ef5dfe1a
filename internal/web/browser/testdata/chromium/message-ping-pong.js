// Both ports send, and a closed one does not.
const { port1, port2 } = new MessageChannel();
for (const [name, port] of Object.entries({ port1, port2 })) {
  port.onmessage = ({ data }) => {
    console.log(name, data);
    if (data === 4) port.close();
    port.postMessage(data + 1);
  };
}
port1.postMessage(1);
