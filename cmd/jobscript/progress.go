package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/engine"
)

// progress keeps one line of counts on a terminal during a long run, and prints the closing table.
type progress struct {
	quiet, live bool
	started     time.Time

	mu             sync.Mutex
	shown, midLine bool
}

func newProgress(quiet bool) *progress {
	return &progress{quiet: quiet, live: !quiet && term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb", started: time.Now()}
}

func (p *progress) watcher() func([]engine.LinkCount) {
	if !p.live {
		return nil
	}
	return func(links []engine.LinkCount) {
		elapsed := time.Since(p.started)
		line := elapsed.Truncate(time.Second).String()
		for _, link := range links {
			line += fmt.Sprintf("  %s %s", link.Link.Name, humanize.Comma(link.Rows))
		}
		width, _, _ := term.GetSize(int(os.Stderr.Fd()))
		p.mu.Lock()
		defer p.mu.Unlock()
		if elapsed >= time.Second && !p.midLine {
			p.shown = true
			fmt.Fprintf(os.Stderr, "\r%.*s\x1b[K", max(width-1, 40), line)
		}
	}
}

func (p *progress) erase() {
	if p.shown {
		p.shown = false
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}

// around returns a writer that first takes the progress line away.
func (p *progress) around(file *os.File) io.Writer {
	if !p.live || !term.IsTerminal(int(file.Fd())) {
		return file
	}
	return underProgress{p, file}
}

type underProgress struct {
	*progress
	file *os.File
}

func (w underProgress) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.erase(); len(text) > 0 {
		w.midLine = text[len(text)-1] != '\n'
	}
	return w.file.Write(text)
}

func (p *progress) finish(top *component.Job, result *engine.Result) {
	if p.erase(); p.quiet {
		return
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	digits := len("rows")
	for _, link := range result.Links {
		digits = max(digits, len(humanize.Comma(link.Rows)))
	}
	for i, count := range result.Links {
		link, name := count.Link, linkName(top, count.Link)
		if i == 0 {
			fmt.Fprintf(table, "link\tfrom\tto\t%*s\n", digits, "rows")
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%*s\n", name, link.From.Name, link.To.Name, digits, humanize.Comma(count.Rows))
	}
	_ = table.Flush() // into memory
	outcome := "failed"
	switch {
	case result.ExitCode == engine.ExitOK:
		outcome = "finished"
	case result.Incomplete && len(result.Dropped) > 0:
		outcome = "finished, with dropped rows,"
	case result.Incomplete:
		outcome = "finished, with work undone,"
	}
	fmt.Fprintf(os.Stderr, "%s%s %s in %s\n", &text, top.Name, outcome, time.Since(p.started).Round(time.Millisecond))
}
