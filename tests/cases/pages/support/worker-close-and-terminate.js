postMessage([name, typeof window, typeof document, typeof requestIdleCallback, typeof localStorage, typeof scheduler, self instanceof WorkerGlobalScope, String(self), location.pathname.split('.').pop()].join());
onmessage = ({ data }) => {
  setTimeout(() => postMessage('must not run'));
  close();
  queueMicrotask(() => postMessage('microtask'));
  postMessage('closed in ' + data);
};
