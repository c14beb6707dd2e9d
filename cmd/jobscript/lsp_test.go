package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"go.lsp.dev/protocol"
)

func TestLSPDiagnosticsAndFixes(t *testing.T) {
	for _, script := range []string{ordersScript(), strings.ReplaceAll(ordersScript(), "\n", "\r\n")} {
		e := openEditor(t, script)
		e.wantClean()
		for _, c := range []struct{ old, text, marked, action, result string }{
			{"row2.price", "row2.pirce", "pirce", "Change to price", "row2.price"},
			{"row2.name.trim()", `(row2.name == \"a\")`, `(row2.name == \"a\")`, "Compare with equals", `(\"a\".equals(row2.name))`},
			{"read_NB_LINE", "nothing", "nothing", "Ignore unset-global here", "// lint:ignore unset-global\n  setSettings"},
		} {
			e.replace(c.old, c.text)
			found := e.diagnostics()
			if len(found) != 1 || e.textOf(found[0].Range) != c.marked {
				t.Fatalf("%s: got %v", c.text, found)
			}
			action := must(e.server.CodeAction(t.Context(), &protocol.CodeActionParams{TextDocument: e.id, Range: found[0].Range}))[0].(*protocol.CodeAction)
			e.wantIn(action.Title, c.action)
			e.apply(action.Edit.Changes[e.id.URI]...)
			e.wantIn(e.text, c.result)
			e.wantClean()
		}
		e.replace(`NAME: "sort" }`, `NAME: "sort"`)
		e.wantIn(fmt.Sprint(e.diagnostics()), "setComponentDefinition is not closed")
		e.check(e.server.DidClose(t.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: e.id}))
		e.version = 0
		e.wantClean()
	}
}

func TestLSPFixAll(t *testing.T) {
	e := openEditor(t, ordersScript())
	e.replace("row2.name.trim()", `(row2.name == \"a\") + TalendDate.formatDate(\"YYYY\", new java.util.Date())`)
	only := protocol.CodeActionContext{Only: []protocol.CodeActionKind{protocol.CodeActionKindSourceFixAll}}
	action := must(e.server.CodeAction(t.Context(), &protocol.CodeActionParams{TextDocument: e.id, Context: only}))[0].(*protocol.CodeAction)
	e.apply(action.Edit.Changes[e.id.URI]...)
	e.wantIn(e.text, `(\"a\".equals(row2.name)) + TalendDate.formatDate(\"yyyy\"`)
	e.wantClean()
}

func TestLSPHints(t *testing.T) {
	found := openEditorIn(t, "testdata/editor", `{"hints": true}`, ordersScript()).diagnostics()
	if len(found) == 0 || found[0].Code != protocol.String("no-reject-link") || found[0].Severity != protocol.DiagnosticSeverityHint {
		t.Errorf("got %v", found)
	}
}

func TestLSPFollowsOtherFiles(t *testing.T) {
	folder := t.TempDir()
	e := openEditorIn(t, folder, "null", ordersScript())
	e.wantIn(fmt.Sprint(e.diagnostics()), "Money")
	e.check(os.CopyFS(folder, os.DirFS("testdata/editor")))
	e.check(e.server.DidChangeWatchedFiles(t.Context(), &protocol.DidChangeWatchedFilesParams{}))
	e.wantClean()
	e.check(os.WriteFile(filepath.Join(folder, "routines/Money.java"), []byte("public class Money {}"), 0o600))
	e.check(e.server.DidSave(t.Context(), &protocol.DidSaveTextDocumentParams{TextDocument: e.id}))
	e.wantIn(fmt.Sprint(e.diagnostics()), "format")
}

