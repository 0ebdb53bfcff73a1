export default { isMainThread: true, threadId: 0, parentPort: null, workerData: null };
