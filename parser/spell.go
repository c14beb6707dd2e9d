package parser

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
)

// headerKeys are written with = in place of a colon.
var headerKeys = []string{"SCRIPT_VERSION", "JobType", "Framework"}

// bareKeys are the keys outside the settings whose numbers and truth values Studio writes without quotes.
var bareKeys = []string{
	"POSITION", "SIZE", "OFFSETLABEL", "LINESTYLE", "OUTPUTID", "MERGEORDER", "KEY", "NULLABLE", "LENGTH", "PRECISION",
	"ORIGINALLEHGTH", "ORIGINALLENGTH", "CONFIRMATIONNEED", "PROMPTNEEDED", "ISINNERJOIN", "REJECT", "REJECTINNERJOIN",
	"ISERRORREJECTTABLE", "ACTIVATEEXPRESSIONFILTER", "ACTIVATECONDENSEDTOOL", "MINIMIZED", "PERSISTENT", "opaque",
	"LOOKUP", "ALLINONE", "ENABLEEMPTYELEMENT", "ERRORREJECT", "LOOP", "GROUP", "MAIN", "OPTIONAL", "AGGREGATE",
}

var bareValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(true|false|-?\d+(\.\d+)?(, ?-?\d+)?)$`)
})

func isWord(text string) bool {
	return text != "" && text[0]-'0' > 9 && !strings.ContainsFunc(text, func(r rune) bool { return !grammar.IsWordCharacter(r) })
}

// isMisplaced reports whether a function's bare name would be taken for the sign of a missing brace.
func (at place) isMisplaced(n *grammar.Node) bool {
	parents, known := grammar.Parents[n.Key]
	return known && !at.root && (at.misplaced || !slices.Contains(parents, at.function))
}

func (at place) spellKey(n *grammar.Node) string {
	bare := isWord(n.Key) && !at.isMisplaced(n)
	if !n.IsBlock {
		bare = !slices.ContainsFunc(strings.Split(n.Key, ":"), func(part string) bool { return !isWord(part) })
	}
	if bare {
		return n.Key
	}
	return `"` + Escape(n.Key, false) + `"`
}

func (at place) spellEntry(n *grammar.Node) string {
	key, value := at.spellKey(n)+": ", n.Value.Value
	bare := !at.table && !at.holdsSettings() && slices.Contains(bareKeys, n.Key) && bareValue().MatchString(value)
	if at.root && slices.Contains(headerKeys, n.Key) {
		key, bare = n.Key+"=", isWord(value) || bareValue().MatchString(value)
	}
	if bare {
		return key + value
	}
	return key + `"` + Escape(value, spansLines(n.Value)) + `"`
}

// spansLines keeps a script's own choice between \n and a line break, and gives other text of several lines breaks.
func spansLines(text source.Text) bool {
	if text.Quoting == source.ScriptString {
		return strings.Contains(text.Span.Text(), "\n") && strings.Contains(text.Value, "\n")
	}
	return strings.Contains(strings.TrimSpace(text.Value), "\n")
}

var (
	escapeInLine = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\b", `\b`, "\f", `\f`)
	})
	escapeInLines = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r\n", "\r\n", "\r", `\r`, "\b", `\b`, "\f", `\f`)
	})
)

// Escape spells a value for the inside of a script's string. keepLines leaves line breaks and tabs as they are.
func Escape(value string, keepLines bool) string {
	if keepLines {
		return escapeInLines().Replace(value)
	}
	return escapeInLine().Replace(value)
}

// spellComment also takes plain text, from a program that builds a tree.
func spellComment(comment string) string {
	comment = strings.TrimRight(comment, " \t\r")
	if strings.HasPrefix(comment, "//") || strings.HasPrefix(comment, "/*") {
		return comment
	}
	return "// " + strings.ReplaceAll(comment, "\n", "\n// ")
}
