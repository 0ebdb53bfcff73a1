type Setter = (href: string, value: string) => string | undefined;
type Part =
  | 'Protocol'
  | 'Username'
  | 'Password'
  | 'Host'
  | 'Hostname'
  | 'Port'
  | 'Pathname'
  | 'Search'
  | 'Hash';

export const ada = binding<
  Record<`with${Part}`, Setter> & {
    /** The serialized URL, if there is one. */
    parse(input: string, base?: string): string | undefined;
    toASCII(domain: string): string;
    toUnicode(domain: string): string;
  }
>('url');