func TestLSPCompletion(t *testing.T) {
	e := openEditor(t, ordersScript())
	for _, c := range []struct{ old, typed, want string }{
		{"ContextType {", "addC‸\nContextType {", "addConnection { TYPE: \"${1:FLOW}\""},
		{"ContextType {", "tFileI‸\nContextType {", "NAME: \"${1:tFileInputDelimited_1}\" }\n\tsetSettings {\n\t\tFILENAME: \"\\\\\"${2:}\\\\\"\""},
		{`TYPE: "tSortRow"`, `TYPE: "tSo‸"`, "|tSortRow|"},
		{`TYPE: "tSortRow"`, `TYPE: ‸`, `|"tSortRow"|`},
		{`{ FILENAME`, `{ HEA‸ FILENAME`, `|HEADER: "${1:0}"|`},
		{`{ FILENAME`, `{ FILEN‸AME`, `|FILENAME|`},
		{`ORDER: "asc"`, `ORDER: "‸"`, "|asc|desc|"},
		{`ORDER: "asc"`, `‸ }`, `|COLNAME: "${1:}"|`},
		{`COLNAME: "price"`, `COLNAME: "‸"`, "|name|price|"},
		{`TARGET: "sort"`, `TARGET: "‸"`, "|read|sort|map|"},
		{`PROCESS: "child"`, `PROCESS: "‸"`, "|child|"},
		{"row2.price)", "row2.‸", "|name|price|"},
		{"row2.price)", "ro‸ *", "|row2|"},
		{"row2.price)", "Mon‸ *", "|Money|"},
		{"Money.format(", "Money.‸(", "|format($1)|"},
		{"context.dir", "context.‸", "|dir|"},
		{"name.trim()", "name.substring(1).toUp‸", "|toUpperCase()|"},
		{"name.trim()", `name + new java.util.Date().‸`, "|getTime()|"},
		{"name.trim()", `name + TalendDate.‸`, "|getCurrentDate()|"},
		{"(text +", "(text.‸ +", "|length()|"},
		{"(text +", "(((Integer) null).‸ +", "|intValue()|"},
		{"(text +", "(rea‸ +", `|((Integer) globalMap.get(\"read_NB_LINE\"))|`},
		{`read_NB_LINE\"));`, `rea‸`, "|read_NB_LINE|"},
	} {
		e.replace(e.text, ordersScript())
		e.replace(c.old, c.typed)
		before, _, _ := strings.Cut(c.typed, "‸")
		at := protocol.TextDocumentPositionParams{TextDocument: e.id, Position: e.position(strings.Index(ordersScript(), c.old) + len(before))}
		got := "|"
		for _, item := range must(e.server.Completion(t.Context(), &protocol.CompletionParams{TextDocumentPositionParams: at})).(*protocol.CompletionList).Items {
			edit := item.TextEdit.(*protocol.TextEdit)
			if typed := e.textOf(edit.Range); strings.HasPrefix(item.Label, typed) {
				got += edit.NewText + "|"
			}
		}
		e.wantIn(c.typed+" gives "+got, c.want)
	}
}

func TestLSPHoverAndSignatures(t *testing.T) {
	e := openEditor(t, ordersScript())
	for marked, want := range map[string]string{
		"row2.pr‸ice": "double price", "ro‸w2.price": "sort → map", "tr‸im()": "String trim()", "for‸mat(": "static String format(double amount)",
		"context.d‸ir": "Default: data", "tSort‸Row": "| `CRITERIA` |", "FILE‸NAME": "Java path; required", "add‸Schema": "The columns of",
		"read_NB_‸LINE": "Integer read_NB_LINE", "(te‸xt": "String text", `csv\‸"`: "String", `TARGET: "so‸rt"`: "tSortRow",
	} {
		hover := must(e.server.Hover(t.Context(), &protocol.HoverParams{TextDocumentPositionParams: e.at(marked)}))
		e.wantIn(hover.Contents.(*protocol.MarkupContent).Value, want)
	}
	e.replace("name.trim()", "name.substring(Math.max(1, 2), ")
	help := must(e.server.SignatureHelp(t.Context(), &protocol.SignatureHelpParams{TextDocumentPositionParams: e.at("2), ‸")}))
	if argument, _ := help.ActiveParameter.Get(); argument != 1 || len(help.Signatures[*help.ActiveSignature].Parameters) != 2 {
		t.Errorf("got %+v", help)
	}
	e.wantIn(help.Signatures[0].Label, "String substring(int")
}

