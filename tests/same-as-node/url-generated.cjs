// Every short mixture of these pieces, on both sides of the parser's short cut.
const hosts = [
  'a',
  'a.b-c',
  'A.b',
  'a.1',
  'a.0x',
  'xn--a.b',
  '127.0.0.1',
  '127.0.0.01',
  'a.',
  'u@a',
  'a:80',
  'a:443',
  'a:0443',
  'a:8080',
  'a:59999',
  'a:65536',
];
const pieces = [
  '',
  '/',
  '.',
  '..',
  '%2e',
  '%2E',
  'a',
  '?',
  '#',
  "'",
  '^',
  '\\',
  ' ',
  '%',
  '@',
  ':',
  '|',
];
const bases = ['https://u:p@a.b:81/c?d#e', 'file:///a', 'x:y', 'nonsense'];
const targets = pieces.flatMap((a) => pieces.flatMap((b) => pieces.map((c) => `/${a}${b}${c}`)));

function show(input, base) {
  const url = URL.parse(input, base);
  return url
    ? [url.href, url.origin, url.hostname, url.port, url.pathname, url.search, url.hash].join(' ')
    : '-';
}

for (const host of hosts)
  console.log(show(`http://${host}/a`), show(`https://${host}/`), show(`https://${host}`));
for (const target of targets)
  console.log(show(`http://a${target}`), ...bases.map((base) => show(target, base)));
