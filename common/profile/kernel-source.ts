// What the editor reads from a kernel's text and from the compiler's messages. The compiler has the last word.
import { storedDtypes, type StoredDtype } from '../dtypes';

export interface Proposal {
  launch: string;
  buffers: { name: string; dtype: StoredDtype; isInput: boolean }[];
}

const integerBits: [RegExp, number][] = [
  [/\bu?char[1-4]?\b|\bbool\b/, 8],
  [/\bu?short[1-4]?\b/, 16],
  [/\b(u?long(long)?[1-4]?|size_t)\b/, 64],
  [/\b(u?int[1-4]?|unsigned)\b/, 32],
];
const floatTypes: [RegExp, StoredDtype][] = [
  [/\bdouble[1-4]?\b/, 'float64'],
  [/\b(__)?half2?\b/, 'float16'],
  [/\b(__)?nv_bfloat162?\b/, 'bfloat16'],
];
const vectorType = /\b((u?(char|short|int|long|longlong)|float|double)[1-4]|(__)?(half|nv_bfloat16)2)\b/;
// C++ keeps these apart from the types of the same size that buffers have.
const byteType = /\bbool\b|(?<!signed\s+)\bchar\b/;

function dtypeIn(type: string): StoredDtype {
  const bits = integerBits.find(([pattern]) => pattern.test(type))?.[1];
  const isUnsigned = /\b(unsigned\b|size_t\b|bool\b|u(char|short|int|long))/.test(type);
  const sized = bits && `${isUnsigned ? 'u' : ''}int${String(bits)}`;
  const float = floatTypes.find(([pattern]) => pattern.test(type))?.[1];
  const name = /\b(u?int\d+)_t\b/.exec(type)?.[1] ?? sized ?? float;
  return storedDtypes.find((dtype) => dtype === name) ?? 'float32';
}

/** A buffer holds plain numbers, so a pointer to anything else needs a cast. */
function pointerFor(name: string, type: string): string {
  const [cast] = vectorType.exec(type) ?? byteType.exec(type) ?? [];
  return cast ? `(${cast}*)${name}` : name;
}

/** A number whose name says nothing stays that name, which does not compile until the user fills it in. */
function argumentFor(name: string, buffer: string, isOnlyInteger: boolean): string {
  if (/^(n_?|num_?)?(rows|height)$/i.test(name)) return `${buffer}_rows`;
  if (/^(n_?|num_?)?(columns|cols|width)$/i.test(name)) return `${buffer}_columns`;
  const isLength = isOnlyInteger && /^(n|size|count|len|length)$/i.test(name);
  return isLength ? `${buffer}_rows * ${buffer}_columns` : name;
}

/** For the first kernel of the text. */
export function proposeLaunch(text: string): Proposal | undefined {
  const code = text.replace(/\/\/.*|\/\*[^]*?(\*\/|$)|__launch_bounds__\s*\([^()]*\)/g, ' ');
  const [, kernel, list = ''] = /\b__global__\s+(?:\w+\s+){0,3}(\w+)\s*\(([^()]*)\)/.exec(code) ?? [];
  if (kernel === undefined) return undefined;
  const parameters = list.split(',').flatMap((parameter) => {
    const declared = parameter.split('=')[0] ?? '';
    const name = declared.split('[')[0]?.match(/\w+/g)?.at(-1);
    if (!name || name === 'void') return [];
    const type = declared.slice(0, declared.split('[')[0]?.lastIndexOf(name));
    return [{ name, type, isPointer: /[*[]/.test(declared) }];
  });
  const pointers = parameters.filter(({ isPointer }) => isPointer);
  const constant = pointers.filter(({ type }) => /^[^*]*\bconst\b/.test(type));
  const inputs = constant.length > 0 ? constant : pointers.slice(0, 1);
  // A length might count vectors or their parts.
  const first = inputs[0] && !vectorType.test(inputs[0].type) ? inputs[0].name : undefined;
  const integers = parameters.filter(({ isPointer, type }) => !isPointer && dtypeIn(type).includes('int'));
  const given = parameters.map(({ name, type, isPointer }) => {
    if (isPointer) return pointerFor(name, type);
    return first === undefined ? name : argumentFor(name, first, integers.length === 1);
  });
  return {
    launch: `${kernel}<<<blocks, threads>>>(${given.join(', ')});`,
    buffers: pointers.map((pointer) => ({
      name: pointer.name,
      dtype: dtypeIn(pointer.type),
      isInput: inputs.includes(pointer),
    })),
  };
}

/** nvcc writes "a.cu(3): error", and the host's compiler "a.cu:3:1: error". */
export function errorsIn(message: string, file: string): [line: number, words: string][] {
  return message.split('\n').flatMap((said): [number, string][] => {
    const [, line, words] = /^[(:](\d+)(?:\)|:\d+)?: (.*error.*)/.exec(said.slice(file.length)) ?? [];
    return said.startsWith(file) && words ? [[Number(line), words]] : [];
  });
}