func TestLSPNavigation(t *testing.T) {
	e := openEditor(t, ordersScript())
	lines := func(locations []protocol.Location) (text string) {
		for _, at := range locations {
			text += fmt.Sprintf("%s:%d ", filepath.Base(at.URI.FsPath()), at.Range.Start.Line+1)
		}
		return strings.ReplaceAll(text, "orders.job:", "")
	}
	for marked, want := range map[string]string{
		"row2.pr‸ice": "12 ", "input_row.pr‸ice": "29 ", "ro‸w2.price": "45 ", "context.d‸ir": "3 ", `SOURCE: "so‸rt"`: "17 ",
		"for‸mat(": "Money.java:4 ", "Mon‸ey": "Money.java:1 ", `"chi‸ld"`: "child.job:1 ", "read_NB_‸LINE": "7 ", "(te‸xt": "36 ",
	} {
		found, _ := must(e.server.Definition(t.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: e.at(marked)})).(protocol.LocationSlice)
		if lines(found) != want {
			t.Errorf("%s is defined at %s, want %s", marked, lines(found), want)
		}
	}
	if got := lines(must(e.server.References(t.Context(), &protocol.ReferenceParams{TextDocumentPositionParams: e.at(`"pr‸ice"`)}))); got != "19 29 " {
		t.Errorf("price is used at %s", got)
	}
	if got := must(e.server.DocumentHighlight(t.Context(), &protocol.DocumentHighlightParams{TextDocumentPositionParams: e.at("(te‸xt")})); len(got) != 2 {
		t.Errorf("text is highlighted at %v", got)
	}
}

func TestLSPRename(t *testing.T) {
	e := openEditor(t, ordersScript())
	for i, c := range []struct {
		marked string
		edits  int
	}{{`"re‸ad"`, 4}, {"ro‸w2.name", 4}, {`COLNAME: "pr‸ice"`, 3}, {"input_row.pr‸ice", 2}, {"context.d‸ir", 2}, {`"o‸ut"`, 2}} {
		must(e.server.PrepareRename(t.Context(), &protocol.PrepareRenameParams{TextDocumentPositionParams: e.at(c.marked)}))
		edits := must(e.server.Rename(t.Context(), &protocol.RenameParams{TextDocumentPositionParams: e.at(c.marked), NewName: fmt.Sprint("new", i)})).Changes[e.id.URI]
		if len(edits) != c.edits {
			t.Errorf("%s: %d edits, want %d", c.marked, len(edits), c.edits)
		}
		e.apply(edits...)
		e.wantClean()
	}
	for _, c := range [][3]string{{`"so‸rt"`, "map", "is taken"}, {`"so‸rt"`, "a b", "not a name"}, {"tr‸im", "x", "only a component"}, {`"ne‸w1"`, "Money", "would break"}} {
		_, err := e.server.Rename(t.Context(), &protocol.RenameParams{TextDocumentPositionParams: e.at(c[0]), NewName: c[1]})
		e.wantIn(fmt.Sprint(err), c[2])
	}
}

func TestLSPWholeDocument(t *testing.T) {
	e := openEditor(t, ordersScript())
	symbols := must(e.server.DocumentSymbol(t.Context(), &protocol.DocumentSymbolParams{TextDocument: e.id})).(protocol.DocumentSymbolSlice)
	if len(symbols) != 9 || symbols[1].Children[0].Children[1].Name != "price" || *symbols[6].Detail != "FLOW read → sort" {
		t.Errorf("the outline is %v", symbols)
	}
	if folds := must(e.server.FoldingRanges(t.Context(), &protocol.FoldingRangeParams{TextDocument: e.id})); folds[1].StartLine != 5 || folds[1].EndLine != 12 {
		t.Errorf("the folds are %v", folds)
	}

	var at protocol.Position
	var tokens string
	data := must(e.server.SemanticTokensFull(t.Context(), &protocol.SemanticTokensParams{TextDocument: e.id})).Data
	for ; len(data) > 0; data = data[5:] {
		if data[0] > 0 {
			at = protocol.Position{Line: at.Line + data[0]}
		}
		at.Character += data[1]
		tokens += fmt.Sprintf("%s:%d ", e.textOf(protocol.Range{Start: at, End: protocol.Position{Line: at.Line, Character: at.Character + data[2]}}), data[3])
	}
	e.wantIn(tokens, `"\"😀\":1 +:4 Money:9 .:4 format:8 (:4 row2:10 .:4 price:6 `)

	e.replace(`{ TYPE: "tSortRow", NAME: "sort" }`, "{TYPE:tSortRow\n\nNAME:sort}")
	e.apply(must(e.server.Formatting(t.Context(), &protocol.DocumentFormattingParams{TextDocument: e.id}))...)
	if e.text != ordersScript() {
		t.Errorf("formatted as\n%s", e.text)
	}
}

