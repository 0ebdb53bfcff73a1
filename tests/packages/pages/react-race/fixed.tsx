// A reply is dropped if the text has changed since its request.
import { useEffect, useState } from 'react';
import { type Results, search, start } from './search.tsx';

start(function useResults(text) {
  const [results, setResults] = useState<Results>();
  useEffect(() => {
    let isCurrent = true;
    if (text) search(text).then((found) => isCurrent && setResults(found));
    return () => {
      isCurrent = false;
    };
  }, [text]);
  return results;
});
