// npm runs this for an install from git, which must build. It also runs it at each `npx`, which must not wait.
import { buildAll, isBuilt } from './command.js';

if (!isBuilt()) buildAll();
