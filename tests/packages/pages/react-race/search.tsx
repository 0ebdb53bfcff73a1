// A search box that throws if, a second after it loaded, it shows results for some other text.
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

export interface Results {
  text: string;
  words: string[];
}

export async function search(text: string): Promise<Results> {
  const response = await fetch(`results/${text}.json`);
  return { text, words: await response.json() };
}

export function start(useResults: (text: string) => Results | undefined): void {
  function Search() {
    const [text, setText] = useState('');
    const results = useResults(text);
    return (
      <>
        <input id="search" value={text} onChange={(event) => setText(event.target.value)} />
        <output data-for={results?.text}>{results?.words.join(', ')}</output>
      </>
    );
  }
  createRoot(document.getElementById('root')!).render(<Search />);

  setTimeout(() => {
    const { value } = document.querySelector('input')!;
    const { dataset, textContent } = document.querySelector('output')!;
    console.log(`"${value}": ${textContent}`);
    if (dataset.for !== value) throw new Error(`showing the results for "${dataset.for}"`);
  }, 1000);
}
