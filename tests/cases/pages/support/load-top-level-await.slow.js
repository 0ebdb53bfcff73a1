console.log('slow starts');
await new Promise(resolve => setTimeout(resolve, 500));
console.log('slow ends');
