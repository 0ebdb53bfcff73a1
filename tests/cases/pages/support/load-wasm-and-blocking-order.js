console.log('script ' + document.currentScript.src.at(-1));
queueMicrotask(() => console.log('its microtask'));
