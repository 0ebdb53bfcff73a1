// Whichever reply comes last is shown.
import { useEffect, useState } from 'react';
import { type Results, search, start } from './search.tsx';

start(function useResults(text) {
  const [results, setResults] = useState<Results>();
  useEffect(() => {
    if (text) search(text).then(setResults);
  }, [text]);
  return results;
});
