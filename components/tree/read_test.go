package tree

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/jobscript/jobscript/interp/java/lang"
)

func readAll(t *testing.T, language Language, loop, column, file string) (values []string, chunks int, err error) {
	t.Helper()
	q, err := (&Mapping{Options: Options{Language: language}}).compile(loop, []lang.Opt[string]{lang.Some(column)})
	if err != nil {
		t.Fatal(err)
	}
	var nodes arena
	for next, more := q.items(iotest.HalfReader(strings.NewReader(file))), true; more; chunks++ {
		var items []*Node
		nodes.reset()
		if items, more, err = next(nil, &nodes); err != nil {
			return nil, 0, err
		}
		for _, item := range items {
			if language == XPath {
				match, _, _ := q.paths[0].xml.first(item)
				values = append(values, match.value())
			} else if item, err = new(arena).index(item.text); err == nil {
				value, _ := q.paths[0].json.read(item, &nodes, true)
				values = append(values, value)
			}
		}
	}
	return values, chunks, nil
}

func randomTexts(count int) []string {
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"a", "é", "€", "<", "&", `"`, `\`, "\n", "]]", " ", "😀", "long enough"}
	texts := make([]string, count)
	for i := range texts {
		for range random.IntN(12) {
			texts[i] += pieces[random.IntN(len(pieces))]
		}
	}
	texts[count/2] = strings.Repeat("x", 3*chunkBytes)
	return texts
}

func TestStreamsAcrossChunks(t *testing.T) {
	want := randomTexts(20000)
	xmlFile, jsonFile := []byte(`<a><skipped><b/></skipped>`), []byte(`{"skipped": {"a": [1]}, "a": [`)
	for i, text := range want {
		value := string(Escape(nil, text))
		if i%3 == 0 {
			value = "<![CDATA[" + text + "]]>"
		}
		xmlFile = fmt.Appendf(xmlFile, "<!-- <b> --><b n='%d' >\r\n<v>%s</v></b >", i, strings.ReplaceAll(value, "\n", "\r\n"))
		jsonFile = append(AppendString(append(comma(jsonFile, i), "\n{\"v\": "...), text), '}')
	}
	for _, c := range []struct {
		language         Language
		loop, file, tail string
	}{{XPath, "/a/b", string(xmlFile), "</a>"}, {JSONPath, "$.a[*]", string(jsonFile), `], "z": 1}`}} {
		got, chunks, err := readAll(t, c.language, c.loop, "v", c.file+c.tail)
		if err != nil || !reflect.DeepEqual(got, want) || chunks < 5 {
			t.Errorf("%s: %d values in %d chunks, error %v", c.loop, len(got), chunks, err)
		}
		_, _, err = readAll(t, c.language, c.loop, "v", c.file+"\n é<?")
		if syntax, ok := errors.AsType[*SyntaxError](err); !ok || syntax.Line != strings.Count(c.file, "\n")+2 {
			t.Errorf("%s: the error at the end is %v", c.loop, err)
		}
	}
}

func TestLimits(t *testing.T) {
	laughs := `<!DOCTYPE a [<!ENTITY e0 "ha">`
	for i := range 40 {
		laughs += fmt.Sprintf(`<!ENTITY e%d "&e%d;&e%[2]d;">`, i+1, i)
	}
	nested := func(open, end string, depth int) string {
		return strings.Repeat(open, depth) + strings.Repeat(end, depth)
	}
	for _, c := range []struct {
		parse      func(string) (*Document, error)
		text, want string
	}{
		{ParseDocument, nested("<a>", "</a>", MaxDepth), "<nil>"},
		{ParseDocument, nested("<a>", "</a>", MaxDepth+1), "limit of 1000 levels"},
		{ParseDocument, laughs + "]><a>&e40;</a>", "limit of 50 MB"},
		{DocumentFromJSON, nested("[", "]", MaxDepth+1), "limit of 1000 levels"},
		{DocumentFromJSON, nested("[", "]", 100*MaxDepth), "limit of 1000 levels"},
	} {
		if _, err := c.parse(c.text); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%.20s: %v, want %s", c.text, err, c.want)
		}
	}
}

// addDamaged adds texts, and copies with a few of their bytes replaced by others or cut off.
func addDamaged(f *testing.F, texts ...string) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, text := range texts {
		f.Add(text)
		for range 10 * len(text) {
			damaged := []byte(text)
			for range 1 + random.IntN(3) {
				damaged[random.IntN(len(text))] = text[random.IntN(len(text))]
			}
			f.Add(string(damaged[:min(len(text), random.IntN(3*len(text)))]))
		}
	}
}

// FuzzXML holds the text of a document to what encoding/xml reads, and writing to reading.
func FuzzXML(f *testing.F) {
	addDamaged(f, `<?xml version="1.0"?><a b='&lt;'>x<![CDATA[<]]><!--c--><d/>&#233;</a>`, `<a b=c>`, `<a><?p q?></a>`, `<a`, `</`, `<a b="`)
	f.Fuzz(func(t *testing.T, text string) {
		document, err := ParseDocument(text)
		if err != nil {
			return
		}
		if _, err := ParseDocument(document.String()); err != nil {
			t.Fatalf("%s does not read back: %v", document, err)
		}
		var want []byte
		for decoder, depth := xml.NewDecoder(strings.NewReader(text)), 0; ; {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return
			}
			switch token := token.(type) {
			case xml.StartElement:
				depth++
			case xml.EndElement:
				depth--
			case xml.CharData:
				if depth > 0 {
					want = append(want, token...)
				}
			}
		}
		if got := document.Root().value(); got != string(want) {
			t.Fatalf("the text is %q, want %q", got, want)
		}
	})
}

// FuzzJSON holds the nodes to what encoding/json reads.
func FuzzJSON(f *testing.F) {
	addDamaged(f, `{"a":[1.5,true,null,{"":"\u00e9\""}],"a":{}}`, `"x"`, `[1,`, `-0e1`)
	f.Fuzz(func(t *testing.T, text string) {
		value, err := parseJSON(text, new(arena))
		var got, want any
		if json.Unmarshal([]byte(text), &want) != nil || errors.Is(err, errTooDeep) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(appendCompact(nil, value, true), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("read %v, want %v (%v)", got, want, err)
		}
	})
}
