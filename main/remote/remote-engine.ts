// The engine on a server. It connects when it is first needed, and takes the same paths as the local one, or remote:PATH.
import { access, constants } from 'node:fs/promises';
import { basename } from 'node:path';
import { operationIn } from '../../common/api/catalogue';
import type { Control } from '../../common/api/control';
import type { OpenData } from '../../common/api/data';
import type { Engine, FinishedRun, Request, StudyControl } from '../../common/api/engine';
import type { ProfileControl } from '../../common/api/profile';
import { checkHost, isOnServer, type FolderListing, type ServerAddress } from '../../common/api/server';
import { inputError, rethrowFileError } from '../../common/errors';
import { filesAmong } from '../../common/fields';
import { JobClock } from '../../common/job-clock';
import type { Program } from '../../common/records/profile';
import type { Machine } from '../../common/records/run-record';
import type { Sweep } from '../../common/records/study';
import { formatBytes } from '../../common/units';
import { attributeErrorsTo } from '../formats/auxiliary-files';
import { Connection, type Arguments, type Listeners } from './connection';
import { deliverTarget } from './programs';
import { onMachine, ownInput, ownProfile, ownRecord, ownSweep, type Asked, type Origin } from './provenance';
import type { CallEvent, Methods, Reply } from './replies';
import { Transfers } from './transfers';

// An array travels as one message, which each end holds a few times over.
const mostArrayBytes = 2 ** 30;

interface Session {
  connection: Connection;
  transfers: Transfers;
  machine: Machine;
}

function outputTo({ onOutput }: ProfileControl): (event: CallEvent) => void {
  return ({ output }) => {
    if (output !== undefined) onOutput?.(output);
  };
}

export class RemoteEngine implements Engine {
  private session: Promise<Session> | undefined;
  private readonly origins = new Map<number, Origin>();

  /** `local` answers what needs no server, so that a wrong call fails before any login. */
  constructor(
    private readonly address: ServerAddress,
    private readonly local: Engine,
    private readonly listeners: Listeners = {},
  ) {
    checkHost(address.host);
  }

  async connect(control: Control = {}): Promise<Machine> {
    return (await this.connected(control)).machine;
  }

  async disconnect(): Promise<void> {
    await (await this.session?.catch(() => undefined))?.connection.close();
  }

  resolvePath = (path: string): Promise<string> => this.call('resolvePath', [path]);
  /** Gives nothing for a file. */
  listFolder = (path: string): Promise<FolderListing | undefined> => this.call('listFolder', [path]);

  catalogue: Engine['catalogue'] = () => this.local.catalogue();
  checkCall: Engine['checkCall'] = (...args) => this.local.checkCall(...args);

  devices: Engine['devices'] = () => this.call('devices', []);
  startDevice: Engine['startDevice'] = (...args) => this.call('startDevice', args);
  stopDevices: Engine['stopDevices'] = () => this.call('stopDevices', []);
  ceilings: Engine['ceilings'] = (given, again, control) => this.call('ceilings', [given, again], control);
  pool: Engine['pool'] = (...args) => this.call('pool', args);

  sendFiles: Engine['sendFiles'] = async (paths, control = {}) => {
    // A mistyped name is found before a password is asked for, or a queue is waited in.
    for (const path of paths.filter((each) => each !== '-' && !isOnServer(each)))
      await access(path, constants.R_OK).catch((error: unknown) => rethrowFileError(error, 'read', path));
    const job = new JobClock();
    const { transfers } = await this.connected(control, job);
    for (const path of paths) {
      const [startMs, sentBefore] = [job.nowMs(), transfers.sentBytes];
      const { stamp } = await transfers.deliver(path, control);
      if (stamp !== undefined) job.note('upload', startMs, transfers.sentBytes - sentBefore);
    }
    return job.stages;
  };

