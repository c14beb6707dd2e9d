package textfile

import (
	"errors"

	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/text"
)

func inputRegex() *component.Spec {
	return lineSpec(&component.Spec{
		Name: "tFileInputRegex",
		Doc: "Reads a text file with a regular expression, whose groups fill the columns in order.\n\n" +
			"A row in which it finds no match is a bad row. An empty group gives the column's default, or else null.",
		Settings: lineSettings(component.String("REGEX", "", "The regular expression.").Needed(),
			component.Flag("IGNORE_ERROR_MESSAGE", false, "Leaves out the rows without a match on purpose, unless there is a REJECT link.")),
		Example: component.Example{
			Script: example.Script(example.Step{
				Type: "tFileInputRegex", Columns: "level code:Integer", Settings: `FILENAME: "\"app.log\"", REGEX: "\"^([A-Z]+) code=([0-9]+)\""`,
			}, example.Log),
			Files:  map[string]string{"app.log": "WARN code=7 disk is nearly full\n"},
			Prints: "WARN|7\n",
		},
		Check: checkInputRegex,
	})
}

// errSkip is what a rowParser returns for a row that the job has asked to leave out.
var errSkip = errors.New("skipped")

func checkInputRegex(n *component.Node) component.Opener {
	in, expression, defaults := checkLines(n), n.Regex("REGEX"), n.Defaults(n.Schema)
	in.window.headerSkipsEmpty = true
	skips := n.Flag("IGNORE_ERROR_MESSAGE") && !in.die && n.Output("REJECT") == nil
	return func(r *component.Run) (component.Operator, error) {
		pattern := expression.Get(r)
		s, err := in.open(r)
		if err != nil {
			return nil, err
		}
		parser := text.NewRowParser(n.Schema, nil, "", text.Options{Policy: r.Env.Policy, Charset: s.charset, EmptyIsZero: true, EmptyIsNull: true})
		for i, column := range parser.Columns {
			column.Default = defaults[i].Get(r)
		}
		s.newParser = func() rowParser {
			groups := make([]string, pattern.GroupCount())
			return func(out *batch.Batch, row int, line string) error {
				matcher := pattern.Matcher(line)
				switch found := matcher.Find(); {
				case !found && skips:
					return errSkip
				case !found:
					return lang.NewThrowable(lang.Exception, "Line doesn't match: %s", line)
				}
				for i := range groups {
					groups[i] = matcher.Group(i + 1).V
				}
				return parser.Parse(out, row, groups)
			}
		}
		return s, nil
	}
}
