// Calls the student's function on each word, and prints the results.
"use strict";

const { squeeze } = require("./solution.js");

const [, ...words] = require("fs").readFileSync(0, "utf8").trim().split("\n");
for (const word of words) console.log(squeeze(word));
