import { inputError } from '../../../common/errors';
import {
  choice,
  column,
  flag,
  integer,
  positiveReal,
  real,
  seldom,
  toNumber,
  typed,
  withDefault,
  type ValuesOf,
} from '../../../common/fields';
import { labelParameter } from '../row-labels';

function toCircle(given: string): number[] | undefined {
  const numbers = given.split(',').map(toNumber);
  return numbers.length === 3 && numbers.every(Number.isFinite) && (numbers[2] ?? 0) > 0
    ? numbers
    : undefined;
}

export const parameters = {
  x: column({ label: 'X', help: 'The column of x coordinates.', fallback: 'x, or first' }),
  y: column({ label: 'Y', help: 'The column of y coordinates.', fallback: 'y, or second' }),
  z: column({
    label: 'Z',
    help: 'The column of z coordinates, for circles in space.',
    fallback: 'in the plane',
  }),
  group: column({
    label: 'Group',
    help: 'A column of numbers or text. Each of its values gets a circle.',
    fallback: 'one circle',
  }),
  label: labelParameter,
  method: withDefault(
    'geometric',
    choice({ label: 'Method', help: 'Least squares of the distances, or an algebraic fit alone.' }, [
      'geometric',
      'taubin',
      'hyper',
    ]),
  ),
  loss: withDefault(
    'squared',
    choice({ label: 'Loss', help: 'huber limits the pull of outliers, and tukey ignores them.' }, [
      'squared',
      'huber',
      'tukey',
    ]),
  ),
  space: seldom(flag({ label: 'In space', help: 'Take the column named z, or else the third, as Z.' })),
  lossScale: seldom(
    positiveReal({
      label: 'Loss scale',
      help: 'The residual at which huber turns linear and tukey turns flat.',
      placeholder: 'S',
      fallback: 'from residuals',
    }),
  ),
  initial: seldom(
    typed(
      {
        label: 'Initial',
        help: 'The centre and radius to start from.',
        placeholder: 'CX,CY,R',
        fallback: 'algebraic fit',
      },
      'CX,CY,R with a radius above 0',
      toCircle,
    ),
  ),
  tolerance: seldom(
    withDefault(
      1e-10,
      positiveReal({
        label: 'Tolerance',
        help: 'A fit has converged when its step is under this share of the radius.',
        placeholder: 'E',
      }),
    ),
  ),
  maxIterations: seldom(
    withDefault(
      100,
      integer({ label: 'Max iterations', help: 'The most steps that a fit may take.' }, 1, 10_000),
    ),
  ),
};

export type Parameters = ValuesOf<typeof parameters>;

/** Refuses a setting that would have no effect, so that nobody believes it had one. */
export function checkParameters({ method, loss, lossScale, initial, z, space }: Parameters): void {
  if (initial && (z !== undefined || space))
    throw inputError(
      'A start value is a circle in the plane of x and y, so a circle in space has none.',
      'initial',
    );
  const algebraic = `${method} is an algebraic fit, which has no`;
  if (method !== 'geometric' && loss !== 'squared')
    throw inputError(`${algebraic} loss. Use the geometric method for ${loss}.`, 'loss');
  if (method !== 'geometric' && initial)
    throw inputError(`${algebraic} start value. Use the geometric method.`, 'initial');
  if (loss === 'squared' && lossScale !== undefined)
    throw inputError('Squared loss has no scale. Choose huber or tukey.', 'lossScale');
}

export const sizes = {
  circles: withDefault(
    1,
    integer(
      { label: 'Circles', help: 'More than one gives a 3-D array, or in a text file a column called group.' },
      1,
    ),
  ),
  points: withDefault(5000, integer({ label: 'Points', help: 'Points on each circle.' }, 1)),
  noise: withDefault(
    0.01,
    real(
      { label: 'Noise', help: "The noise's standard deviation, as a share of the radius." },
      'from 0 to 1',
      (value) => value >= 0 && value <= 1,
    ),
  ),
  arc: withDefault(
    360,
    real(
      { label: 'Arc', help: 'How much of each circle has points.', placeholder: 'DEGREES' },
      'above 0 and up to 360',
      (value) => value > 0 && value <= 360,
    ),
  ),
  space: flag({ label: 'In space', help: 'Tilt each circle about its centre, which lies at z = 0.' }),
  outliers: withDefault(
    0,
    real(
      { label: 'Outliers', help: 'The share of points that lie anywhere near the circle.' },
      'from 0 to 1',
      (value) => value >= 0 && value <= 1,
    ),
  ),
};
