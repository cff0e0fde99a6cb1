// Looks things up in the sources that a profile keeps.
import type { Place, Profile } from '../records/profile';

export const textOfFile = ({ sources }: Profile, file: string): string | undefined =>
  sources.find((source) => source.file === file)?.text;

export function textAt(profile: Profile, { file, line }: Place): string | undefined {
  return textOfFile(profile, file)?.split('\n')[line - 1];
}

/** With spaces for its comments and strings, so that every character keeps its place. */
export function codeOf(text: string): string {
  return text.replace(/\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\\n]|\\.)*"/g, (found) => found.replace(/./g, ' '));
}

/** The text of the statement that ends at `end`, or of the head of the block that opens there. */
function statementBefore(code: string, end: number): string {
  let [at, depth] = [end - 1, 0];
  for (; at >= 0 && (depth > 0 || !';{}'.includes(code.charAt(at))); at--)
    depth = Math.max(0, depth + Number(code[at] === ')') - Number(code[at] === '('));
  return code.slice(at + 1, end);
}

function isInLoop(code: string, offset: number): boolean {
  const heads = [offset];
  for (let [at, depth] = [offset, 0]; at >= 0; at--) {
    if (code[at] === '}') depth++;
    else if (code[at] === '{' && depth > 0) depth--;
    else if (code[at] === '{') heads.push(at);
  }
  return heads.some((end) => /\b(for|while|do)\b/.test(statementBefore(code, end)));
}

const mostCandidates = 100;

/**
 * Where the host's code matches, if it does so in just one place. A trace does not say which line made a call.
 * Of several places, a call that came many times is taken to be the one in a loop.
 */
export function onlyPlaceOf({ sources }: Profile, pattern: RegExp, isRepeated = false): Place | undefined {
  const found = sources.flatMap(({ file, text }) => {
    const code = codeOf(text);
    return [...code.matchAll(new RegExp(pattern, 'g'))].map(({ index }) => ({ file, code, index }));
  });
  const narrows = isRepeated && found.length > 1 && found.length <= mostCandidates;
  const [only, other] = narrows ? found.filter(({ code, index }) => isInLoop(code, index)) : found;
  return only && !other
    ? { file: only.file, line: only.code.slice(0, only.index).split('\n').length }
    : undefined;
}
