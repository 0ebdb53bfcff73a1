console.log('external');
