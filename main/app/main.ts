import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { app, BrowserWindow, nativeTheme } from 'electron';
import { toFailure } from '../core/errors';
import { Workspace } from '../engine/workspace';
import { channels } from './api';
import { Dialogs } from './dialogs';
import { handlersFor } from './handlers';
import { serve } from './ipc';
import { installMenu } from './menu';
import { pageUrl, restrictApp, restrictSession } from './security';

const besideBundle = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

// Progress comes far more often than the eye needs.
const stateIntervalMs = 30;

function createWindow(): BrowserWindow {
  return new BrowserWindow({
    width: 1360,
    height: 860,
    minWidth: 1000,
    minHeight: 600,
    // The page's own background, so that there is no flash before it paints.
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#15181d' : '#ffffff',
    webPreferences: {
      preload: besideBundle('../preload/preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
}

/** From a checkout, the app's own folder comes first. */
function filesInArguments(): string[] {
  const operands = process.argv.slice(1).filter((argument) => !argument.startsWith('-'));
  return operands.map((path) => resolve(path)).filter((path) => path !== resolve(app.getAppPath()));
}

async function start(): Promise<void> {
  restrictSession(besideBundle('../renderer'));
  const window = createWindow();
  const send = (channel: string, message: unknown): void => {
    if (!window.isDestroyed()) window.webContents.send(channel, message);
  };
  let pending: NodeJS.Timeout | undefined;
  const workspace: Workspace = new Workspace(() => {
    pending ??= setTimeout(() => {
      pending = undefined;
      send(channels.state, workspace.state());
    }, stateIntervalMs);
  });

  serve(window.webContents, handlersFor(workspace, new Dialogs(window)), (paths) => workspace.open(paths));
  installMenu((command) => {
    send(channels.command, command);
  });
  app.on('window-all-closed', () => {
    app.quit();
  });
  // Native work must have stopped before the process ends under it.
  app.once('will-quit', (event) => {
    event.preventDefault();
    void workspace.activities.cancel().then(() => {
      app.exit();
    });
  });
  await Promise.all([window.loadURL(pageUrl), workspace.findDevices(), workspace.open(filesInArguments())]);
}

restrictApp();
app
  .whenReady()
  .then(start)
  .catch((error: unknown) => {
    if (toFailure(error).code !== 'cancelled') console.error(error);
  });
