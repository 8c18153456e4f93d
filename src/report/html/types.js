// The shape of the embedded JSON, for the type checker. This file is not part of the page.

/**
 * @typedef {object} ClassReport
 * @property {string} title
 * @property {string} version
 * @property {number | string} seed
 * @property {string} isolation
 * @property {string[]} alarms
 * @property {string[]} warnings
 * @property {Problem[]} problems
 * @property {Student[]} students
 * @property {Mistake[]} mistakes
 *
 * @typedef {object} Problem
 * @property {string} id
 * @property {string} title
 * @property {number | null} maxScore
 * @property {number} weight
 * @property {string} statement HTML that is already safe; every other string is users' text.
 *
 * @typedef {object} Student
 * @property {string} student
 * @property {string | null} name
 * @property {string | null} id
 * @property {number | null} total Null when something could not be graded.
 * @property {number | null} maxTotal
 * @property {(Cell | null)[]} cells One for each problem.
 * @property {Mark[]} [marks] One for each column that is marked by hand.
 *
 * @typedef {{name: string, points: number | null, maxPoints: number, comment: string | null}} Mark
 *
 * @typedef {"AC" | "WA" | "TLE" | "MLE" | "OLE" | "RE" | "CE" | "MISSING" | "JE"} Verdict
 *
 * @typedef {object} Cell
 * @property {Verdict} verdict
 * @property {string} verdictWords
 * @property {number | null} score As judged, or as an override set it.
 * @property {number | null} points The score after weight, late penalty and override.
 * @property {boolean} late
 * @property {string[]} notes
 * @property {string} message
 * @property {string[]} hints
 * @property {string | null} file
 * @property {string | null} language
 * @property {string | null} failingTest
 * @property {number | null} cpuMs Of the slowest test.
 * @property {number | null} limitMs With the language's factor.
 * @property {number | null} memoryKib
 * @property {number} passed
 * @property {number} run
 * @property {{name: string, verdict: Verdict}[]} [checklist]
 * @property {Group[]} groups
 * @property {SourceFile[]} source
 * @property {{file: string, line: number} | null} location
 * @property {string} log
 * @property {Exhibit | null} exhibit
 * @property {Record<"sourceHash" | "problemHash" | "seed" | "toolchain", string | number | null> & {commit?: string}} appeal
 *
 * @typedef {object} Exhibit
 * @property {boolean} isSmallest
 * @property {Excerpt} input
 * @property {Excerpt} expected
 * @property {Excerpt} actual
 * @property {Excerpt | null} conversation
 * @property {string} stderr
 * @property {DiffRow[]} diff
 * @property {Setup} [setup]
 * @property {Excerpt} [screen]
 * @property {Outline} outline
 *
 * @typedef {object} Mistake
 * @property {string} problem
 * @property {string} summary
 * @property {string[]} students
 * @property {Excerpt} input
 * @property {Excerpt} expected
 * @property {Outline} outline
 */

/** @typedef {{name: string, score: number | null, points: number, hidden: boolean, verdict: string | null}} Group */
/** @typedef {{command: string, files: [string, Excerpt][], wrong_file: string | null, ignores_stdout: boolean}} Setup */
/** @typedef {{name: string, text: string}} SourceFile */
/** @typedef {{lines: string[], lines_left_out: number}} Excerpt */
/** @typedef {{side: "Both" | "Expected" | "Actual", line: number, pieces: [string, boolean][]}} DiffRow */
/** @typedef {{labels: string[], figures: (TreeFigure | GraphFigure | GridFigure)[]}} Outline */
/** @typedef {{kind: "tree", name: string, root: number, edges: {parent: number, child: number, weight: string | null}[]}} TreeFigure */
/** @typedef {{kind: "graph", name: string, first: number, nodes: number, directed: boolean, edges: {from: number, to: number, weight: string | null}[]}} GraphFigure */
/** @typedef {{kind: "grid", name: string, rows: string[][]}} GridFigure */
