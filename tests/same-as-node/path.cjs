// Both flavours of `path`, on every short path made of the pieces that matter.
const path = require('node:path');

const PIECES = ['', '/', '//', '.', '..', 'a', 'b.c', '.d'];
const WINDOWS_ROOTS = ['', 'C:', 'c:\\', '\\', '\\\\host\\share\\'];
const tails = PIECES.flatMap((first) =>
  PIECES.flatMap((second) => [`${first}/${second}`, `${first}/${second}/`]),
);

for (const [flavour, roots] of [
  [path.posix, ['', '/']],
  [path.win32, WINDOWS_ROOTS],
]) {
  for (const each of roots.flatMap((root) => [...PIECES, ...tails].map((tail) => root + tail))) {
    const answers = ['normalize', 'dirname', 'basename', 'extname', 'isAbsolute', 'resolve'].map(
      (name) => flavour[name](each),
    );
    console.log(
      each,
      ...answers,
      flavour.join('x', each, 'y'),
      flavour.relative(`${roots[1]}/a/z`, `${roots[1]}/q/${each.replace(':', '')}`),
    );
  }
  for (const each of ['/home/a/b.tar.gz', 'C:\\a\\.rc', 'a/', '/', '']) {
    console.log(flavour.parse(each), flavour.format(flavour.parse(each)));
  }
  console.log(flavour.basename('/a/b.js', '.js'), flavour.matchesGlob('a/b/c.js', 'a/**/*.js'));
}
