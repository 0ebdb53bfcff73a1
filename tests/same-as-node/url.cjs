const querystring = require('node:querystring');
const url = require('node:url');

function attempt(action) {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
}

const inputs = [
  'HTTP://u:p%40@Ex.com:80/a/../b c?q=1&r=%zz#h',
  'https://[::1]:8443',
  'https://bücher.de/?#',
  'ws://:p@h/@:',
  'mailto:a@b.c?subject=x',
  'web+x:/.//p',
  'x://',
  'blob:https://a.b/id',
  'file:///C:/a',
  'data:,a#b?c',
  'http://a b/',
  '/p?a=1',
];
for (const input of inputs) {
  attempt(() => new URL(input));
  attempt(() => url.parse(input, true));
}

const changed = new URL('https://a.b/c?x=1#h');
changed.searchParams.append('y', "ü ~'");
Object.assign(changed, { port: 81, username: 'me@', pathname: 'd e', protocol: 'http', host: '' });
console.log(changed.href, changed.hash);
changed.search = 'b=2&a=1&b=%E2%82&+=';
changed.searchParams.sort();
changed.searchParams.delete('b', '2');
console.log(changed.search, changed.searchParams, changed.searchParams.keys());
attempt(() => new URLSearchParams([['a']]));

for (const reference of ['../x', '?q', '#h', '//other', 'g:h', './'])
  console.log(url.resolve('http://a/b/c/d?p', reference));
attempt(() =>
  url.format({ protocol: 'http', hostname: '::1', port: 1, pathname: 'a#', query: { a: [1, 2] } }),
);
attempt(() =>
  url.format(new URL('https://u@xn--bcher-kva.de/#h'), { unicode: true, fragment: false }),
);
attempt(() => url.pathToFileURL('/a b/%#?\\/').href);
attempt(() => url.fileURLToPath('file:///a%20b/%C3%BC'));
attempt(() => url.fileURLToPath('file:///a%2Fb'));
attempt(() => [
  url.domainToASCII('Bücher.de'),
  url.domainToASCII('a b'),
  url.domainToUnicode('xn--bcher-kva.de'),
]);
attempt(() => querystring.parse('a=1&a=2&b&=c&d=%E0%A4&e=x+y'));
attempt(() => querystring.stringify({ a: [1, 'b c'], d: null, e: [] }, ';', ':'));