  preview: Engine['preview'] = async (path, options, control = {}) => {
    const { there } = await (await this.connected(control)).transfers.deliver(path, control);
    return this.call('preview', [there, options], control);
  };
  open: Engine['open'] = (path, options, control) =>
    this.openFile(path, control, (there) => this.call('open', [there, options], control));
  openUnlessGuessed: Engine['openUnlessGuessed'] = (path, options, control) =>
    this.openFile(path, control, (there) => this.call('openUnlessGuessed', [there, options], control));
  openExample: Engine['openExample'] = async (operation, control) =>
    this.hold(await this.call('openExample', [operation], control), { path: null, example: operation });
  openArray: Engine['openArray'] = async (values, layout) => {
    if (values.byteLength > mostArrayBytes)
      throw inputError(
        `An array for a server may take up to ${formatBytes(mostArrayBytes)}. Save it as a file, and open that.`,
      );
    return this.hold(await this.call('openArray', [values, layout]), { path: null });
  };
  generate: Engine['generate'] = (operation, sizes, seed, path, control) =>
    this.fetch(path, control, (there) => this.call('generate', [operation, sizes, seed, there], control));
  inspect: Engine['inspect'] = (data, mostNames, control) => this.call('inspect', [data, mostNames], control);
  identify: Engine['identify'] = async (data, control) =>
    ownInput(await this.call('identify', [data], control), this.originOf(data));
  wasMisreadAs: Engine['wasMisreadAs'] = (data, stored, control) =>
    this.call('wasMisreadAs', [data, stored], control);
  columnChoices: Engine['columnChoices'] = (...args) => this.call('columnChoices', args);
  saveData: Engine['saveData'] = (data, path, control) =>
    this.fetch(path, control, (there) => this.call('saveData', [data, there], control));
  close: Engine['close'] = (data) => {
    this.origins.delete(data);
    return this.free('close', data);
  };

  dryRun: Engine['dryRun'] = async (request, quick, control) =>
    this.call('dryRun', [(await this.prepare(request, control)).sent, quick], control);
  guide: Engine['guide'] = async (request, control) =>
    this.call('guide', [(await this.prepare(request, control)).sent], control);
  run: Engine['run'] = async (request, forKeeping, control) => {
    const { sent, ownRun } = await this.prepare(request, control);
    return ownRun(await this.call('run', [sent, forKeeping], control));
  };
  merge: Engine['merge'] = (shards, control) => this.call('merge', [shards], control);
  profile: Engine['profile'] = async (request, control = {}) => {
    const session = await this.connected(control);
    const { there, recorded } = await deliverTarget(session, request, control);
    const run = await this.call('profile', [{ ...request, target: there }], control, outputTo(control));
    return { ...run, record: ownProfile(run.record, session.machine, { ...request, target: recorded }) };
  };
  compile: Engine['compile'] = async (request, control = {}) => {
    const { there } = await deliverTarget(await this.connected(control), request, control);
    return this.call(
      'compile',
      [{ ...request, target: { ...request.target, ...there, kind: 'source' } }],
      control,
      outputTo(control),
    );
  };
  runKernel: Engine['runKernel'] = async (request, control = {}) => {
    const session = await this.connected(control);
    const { given, launch } = request;
    const target: Program = { kind: 'source', ...request.source, arguments: [] };
    const { there, recorded } = await deliverTarget(session, { target, given }, control, 'keepFiles');
    const source = { ...request.source, ...there };
    const run = await this.call('runKernel', [{ ...request, source }], control, outputTo(control));
    const record = ownProfile(run.record, session.machine, { target: recorded, given }, launch);
    const outputs = Object.entries(run.outputs).map(
      ([name, data]) => [name, this.hold(data, { path: null })] as const,
    );
    return { ...run, record, outputs: Object.fromEntries(outputs) };
  };

  page: Engine['page'] = (...args) => this.call('page', args);
  columnValues: Engine['columnValues'] = (...args) => this.call('columnValues', args);
  findRow: Engine['findRow'] = (...args) => this.call('findRow', args);
  placeOf: Engine['placeOf'] = (...args) => this.call('placeOf', args);
  cellsText: Engine['cellsText'] = (...args) => this.call('cellsText', args);
  saveView: Engine['saveView'] = (table, view, path, control) =>
    this.fetch(path, control, (there) => this.call('saveView', [table, view, there], control));
  linkedCells: Engine['linkedCells'] = (...args) => this.call('linkedCells', args);
  nearestRow: Engine['nearestRow'] = (...args) => this.call('nearestRow', args);
  charts: Engine['charts'] = (...args) => this.call('charts', args);
  saveTable: Engine['saveTable'] = (result, table, path, control) =>
    this.fetch(path, control, (there) => this.call('saveTable', [result, table, there], control));
  async *tableText(
    ...[result, table, style, control]: Parameters<Engine['tableText']>
  ): AsyncIterable<Uint8Array> {
    const stream = await this.call('tableText', [result, table, style], control);
    yield* (await this.connected()).connection.streams.read(stream);
  }
  /** Results stay on the server, so none is kept on this disk. */
  keepResult: Engine['keepResult'] = () => Promise.resolve({ bytes: 0, tables: [] });
  openKeptResult: Engine['openKeptResult'] = () => Promise.reject(new Error('A server keeps no results.'));
  openPreviews: Engine['openPreviews'] = () => Promise.reject(new Error('Previews open on this computer.'));
  release: Engine['release'] = (result) => this.free('release', result);