// TestLSPWhileTyping asks everything after each character. A fault would fail the request.
func TestLSPWhileTyping(t *testing.T) {
	e, script := openEditor(t, ""), ordersScript()
	for i, r := range script {
		// The rest of the script, from the next line on, is there already.
		end := i + utf8.RuneLen(r)
		_, rest, _ := strings.Cut(script[i:], "\n")
		e.replace(e.text, script[:end]+"\n"+rest)
		at := protocol.TextDocumentPositionParams{TextDocument: e.id, Position: e.position(end)}
		must(e.server.Completion(t.Context(), &protocol.CompletionParams{TextDocumentPositionParams: at}))
		must(e.server.SignatureHelp(t.Context(), &protocol.SignatureHelpParams{TextDocumentPositionParams: at}))
		must(e.server.Hover(t.Context(), &protocol.HoverParams{TextDocumentPositionParams: at}))
		must(e.server.Definition(t.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: at}))
		must(e.server.SemanticTokensFull(t.Context(), &protocol.SemanticTokensParams{TextDocument: e.id}))
		must(e.server.DocumentSymbol(t.Context(), &protocol.DocumentSymbolParams{TextDocument: e.id}))
	}
}

func TestNeovim(t *testing.T) {
	const variable = "JOBSCRIPT_TEST_NVIM"
	if os.Getenv(variable) == "" {
		skipUnlessCI(t, variable)
	}
	cmd := exec.CommandContext(t.Context(), os.Getenv(variable),
		"--headless", "--clean", "-n", "-u", must(filepath.Abs("../../editors/neovim/jobscript.lua")), "-l", "neovim.lua")
	cmd.Dir, cmd.Env = "testdata/editor", append(os.Environ(), "XDG_STATE_HOME="+t.TempDir())
	const want = "pirce: row2 has no column pirce; did you mean price?\nString name\ndouble price\n"
	if got, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(got), want) {
		t.Errorf("Neovim ended with %v and printed:\n%s", err, got)
	}
}

// longScript chains subjobs of four components, each with ten columns and a mapping for every one.
func longScript(components int) string {
	var columns, mappings, script strings.Builder
	for i := range 10 {
		fmt.Fprintf(&columns, "    addColumn { NAME: \"c%d\", TYPE: \"id_String\", NULLABLE: true }\n", i)
		fmt.Fprintf(&mappings, "      addColumn { NAME: \"c%d\", TYPE: \"id_String\", EXPRESSION: \"%s\" }\n", i,
			[]string{"in#.c0", `in#.c1 == null ? \"\" : in#.c1.trim() + in#.c2.length()`}[i%2])
	}
	subjob := `addComponent { setComponentDefinition { TYPE: "tFileInputDelimited", NAME: "read#" } setSettings { FILENAME: '"in#.csv"' }
  addSchema { NAME: "read#"` + "\n" + columns.String() + `} }
addComponent { setComponentDefinition { TYPE: "tMap", NAME: "map#" }
  addMapperData { addInputTable { NAME: "in#" } addOutputTable { NAME: "out#"` + "\n" + mappings.String() + `} } }
addComponent { setComponentDefinition { TYPE: "tFileOutputDelimited", NAME: "write#" } setSettings { FILENAME: '"out#.csv"' } }
addComponent { setComponentDefinition { TYPE: "tJava", NAME: "count#" } setSettings { CODE: 'System.out.println(globalMap.get("read#_NB_LINE"));' } }
addConnection { TYPE: "FLOW", NAME: "in#", SOURCE: "read#", TARGET: "map#" }
addConnection { TYPE: "FLOW", NAME: "out#", SOURCE: "map#", TARGET: "write#" }
addConnection { TYPE: "SUBJOB_OK", NAME: "ok", SOURCE: "read#", TARGET: "count#" }
`
	for i := range components / 4 {
		script.WriteString(strings.ReplaceAll(subjob, "#", fmt.Sprint(i)))
	}
	return script.String()
}

// BenchmarkEdit measures from sending a change to receiving its diagnostics.
func BenchmarkEdit(b *testing.B) {
	for _, components := range []int{100, 1000} {
		b.Run(fmt.Sprint(components, "_components"), func(b *testing.B) {
			e := openEditor(b, longScript(components))
			e.wantClean()
			for old, text := "in0.c0", "in0.cx"; b.Loop(); old, text = text, old {
				if e.replace(old, text); (len(e.diagnostics()) == 1) != (text == "in0.cx") {
					b.Fatal("wrong diagnostics")
				}
			}
		})
	}
}
