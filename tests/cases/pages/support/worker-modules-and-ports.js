import { word } from './worker-modules-and-ports.word.js';
onmessage = async ({ ports: [port] }) => {
  setTimeout(() => port.postMessage('timer'));
  queueMicrotask(() => port.postMessage('microtask'));
  port.postMessage(word);
  await new Promise(resolve => setTimeout(resolve, 20));
  port.postMessage((await fetch('worker-modules-and-ports.word.js')).status);
  try { importScripts('worker-modules-and-ports.word.js'); } catch (error) { port.postMessage(error.name); }
  onunhandledrejection = event => { event.preventDefault(); port.postMessage('unhandled ' + event.reason); };
  Promise.reject('lost');
};
