// MQTT.js and the Aedes broker: wildcards, and each quality of service.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { Aedes } from 'aedes';
import mqtt from 'mqtt';
import { listen } from '../loopback.mjs';

const broker = await Aedes.createBroker();
const server = createServer(broker.handle);
const client = await mqtt.connectAsync((await listen(server)).replace('http', 'mqtt'));
await client.subscribeAsync('sensors/+', { qos: 2 });

for (const qos of [0, 1, 2]) {
  const arrival = once(client, 'message');
  await client.publishAsync(`sensors/${qos}`, `${20 + qos} °C`, { qos });
  const [topic, payload, packet] = await arrival;
  console.log(topic, String(payload), packet.qos);
}
await client.endAsync();
broker.close();
server.close();
