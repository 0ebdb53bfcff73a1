// Runs the program that the command line names.
import { loadPublic } from '../../boot.ts';
import { launch, option } from '../launch.ts';

const { readText } = binding<{ readText(path: string): string }>('modules');

export function runEntry(): void {
  const [file] = launch().args;
  new Function('require', '__filename', option('--eval') ?? readText(file))(loadPublic, file);
}
