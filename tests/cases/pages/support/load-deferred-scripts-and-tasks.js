console.log('script ' + document.readyState);
