package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/engine"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/jobtest"
)

// A dry run shows this many rows of each link, and this many characters of each value.
const shownRows, shownWidth = 5, 40

// linkName tells a child job's link from the top job's.
func linkName(top *component.Job, link *component.Link) string {
	if job := link.From.Job; job != top {
		return job.Name + "/" + link.Name
	}
	return link.Name
}

func showFirstRows(top *component.Job, first *jobtest.Recorder, result *engine.Result) {
	table := tabwriter.NewWriter(os.Stderr, 0, 0, 2, ' ', 0)
	for _, count := range result.Links {
		rows := first.Rows(count.Link)
		if rows == nil {
			continue
		}
		fmt.Fprintf(table, "%s, from %s to %s: %d of %d rows\n  %s\n", linkName(top, count.Link), count.Link.From.Name, count.Link.To.Name,
			len(rows.Values), count.Rows, strings.Join(rows.Columns, "\t"))
		key := slices.Index(rows.Columns, "key") // of a flow of context variables
		for _, row := range rows.Values {
			cells := make([]string, len(row))
			for i, value := range row {
				if lang.IsSecretName(rows.Columns[i]) || key >= 0 && i != key && lang.IsSecretName(row[key]) {
					value = "****"
				}
				cells[i] = shownValue(result.Hide(value))
			}
			fmt.Fprintf(table, "  %s\n", strings.Join(cells, "\t"))
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush() // there is nowhere left to report it
}

func shownValue(value string) string {
	letters := []rune(value)
	if len(letters) > shownWidth {
		letters = append(letters[:shownWidth-1], '…')
	}
	for i, r := range letters {
		if unicode.IsControl(r) {
			letters[i] = '·'
		}
	}
	return string(letters)
}
