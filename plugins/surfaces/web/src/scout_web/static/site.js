// What every page loads.

import "./clicks.js";
import "./forms.js";
import "./keys.js";

// A page that the browser kept in memory shows things as they were.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
