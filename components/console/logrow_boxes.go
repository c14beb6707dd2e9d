package console

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/lang"
)

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

func dashes(n int) string { return strings.Repeat("-", max(n, 0)) }

func padded(text string, width int) string { return text + spaces(width-lang.Length(text)) }

func centred(text string, width int) string {
	return padded(spaces((width-lang.Length(text))/2)+text, width)
}

// table is tLogRow's table mode. It prints nothing after a failure.
type table struct {
	cells
	run   *component.Run
	title string
	rows  [][]lang.Opt[string]
}

func (t *table) Process(in *batch.Batch) error {
	t.load(in)
	for row := range t.run.Rows(in) {
		t.rows = append(t.rows, t.row(row))
	}
	t.run.Main.Send(in)
	return nil
}

func (t *table) End() error {
	if t.columns == nil {
		t.columns = t.schema
	}
	header, widths, inner := make([]lang.Opt[string], len(t.columns)), make([]int, len(t.columns)), -1
	for i, column := range t.columns {
		header[i], widths[i] = lang.Some(column.Name), lang.Length(column.Name)
		for _, row := range t.rows {
			if i < len(row) {
				widths[i] = max(widths[i], lang.Length(row[i].V))
			}
		}
		inner += widths[i] + 1
	}
	out := bufio.NewWriter(t.run.Env.Out)
	line := func(values []lang.Opt[string]) {
		for i, value := range values[:min(len(values), len(widths))] {
			fmt.Fprint(out, "|", padded(value.Or("null"), widths[i]))
		}
		fmt.Fprintln(out, "|")
	}
	fmt.Fprintf(out, ".%s.\n|%s|\n|=%s=|\n", rule(widths, 0), centred(t.title, inner), rule(widths, 1))
	line(header)
	fmt.Fprintf(out, "|=%s=|\n", rule(widths, 1))
	for _, row := range t.rows {
		line(row)
	}
	fmt.Fprintf(out, "'%s'\n\n", rule(widths, 0))
	return out.Flush()
}

// rule is a horizontal line, shortened at both ends.
func rule(widths []int, shorten int) string {
	parts := make([]string, len(widths))
	for i, width := range widths {
		if i == 0 {
			width -= shorten
		}
		if i == len(widths)-1 {
			width -= shorten
		}
		parts[i] = dashes(width)
	}
	return strings.Join(parts, "+")
}

// cards is tLogRow's vertical mode.
type cards struct {
	component.NoEnd
	cells
	run   *component.Run
	title string
	count int
	spool component.Spool
}

func (c *cards) Process(in *batch.Batch) error {
	c.load(in)
	keys := len("key")
	for _, column := range c.columns {
		keys = max(keys, lang.Length(column.Name))
	}
	for row := range c.run.Rows(in) {
		values, width := c.row(row), len("value")
		for _, value := range values {
			width = max(width, lang.Length(value.V))
		}
		c.count++
		inner, divider := keys+width+5, "+"+dashes(keys+2)+"+"+dashes(width+2)+"+"
		card := fmt.Appendf(c.spool.Text, ".%s.\n|%s|\n%s\n| %s | %s |\n%[3]s\n",
			dashes(inner), centred(fmt.Sprintf("#%d. %s", c.count, c.title), inner), divider, padded("key", keys), padded("value", width))
		for i, value := range values {
			card = fmt.Appendf(card, "| %s | %s |\n", padded(c.columns[i].Name, keys), padded(value.Or("null"), width))
		}
		c.spool.Text = append(card, divider+"\n\n"...)
		c.spool.EndRow(in.Origin[row])
	}
	c.run.Main.Send(in)
	return nil
}

func (c *cards) Commit(cut int64) error {
	printed, _ := c.spool.Take(cut)
	_, err := c.run.Env.Out.Write(printed)
	return err
}
