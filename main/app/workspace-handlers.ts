// Answers the requests of the page that ask the user nothing.
import type { Control } from '../../common/api/control';
import type { Request } from '../../common/api/engine';
import { asServerPath } from '../../common/api/server';
import type { WorkspaceRequests } from '../../common/api/workspace';
import type { FormValues } from '../../common/fields';
import { examplePrograms } from '../workspace/example-programs';
import { recordedProfiles, recordedRuns, recordedSteps, recordedTourStep } from '../workspace/recorded';
import { draftOfStep, openStarterData } from '../workspace/starter-drafts';
import type { Workspace } from '../workspace/workspace';
import type { ChosenFiles } from './chosen-files';
import type { Handlers } from './ipc';

/** For a question that the page asks again with each key: each call cancels the one before. */
function latestOnly(): () => Control {
  let controller = new AbortController();
  return () => {
    controller.abort();
    controller = new AbortController();
    return { signal: controller.signal };
  };
}

export function workspaceHandlers(workspace: Workspace, chosen: ChosenFiles): Handlers<WorkspaceRequests> {
  const { files, runs, queue, lab, autosave, server } = workspace;
  const latest = { preview: latestOnly(), dryRun: latestOnly(), guide: latestOnly() };
  const requestOf = (file: number, operation: string, given: FormValues): Request => ({
    data: files.data(file).id,
    operation,
    given: chosen.check(operation, given),
  });

  return {
    catalogue: () => workspace.catalogue,
    state: () => workspace.state(),
    savedForm: () => autosave.form,
    saveForm(form) {
      const others = Object.entries(form.otherValues ?? {});
      const otherValues = Object.fromEntries(
        others.map(([key, values]) => [key, chosen.withoutStrays(values)]),
      );
      autosave.form = { ...form, values: chosen.withoutStrays(form.values), otherValues };
      autosave.noteChange();
    },
    savedLayout: () => autosave.layout,
    saveLayout(layout) {
      autosave.layout = layout;
      autosave.noteChange();
    },
    dismissNotices: () => workspace.dismissNotices(),
    cancel: () => queue.cancel(),

    disconnect: () => server.disconnect(),
    answerPrompt: (answer) => server.answer(answer),
    listServerFolder: (path) => server.engine.listFolder(path),
    openOnServer: async (path) => workspace.open([asServerPath(await server.engine.resolvePath(path))]),

    async reread(file, options) {
      await workspace.read(files.pathOf(file), options);
    },
    preview: (file, options) => workspace.engine.preview(files.pathOf(file), options, latest.preview()),
    async dismissReview(file) {
      await files.dismissReview(file);
      workspace.onChange();
    },
    reload: (file) => workspace.reload(file),
    openRecent: (place) => workspace.open(files.recent.slice(place, place + 1).map(({ path }) => path)),
    closeFile: (file) => workspace.close(file),
    columnChoices: (file, ...wanted) => workspace.engine.columnChoices(files.data(file).id, ...wanted),

    page: (shown, ...wanted) =>
      workspace.locateTable(shown).then(({ engine, table }) => engine.page(table, ...wanted)),
    findRow: (shown, ...wanted) =>
      workspace.locateTable(shown).then(({ engine, table }) => engine.findRow(table, ...wanted)),
    placeOf: (shown, ...wanted) =>
      workspace.locateTable(shown).then(({ engine, table }) => engine.placeOf(table, ...wanted)),
    cellsText: (shown, ...wanted) =>
      workspace.locateTable(shown).then(({ engine, table }) => engine.cellsText(table, ...wanted)),

    dryRun: (...call) => workspace.engine.dryRun(requestOf(...call), true, latest.dryRun()),
    guide: (...call) => workspace.engine.guide(requestOf(...call), latest.guide()),
    run: (file, operation, given) => workspace.run(file, operation, chosen.check(operation, given)),
    runExample: (operation) => workspace.runExample(operation),
    async openRecorded(operation) {
      await workspace.openRecorded(await recordedRuns(workspace.catalogue, operation));
    },
    examplePrograms,
    async openRecordedProfiles() {
      await workspace.openRecorded(await recordedProfiles());
    },
    openRecordedSteps: async (operation) => (await workspace.openRecorded(recordedSteps(operation))).slice(1),
    starterStep: draftOfStep,
    openStarterData: (operation) =>
      queue.enqueue('the starter', (control) => openStarterData(workspace, operation, control)),
    openTourStep: (name) => workspace.addRecord(recordedTourStep(name), 'recorded'),
    recordJson: (run) => JSON.stringify(runs.record(run)),
    async linkedCells(run, link, row) {
      const { engine, result } = await runs.result(run).holderOf(link.table);
      return engine.linkedCells(result, link, row);
    },
    async nearestRow(run, link, point) {
      const { engine, result } = await runs.result(run).holderOf(link.table);
      return engine.nearestRow(result, link, point);
    },
    charts: (run, table, row) => runs.charts(run, table, row),
    renameRun(run, name) {
      runs.rename(run, name);
      workspace.onChange();
    },
    removeRun: (run) => workspace.removeRun(run),

    async experiment(experiment, file, operation, given) {
      await lab.start(experiment, file, operation, chosen.check(operation, given));
    },
    compare: (ids) => lab.compare(ids),
    study: (study) => lab.studies.study(study),
    removeStudy: (study) => lab.remove(study),
  };
}
