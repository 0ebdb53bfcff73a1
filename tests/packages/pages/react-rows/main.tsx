// Filters 20,000 rows in a transition. A second key interrupts the render that the first began.
import { memo, useEffect, useLayoutEffect, useRef, useState, useTransition } from 'react';
import { createRoot } from 'react-dom/client';

const ROWS = 20_000;
/** Stands for a costly cell. It reads the clock, so rendering takes time on the virtual one too. */
const ROW_MS = 0.02;

function Row({ name, query }: { name: string; query: string }) {
  for (const end = performance.now() + ROW_MS; performance.now() < end; );
  return name.includes(query) ? <li>{name}</li> : null;
}

const List = memo(({ names, query }: { names: string[]; query: string }) => {
  const list = useRef<HTMLUListElement>(null);
  console.log(`rendering "${query}"`);
  useLayoutEffect(() => {
    console.log(`showing ${list.current!.childElementCount} rows for "${query}"`);
  });
  return (
    <ul ref={list}>
      {names.map((name) => (
        <Row key={name} name={name} query={query} />
      ))}
    </ul>
  );
});

function App() {
  const [names, setNames] = useState<string[]>();
  const [text, setText] = useState('');
  const [query, setQuery] = useState('');
  const [isPending, startTransition] = useTransition();

  useEffect(() => {
    fetch('fruit.json')
      .then((response) => response.json())
      .then((fruit: string[]) =>
        setNames(Array.from({ length: ROWS }, (_, i) => `${fruit[i % fruit.length]} ${i}`)),
      );
  }, []);
  useLayoutEffect(() => console.log(`field "${text}", pending: ${isPending}`), [text, isPending]);

  function filterBy(value: string) {
    setText(value);
    startTransition(() => setQuery(value));
  }

  if (!names) return <p>Loading</p>;
  return (
    <>
      <input id="filter" value={text} onChange={(event) => filterBy(event.target.value)} />
      {query && (
        <button id="narrow" type="button" onClick={() => filterBy(`${query}ar 1999`)}>
          Narrow
        </button>
      )}
      <List names={names} query={query} />
    </>
  );
}

createRoot(document.getElementById('root')!).render(<App />);
