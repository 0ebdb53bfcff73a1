import './load-top-level-await.slow.js';
import './load-top-level-await.quick.js';
console.log('importer');
throw new Error('late');
