package parser_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/grammar/source"
	"github.com/jobscript/jobscript/parser"
)

const canonical = `// Ranks the regions.

SCRIPT_VERSION=4.2,

addComponent {
  setComponentDefinition { TYPE: "tSortRow", NAME: "rank", POSITION: 64, 128 }
  setSettings {
    CRITERIA {
      COLNAME: "region", ORDER: "asc",
      COLNAME: "total", ORDER: "desc" // largest first
    },
    ENCODING:ENCODING_TYPE: "UTF-8",

    /* unknown */
    "odd key": "a\tb\n",
    CODE: "int a = 1;
	print(\"a\");"
  }
  addSchema {
    NAME: "rank"
    addColumn { NAME: "total", TYPE: "id_Integer", NULLABLE: true }
    // more to come
  }
}

addConnection { TYPE: "FLOW", NAME: "row1", LINESTYLE: 0, ACTIVATE: "false" }
`

const untidy = `// Ranks the regions.


SCRIPT_VERSION = 4.2 addComponent{setComponentDefinition{TYPE:tSortRow,,NAME :'rank',POSITION: 64, 128}
setSettings{CRITERIA{COLNAME:region ORDER:asc COLNAME:total ORDER:desc // largest first
} ENCODING:ENCODING_TYPE : "UTF-8"

/* unknown */ "odd key" : "a	b\n" CODE: 'int a = 1;
	print("a");' } addSchema { NAME: rank addColumn { NAME: total, TYPE: id_Integer,
NULLABLE: "true" }
// more to come

}} addConnection { TYPE: FLOW NAME: row1 LINESTYLE: "0" ACTIVATE: false }`

const item = `<?xml version="1.0" encoding="UTF-8"?>
<talendfile:ProcessType xmlns:talendfile="x" defaultContext="Default">
  <node componentName="tJava" posX="1" posY="2">
    <elementParameter field="TEXT" name="UNIQUE_NAME" value="hello"/>
    <elementParameter field="MEMO_JAVA" name="CODE" value="int a;&#xA;print(&quot;\n&quot;);"/>
  </node>
</talendfile:ProcessType>`

func parse(text string) (*parser.Document, source.Diagnostics) {
	return parser.Parse(&source.File{Name: "test.job", Text: text})
}

func TestLayout(t *testing.T) {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for text, want := range map[string]string{untidy: canonical, canonical: canonical, crlf(untidy): crlf(canonical), item: `DEFAULT_CONTEXT: "Default",

addComponent {
  setComponentDefinition { TYPE: "tJava", NAME: "hello", POSITION: 1, 2 }
  setSettings {
    CODE: "int a;
print(\"\\n\");"
  }
}
`} {
		doc, diags := parse(text)
		if got := parser.Format(doc); got != want || len(diags) > 0 {
			t.Errorf("got %v and\n%s\nwant\n%s", diags, got, want)
		}
	}
}

// meaning spells out a tree without its layout.
func meaning(n *grammar.Node) string {
	text := fmt.Sprintf("%q %q %v (", n.Key, n.Value.Value, n.IsBlock)
	for _, child := range n.Children {
		text += meaning(child)
	}
	return text + ")"
}

func commentsOf(doc *parser.Document) (all string) {
	for _, comment := range doc.Comments {
		all += strings.TrimRight(comment.Text(), " \t\r") + "\x00"
	}
	return all
}

// checkFormatting reports whether the text could be formatted.
func checkFormatting(t *testing.T, text string) bool {
	doc, diags := parse(text)
	if diags.HasErrors() || doc.NotAJob {
		return false
	}
	once := parser.Format(doc)
	again, diags := parse(once)
	switch {
	case diags.HasErrors():
		t.Fatalf("%q became %q, which does not parse: %v", text, once, diags)
	case meaning(again.Root) != meaning(doc.Root):
		t.Fatalf("%q became %q, which is another tree", text, once)
	case commentsOf(again) != commentsOf(doc):
		t.Fatalf("%q became %q, which has other comments", text, once)
	case !doc.IsItem && parser.Format(again) != once:
		t.Fatalf("%q became %q and then %q", text, once, parser.Format(again))
	}
	return true
}

func randomScript(random *rand.Rand, depth int) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	gap := func() string {
		return pick(" ", " ", " ", " ", "\n", "\n", "\n\n\n", "\r\n", " // note \n", "/* a */", "/* a\n b */\n\n")
	}
	var text strings.Builder
	for range random.IntN(5) {
		if text.WriteString(gap()); depth > 0 && random.IntN(3) == 0 {
			text.WriteString(pick("setSettings", "TABLE", `"addComponent"`, `"a:b"`, "addColumn") + gap() + "{" + randomScript(random, depth-1) + "}")
		} else {
			text.WriteString(pick("NAME", "LENGTH", "JobType", "A:B", `"1 x"`, "^é") + pick(":", " = ") + gap() +
				pick("word", "true", "-1", "3,4", `""`, `'"'`, `"\d\\"`, "\"a\r\nb\"", `"a\nb\r"`, `"`+strings.Repeat("long", 20)+`"`))
		}
		text.WriteString(pick(",", " ", ",,") + gap())
	}
	return text.String()
}

func TestFormattingKeepsTheTreeAndSettles(t *testing.T) {
	random, formatted := rand.New(rand.NewPCG(1, 2)), 0
	for range 2000 {
		if checkFormatting(t, randomScript(random, 3)) {
			formatted++
		}
	}
	if formatted < 1000 {
		t.Errorf("only %d of the random scripts parsed", formatted)
	}
}

func FuzzScript(f *testing.F) {
	f.Add(canonical)
	f.Add(untidy)
	f.Add(`addNote { opaque true text "x" }`)
	f.Fuzz(func(t *testing.T, text string) { checkFormatting(t, text) })
}

func FuzzItem(f *testing.F) {
	f.Add(item[1:])
	f.Add(`ProcessType><node><elementParameter field="TABLE" name="T"><elementValue elementRef="A" value="41" hexValue="true"/>` +
		`</elementParameter><nodeData><inputTables name='a'><mapperTableEntries name="b"/></inputTables></nodeData></node>` +
		`<connection label="row1"/><note text="x"/><subjob/><parameters><routinesParameter name="R"/></parameters></ProcessType>`)
	f.Fuzz(func(t *testing.T, text string) { checkFormatting(t, "<"+text) })
}
