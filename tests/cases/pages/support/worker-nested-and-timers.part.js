postMessage('imported');
