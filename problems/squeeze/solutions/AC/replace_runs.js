// Replaces each run of two or more letters, found by a regular expression.
"use strict";

function squeeze(word) {
  return word.replace(/(.)\1+/g, (run, letter) => letter + run.length);
}

module.exports = { squeeze };
