// The Encoding Standard's encodings: the labels of each, and the converter that ICU has for it.
// A name is always a label, and is ICU's name too unless another is given.
type Entry = [name: string, labels: string, converter?: string];

/** `year` marks a part that also goes by `iso_8859-N:YEAR`. */
function isoPart(part: number, labels: string, year?: number): string {
  const dated = year ? ` iso_8859-${part}:${year}` : '';
  return `iso-8859-${part} iso8859-${part} iso8859${part} ${labels}${dated}`;
}
const isoRegistered = (part: number, year: number, registration: number, labels: string) =>
  isoPart(part, `iso_8859-${part} iso-ir-${registration} ${labels}`, year);
const latin = (number: number) => `l${number} latin${number} csisolatin${number}`;
const windows = (page: number, labels = ''): Entry => [
  `windows-${page}`,
  `cp${page} x-cp${page} ${labels}`,
];

const ENCODINGS: Entry[] = [
  ['utf-8', 'utf8 unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8'],
  ['utf-16le', 'utf-16 ucs-2 unicode unicodefeff csunicode iso-10646-ucs-2'],
  ['utf-16be', 'unicodefffe'],
  ['ibm866', '866 cp866 csibm866'],
  ['iso-8859-2', isoRegistered(2, 1987, 101, latin(2))],
  ['iso-8859-3', isoRegistered(3, 1988, 109, latin(3))],
  ['iso-8859-4', isoRegistered(4, 1988, 110, latin(4))],
  ['iso-8859-5', isoRegistered(5, 1988, 144, 'cyrillic csisolatincyrillic')],
  [
    'iso-8859-6',
    isoRegistered(
      6,
      1987,
      127,
      'arabic csisolatinarabic asmo-708 ecma-114 iso-8859-6-e iso-8859-6-i csiso88596e csiso88596i',
    ),
  ],
  [
    'iso-8859-7',
    isoRegistered(7, 1987, 126, 'greek greek8 csisolatingreek ecma-118 elot_928 sun_eu_greek'),
  ],
  [
    'iso-8859-8',
    isoRegistered(8, 1988, 138, 'hebrew visual csisolatinhebrew iso-8859-8-e csiso88598e'),
  ],
  ['iso-8859-8-i', 'logical csiso88598i', 'iso-8859-8'],
  ['iso-8859-10', isoPart(10, `iso-ir-157 ${latin(6)}`)],
  ['iso-8859-13', isoPart(13, '')],
  ['iso-8859-14', isoPart(14, '')],
  ['iso-8859-15', isoPart(15, 'iso_8859-15 l9 csisolatin9')],
  ['iso-8859-16', ''],
  ['koi8-r', 'koi koi8 koi8_r cskoi8r'],
  ['koi8-u', 'koi8-ru'],
  ['macintosh', 'mac x-mac-roman csmacintosh'],
  ['x-mac-cyrillic', 'x-mac-ukrainian'],
  ['windows-874', isoPart(11, 'dos-874 tis-620')],
  ...[1250, 1251, 1253, 1255, 1256, 1257, 1258].map((page) => windows(page)),
  windows(
    1252,
    isoRegistered(1, 1987, 100, `${latin(1)} ascii us-ascii ansi_x3.4-1968 cp819 ibm819`),
  ),
  windows(1254, isoRegistered(9, 1989, 148, latin(5))),
  ['gbk', 'x-gbk chinese gb2312 csgb2312 gb_2312 gb_2312-80 iso-ir-58 csiso58gb231280', 'gb18030'],
  ['gb18030', ''],
  ['big5', 'big5-hkscs cn-big5 csbig5 x-x-big5'],
  ['euc-jp', 'x-euc-jp cseucpkdfmtjapanese'],
  ['iso-2022-jp', 'csiso2022jp'],
  ['shift_jis', 'shift-jis sjis x-sjis csshiftjis ms932 ms_kanji windows-31j'],
  [
    'euc-kr',
    'korean cseuckr windows-949 iso-ir-149 ksc5601 ksc_5601 csksc56011987 ks_c_5601-1987 ks_c_5601-1989',
    'windows-949',
  ],
  ['x-user-defined', ''],
];

const byLabel = new Map<string, { name: string; converter: string }>();
for (const [name, labels, converter = name] of ENCODINGS) {
  for (const label of `${name} ${labels}`.match(/\S+/g)!) byLabel.set(label, { name, converter });
}

export function encodingLabelled(label: string): { name: string; converter: string } | undefined {
  const trimmed = /^[\t\n\f\r ]*([!-~]*)[\t\n\f\r ]*$/.exec(label.length < 1024 ? label : '');
  return trimmed ? byLabel.get(trimmed[1].toLowerCase()) : undefined;
}
