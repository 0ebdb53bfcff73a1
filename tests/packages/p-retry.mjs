// Retries with a back-off, until success, exhaustion or an abort.
import retry, { AbortError } from 'p-retry';

const options = {
  retries: 3,
  minTimeout: 1,
  onFailedAttempt: ({ attemptNumber, retriesLeft }) => console.log(attemptNumber, retriesLeft),
};
const succeedAt = (wanted) => (attempt) => {
  if (attempt < wanted) throw new Error(`attempt ${attempt}`);
  return 'done';
};
const messageOf = (error) => error.message;

console.log(await retry(succeedAt(3), options));
console.log(await retry(succeedAt(9), options).catch(messageOf));
console.log(await retry(() => Promise.reject(new AbortError('stop')), options).catch(messageOf));
