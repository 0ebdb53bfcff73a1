// A callback is never interrupted. The timer falls due halfway through the transfer, and still
// cannot see the money in neither account.
const accounts = { current: 100, savings: 0 };

setTimeout(() => console.log('audit:', accounts.current + accounts.savings), 5);

accounts.current -= 40;
for (const end = Date.now() + 20; Date.now() < end; );
console.log('halfway, with the timer overdue:', accounts.current + accounts.savings);
accounts.savings += 40;
