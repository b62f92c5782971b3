// One process, so that Chromium starts once.

import "./solving.js";
import "./model.js";
import "./input.js";
import "./solid.js";
import "./hostile.js";
import "./report.js";
import "./game.js";
import "./published.js";
