onerror = message => { postMessage('own ' + message); };
onmessage = ({ data }) => { throw new Error(data); };
