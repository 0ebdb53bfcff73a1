if (name === 'inner') postMessage('from the inner worker');
else {
  importScripts('worker-nested-and-timers.part.js');
  setTimeout(() => { postMessage('timer'); new Worker(location.href, { name: 'inner' }).onmessage = ({ data }) => postMessage(data); });
  scheduler.postTask(() => postMessage('blocking task'), { priority: 'user-blocking' });
  Promise.resolve().then(() => postMessage('microtask'));
  try { postMessage(() => {}); } catch (error) { postMessage(error.name); }
}
