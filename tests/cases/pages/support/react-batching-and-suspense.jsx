import React, { StrictMode, Suspense, use, useActionState, useLayoutEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';

const Shown = ({ text }) => { useLayoutEffect(() => { console.log('shown: ' + text); }, [text]); return <p>{text}</p>; };
const Reply = ({ promise }) => <Shown text={use(promise)} />;

function App() {
  const [count, setCount] = useState(0);
  const [promise, setPromise] = useState();
  const [saved, save, pending] = useActionState(async (_, form) => { await null; return form.get('name'); }, '');
  const add = () => setCount(before => before + 1);
  function click() {
    add(); add();
    queueMicrotask(() => console.log('microtask after the click'));
    setTimeout(() => {
      add(); add();
      queueMicrotask(() => console.log('microtask after the timer'));
      setTimeout(() => {
        flushSync(add);
        console.log('flushSync returned');
        setPromise(fetch('support/react-batching-and-suspense.json').then(response => response.json()));
      }, 100);
    }, 50);
  }
  return <>
    <button id="go" onClick={click}>Go</button>
    <Shown text={'count ' + count} />
    <Suspense fallback={<Shown text="fallback" />}>{promise && <Reply promise={promise} />}</Suspense>
    <form action={save}><input id="name" name="name" /></form>
    <Shown text={`saved "${saved}", pending: ${pending}`} />
  </>;
}
createRoot(document.getElementById('root')).render(<StrictMode><App /></StrictMode>);
