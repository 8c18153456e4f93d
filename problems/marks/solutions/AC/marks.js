const [first] = JSON.parse(require("fs").readFileSync(0, "utf8"));

function countBelow(limit, marks) {
  return marks.filter((mark) => mark < limit).length;
}

const mean = (marks) => marks.reduce((sum, mark) => sum + mark) / marks.length;

exports.addBonus = function (marks, bonus) {
  marks.forEach((mark, index) => (marks[index] = Math.min(mark + bonus, 100)));
};

console.log(countBelow(50, [first]));