  sweep: Engine['sweep'] = (...args) => this.search('sweep', ...args);
  autotune: Engine['autotune'] = (...args) => this.search('autotune', ...args);
  runEveryVariant: Engine['runEveryVariant'] = async (request, control) => {
    const { sent, ownRun } = await this.prepare(request, control);
    return this.call('runEveryVariant', [sent], control, ({ run }) => run && control.onRun(ownRun(run)));
  };
  sweepSizes: Engine['sweepSizes'] = async (operation, given, control) => {
    const machine = await this.connect(control);
    const onEvent = ({ study }: CallEvent): void => {
      if (study?.study === 'sizes') control?.onUpdate?.(onMachine(study, machine));
    };
    return onMachine(await this.call('sweepSizes', [operation, given], control, onEvent), machine);
  };

  private connected(control = this.listeners.control ?? {}, job = new JobClock()): Promise<Session> {
    const { host, launcher } = this.address;
    return (this.session ??= Connection.open(this.address, this.listeners, job, control).then(
      async (connection) => ({
        connection,
        transfers: new Transfers(connection),
        machine: { name: await connection.machine, remote: host, launcher },
      }),
    ));
  }

  private async call<Name extends keyof Methods>(
    method: Name,
    args: Arguments<Name>,
    control?: Control,
    onEvent?: (event: CallEvent) => void,
  ): Promise<Reply<Name>> {
    return (await this.connected(control)).connection.call(method, args, control, onEvent);
  }

  /** An engine that has ended has freed everything. */
  private async free(method: 'close' | 'release', id: number): Promise<void> {
    const { connection } = await this.connected();
    await connection.call(method, [id]).catch((error: unknown) => {
      if (connection.isOpen) throw error;
    });
  }

  private async fetch<T>(
    path: string,
    control: Control = {},
    write: (there: string) => Promise<T>,
  ): Promise<T> {
    return (await this.connected(control)).transfers.fetch(path, control, write);
  }

  private async openFile<Data extends OpenData | undefined>(
    path: string,
    control: Control = {},
    open: (there: string) => Promise<Data>,
  ): Promise<Data> {
    const { there, recorded } = await (await this.connected(control)).transfers.deliver(path, control);
    const data = await open(there);
    return data && this.hold(data, { path: recorded }, basename(there));
  }

  private hold<Data extends OpenData>(data: Data, origin: Omit<Origin, 'name'>, name = data.name): Data {
    this.origins.set(data.id, { ...origin, name });
    return { ...data, name };
  }

  private originOf(data: number): Origin {
    const origin = this.origins.get(data);
    if (!origin) throw inputError('That data is not open.');
    return origin;
  }

  /** Uploads the files that its parameters name. Gives the request for the server, and what makes its records ours. */
  private async prepare(
    request: Request,
    control: Control = {},
  ): Promise<{
    sent: Request;
    ownRun: (run: FinishedRun) => FinishedRun;
    ownStudy: (sweep: Sweep) => Sweep;
  }> {
    const { transfers, machine } = await this.connected(control);
    const catalogue = await this.catalogue();
    const { operation, given, data } = request;
    const sent = { ...request, given: { ...given } };
    const asked: Asked = { machine, operation, given, origin: this.originOf(data), parameterFiles: {} };
    for (const { name, path } of filesAmong(operationIn(catalogue, operation).parameters, given)) {
      const { there, stamp } = await attributeErrorsTo(name, transfers.deliver(path, control));
      sent.given[name] = there;
      asked.parameterFiles[name] = stamp ?? `${machine.remote} ${path}`;
    }
    const fileOptions = catalogue.operations
      .flatMap(({ parameters }) => parameters)
      .flatMap(({ name, control: kind }) => (kind === 'file' ? [name] : []));
    return {
      sent,
      ownRun: (run) => ({ ...run, record: ownRecord(run.record, asked, fileOptions) }),
      ownStudy: (sweep) => ownSweep(sweep, asked, fileOptions),
    };
  }

  private async search(
    method: 'sweep' | 'autotune',
    request: Request,
    control?: StudyControl,
  ): Promise<Sweep> {
    const { sent, ownStudy } = await this.prepare(request, control);
    const onEvent = ({ study }: CallEvent): void => {
      if (study?.study === 'sweep') control?.onUpdate?.(ownStudy(study));
    };
    return ownStudy(await this.call(method, [sent], control, onEvent));
  }
}
