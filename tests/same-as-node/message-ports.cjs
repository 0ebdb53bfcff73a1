const { MessageChannel, receiveMessageOnPort } = require('node:worker_threads');
const { once } = require('node:events');

async function olderPortsEmptyFirst() {
  const channels = [new MessageChannel(), new MessageChannel()];
  const heard = [];
  for (const { port1 } of channels) {
    port1.on('message', (text) => {
      heard.push(text);
      queueMicrotask(() => heard.push('.'));
    });
  }
  for (const round of [1, 2]) {
    channels[1].port2.postMessage(`b${round}`);
    channels[0].port2.postMessage(`a${round}`);
  }
  for (const { port2 } of channels) port2.close();
  await Promise.all(channels.map(({ port1 }) => once(port1, 'close')));
  console.log(heard.join(''));
}

async function messagesFollowATransferredPort() {
  const { port1, port2 } = new MessageChannel();
  for (const text of ['one', 'two', new Set(['three'])]) port1.postMessage(text);
  console.log(receiveMessageOnPort(port2));
  const moved = structuredClone(port2, { transfer: [port2] });
  port1.postMessage('four');
  port1.close();
  moved.onmessage = ({ data, ports }) => console.log(data, ports);
  await once(moved, 'close');
}

async function broadcastsSkipTheSender() {
  const channels = ['x', 'x', 'y', 'x'].map((name) => new BroadcastChannel(name));
  for (const [index, channel] of channels.entries()) {
    channel.onmessage = ({ data }) => console.log(index, data);
  }
  channels[1].postMessage(new Map([['to', 'all']]));
  await once(channels[3], 'message');
  for (const channel of channels) channel.close();
}

olderPortsEmptyFirst().then(messagesFollowATransferredPort).then(broadcastsSkipTheSender);
