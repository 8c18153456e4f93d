// The dialog that shows one submission. The address's hash says which, so it can be linked to.

/** @typedef {{student: Student, problem: Problem, cell: Cell}} Submission */

/**
 * @param {ClassReport} report
 * @param {ClassTable} table Gives the order for "previous" and "next".
 */
function setUpDetail(report, table) {
  const dialog = byId("detail", HTMLDialogElement);
  const title = byId("detail-title", HTMLElement);
  const body = byId("detail-body", HTMLElement);
  const previous = byId("detail-previous", HTMLButtonElement);
  const next = byId("detail-next", HTMLButtonElement);
  /** @type {{submission: Submission, before?: Submission, after?: Submission, isFromTable: boolean} | null} */
  let shown = null;

  /** @param {Submission} submission */
  function show(submission) {
    const { student, problem, cell } = submission;
    const sequence = table.sequenceWith(cell);
    const position = sequence.findIndex((other) => other.cell === cell);
    const isFromTable = shown?.isFromTable ?? table.hasFocus();
    shown = { submission, before: sequence[position - 1], after: sequence[position + 1], isFromTable };

    const who = student.name ? `${student.student} (${student.name})` : student.student;
    setChildren(title, html("bdi", {}, who), " · ", html("bdi", {}, problem.title));
    byId("detail-position", HTMLElement).textContent = `${formatNumber(position + 1)} of ${formatNumber(sequence.length)}`;
    // A button that is really disabled would drop the focus.
    previous.setAttribute("aria-disabled", String(!shown.before));
    next.setAttribute("aria-disabled", String(!shown.after));
    setChildren(body, submissionView(submission));

    if (!dialog.open) dialog.showModal();
    if (document.activeElement !== previous && document.activeElement !== next) title.focus();
    dialog.scrollTop = 0;
    centreMarkedLine(body);
  }

  function hide() {
    if (!shown) return;
    const { submission, isFromTable } = shown;
    shown = null;
    dialog.close();
    if (isFromTable) table.focus(submission);
  }

  function dismiss() {
    if (shown) history.replaceState(null, "", location.href.split("#")[0]);
    hide();
  }

  /** @param {Submission | undefined} submission */
  function stepTo(submission) {
    if (!submission) return;
    history.replaceState(null, "", submissionHash(submission.student.student, submission.problem.id));
    show(submission);
  }

  function followHash() {
    const submission = findSubmission(report, location.hash);
    if (!submission) return hide();
    show(submission);
    title.focus();
  }

  previous.addEventListener("click", () => stepTo(shown?.before));
  next.addEventListener("click", () => stepTo(shown?.after));
  byId("detail-close", HTMLButtonElement).addEventListener("click", dismiss);
  dialog.addEventListener("cancel", dismiss);
  dialog.addEventListener("close", () => {
    if (!dialog.open) dismiss();
  });
  dialog.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key.toLowerCase() === "p") stepTo(shown?.before);
    if (event.key.toLowerCase() === "n") stepTo(shown?.after);
  });
  window.addEventListener("hashchange", followHash);
  followHash();
}

/**
 * @param {ClassReport} report
 * @param {string} hash
 * @returns {Submission | null}
 */
function findSubmission({ students, problems }, hash) {
  const wanted = new URLSearchParams(hash.slice(1));
  const student = students.find((candidate) => candidate.student === wanted.get("student"));
  const index = problems.findIndex((problem) => problem.id === wanted.get("problem"));
  const cell = student?.cells[index];
  return student && cell ? { student, problem: problems[index], cell } : null;
}

/** @param {Submission} submission */
function submissionView({ problem, cell }) {
  return [
    html("p", { class: "outcome" }, verdictBadge(cell.verdict), " ", cell.verdictWords),
    cell.message !== cell.verdictWords && cell.message && html("p", { class: "message" }, cell.message),
    resultFacts(problem, cell),
    cell.checklist && detailSection("Cases", html("ul", { class: "remarks" },
      cell.checklist.map(({ name, verdict }) => html("li", {}, verdictBadge(verdict), " ", name)))),
    cell.notes.length > 0 && detailSection("Adjustments", bulletList(cell.notes)),
    cell.hints.length > 0 && detailSection("Hints", bulletList(cell.hints)),
    cell.exhibit && exhibitView(cell.exhibit),
    cell.log && detailSection("Compiler output", textBlock(cell.log)),
    cell.source.length > 0 && detailSection("Source", cell.source.map((file) =>
      sourceView(file, cell.location?.file === file.name ? cell.location.line : null))),
    cell.groups.length > 0 && detailSection("Groups", groupTable(cell.groups)),
    appealView(cell.appeal),
  ];
}

/**
 * @param {string} heading
 * @param {...(Child | Child[])} content
 */
function detailSection(heading, ...content) {
  return html("section", {}, html("h3", {}, heading), ...content);
}

/** @param {string[]} items */
function bulletList(items) {
  return html("ul", { class: "remarks" }, items.map((item) => html("li", {}, item)));
}

