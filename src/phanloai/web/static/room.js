// Every page works without these scripts. They add keys, saving in place, and dropping files.

import "./forms.js";
import "./keys.js";
import "./language.js";

document.querySelector(".facets [aria-current].dotted")?.scrollIntoView({ block: "nearest", inline: "center" });