/** @param {string} text */
function textBlock(text) {
  return html("pre", { class: "code", tabindex: 0 }, text);
}

/**
 * @param {Problem} problem
 * @param {Cell} cell
 */
function resultFacts(problem, cell) {
  const limit = cell.limitMs === null ? "" : ` of ${formatNumber(cell.limitMs)} ms`;
  return factList("facts", [
    ["Score", outOf(cell.score, problem.maxScore)],
    ["Points", cell.points !== cell.score && outOf(cell.points, null)],
    ["Handed in", cell.late && "late"],
    ["Tests passed", cell.run > 0 && `${cell.passed} of ${cell.run} run`],
    ["Failing test", cell.failingTest],
    ["Slowest test", cell.cpuMs !== null && `${formatNumber(Math.round(cell.cpuMs))} ms${limit}`],
    ["Memory", cell.memoryKib !== null && `${(cell.memoryKib / 1024).toFixed(1)} MiB`],
    ["Language", cell.language],
    ["File", cell.file],
  ]);
}

/** @param {Exhibit} exhibit */
function exhibitView(exhibit) {
  const { setup, input } = exhibit;
  const title = exhibit.isSmallest ? "Smallest failing input found" : "Failing input";
  return detailSection(setup ? "Failing case" : title,
    setup && captioned("Command", textBlock(setup.command)),
    setup?.files.map(([name, content]) => excerptView(`The file ${name}`, content)),
    (!setup || input.lines.length > 0) && html("div", { class: "side-by-side" }, inputView(input, exhibit.outline)),
    exhibit.screen && excerptView("As a terminal shows it", exhibit.screen),
    outputView(exhibit),
    exhibit.stderr && captioned("Standard error", textBlock(exhibit.stderr)));
}

/** @param {Exhibit} exhibit */
function outputView({ conversation, diff, expected, actual, setup }) {
  if (conversation) return excerptView("Conversation (> the program, < the judge)", conversation);
  const file = setup?.wrong_file;
  if (diff.length > 0) return captioned(`${file ?? "Output"} (− expected, + the program’s)`, diffView(diff));
  return html("div", { class: "side-by-side halves" },
    !setup?.ignores_stdout && excerptView(`Expected ${file ?? "output"}`, expected),
    excerptView(`The program’s ${file ?? "output"}`, actual));
}

const DIFF_SIGNS = { Both: " ", Expected: "−", Actual: "+" };

/** @param {DiffRow[]} diff */
function diffView(diff) {
  const rows = diff.map(({ side, line, pieces }) =>
    numberedLine(side.toLowerCase(), line, DIFF_SIGNS[side],
      pieces.map(([text, isMarked]) => (isMarked ? html("mark", {}, text) : text))));
  return html("div", { class: "code listing diff" }, rows);
}

/**
 * @param {string} className
 * @param {number} number
 * @param {string} sign
 * @param {Child[]} content
 */
function numberedLine(className, number, sign, content) {
  return html("div", { class: `line ${className}` },
    html("span", { class: "line-number" }, String(number)),
    html("span", { class: "sign" }, sign),
    html("code", {}, content));
}

/**
 * @param {SourceFile} file
 * @param {number | null} markedLine
 */
function sourceView({ name, text }, markedLine) {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/).map((line, index) =>
    index + 1 === markedLine
      ? numberedLine("marked", index + 1, "►", [line])
      : numberedLine("", index + 1, "", [line]));
  const caption = markedLine === null ? name : `${name}, with line ${markedLine} marked ►`;
  return captioned(caption,
    html("div", { class: "code listing source", tabindex: 0, role: "group", "aria-label": name }, lines));
}

/**
 * Scrolls only the listing, so that the verdict stays in view.
 * @param {HTMLElement} view
 */
function centreMarkedLine(view) {
  const line = view.querySelector(".marked");
  const listing = line?.closest(".source");
  if (line instanceof HTMLElement && listing) listing.scrollTop = line.offsetTop - listing.clientHeight / 2;
}

/** @param {Group[]} groups */
function groupTable(groups) {
  const rows = groups.map((group) =>
    html("tr", {},
      html("th", { scope: "row" }, group.name, group.hidden && [" ", html("span", { class: "tag" }, "hidden")]),
      html("td", {}, group.verdict ? verdictBadge(group.verdict) : NO_VALUE),
      html("td", {}, outOf(group.score, group.points))));
  const headings = ["Group", "Verdict", "Score"].map((heading) => html("th", { scope: "col" }, heading));
  return html("table", { class: "groups" }, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, rows));
}

/** @param {Cell["appeal"]} appeal */
function appealView(appeal) {
  const facts = factList("appeal", [
    ["Commit", appeal.commit ?? ""],
    ["Source hash", String(appeal.sourceHash ?? "")],
    ["Problem hash", String(appeal.problemHash ?? "")],
    ["Seed", String(appeal.seed ?? "")],
    ["Toolchain", String(appeal.toolchain ?? "")],
  ]);
  return facts.hasChildNodes() && detailSection("For an appeal", facts);
}
